"""Collects what a read refers to. Where a name could be one of several things, it counts as each."""

from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp

from assay_sql.dialects import Dialect
from assay_sql.outline import Outline
from assay_sql.references import References
from assay_sql.scopes import pinned, stored_tables
from assay_sql.tokens import Kind

_BEFORE_A_TABLE = ("from", "join", "only", "table", "in", ",", "(", ".")


def references(read: Outline, dialect: Dialect) -> References:
    keys = [*(token.key for token in read.tokens), "", "", ""]
    named = [(at, token.name) for at, token in enumerate(read.tokens) if token.name]
    tables = list(stored_tables(read.tree))
    # public.pg_stat_statements is the view, though a function has its name.
    qualifiers = (column.args.get("table") for column in read.tree.find_all(exp.Column))
    table_names = {name.meta.get("token") for name in (*(table.this for table in tables), *qualifiers) if name}
    calls = {at: name for at, name in named if keys[at + 1] == "("}
    attributes: dict[int, str] = {}
    implied: list[str] = []
    if dialect.row_values:
        attributes = {at: name for at, name in named if keys[at - 1] == "." and at not in table_names}
        implied = [token.text for token in read.tokens if token.kind is Kind.OPERATOR]
        implied += [name for at, name in named if keys[at - 1] in ("::", "as")]
    return References(
        called=frozenset(calls.values()),
        attributes=frozenset(attributes.values()),
        implied=frozenset(implied),
        relations=frozenset([*((table.db, table.name) for table in tables), *stray_tables(read, dialect)]),
        analyzed=frozenset(name for table in tables for name in _analyzed(table, dialect)),
        settings=frozenset(_settings(read, keys, calls | attributes, dialect)),
    )


def stray_tables(read: Outline, dialect: Dialect) -> Iterator[tuple[str, str]]:
    """Names that stand where a table could, and that the tree does not explain."""
    tokens = read.tokens
    for at in sorted(read.strays):
        before = tokens[at - 1].key
        called = at + 1 < len(tokens) and tokens[at + 1].text == "("
        if before in _BEFORE_A_TABLE and (dialect.callable_tables or not called):
            yield tokens[at - 2].name if before == "." else "", tokens[at].name


def _analyzed(table: exp.Table, dialect: Dialect) -> list[str]:
    rule, select = dialect.protected.get(table.name), table.parent_select
    return pinned(select, rule.table_key) if rule and rule.table_key and select else []


def _settings(read: Outline, keys: list[str], calls: dict[int, str], dialect: Dialect) -> Iterator[str]:
    if dialect.variables:
        for key, after in pairwise(keys):
            if key.startswith("@@"):  # the name may follow after a space: @@global . name
                yield "all" if "." in (after, key[-1]) else key[2:].rpartition(".")[2].lower()
        if keys[0] == "show" and "variables" in keys:
            yield "all"
    elif keys[0] == "show":
        yield "".join(token.name or token.text for token in read.tokens[1:]).lower() or "all"
    for at, name in calls.items():
        if name == dialect.setting_function:
            plain = keys[at + 1] == "(" and keys[at + 2].startswith("'") and keys[at + 3] in (",", ")")
            yield keys[at + 2][1:-1].lower() if plain else ""
