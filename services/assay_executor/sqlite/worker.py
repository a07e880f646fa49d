"""What runs in a worker process: open the file read-only, do one thing within the limits, and close it."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from assay_executor.database_files import file_problem
from assay_executor.engine import ActionFailed
from assay_executor.sqlite.failures import failure
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits

# Sorts and temporary tables spill to disk long before this; it stops single values and aggregates that grow.
HEAP_BYTES = 256 * 2**20
_STEPS_BETWEEN_LOOKS_AT_THE_CLOCK = 10_000
_CANNOT_MAKE_WAL_FILES = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY_DIRECTORY)


def perform[*Arguments, T](
    file: str, limits: Limits, action: Callable[[sqlite3.Connection, *Arguments], T], *arguments: *Arguments
) -> T:
    """Call `action` with a connection that is inside a read transaction. Raises ActionFailed."""
    if problem := file_problem(file):
        raise ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, problem)
    try:
        with _reading(Path(file), limits) as connection:
            deadline = time.monotonic() + limits.statement_seconds
            connection.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_BETWEEN_LOOKS_AT_THE_CLOCK)
            return action(connection, *arguments)
    except MemoryError:
        message = f"The statement needs more than the {HEAP_BYTES // 2**20} MiB of memory that it may use."
        raise ActionFailed(kinds.FAILURE_KIND_TOO_BIG, message, "SQLITE_NOMEM") from None
    except (sqlite3.Error, UnicodeError) as error:
        raise failure(error, limits) from None


@contextmanager
def _reading(path: Path, limits: Limits) -> Iterator[sqlite3.Connection]:
    """A WAL database needs its -wal and -shm files. Where they cannot be made, it is read without locks."""
    try:
        connection = _open(path, limits)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode not in _CANNOT_MAKE_WAL_FILES:
            raise
    else:
        with closing(connection):
            yield connection
        return
    log = path.with_name(f"{path.name}-wal")
    before = _stamps(path, log)
    # immutable=1 would miss the rows in a log. In exclusive mode, SQLite indexes the log in its own memory.
    way = ("&vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE;") if log.exists() else ("&immutable=1", "")
    try:
        with closing(_open(path, limits, *way)) as connection:
            yield connection
    finally:
        if _stamps(path, log) != before:
            raise ActionFailed(kinds.FAILURE_KIND_INTERRUPTED, "The database changed while it was read without locks.")


def _open(path: Path, limits: Limits, parameters: str = "", pragmas: str = "") -> sqlite3.Connection:
    timeout = min(limits.lock_seconds, limits.statement_seconds)
    uri = f"{path.as_uri()}?mode=ro{parameters}"
    connection = sqlite3.connect(uri, timeout=timeout, uri=True, isolation_level=None)
    try:
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # VACUUM INTO attaches, and mode=ro would let it
        # The last statement takes the read lock, so that a locked or damaged file fails here.
        connection.executescript(
            f"{pragmas} PRAGMA hard_heap_limit = {HEAP_BYTES}; PRAGMA query_only = ON; BEGIN; PRAGMA schema_version"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def _stamps(*paths: Path) -> list[tuple[int, int]]:
    return [(status.st_mtime_ns, status.st_size) for status in (path.stat() for path in paths if path.exists())]
