"""Reads the schema of a SQLite file. An entity's stamp comes from its own DDL and that of what it refers to."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from assay_executor.inventory import UNKNOWN_ROWS, entity_parts, stamp_of
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, Listing, SchemaRead
from assay_proto.v1.schema_pb2 import ENTITY_KIND_TABLE, ENTITY_KIND_VIEW, Entity, Server
from assay_sql.dialects.sqlite import SQLITE
from assay_sql.tokens import Kind, fold, scan, tokenize

_SCHEMA = "main"
_REFERENCES = re.compile("references", re.IGNORECASE)
_fold = partial(fold, dialect=SQLITE)


class _Definition(NamedTuple):
    kind: str
    name: str
    sql: str
    indexes: dict[str, str]


def read_schema(connection: sqlite3.Connection, read: SchemaRead) -> Iterator[InventoryPart]:
    server = Server(
        version=sqlite3.sqlite_version, time_zone="UTC", date=str(datetime.now(UTC).date()), search_path=[_SCHEMA]
    )
    # Not `schema_version`, which a file that replaces this one may share.
    catalog = connection.execute(
        "SELECT type, name, tbl_name, sql FROM main.sqlite_master WHERE type != 'trigger' AND sql NOT NULL"
    ).fetchall()
    estimates = _estimates(connection) if any(row[1] == "sqlite_stat1" for row in catalog) else {}
    version = sha256("\0".join([*(row[3] for row in catalog), repr(estimates)]).encode()).hexdigest()
    if version == read.version:
        yield InventoryPart(server=server)
        return

    definitions = _definitions(connection, catalog)
    stamps = {_stamp(folded, definitions): definition for folded, definition in definitions.items()}
    rows = [estimates.get(definition.name, UNKNOWN_ROWS) for definition in stamps.values()]
    yield InventoryPart(server=server, listing=Listing(version=version, stamps=stamps, estimated_rows=rows))
    unknown = stamps.keys() - set(read.known_stamps)
    yield from entity_parts((stamp, _entity(connection, stamps[stamp], definitions)) for stamp in unknown)


def _estimates(connection: sqlite3.Connection) -> dict[str, int]:
    """What ANALYZE last counted. A partial index counts only its own rows."""
    return dict(
        connection.execute(
            "SELECT tbl, max(CAST(stat AS integer)) FROM main.sqlite_stat1 WHERE stat NOT NULL"
            " AND NOT EXISTS (SELECT 1 FROM pragma_index_list(tbl) WHERE name = idx AND partial) GROUP BY tbl"
        )
    )


def _definitions(connection: sqlite3.Connection, catalog: list[tuple[str, str, str, str]]) -> dict[str, _Definition]:
    """Tables and views by folded name, less SQLite's own and those that hold a virtual table's data."""
    shadows = set()
    if any(sql.startswith("CREATE VIRTUAL") for *_, sql in catalog):
        shadows = {name for _, name, kind, *_ in connection.execute("PRAGMA main.table_list") if kind == "shadow"}
    indexes: dict[str, dict[str, str]] = defaultdict(dict)
    for kind, name, table, sql in catalog:
        if kind == "index":
            indexes[table][name] = sql
    return {
        _fold(name): _Definition(kind, name, sql, indexes[name])
        for kind, name, _, sql in catalog
        if kind != "index" and name not in shadows and not name.startswith("sqlite_")
    }


def _stamp(folded: str, definitions: dict[str, _Definition]) -> int:
    """A table depends on its foreign keys' targets, and a view on all that it is built on."""
    own = definitions[folded]
    sources: set[str] = set()
    if own.kind == "view":
        waiting = {folded}
        while waiting:
            sources |= waiting
            views = [definitions[name] for name in waiting if definitions[name].kind == "view"]
            waiting = {word for view in views for word in _words(view.sql) if word in definitions} - sources
    else:
        # Reading only the word after each is many times faster. One inside a comment merely adds a source.
        named = {_first_word(own.sql[word.end() :]) for word in _REFERENCES.finditer(own.sql)}
        sources = {name for name in named if name in definitions}
    texts = [own.sql, *sorted(own.indexes.values()), *(definitions[name].sql for name in sorted(sources))]
    return stamp_of("\0".join(texts).encode())


