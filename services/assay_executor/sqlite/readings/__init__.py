"""Readings of a SQLite file: one .sql file each, with the worst rows first. docs/checkup.md lists their columns."""

from importlib.resources import files
from sqlite3 import Connection

from assay_executor.engine import ActionFailed
from assay_executor.sqlite.fetch import fetch
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_NOT_AVAILABLE, Result

# Each kind, and the virtual table that it needs, which old or lean builds of SQLite lack.
NEEDS = {
    "vacuum": "pragma_freelist_count",
    "duplicate_indexes": "pragma_table_list",
    "unindexed_foreign_keys": "pragma_table_list",
    "tables_without_key": "pragma_table_list",
    "sizes": "dbstat",
}
KINDS = tuple(NEEDS)

OFFERED = "SELECT name FROM pragma_module_list UNION ALL SELECT 'pragma_' || name FROM pragma_pragma_list"


def take(connection: Connection, kind: str, limits: Limits) -> Result:
    if kind not in NEEDS:
        raise ActionFailed(FAILURE_KIND_NOT_AVAILABLE, f"SQLite has these readings: {', '.join(KINDS)}.")
    if (NEEDS[kind],) not in connection.execute(OFFERED).fetchall():
        raise ActionFailed(FAILURE_KIND_NOT_AVAILABLE, f"This build of SQLite has no {NEEDS[kind]}.")
    shared, own = (files(__name__).joinpath(f"{name}.sql").read_text("utf-8") for name in ("shared", kind))
    # Each file goes on from the last definition of shared.sql: with one more, or with its SELECT.
    return fetch(connection, shared + own, limits)
