"""Sorts DuckDB's errors: by class, and by message where one class covers several kinds."""

import re

import duckdb

from assay_executor.engine import ActionFailed, too_slow
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits

_MESSAGES = {
    kinds.FAILURE_KIND_READ_ONLY: r"Invalid Input Error: Cannot execute statement .* read-only mode|Permission Error",
    kinds.FAILURE_KIND_SYNTAX: r"Parser Error|Syntax Error|Invalid Input Error: Values were not provided",
    kinds.FAILURE_KIND_TYPE: (
        r"(Conversion|Out of Range|Mismatch Type) Error|Binder Error: (No function|Cannot compare)"
    ),
    kinds.FAILURE_KIND_IDENTIFIER: r"Catalog Error|Binder Error: (Referenced|Ambiguous|.* does not (have a|exist))",
    kinds.FAILURE_KIND_UNREACHABLE: r"IO Error",
}


def failure(error: duckdb.Error | MemoryError, limits: Limits) -> ActionFailed:
    code = type(error).__name__
    if isinstance(error, duckdb.InterruptException):
        return too_slow(limits, code)
    if isinstance(error, duckdb.OutOfMemoryException | MemoryError):
        message = "The statement needs more memory than it may use. Filter or aggregate sooner."
        return ActionFailed(kinds.FAILURE_KIND_TOO_BIG, message, code)
    # What follows LINE is a copy of the statement.
    message = str(error).partition("\n\nLINE ")[0]
    kind = next((kind for kind, pattern in _MESSAGES.items() if re.match(pattern, message)), kinds.FAILURE_KIND_OTHER)
    return ActionFailed(kind, message, code)


def is_locked(error: BaseException) -> bool:
    return isinstance(error, duckdb.IOException) and "Could not set lock" in str(error)


def unopened(error: duckdb.Error) -> ActionFailed:
    if is_locked(error):
        message = "Another program has the database open for writing. DuckDB lets nobody read it until that closes it."
        return ActionFailed(kinds.FAILURE_KIND_LOCKED, message, type(error).__name__)
    message = f"The file could not be opened as a DuckDB database. {error}"
    return ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, message, type(error).__name__)
