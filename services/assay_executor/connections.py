"""The configured connections, kept in step with the settings and the secret files. Nothing here touches a database."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

import anyio
import structlog

from assay_executor.addresses import identify
from assay_executor.engine import Engine
from assay_proto.v1.connection_pb2 import Connection, Traits
from assay_runtime.errors import SetupError
from assay_runtime.settings import Config
from assay_runtime.settings.connection import ConnectionSettings

MAX_SECRET_BYTES = 2**16

log = structlog.get_logger()


class Database:
    """One connection. It has an engine, or else a problem that every call is answered with."""

    def __init__(self, name: str, settings: ConnectionSettings) -> None:
        self.settings = settings
        self.slots = anyio.CapacityLimiter(settings.concurrency)
        # A problem leaves the last identity standing, so a secret that is missing for a moment ends no run.
        self.description = Connection(name=name, identity="unknown", traits=Traits(engine="unknown"))
        self.engine: Engine | None = None
        self._secrets: tuple[str, str | None] | None = None

    def follow(self, settings: ConnectionSettings, folder: Path) -> None:
        self.settings = settings
        self.slots.total_tokens = settings.concurrency
        try:
            if (secrets := _read_secrets(settings)) != self._secrets:
                self.close()
                self.engine = self._make_engine(*secrets, folder)
                self._secrets, self.description.problem = secrets, ""
        except SetupError as error:
            self.close()
            if str(error) != self.description.problem:
                log.warning("connection is not usable", connection=self.description.name, problem=str(error))
            self.description.problem = str(error)

    def close(self) -> None:
        if self.engine:
            self.engine.close()
        self.engine = self._secrets = None

    def _make_engine(self, address: str, password: str | None, folder: Path) -> Engine:
        row, address = identify(address)
        self.description.traits.CopyFrom(row.traits())
        target = row.parse(address, folder)
        self.description.identity = hashlib.sha256(json.dumps([row.schemes[0], *target.identity]).encode()).hexdigest()
        engine = row.engine()(target if password is None else replace(target, password=password))
        self.description.traits.readings.extend(engine.readings)
        return engine


class Connections:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._databases: dict[str, Database] = {}

    def get(self, name: str) -> Database | None:
        configured = self._config.current.connections
        for gone in self._databases.keys() - configured.keys():
            self._databases.pop(gone).close()
        if name not in configured:
            return None
        if name not in self._databases:
            self._databases[name] = Database(name, configured[name])
        self._databases[name].follow(configured[name], self._config.folder)
        return self._databases[name]

    def describe(self) -> list[Connection]:
        return [database.description for name in self._config.current.connections if (database := self.get(name))]

    def close(self) -> None:
        for database in self._databases.values():
            database.close()


def _read_secrets(settings: ConnectionSettings) -> tuple[str, str | None]:
    """The address and the password as they stand now. Reading two small files costs less than a round trip."""
    address = settings.url.get_secret_value() if settings.url else _read(settings.url_file)
    return address or "", _read(settings.password_file)


def _read(path: Path | None) -> str | None:
    if path is None:
        return None
    try:
        if path.stat().st_size > MAX_SECRET_BYTES:
            raise SetupError(f"{path} is larger than {MAX_SECRET_BYTES:,} bytes.")
        return path.read_text("utf-8-sig").rstrip("\n")
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text.") from None
