"""The top level of assay.yaml."""

import os
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import Field, SecretStr, StringConstraints

from assay_runtime.errors import SetupError
from assay_runtime.settings.audit import AuditSettings
from assay_runtime.settings.connection import ConnectionSettings
from assay_runtime.settings.console import ConsoleSettings
from assay_runtime.settings.context import ContextSettings
from assay_runtime.settings.identity import IdentitySettings
from assay_runtime.settings.model import ModelSettings
from assay_runtime.settings.runs import ProgressSettings, RetentionSettings, RunSettings
from assay_runtime.settings.section import Seconds, Section
from assay_runtime.settings.tls import TlsSettings

ConnectionName = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]{0,62}$")]


def data_folder() -> Path:
    """Where the default store and audit key live. Only its owner may enter, since artifacts hold rows."""
    folder = Path(os.environ.get("ASSAY_HOME") or user_data_path("assay"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot make the data folder {folder}: {error.strerror}. ASSAY_HOME names another.") from None
    return folder


class Addresses(Section):
    """Where each service is reached: host:port, unix:PATH, or any gRPC target that names several replicas."""

    orchestrator: str = "127.0.0.1:7410"
    gate: str = "127.0.0.1:7411"
    context: str = "127.0.0.1:7412"
    executor: str = "127.0.0.1:7413"
    console: str = "127.0.0.1:7414"


class Settings(Section):
    # A PostgreSQL or SQLite URL. Unset, it is a SQLite file in the data folder.
    store: SecretStr | None = None
    addresses: Addresses = Addresses()
    # Without both, the services listen only on loopback, and every caller is "local".
    tls: TlsSettings | None = None
    identity: IdentitySettings | None = None
    model: ModelSettings = ModelSettings()
    # False switches agent mode off on every connection, for runs in flight too.
    agent: bool = True
    connections: dict[ConnectionName, ConnectionSettings] = Field(default_factory=dict)
    context: ContextSettings = ContextSettings()
    runs: RunSettings = RunSettings()
    progress: ProgressSettings = ProgressSettings()
    retention: RetentionSettings = RetentionSettings()
    audit: AuditSettings = AuditSettings()
    console: ConsoleSettings = ConsoleSettings()
    # How long a stopping service may take to finish its calls. Below a statement's timeout, calls may be lost.
    grace: Seconds = 25
