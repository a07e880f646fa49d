"""Runs one statement as it is written, and keeps the server's own text for as many rows as fit."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from assay_executor.engine import ActionFailed
from assay_executor.mysql.link import BINARY_TYPES, Link, Oversized
from assay_executor.rows import as_text, collect
from assay_proto.v1.result_pb2 import FAILURE_KIND_READ_ONLY, FAILURE_KIND_SYNTAX, Column, Result
from assay_sql.dialects.mysql import MYSQL
from assay_sql.tokens import Kind, tokenize

MAX_WARNINGS = 3
_READS = ("select", "with", "values", "table", "show", "explain", "describe", "desc")
# How a FEDERATED, SPIDER or CONNECT table logs in to another server.
_LOGIN = re.compile(r"(?i)(\b(?:connection|option_list|remote_password)`?=|\bCOMMENT=(?='[^\n]*password))'[^\n]*")


def read(link: Link, statement: str) -> Result:
    require_read(statement)
    columns, rows = text_rows(link, statement)
    if [column.name for column in columns] == ["Table", "Create Table"]:
        rows = ([cell and _LOGIN.sub(r"\1'?'", cell) for cell in row] for row in rows)
    result = collect(columns, rows, link.limits)
    # MySQL answers where other engines fail: 'abc' + 1 is 1, and a bad date is NULL. The values are left out.
    warnings = dict.fromkeys(re.sub(r"(?s)'.*", "...", warning) for warning in link.warnings())
    result.notes.extend(f"The server warned: {warning}" for warning in list(warnings)[:MAX_WARNINGS])
    return result


def text_rows(link: Link, statement: str) -> tuple[list[Column], Iterator[Sequence[str | None]]]:
    """Binary values are in hexadecimal, as the mysql client shows them."""
    columns, rows = link.stream(statement)
    writers = [_as_hex if column.type in BINARY_TYPES else as_text for column in columns]

    def written() -> Iterator[Sequence[str | None]]:
        try:
            for row in rows:
                yield [None if value is None else write(value) for write, value in zip(writers, row, strict=True)]
        except Oversized:
            yield [" " * (link.limits.result_bytes + 1)]  # like the row, it cannot be kept

    return columns, written()


def require_read(statement: str) -> None:
    """Refuse what READ ONLY allows though it has effects: SET GLOBAL, KILL, FLUSH, INTO OUTFILE, shared locks."""
    if "\0" in statement:
        raise ActionFailed(FAILURE_KIND_SYNTAX, "The statement holds a NUL character.")
    tokens = tokenize(statement, MYSQL)
    keys = [token.key for token in tokens if token.text != "("]
    if not keys or keys[0] not in _READS:
        raise ActionFailed(FAILURE_KIND_READ_ONLY, f"Only reads are run: {', '.join(_READS).upper()}.")
    locks = {("for", "share"), ("lock", "in")} & set(pairwise(keys))
    if locks or "into" in keys or any(token.kind is Kind.DIRECTIVE for token in tokens):
        raise ActionFailed(FAILURE_KIND_READ_ONLY, "INTO, locking reads and executable comments are not run.")
    if unread := next((token for token in tokens if token.kind in (Kind.JUNK, Kind.UNCLOSED)), None):  # 1e0INTO
        raise ActionFailed(FAILURE_KIND_SYNTAX, f'syntax error at or near "{unread.text[:40]}"')


def _as_hex(value: bytes) -> str:
    return f"0x{value.hex().upper()}"
