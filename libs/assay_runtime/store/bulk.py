"""The rows of a group commit. On PostgreSQL they go in one statement, however many tables and rows there are."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles


class Among(sa.FunctionElement[bool]):
    """Whether a column is among the texts of the parameter `ids`. Unlike IN, it is one statement for any number."""

    inherit_cache = True

    def __init__(self, column: sa.ColumnElement[str]) -> None:
        super().__init__(column, sa.bindparam("ids", type_=sa.JSON()))


@compiles(Among, "postgresql")
def _postgresql_among(among: Among, compiler: Any, **how: Any) -> str:
    column, ids = (compiler.process(clause, **how) for clause in among.clauses)
    return f"{column} = ANY (ARRAY(SELECT json_array_elements_text({ids})))"


@compiles(Among, "sqlite")
def _sqlite_among(among: Among, compiler: Any, **how: Any) -> str:
    column, ids = (compiler.process(clause, **how) for clause in among.clauses)
    return f"{column} IN (SELECT value FROM json_each({ids}))"


class Rows(NamedTuple):
    """Rows with the same columns, to insert. With a `key`, each updates the row that has its value in that column."""

    table: sa.Table
    rows: Sequence[Mapping[str, Any]]
    key: str = ""


def write_rows(db: sa.Connection, *writes: Rows) -> None:
    """No two of them may touch the same row."""
    writes = tuple(write for write in writes if write.rows)
    if writes and db.dialect.name == "postgresql":
        steps = [_step(table.name, tuple(rows[0]), key) for table, rows, key in writes]
        statement = ", ".join(f"step{number} AS ({step})" for number, step in enumerate(steps))
        db.exec_driver_sql(f"WITH {statement} SELECT", tuple(_json(write.rows) for write in writes))
        return
    for table, rows, key in writes:
        if key:
            keyed = [{"_key" if name == key else name: value for name, value in row.items()} for row in rows]
            db.execute(table.update().where(table.c[key] == sa.bindparam("_key")), keyed)
        else:
            db.execute(table.insert(), rows)


@cache
def _step(table: str, columns: tuple[str, ...], key: str) -> str:
    given = f"json_populate_recordset(NULL::{table}, %s::json) given"
    if key:
        changes = ", ".join(f'"{name}" = given."{name}"' for name in columns if name != key)
        return f"UPDATE {table} SET {changes} FROM {given} WHERE {table}.{key} = given.{key}"
    names = ", ".join(f'"{name}"' for name in columns)
    return f"INSERT INTO {table} ({names}) SELECT {names} FROM {given}"


def _json(rows: Sequence[Mapping[str, Any]]) -> str:
    return json.dumps(rows, default=lambda blob: f"\\x{blob.hex()}")
