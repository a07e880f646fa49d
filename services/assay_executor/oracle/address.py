"""Reads oracle://user:password@host:1521/service."""

from pathlib import Path

from assay_executor.engine import Target
from assay_executor.inspected.address import server_with_choices
from assay_runtime.errors import SetupError


def parse(text: str, folder: Path) -> Target:
    target = server_with_choices(text, folder, 1521, {"protocol": ("tcp", "tcps")})
    if not (target.options["user"] and target.options["path"]):
        raise SetupError("An Oracle address needs a user and a service name: oracle://user@host:1521/service")
    return target
