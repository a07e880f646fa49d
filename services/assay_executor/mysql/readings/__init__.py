"""Readings of a live MySQL or MariaDB server: one .sql file each, with the worst rows first.

None holds a row's value. docs/checkup.md lists their columns.
"""

from collections.abc import Iterable, Iterator, Sequence

import pymysql

from assay_executor.engine import ActionFailed
from assay_executor.figures import size
from assay_executor.mysql.fetch import text_rows
from assay_executor.mysql.link import Link
from assay_executor.mysql.scope import scoped, sql_file
from assay_executor.rows import collect
from assay_proto.v1.result_pb2 import FAILURE_KIND_NOT_AVAILABLE, Column, Result
from assay_sql.literals import strip_literals

_PROCESS = "the PROCESS privilege"
_INSTRUMENTS = "performance_schema switched on, and SELECT on it"
# What each needs besides being able to see the tables.
_NEEDS = {
    "blocking": f"{_PROCESS}, and on MySQL, SELECT on performance_schema",
    "sessions": _PROCESS,
    "long_transactions": _PROCESS,
    "connections": _PROCESS,
    "replication": "the REPLICATION CLIENT privilege, or on MariaDB, SLAVE MONITOR",
    "sequences": "",
    "slow_statements": _INSTRUMENTS,
    "vacuum": "",
    "duplicate_indexes": "",
    "unused_indexes": _INSTRUMENTS,
    "tables_without_key": "",
    "sizes": "",
}
KINDS = tuple(_NEEDS)

_NOTES = {
    "blocking": "The holder of a table's metadata lock is not named. Look for it among the oldest transactions.",
    "replication": "This is the server's own state as a replica. Its replicas are not seen.",
    "unused_indexes": "Scans are counted since the server started. An index made lately looks unused too.",
}
_CACHED_BY_MYSQL = ("sequences", "vacuum", "sizes")
_DENIED = (1044, 1142, 1143, 1227)

type Rows = Iterable[Sequence[str | None]]


def take(link: Link, kind: str) -> Result:
    unavailable = ActionFailed(FAILURE_KIND_NOT_AVAILABLE, f"This reading needs {_NEEDS[kind]}.")
    # Switched off, its tables are empty, which would read as "all clear".
    if _NEEDS[kind] == _INSTRUMENTS and link.query("SELECT @@performance_schema") == [("0",)]:
        raise unavailable
    try:
        if _PROCESS in _NEEDS[kind]:  # without it this table fails, while processlist shows only the user's own
            link.query("SELECT count(*) FROM information_schema.innodb_cmp")
        columns, rows = _replication(link) if kind == "replication" else text_rows(link, _statement(link, kind))
        result = collect(columns, _finished(columns, rows), link.limits)
    except pymysql.OperationalError as error:
        raise unavailable if error.args[0] in _DENIED else error from None
    if kind in _NOTES and (result.rows or kind == "replication"):
        result.notes.append(_NOTES[kind])
    if kind in _CACHED_BY_MYSQL and result.rows and not link.mariadb:
        result.notes.append("MySQL may keep these figures for a day.")
    return result


def _statement(link: Link, kind: str) -> str:
    """A file's query, with the definitions of shared.sql in scope. The server skips those that it does not use."""
    own = sql_file(f"readings/{kind}")
    if kind == "blocking":
        own = sql_file(f"readings/waits_{'mariadb' if link.mariadb else 'mysql'}") + own
    return scoped(link, sql_file("readings/shared") + own)


def _replication(link: Link) -> tuple[list[Column], Rows]:
    columns, rows = text_rows(link, "SHOW ALL SLAVES STATUS" if link.mariadb else "SHOW REPLICA STATUS")
    names = [column.name.replace("Slave", "Replica").replace("Master", "Source") for column in columns]
    found = []
    for row in rows:
        status = dict(zip(names, row, strict=True))
        fetching, applying = status["Replica_IO_Running"], status["Replica_SQL_Running"]
        state = "inactive" if applying != "Yes" else "streaming" if fetching == "Yes" else "disconnected"
        found.append(["source", status["Source_Host"], state, status["Seconds_Behind_Source"]])
    return [Column(name=name) for name in ("kind", "name", "state", "lag_seconds")], found


def _finished(columns: Sequence[Column], rows: Rows) -> Iterator[list[str | None]]:
    """Statements lose their literals, and sizes, which the queries give in bytes, gain their units."""
    for row in rows:
        cells = list(row)
        for at, (column, cell) in enumerate(zip(columns, row, strict=True)):
            if cell and column.name == "statement":
                cells[at] = strip_literals(cell, "mysql")
            elif cell and column.name.endswith("size"):
                cells[at] = size(int(cell))
        yield cells
