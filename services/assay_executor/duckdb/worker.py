"""What runs in a worker process: open the file read-only, do one thing within the limits, and close it."""

import math
import resource
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import duckdb
import tenacity
from duckdb import DuckDBPyConnection

from assay_executor.database_files import file_problem
from assay_executor.duckdb.failures import failure, is_locked, unopened
from assay_executor.engine import ActionFailed
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_UNREACHABLE

THREADS = 2
MEMORY_BYTES = 2**30
# DuckDB's own limit does not count single values, such as repeat('x', 2000000000). The kernel's does.
PROCESS_BYTES = 2 * MEMORY_BYTES

_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "threads": THREADS,
    "memory_limit": f"{MEMORY_BYTES}B",
    # It would spill to a folder beside the database.
    "temp_directory": "",
}
# With only external access off, read_blob() can still read the database's own file, and COPY can overwrite it.
_CONFINE = """
    SET disabled_filesystems = 'LocalFileSystem';
    SET enable_progress_bar = false;
    SET TimeZone = 'UTC';
    SET max_execution_time = {milliseconds};
    SET lock_configuration = true;
    BEGIN TRANSACTION READ ONLY
"""


def perform[*Arguments, T](
    file: str, limits: Limits, action: Callable[[DuckDBPyConnection, *Arguments], T], *arguments: *Arguments
) -> T:
    """Call `action` with a connection that can reach nothing but this database. Raises ActionFailed."""
    try:
        with _bounded_memory(), confined(file, limits) as connection:
            return action(connection, *arguments)
    except (duckdb.Error, MemoryError) as error:
        raise failure(error, limits) from None


@contextmanager
def confined(file: str, limits: Limits) -> Iterator[DuckDBPyConnection]:
    with _open(file, limits) as connection:
        yield connection.execute(_CONFINE.format(milliseconds=math.ceil(limits.statement_seconds * 1000)))


def _open(file: str, limits: Limits) -> DuckDBPyConnection:
    if problem := file_problem(file):
        raise ActionFailed(FAILURE_KIND_UNREACHABLE, problem)
    patiently = tenacity.Retrying(
        retry=tenacity.retry_if_exception(is_locked),
        stop=tenacity.stop_after_delay(min(limits.lock_seconds, limits.statement_seconds)),
        wait=tenacity.wait_fixed(0.05),
        reraise=True,
    )
    try:
        return patiently(duckdb.connect, file, read_only=True, config=_CONFIG)
    except duckdb.Error as error:
        raise unopened(error) from None


@contextmanager
def _bounded_memory() -> Iterator[None]:
    before = resource.getrlimit(resource.RLIMIT_DATA)
    bound = min(limit for limit in (PROCESS_BYTES, *before) if limit != resource.RLIM_INFINITY)
    resource.setrlimit(resource.RLIMIT_DATA, (bound, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
