"""Profiles a table: all of a small one, and rows spread evenly over a large one."""

import sqlite3
from collections.abc import Collection
from itertools import pairwise

from assay_executor.profile import Field, Tally, no_such_table
from assay_proto.internal.v1.action_pb2 import Profile
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result

# A sample is this many runs of neighbouring rows, so that it costs few seeks and follows no rhythm in the data.
RUNS = 200


def profile_table(
    connection: sqlite3.Connection, table: Profile, hidden_columns: Collection[str], limits: Limits
) -> Result:
    columns = connection.execute("SELECT name, type FROM pragma_table_xinfo(?) WHERE hidden <> 1", [table.name])
    fields = [Field(name, declared, _quoted(name)) for name, declared in columns]
    if not fields or table.schema.lower() not in ("", "main"):
        raise no_such_table(table)
    tally = Tally(fields, hidden_columns)
    source, sample = _quoted(table.name), ""
    if _has_rowids(connection, table.name, fields):
        [(beyond, low, high)] = connection.execute(
            f"SELECT (SELECT 1 FROM {source} LIMIT 1 OFFSET {tally.rows}),"
            f" (SELECT min(_rowid_) FROM {source}), (SELECT max(_rowid_) FROM {source})"
        )
        if beyond:
            source = _spread(source, low, high, tally.rows)
            sample = f"runs of rows spread evenly over a table of more than {tally.rows:,}"
    return tally.result(connection.execute(tally.statement(source)).fetchone(), limits, sample)


def _has_rowids(connection: sqlite3.Connection, name: str, fields: list[Field]) -> bool:
    listed = connection.execute("SELECT type = 'table' AND NOT wr FROM pragma_table_list(?)", [name]).fetchall()
    return listed == [(1,)] and all(field.name.lower() != "_rowid_" for field in fields)


def _spread(table: str, low: int, high: int, rows: int) -> str:
    edges = [low + (high + 1 - low) * n // RUNS for n in range(RUNS + 1)]
    runs = (
        f"SELECT * FROM (SELECT _rowid_ FROM {table} WHERE _rowid_ BETWEEN {start} AND {end - 1}"
        f" ORDER BY _rowid_ LIMIT {rows // RUNS})"
        for start, end in pairwise(edges)
    )
    return f"{table} WHERE _rowid_ IN ({' UNION ALL '.join(runs)})"


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
