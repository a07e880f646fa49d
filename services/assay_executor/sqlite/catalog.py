"""Looks up the names in a statement, for the gate to judge it by.

SQLite records no dependencies, so whatever a definition names counts as used.
"""

import sqlite3
from collections.abc import Iterator
from itertools import accumulate

from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames, ColumnFacts, RelationFacts, RelationName
from assay_sql.dialects.dialect import words
from assay_sql.dialects.sqlite import SQLITE
from assay_sql.identifiers import quote
from assay_sql.tokens import Token, fold, tokenize

# The tables in which FTS and R-tree keep their rows are named for the virtual table, with one of these.
_SHADOWS = words("content data idx docsize config segments segdir stat node parent rowid")
_MODULE_COLUMN, _GENERATED = 1, (2, 3)  # table_xinfo's `hidden`

# Name and definition, by folded name.
type Schema = dict[str, tuple[str, str]]


def look_up(connection: sqlite3.Connection, names: CatalogNames) -> CatalogFacts:
    schema: Schema = {name: (name, "") for name in SQLITE.protected}
    if names.relations:
        rows = connection.execute("SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'view')")
        schema |= {fold(name, SQLITE): (name, sql) for name, sql in rows}
    found: dict[str, RelationFacts] = {}
    wanted = list(names.relations)
    while wanted:
        key = fold(wanted.pop().name, SQLITE)
        if key in schema and key not in found:
            found[key] = _relation(connection, key, schema)
            wanted += [use.relation for use in found[key].uses]
    return CatalogFacts(relations=found.values())


def _relation(connection: sqlite3.Connection, key: str, schema: Schema) -> RelationFacts:
    name, sql = schema[key]
    described = _described(connection, name)
    relation = RelationFacts(schema="main", name=name, visible=True)
    columns = {fold(column, SQLITE): column for column, _, _ in described}
    virtual, view = _is_virtual(sql), sql.startswith("CREATE VIEW")
    generated = any(hidden in _GENERATED for _, _, hidden in described)
    tokens = tokenize(sql, SQLITE) if virtual or view or generated else []
    named = {token.name for token in tokens}
    sources = dict(_column_definitions(tokens)) if generated else {}
    for column, _, hidden in described:
        # MATCH on one column of a full-text table can search any other.
        used = columns.keys() if virtual else sources.get(fold(column, SQLITE), named) if hidden in _GENERATED else ()
        derived_from = [columns[source] for source in columns if source in used]
        relation.columns.add(name=column, derived_from=derived_from, implicit=hidden == _MODULE_COLUMN)
    keys = [column for column, integer_key, _ in described if integer_key]
    aliases = sorted(SQLITE.implicit_columns - columns.keys()) if keys else ()
    relation.columns.extend(ColumnFacts(name=alias, derived_from=keys, implicit=True) for alias in aliases)

    if view:
        start = [token.key for token in tokens].index("as") + 1
        relation.definition = " ".join(token.text for token in tokens[start:])
    owner, _, suffix = key.rpartition("_")
    bases = {base for base in named if base in schema and base != key} if view or virtual else set()
    if suffix in _SHADOWS and owner in schema and _is_virtual(schema[owner][1]):
        bases.add(owner)
    for base in sorted(bases):
        base_name, base_sql = schema[base]
        indexed = sorted(named | columns.keys()) if virtual else ()
        relation.uses.add(
            relation=RelationName(schema="main", name=base_name), columns=indexed, whole=_is_virtual(base_sql)
        )
    return relation


def _is_virtual(sql: str) -> bool:
    return sql.startswith("CREATE VIRTUAL TABLE")  # SQLite stores these first words in this form


def _described(connection: sqlite3.Connection, name: str) -> list[tuple[str, bool, int]]:
    """Each column's name, whether it is an INTEGER key and so may be the rowid, and its `hidden`."""
    try:
        rows = connection.execute(f"PRAGMA table_xinfo({quote(name, SQLITE.name)})").fetchall()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
            raise
        return []  # a broken view or a missing module, which no statement can read either
    return [(column, bool(key) and kind.upper() == "INTEGER", hidden) for _, column, kind, _, _, key, hidden in rows]


def _column_definitions(tokens: list[Token]) -> Iterator[tuple[str, set[str]]]:
    """Each column of a CREATE TABLE, with the names in its definition."""
    parts: list[list[str]] = []
    depths = accumulate((token.text == "(") - (token.text == ")") for token in tokens)
    for token, depth in zip(tokens, depths, strict=True):
        if depth == 1 and token.text in ("(", ","):
            parts.append([])
        elif parts:
            parts[-1].append(token.name)
    # Constraints come last, and must not take the place of a column called "check".
    return ((part[0], set(part[1:])) for part in reversed(parts))
