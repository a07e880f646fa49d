"""Reads a path that ends in .libredb, or libredb:///relative and libredb:////absolute."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from assay_executor.engine import Target
from assay_runtime.errors import SetupError


def parse(text: str, folder: Path) -> Target:
    url = re.fullmatch(r"(?is)libredb:(?:///?)?(.*)", text)
    given = unquote(url[1]) if url else text
    if not given or "\0" in given:
        raise SetupError("A LibreDB address must name a database file.")
    file = os.path.realpath(folder / os.path.expanduser(given))  # noqa: PTH111 - Path's raises on ~old.libredb
    return Target(name=Path(given).stem, redacted=text, identity=(file,), file=file)
