"""Runs one statement exactly as it is written, and keeps exact text for as many rows as fit."""

import sqlite3
from contextlib import closing

from assay_executor.rows import Page, as_text
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Column, Result

type Value = int | float | str | bytes | None

# SQLite types values, not columns. A column is given the type that its values share, if they do.
_TYPES: dict[frozenset[type], str] = {
    frozenset({int}): "integer",
    frozenset({float}): "real",
    frozenset({int, float}): "numeric",
    frozenset({str}): "text",
    frozenset({bytes}): "blob",
}


def fetch(connection: sqlite3.Connection, statement: str, limits: Limits) -> Result:
    too_long = limits.result_bytes + 1  # a longer value cannot be kept, so the rest of it is not worth converting
    usual, connection.text_factory = connection.text_factory, lambda data: as_text(data[:too_long])
    try:
        with closing(connection.execute(statement)) as cursor:
            names = [column[0] for column in cursor.description or ()]
            page, shapes = Page(limits), set()
            for row in cursor:
                if not page.add([_text(value, too_long) for value in row]):
                    break
                shapes.add(tuple(map(type, row)))
    finally:
        connection.text_factory = usual
    types = [frozenset(shape[n] for shape in shapes) - {type(None)} for n in range(len(names))]
    return page.result(Column(name=name, type=_TYPES.get(seen, "")) for name, seen in zip(names, types, strict=True))


def _text(value: Value, too_long: int) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return f"X'{value[:too_long].hex().upper()}'"
    # The shortest digits that read back as the same number. SQLite's own cast rounds to 15, and so merges values.
    return repr(value).replace("inf", "Inf")
