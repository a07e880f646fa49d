"""Checks a statement that will not be run against the schema. Isolate the caller."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp

from assay_proto.v1 import report_pb2, result_pb2
from assay_proto.v1.schema_pb2 import Entity
from assay_sql.classify import classify
from assay_sql.dialects import DIALECTS, Dialect
from assay_sql.mentions import folded_tree
from assay_sql.parsing import Unparsed
from assay_sql.references import Denied, Malformed
from assay_sql.scopes import stored_tables
from assay_sql.tokens import fold


class PlanCheck(NamedTuple):
    kind: report_pb2.StatementKind.ValueType
    # Tables and columns that are surely not in the schema.
    unknown: tuple[str, ...] = ()


def check_plan(statement: str, dialect: str, entities: Sequence[Entity]) -> PlanCheck:
    try:
        unknown = tuple(dict.fromkeys(_unknown(folded_tree(statement, dialect), DIALECTS[dialect], entities)))
    except Unparsed:
        unknown = ()
    return PlanCheck(_kind(statement, dialect), unknown)


def _kind(statement: str, dialect: str) -> report_pb2.StatementKind.ValueType:
    try:
        classify(statement, dialect)
    except (Denied, Malformed) as error:
        writes = isinstance(error, Denied) and error.reason == result_pb2.DENIAL_REASON_NOT_A_READ
        return report_pb2.STATEMENT_KIND_WRITE if writes else report_pb2.STATEMENT_KIND_NOT_UNDERSTOOD
    return report_pb2.STATEMENT_KIND_READ


def _unknown(tree: exp.Expr, dialect: Dialect, entities: Sequence[Entity]) -> Iterator[str]:
    # Columns by the table's name or alias, taken over the whole statement. None where they are not known.
    sources: dict[str, set[str] | None] = {}
    created = tree.this if isinstance(tree, exp.Create) and tree.kind != "INDEX" else None
    tables = list(stored_tables(tree))
    with_names = {cte.alias for cte in tree.find_all(exp.CTE)}
    for table in tables:
        found = [
            e for e in entities if fold(e.name, dialect) == table.name and table.db in ("", fold(e.schema, dialect))
        ]
        elsewhere = table.db in dialect.system_schemas or table.name.startswith(dialect.system_prefixes)
        elsewhere |= not table.db and table.name in with_names
        if not found and not elsewhere and not (created and any(new is table for new in created.find_all(exp.Table))):
            yield ".".join(filter(None, (table.db, table.name)))
        columns = {fold(field.name, dialect) for entity in found for field in entity.fields}
        earlier = sources.get(table.alias_or_name, set())
        sources[table.alias_or_name] = earlier | columns if columns and earlier is not None else None

    aliases = list(tree.find_all(exp.Alias, exp.TableAlias))
    defined = {alias.alias or alias.name for alias in aliases} | set(sources) | dialect.implicit_columns
    defined |= {column.name for alias in aliases for column in alias.args.get("columns") or ()}
    derived = {alias.name for alias in aliases if not any(alias.parent is table for table in tables)}
    functions = any(not isinstance(table.this, exp.Identifier) for table in tree.find_all(exp.Table))
    open_ended = functions or None in sources.values() or tree.find(exp.Lateral, exp.Values, exp.Unnest)
    everything = set().union(*filter(None, sources.values()))
    for column in tree.find_all(exp.Column, bfs=False):
        # A word that sqlglot took for a column, such as `user`, may be the engine's syntax.
        if column.is_star or column.name in defined or column.name in dialect.keywords or column.name == "_":
            continue
        known = sources.get(column.table) if column.table else None if open_ended else everything
        if known is not None and column.table not in derived - {""} and column.name not in known:
            yield ".".join(filter(None, (column.table, column.name)))
