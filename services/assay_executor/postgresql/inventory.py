"""Reads the schema from pg_catalog, where a role with only SELECT sees keys too.

Three steps, each taken only if the one before found a change: one version for the whole catalog, a stamp for each
entity, and the entities whose stamps are new.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from psycopg import AsyncConnection

from assay_executor.inventory import entity_parts
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, Listing, SchemaRead
from assay_proto.v1 import schema_pb2
from assay_proto.v1.schema_pb2 import Entity, Server

# Entities read at a time. More saves round trips, and holds the event loop for longer.
_BATCH = 500
_KINDS = {
    "r": schema_pb2.ENTITY_KIND_TABLE,
    "v": schema_pb2.ENTITY_KIND_VIEW,
    "m": schema_pb2.ENTITY_KIND_MATERIALIZED_VIEW,
    "f": schema_pb2.ENTITY_KIND_FOREIGN_TABLE,
    "p": schema_pb2.ENTITY_KIND_PARTITIONED_TABLE,
}


async def read_schema(connection: AsyncConnection[Any], read: SchemaRead) -> AsyncIterator[InventoryPart]:
    [(release, time_zone, date, search_path, *_)] = await _rows(connection, "server")
    server = Server(version=release, time_zone=time_zone, date=date, search_path=search_path)
    [(version,)] = await _rows(connection, "version")
    if version == read.version:
        yield InventoryPart(server=server)
        return

    # Just after a migration the catalog's statistics are stale, and a nested loop over it would take minutes.
    await connection.execute("SET LOCAL enable_nestloop = off")
    listed = await _rows(connection, "stamps")
    await connection.execute("SET LOCAL enable_nestloop = on; SET LOCAL enable_seqscan = off")
    stamps = [oid << 32 | total & 0xFFFFFFFF for oid, total, _ in listed]
    listing = Listing(version=version, stamps=stamps, estimated_rows=[rows for _, _, rows in listed])
    yield InventoryPart(server=server, listing=listing)

    unknown = {stamp >> 32: stamp for stamp in sorted(set(stamps).difference(read.known_stamps))}
    oids = list(unknown)
    details = await _details(connection, oids[:_BATCH])
    for start in range(_BATCH, len(oids) + _BATCH, _BATCH):
        # The server works on the next batch while this one is put together.
        details, parts = await asyncio.gather(
            _details(connection, oids[start : start + _BATCH]), _parts(details, unknown)
        )
        for part in parts:
            yield part


async def _details(connection: AsyncConnection[Any], oids: Sequence[int]) -> list[list[Any]]:
    """The rows of three statements, sent together."""
    if not oids:
        return []
    script = ";".join(map(_statement, ("entities", "indexes", "relationships")))
    cursor = await connection.execute(script.replace(":oids", "'{" + ",".join(map(str, oids)) + "}'"))
    return [await result.fetchall() async for result in cursor.results()]


async def _parts(details: list[list[Any]], stamps: Mapping[int, int]) -> list[InventoryPart]:
    return list(entity_parts((stamps[oid], entity) for oid, entity in _entities(*details).items()))


def _entities(tables: list[Any], indexes: list[Any], relationships: list[Any]) -> dict[int, Entity]:
    entities: dict[int, Entity] = {}
    columns: dict[int, dict[int, str]] = {}
    for oid, schema, name, kind, partition_key, extension, *fields in tables:
        entity = Entity(schema=schema, name=name, kind=_KINDS[kind], partition_key=partition_key, extension=extension)
        entities[oid], columns[oid] = entity, _add_fields(entity, *fields)
    for oid, *index in indexes:
        _add_index(entities[oid], columns[oid], *index)
    for oid, partition_count, keys in relationships:
        entities[oid].partition_count = partition_count
        for fields, schema, name, targets in sorted({(tuple(f), s, n, tuple(t)) for f, s, n, t in keys or ()}):
            if set(fields) <= set(columns[oid].values()):
                entities[oid].foreign_keys.add(
                    fields=fields, target_schema=schema, target_name=name, target_fields=targets
                )
    return entities


def _add_fields(
    entity: Entity,
    comments: dict[str, str] | None,
    numbers: list[int] | None,
    names: list[str],
    types: list[str],
    nullable: list[bool],
    defaults: dict[str, str | None] | None,
    labels: dict[str, list[str] | None] | None,
) -> dict[int, str]:
    """Gives the columns' names by number. What few columns have comes keyed by number, 0 being the table itself."""
    comments = comments or {}
    entity.comment = comments.get("0", "")
    if not numbers:
        return {}
    add = entity.fields.add
    for name, type_, can_be_null in zip(names, types, nullable, strict=True):
        add(name=name, type=type_, nullable=can_be_null)
    if comments or defaults or labels:
        fields = dict(zip(map(str, numbers), entity.fields, strict=True))
        for number in comments.keys() & fields.keys():
            fields[number].comment = comments[number]
        for number, default in (defaults or {}).items():
            fields[number].default_expression = default or ""
        for number, enum in (labels or {}).items():
            fields[number].enum_labels.extend(enum or ())
    return dict(zip(numbers, names, strict=True))


def _add_index(
    entity: Entity,
    columns: dict[int, str],
    name: str,
    method: str,
    unique: bool,
    primary: bool,
    numbers: str,
    key_count: int,
    expressions: list[str] | None,
    predicate: str | None,
) -> None:
    keys = [int(number) for number in numbers.split()[:key_count]]
    if not all(number in columns for number in keys if number):
        return  # it is on a column that the role cannot read
    parts = [columns[number] if number else (expressions or [])[place] or "" for place, number in enumerate(keys)]
    entity.indexes.add(name=name, parts=parts, unique=unique, predicate=predicate, method=method)
    if unique and not (expressions or predicate):
        entity.keys.add(fields=parts, primary=primary)


async def _rows(connection: AsyncConnection[Any], name: str) -> list[Any]:
    return await (await connection.execute(_statement(name))).fetchall()


@cache
def _statement(name: str) -> str:
    return (Path(__file__).with_name("inventory_sql") / f"{name}.sql").read_text()
