"""Reads and explains statements that a model or a person wrote, under an authorizer."""

import re
import sqlite3
import time

from assay_executor.engine import ActionFailed, lacking
from assay_executor.rows import collect
from assay_executor.sqlite.fetch import fetch
from assay_proto.internal.v1.action_pb2 import Explain
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Column, Result

# Opening a virtual table prepares writes that it never runs, so those are left for the read-only file to refuse.
_ALLOWED = {
    *(sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE),
    *(sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE),
}
_UNSAFE_FUNCTIONS = {"load_extension", "fts3_tokenizer"}
# An argument sets most pragmas. For these it only names what to look at.
_PRAGMAS_THAT_ASK = {
    *("table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo"),
    *("foreign_key_list", "foreign_key_check", "integrity_check", "quick_check"),
}
_PRAGMAS_THAT_ACT = {"optimize", "wal_checkpoint", "incremental_vacuum", "shrink_memory"}
_TOKEN = re.compile(
    r"""(?sx) --[^\n]* | /\*.*?(?:\*/|\Z) | '[^']*'? | `[^`]*`? | \[[^\]]*\]?
    | "(?P<quoted>(?:[^"]|"")*+)" | (?P<parameter>\?\d*|[$:@]\w+) | (?P<word>\w[\w$]*)"""
)


def read(connection: sqlite3.Connection, statement: str, limits: Limits) -> Result:
    _admit(connection, statement)
    return fetch(connection, statement, limits)


def explain(connection: sqlite3.Connection, request: Explain, limits: Limits) -> Result:
    if request.hypothetical_indexes:
        raise lacking("price hypothetical indexes")
    _admit(connection, request.statement)
    text, nulls = _for_compiling(request.statement)
    depths, steps = {0: -1}, []
    for step, parent, _, detail in connection.execute(f"EXPLAIN QUERY PLAN {text}", nulls):
        depths[step] = depths.get(parent, -1) + 1
        steps.append("  " * depths[step] + detail)
    columns = [Column(name="step", type="text")]
    if not request.analyze:
        notes = ["The statement was not run. SQLite gives no costs or row estimates."]
        return collect(columns, ([step] for step in steps), limits, notes)
    if nulls:
        message = "A statement with parameters cannot be measured. Put values in their place, or leave analyze off."
        raise ActionFailed(kinds.FAILURE_KIND_OTHER, message)
    connection.text_factory = bytes
    start = time.perf_counter()
    count = sum(1 for _ in connection.execute(request.statement))
    total = ["Execution Time", str(count), f"{(time.perf_counter() - start) * 1000:.3f}"]
    columns += [Column(name="actual_rows", type="integer"), Column(name="milliseconds", type="real")]
    notes = ["Measured by running the statement. SQLite measures only the whole, not its steps."]
    return collect(columns, [total, *([step, None, None] for step in steps)], limits, notes)


def _admit(connection: sqlite3.Connection, statement: str) -> None:
    """Set the authorizer, and refuse "misspelt", which SQLite would silently read as a string.

    A name in backticks is never read so. A copy that uses them is compiled and not run; old views that rely on the
    habit keep working, which they would not if it were switched off.
    """
    connection.set_authorizer(_authorize)
    if '"' not in statement:
        return
    text, nulls = _for_compiling(statement)
    first = next((token["word"] for token in _TOKEN.finditer(text) if token["word"]), "")
    try:
        connection.execute(text if first.upper() == "EXPLAIN" else f"EXPLAIN {text}", nulls).close()
    except sqlite3.Error as error:  # any other fault shows again when the statement itself is compiled
        if str(error).startswith("no such column"):
            message = f"{error}\nHint: Double quotes are for names. Text goes in single quotes."
            raise ActionFailed(kinds.FAILURE_KIND_IDENTIFIER, message, error.sqlite_errorname) from None


def _for_compiling(statement: str) -> tuple[str, list[None]]:
    """The statement with names in backticks and each parameter as `?`, and a NULL to bind to each."""
    nulls: list[None] = []

    def replace(token: re.Match[str]) -> str:
        if token["parameter"]:
            nulls.append(None)
            return "?"
        if token["quoted"] is not None:
            return " `" + token["quoted"].replace('""', '"').replace("`", "``") + "` "
        return token[0]

    return _TOKEN.sub(replace, statement), nulls


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_PRAGMA:
        name = str(first).lower()
        allowed = name in _PRAGMAS_THAT_ASK or (second is None and name not in _PRAGMAS_THAT_ACT)
    elif action == sqlite3.SQLITE_FUNCTION:
        allowed = second not in _UNSAFE_FUNCTIONS
    else:
        allowed = action in _ALLOWED
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
