"""Reads mssql://user:password@host:1433/database."""

from pathlib import Path

from assay_executor.engine import Target
from assay_executor.inspected.address import server_with_choices


def parse(text: str, folder: Path) -> Target:
    return server_with_choices(text, folder, 1433, {"encryption": ("require", "strict", "request", "off")})
