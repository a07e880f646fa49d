"""Readings of a live PostgreSQL server: one .sql file and one row of READINGS each, with the worst rows first.

No reading waits for a lock on a user's table, and none holds a row's value. docs/checkup.md lists their columns.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from importlib.resources import files

from assay_executor.engine import ActionFailed
from assay_executor.postgresql.fetch import fetch
from assay_executor.postgresql.wire import Connection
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
    # What must be done first. It gives any further definitions that the reading's query needs.
    prepare: Callable[[Connection], Awaitable[str]] | None = None


async def _find_statements(connection: Connection) -> str:
    """The extension may be in any schema, so that schema joins the path, behind the catalog."""
    await connection.execute(
        "SELECT set_config('search_path', format('pg_catalog, %s, pg_temp', extnamespace::regnamespace), true) "
        "FROM pg_extension WHERE extname = 'pg_stat_statements'"
    )
    return ""


async def _read_sequences(connection: Connection) -> str:
    reached = []
    for (batch,) in await (await connection.execute(_statement("sequence_values"))).fetchall():
        async with connection.transaction(force_rollback=True):  # which lets go of the batch's locks
            reached += await (await connection.execute(batch)).fetchall()
    oids, values = (",".join(str(row[position]) for row in reached) for position in (0, 1))
    return f", reached (oid, last_value) AS (SELECT * FROM unnest('{{{oids}}}'::oid[], '{{{values}}}'::bigint[]))"


ACTIVITY = ("other_roles", "track_activities")
COUNTERS = ("track_counts", "standby")
READINGS = {
    "blocking": Reading(narrowed_by=("other_roles",)),
    "sessions": Reading(narrowed_by=ACTIVITY),
    "long_transactions": Reading(narrowed_by=ACTIVITY),
    "connections": Reading(narrowed_by=("other_roles",)),
    "replication": Reading(narrowed_by=("replicas",)),
    "wraparound": Reading(),
    "sequences": Reading(narrowed_by=("sequence_rights", "sequence_locks"), prepare=_read_sequences),
    "slow_statements": Reading(
        stopped_by=("pg_stat_statements",), narrowed_by=("other_roles",), prepare=_find_statements
    ),
    "vacuum": Reading(stopped_by=COUNTERS),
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
# Estimates for catalog queries are wild: they lead to JIT, and to loops that are quadratic in the number of tables.
CATALOG_SETTINGS = "SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL jit = off; SET LOCAL enable_nestloop = off"


async def take(connection: Connection, kind: str, limits: Limits) -> Result:
    if kind not in READINGS:
        raise ActionFailed(FAILURE_KIND_NOT_AVAILABLE, f"PostgreSQL has these readings: {', '.join(KINDS)}.")
    reading = READINGS[kind]
    await connection.execute(CATALOG_SETTINGS)
    if stops := await _gaps(connection, reading.stopped_by):
        raise ActionFailed(FAILURE_KIND_NOT_AVAILABLE, " ".join(stops))
    gaps = await _gaps(connection, reading.narrowed_by)
    definitions = await reading.prepare(connection) if reading.prepare else ""

    result = await fetch(connection, _statement(kind, definitions), limits)
    if gaps and not result.rows:  # which would read as "all clear"
        raise ActionFailed(FAILURE_KIND_NOT_AVAILABLE, " ".join(gaps))
    result.notes.extend(gaps)
    if reading.note and result.rows:
        result.notes.append(reading.note)
    _strip_statements(result)
    return result


def _statement(name: str, definitions: str = "") -> str:
    """A file's query, with the definitions of shared.sql in scope. The server skips those that it does not use."""
    shared, own = (files(__name__).joinpath(f"{file}.sql").read_text("utf-8") for file in ("shared", name))
    return f"{shared}{definitions} SELECT * FROM (\n{own}) AS reading"


async def _gaps(connection: Connection, names: tuple[str, ...]) -> list[str]:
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
