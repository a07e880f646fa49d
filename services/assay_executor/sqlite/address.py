"""Reads a path, or a URL in SQLAlchemy's form: sqlite:///relative and sqlite:////absolute."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from assay_executor.engine import Target
from assay_runtime.errors import SetupError

# A URL's parameters are ignored: how the file is opened is not the address's to say.
_URL = re.compile(r"(?is)(?:jdbc:sqlite:(?:file:)?|sqlite3?(?:\+\w+)?:(?:///?)?(?:file:)?|file:(?://)?)([^?]*).*")


def parse(text: str, folder: Path) -> Target:
    return file_target(text, folder, _URL, "SQLite")


def file_target(text: str, folder: Path, form: re.Pattern[str], engine: str) -> Target:
    """The file at a path, or in the first group of a URL that has this form."""
    url = form.fullmatch(text)
    given = unquote(url[1]) if url else text
    if given in ("", ":memory:") or "\0" in given:
        raise SetupError(f"A {engine} address must name a database file.")
    path = folder / os.path.expanduser(given)  # noqa: PTH111 - Path.expanduser raises on a name such as ~old.db
    file = os.path.realpath(path)
    return Target(name=path.stem, redacted=text.partition("?")[0] if url else text, identity=(file,), file=file)
