"""Reads the schema of a DuckDB file, all of it each time, bar schemas that are inside others."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from assay_executor.duckdb.catalog import query
from assay_executor.inventory import whole_inventory
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, SchemaRead
from assay_proto.v1.schema_pb2 import ENTITY_KIND_TABLE, ENTITY_KIND_VIEW, Entity, Server
from assay_sql.dialects.duckdb import DUCKDB
from assay_sql.tokens import fold, tokenize


def read_schema(connection: DuckDBPyConnection, read: SchemaRead) -> list[InventoryPart]:
    server = Server(
        version=duckdb.__version__, time_zone="UTC", date=str(datetime.now(UTC).date()), search_path=["main"]
    )
    entities: dict[int, Entity] = {}
    for oid, schema, name, view, comment, rows in query(connection, "entities"):
        kind = ENTITY_KIND_VIEW if view else ENTITY_KIND_TABLE
        entities[oid] = Entity(schema=schema, name=name, kind=kind, comment=comment, estimated_rows=rows)

    def parts_of_entities(name: str) -> Iterable[Any]:
        return ((entities[oid], *row) for oid, *row in query(connection, name) if oid in entities)

    for entity, name, type_, nullable, default, comment in parts_of_entities("fields"):
        entity.fields.add(name=name, type=type_, nullable=nullable, default_expression=default, comment=comment)
    by_name = {(entity.schema, fold(entity.name, DUCKDB)): entity for entity in entities.values()}
    for entity, constraint, fields, table, targets in parts_of_entities("keys"):
        if constraint != "FOREIGN KEY":
            entity.keys.add(fields=_exact(entity, fields), primary=constraint == "PRIMARY KEY")
        elif target := by_name.get((entity.schema, fold(table, DUCKDB))):
            entity.foreign_keys.add(
                fields=_exact(entity, fields),
                target_schema=target.schema,
                target_name=target.name,
                target_fields=_exact(target, targets),
            )
    for entity, name, unique, parts in parts_of_entities("indexes"):
        entity.indexes.add(name=name, unique=unique, parts=_exact(entity, map(_unquoted, parts)))
    return list(whole_inventory(read, server, entities.values()))


def _exact(entity: Entity, spellings: Iterable[str]) -> list[str]:
    names = {fold(field.name, DUCKDB): field.name for field in entity.fields}
    return [names.get(fold(spelling, DUCKDB), spelling) for spelling in spellings]


def _unquoted(part: str) -> str:
    tokens = tokenize(part, DUCKDB)
    return (len(tokens) == 1 and tokens[0].name) or part
