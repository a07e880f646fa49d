"""Reads a path, or a URL in SQLAlchemy's form: duckdb:///relative and duckdb:////absolute."""

import re
from pathlib import Path

from assay_executor.database_files import file_target
from assay_executor.engine import Target

_URL = re.compile(r"(?is)(?:jdbc:duckdb:|duckdb(?:\+\w+)?:(?:///?)?)([^?]*).*")


def parse(text: str, folder: Path) -> Target:
    return file_target(text, folder, _URL, "DuckDB")
