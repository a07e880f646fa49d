"""Sorts SQLite's errors: by code, and by message for the one code that every mistake in a statement shares."""

import re
import sqlite3

from assay_executor.engine import ActionFailed, too_slow
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits

_CODES = {
    kinds.FAILURE_KIND_TYPE: ("MISMATCH",),
    kinds.FAILURE_KIND_TOO_BIG: ("TOOBIG", "FULL"),
    kinds.FAILURE_KIND_READ_ONLY: ("READONLY", "AUTH"),
    kinds.FAILURE_KIND_LOCKED: ("BUSY", "LOCKED", "PROTOCOL"),
    kinds.FAILURE_KIND_UNREACHABLE: ("CANTOPEN", "NOTADB", "CORRUPT", "IOERR", "PERM"),
}
_KINDS = {f"SQLITE_{code}": kind for kind, codes in _CODES.items() for code in codes}
_MESSAGES = {
    kinds.FAILURE_KIND_IDENTIFIER: r"no such |ambiguous column name",
    kinds.FAILURE_KIND_READ_ONLY: r"not authorized|cannot VACUUM|table \S+ may not be modified",
    kinds.FAILURE_KIND_TYPE: r"integer overflow|malformed JSON|wrong number of arguments",
    kinds.FAILURE_KIND_SYNTAX: r"near |incomplete input|unrecognized token|misuse of",
}


def failure(error: sqlite3.Error | UnicodeError, limits: Limits) -> ActionFailed:
    code, message = getattr(error, "sqlite_errorname", ""), str(error)
    if code == "SQLITE_INTERRUPT":
        return too_slow(limits, code)
    if isinstance(error, sqlite3.ProgrammingError):  # a second statement, a parameter or a NUL
        return ActionFailed(kinds.FAILURE_KIND_SYNTAX, message)
    if code.startswith("SQLITE_READONLY_"):  # not a write of ours, but a recovery that only a writer can do
        message = "The database was left in mid-write. A program that may write to it must open it first."
        return ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, message, code)
    if code == "SQLITE_NOTADB":
        message = "The file is not a SQLite database. For a DuckDB file, write duckdb:/// before its path."
    by_message = (kind for kind, pattern in _MESSAGES.items() if re.match(pattern, message))
    kind = _KINDS.get("_".join(code.split("_")[:2])) or next(by_message, kinds.FAILURE_KIND_OTHER)
    return ActionFailed(kind, message, code)
