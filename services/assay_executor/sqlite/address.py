"""Reads a path, or a URL in SQLAlchemy's form: sqlite:///relative and sqlite:////absolute."""

import re
from pathlib import Path

from assay_executor.database_files import file_target
from assay_executor.engine import Target

# A URL's parameters are ignored: how the file is opened is not the address's to say.
_URL = re.compile(r"(?is)(?:jdbc:sqlite:(?:file:)?|sqlite3?(?:\+\w+)?:(?:///?)?(?:file:)?|file:(?://)?)([^?]*).*")


def parse(text: str, folder: Path) -> Target:
    return file_target(text, folder, _URL, "SQLite")
