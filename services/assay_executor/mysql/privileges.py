"""What the connection's user may do beyond reading, and what it takes to write a narrower one.

The rows are of `kind` and `text`; docs/doctor.md lists the kinds.
"""

import json
import re
from collections.abc import Iterator

from assay_executor.mysql import views
from assay_executor.mysql.link import Link
from assay_executor.mysql.scope import scoped
from assay_executor.rows import collect
from assay_proto.v1.result_pb2 import Column, Result
from assay_sql.dialects.mysql import MYSQL
from assay_sql.tokens import Kind, tokenize

MAX_NAMED = 12
_GRANT = re.compile(r"(?s)GRANT (.+?) ON (.+?) TO ")
_COLUMN_LIST = re.compile(r" \((?:`[^`]*`|[^`)])*\)")
_READING = {"USAGE", "SELECT", "SHOW VIEW", "SHOW DATABASES", "PROCESS"}
_READING |= {"REPLICATION CLIENT", "BINLOG MONITOR", "SLAVE MONITOR", "REPLICA MONITOR"}
_READER = "'assay_reader'@'%'"
_OPENING = f"""\
-- Afterwards: ALTER USER {_READER} IDENTIFIED BY '...' ACCOUNT UNLOCK;
CREATE USER IF NOT EXISTS {_READER} ACCOUNT LOCK;
REVOKE ALL PRIVILEGES, GRANT OPTION FROM {_READER};
GRANT PROCESS, {{replication}} ON *.* TO {_READER};
GRANT SELECT ON performance_schema.* TO {_READER};"""
_PATTERNS = {
    "grant_schema": "USE {schema};",
    "grant_table": f"GRANT SELECT, SHOW VIEW ON {{table}} TO {_READER};",
    "grant_columns": f"GRANT SELECT ({{columns}}), SHOW VIEW ON {{table}} TO {_READER};",
    "closing": "",
}
_GENERATED = """
    SELECT table_schema, table_name, column_name, generation_expression
    FROM information_schema.columns WHERE {scope} AND generation_expression <> ''
"""


def read_privileges(link: Link) -> Result:
    opening = _OPENING.format(replication="SLAVE MONITOR" if link.mariadb else "REPLICATION CLIENT")
    # Findings come first, so that they survive the limit on bytes.
    rows = [*_findings(link), ("opening", opening), *_PATTERNS.items(), *_relations(link)]
    return collect([Column(name="kind"), Column(name="text")], rows, link.limits)


def _findings(link: Link) -> Iterator[tuple[str, str]]:
    """SHOW GRANTS includes the active roles. On MariaDB it has the password's hash too, so no line is passed on."""
    held: dict[str, set[str]] = {}
    for (line,) in link.query("SHOW GRANTS"):
        if grant := _GRANT.match(line):
            privileges = held.setdefault(grant[2], set())
            privileges.update(name.strip() for name in _COLUMN_LIST.sub("", grant[1]).split(","))
            privileges.update(["GRANT OPTION"] * (" WITH GRANT OPTION" in line))
    excess = {place: sorted(privileges - _READING) for place, privileges in held.items() if privileges - _READING}
    for place, names in list(excess.items())[:MAX_NAMED]:
        listed = ", ".join(names[:MAX_NAMED]) + (" and more" if names[MAX_NAMED:] else "")
        yield "warning", f"The user has {listed} on {place}, which reading does not need."
    if not excess:
        yield "ok", "The user can only read."
    everywhere = held.get("*.*", set())
    if "SELECT" in everywhere:
        yield "warning", "The user can read every database, and so the password hashes in mysql.user."
    if not everywhere & {"PROCESS", "ALL PRIVILEGES"}:
        yield "warning", "The user lacks PROCESS, so readings cannot show sessions, locks or transactions."


def _relations(link: Link) -> Iterator[tuple[str, str]]:
    def listed(columns: str, table: str, condition: str = "") -> list[tuple[str, ...]]:
        text = f"SELECT DISTINCT table_schema, table_name{columns} FROM information_schema.{table} WHERE {{scope}}"
        return link.query(scoped(link, text + condition))

    readable = set(listed("", "columns", " AND privileges LIKE '%select%'")) - set(listed("", "column_privileges"))
    definitions = {(schema, name): text for schema, name, text in listed(", view_definition", "views")}
    reads = [
        [view, source, sorted(columns)]
        for view, text in definitions.items()
        for source, columns in views.sources(text).items()
    ]
    generated = [
        [(schema, name), column, views.spelt(token)]
        for schema, name, column, expression in link.query(scoped(link, _GENERATED))
        for token in tokenize(expression, MYSQL)
        if token.kind is Kind.QUOTED
    ]
    yield "generated", json.dumps(generated)
    yield "readable", json.dumps(sorted(readable))
    yield "reads", json.dumps(reads)
    yield "opaque", json.dumps([view for view, text in definitions.items() if not text])
    if not all(definitions.values()):
        yield (
            "warning",
            "The user lacks SHOW VIEW on some views, so the gate denies them if they could show hidden data.",
        )