def _words(sql: str) -> list[str]:
    return [token.name for token in tokenize(sql, SQLITE)]


def _first_word(sql: str) -> str:
    pieces = (text for kind, text in scan(sql, SQLITE) if kind not in (Kind.SPACE, Kind.COMMENT))
    return "".join(_words(next(pieces, "")))


def _entity(connection: sqlite3.Connection, own: _Definition, definitions: dict[str, _Definition]) -> Entity:
    entity = Entity(schema=_SCHEMA, name=own.name, kind=ENTITY_KIND_VIEW if own.kind == "view" else ENTITY_KIND_TABLE)
    try:
        columns = _columns(connection, own.name)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
            raise  # an interruption or a failing disk, which is no fact about this entity
        entity.note = "Its columns could not be read: it needs a table, function or module that is missing."
        return entity
    primary = _primary_key(columns)
    for name, type_, not_null, default, _ in columns:
        is_rowid = primary == [name] and type_.upper() == "INTEGER"
        entity.fields.add(name=name, type=type_, nullable=not (not_null or is_rowid), default_expression=default)
    if primary:
        entity.keys.add(fields=primary, primary=True)
    _add_indexes(connection, entity, own.indexes)
    _add_foreign_keys(connection, entity, definitions)
    return entity


def _columns(connection: sqlite3.Connection, table: str) -> list[tuple[str, str, int, str | None, int]]:
    statement = """SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_xinfo(?, 'main') WHERE hidden != 1"""
    return connection.execute(statement, [table]).fetchall()


def _primary_key(columns: list[tuple[str, str, int, str | None, int]]) -> list[str]:
    return [name for _, name in sorted((place, name) for name, *_, place in columns if place)]


def _add_indexes(connection: sqlite3.Connection, entity: Entity, definitions: dict[str, str]) -> None:
    statement = """SELECT name, "unique", origin, partial FROM pragma_index_list(?, 'main') ORDER BY name"""
    for name, unique, origin, conditional in connection.execute(statement, [entity.name]).fetchall():
        parts = [column for (column,) in connection.execute("SELECT name FROM pragma_index_info(?, 'main')", [name])]
        predicate = ""
        if conditional or None in parts:
            expressions, predicate = _index_text(definitions[name])
            parts = [column or expression for column, expression in zip(parts, expressions, strict=True)]
        elif unique and origin != "pk":
            entity.keys.add(fields=parts)
        entity.indexes.add(name=name, parts=parts, unique=bool(unique), predicate=predicate)


def _index_text(sql: str) -> tuple[list[str], str]:
    """The parts and the condition of a CREATE INDEX, which no pragma gives."""
    parts, predicate, depth = [""], "", 0
    pieces = (" " if kind is Kind.COMMENT else text for kind, text in scan(sql, SQLITE))
    for text in pieces:
        depth -= text == ")"
        if depth == 0 and text.upper() == "WHERE":
            predicate = "".join(pieces)
        elif depth == 1 and text == ",":
            parts.append("")
        elif depth:
            parts[-1] += text
        depth += text == "("
    return [part.strip() for part in parts], predicate.strip()


def _add_foreign_keys(connection: sqlite3.Connection, entity: Entity, definitions: dict[str, _Definition]) -> None:
    """A key may spell its target in any case, leave out the target's columns, or name what does not exist."""
    statement = """SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?, 'main') ORDER BY id DESC, seq"""
    for _, group in groupby(connection.execute(statement, [entity.name]).fetchall(), key=lambda row: row[0]):
        _, tables, fields, written = zip(*group, strict=True)
        target = definitions.get(_fold(tables[0]))
        if not target or not target.sql.startswith("CREATE TABLE"):
            continue
        columns = _columns(connection, target.name)
        exact = {_fold(name): name for name, *_ in columns}
        wanted = _primary_key(columns) if written[0] is None else written
        targets = [exact[folded] for name in wanted if (folded := _fold(name)) in exact]
        if len(targets) == len(fields):
            entity.foreign_keys.add(
                fields=fields, target_schema=_SCHEMA, target_name=target.name, target_fields=targets
            )
