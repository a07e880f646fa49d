"""Readings of a live PostgreSQL server: one .sql file and one row of READINGS each, with the worst rows first.

No reading waits for a lock on a user's table, and none holds a row's value. docs/checkup.md lists their columns.
"""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from psycopg import AsyncConnection

from assay_executor.engine import ActionFailed
from assay_executor.postgresql.fetch import fetch
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_NOT_AVAILABLE, Result
from assay_sql.literals import strip_literals


@dataclass(frozen=True)
class Reading:
    # Both name gaps of gaps.sql. The first kind leaves nothing to read, and the second hides part.
    stopped_by: tuple[str, ...] = ()
    narrowed_by: tuple[str, ...] = ()
    # What a reader of any of its rows must know.
    note: str = ""


ACTIVITY = ("other_roles", "track_activities")
COUNTERS = ("track_counts", "standby")
READINGS = {
    "blocking": Reading(narrowed_by=("other_roles",)),
    "sessions": Reading(narrowed_by=ACTIVITY),
    "long_transactions": Reading(narrowed_by=ACTIVITY),
    "connections": Reading(narrowed_by=("other_roles",)),
    "replication": Reading(narrowed_by=("replicas",)),
    "wraparound": Reading(),
    "sequences": Reading(narrowed_by=("sequence_rights", "sequence_locks", "sequence_count")),
    "slow_statements": Reading(stopped_by=("pg_stat_statements",), narrowed_by=("other_roles",)),
    "vacuum": Reading(stopped_by=COUNTERS, narrowed_by=("autovacuum",)),
    "invalid_indexes": Reading(),
    "duplicate_indexes": Reading(),
    "unused_indexes": Reading(
        stopped_by=COUNTERS, note="Scans on replicas are not counted, and an index made lately looks unused too."
    ),
    "unindexed_foreign_keys": Reading(),
    "tables_without_key": Reading(),
    "sizes": Reading(narrowed_by=("table_locks",)),
}
KINDS = tuple(READINGS)

# With this path no function of a user can stand in for a built-in one, and regclass prints names in full.
# Catalog queries get wild cost estimates, on which JIT would spend longer than the query does.
CATALOG_SETTINGS = "SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL jit = off"

# The extension may be in any schema, and its view can only be named through the path.
FIND_STATEMENTS = """
SELECT set_config('search_path', format('pg_catalog, %s, pg_temp', extnamespace::regnamespace), true)
FROM pg_extension WHERE extname = 'pg_stat_statements'
"""


async def take(connection: AsyncConnection[Any], kind: str, limits: Limits) -> Result:
    if kind not in READINGS:
        raise ActionFailed(FAILURE_KIND_NOT_AVAILABLE, f"PostgreSQL has these readings: {', '.join(KINDS)}.")
    reading = READINGS[kind]
    await connection.execute(CATALOG_SETTINGS)
    if stops := await _gaps(connection, reading.stopped_by):
        raise ActionFailed(FAILURE_KIND_NOT_AVAILABLE, " ".join(stops))
    gaps = await _gaps(connection, reading.narrowed_by)
    if kind == "slow_statements":
        await connection.execute(FIND_STATEMENTS)

    result = await fetch(connection, _statement(kind), limits)
    if gaps and not result.rows:  # which would read as "all clear"
        raise ActionFailed(FAILURE_KIND_NOT_AVAILABLE, " ".join(gaps))
    result.notes.extend(gaps)
    if reading.note and result.rows:
        result.notes.append(reading.note)
    _strip_statements(result)
    return result


def _statement(name: str) -> str:
    """A file's query, with the definitions of shared.sql in scope. The server skips those that it does not use."""
    shared, own = (files(__name__).joinpath(f"{file}.sql").read_text("utf-8") for file in ("shared", name))
    return f"{shared}SELECT * FROM (\n{own}) AS reading"


async def _gaps(connection: AsyncConnection[Any], names: tuple[str, ...]) -> list[str]:
    if not names:
        return []
    wanted = ", ".join(f"'{name}'" for name in names)
    cursor = await connection.execute(f"{_statement('gaps')} WHERE gap IN ({wanted}) AND message IS NOT NULL")
    return [message for _, message in await cursor.fetchall()]


def _strip_statements(result: Result) -> None:
    for position, column in enumerate(result.columns):
        if column.name == "statement":
            for cell in (row.cells[position] for row in result.rows):
                if cell.text:
                    cell.text = strip_literals(cell.text, "postgres")
