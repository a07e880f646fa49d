"""What the engines whose database is a file share: finding the file, and what the executor may do to it."""

import os
import re
import stat
from pathlib import Path
from urllib.parse import unquote

from assay_executor.engine import Target
from assay_executor.rows import collect
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Column, Result
from assay_runtime.errors import SetupError

_WRITABLE = (
    "warning",
    "The executor's user may write to the file. Assay opens it read-only, and needs no more than that.",
)
_READ_ONLY = ("ok", "The executor's user can only read the file.")


def file_target(text: str, folder: Path, form: re.Pattern[str], engine: str) -> Target:
    """The file at a path, or in the first group of a URL that has this form."""
    url = form.fullmatch(text)
    given = unquote(url[1]) if url else text
    if given in ("", ":memory:") or "\0" in given:
        raise SetupError(f"A {engine} address must name a database file.")
    path = folder / os.path.expanduser(given)  # noqa: PTH111 - Path.expanduser raises on a name such as ~old.db
    file = os.path.realpath(path)
    return Target(name=path.stem, redacted=text.partition("?")[0] if url else text, identity=(file,), file=file)


def file_problem(file: str) -> str | None:
    """Why this is not a file that could hold a database."""
    # What looks like `user:password@host` or `password=...` was meant for a server, and only fell through to here.
    shown = "at that address, and it is no URL either" if re.search("[@=]", file) else f"at {file}"
    try:
        if stat.S_ISREG(Path(file).stat().st_mode):  # Path.is_file would hide the cause, such as a closed folder
            return None
    except FileNotFoundError, ValueError:
        pass
    except OSError as error:
        return f"There is no readable database file {shown}: {error.strerror}."
    return f"There is no database file {shown}."


def file_privileges(path: str, limits: Limits) -> Result:
    finding = _WRITABLE if os.access(path, os.W_OK) else _READ_ONLY
    return collect([Column(name="kind"), Column(name="text")], [finding], limits)
