"""Reads the schema from information_schema. Nothing there says what has changed, so all of it is read each time."""

import re
from collections.abc import Iterator
from typing import Any

from assay_executor.inventory import whole_inventory
from assay_executor.mysql.link import Link
from assay_executor.mysql.scope import scoped, sql_file
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, SchemaRead
from assay_proto.v1 import schema_pb2
from assay_proto.v1.schema_pb2 import Entity, ForeignKey, Index, Server

_SERVER = "SELECT VERSION(), IF(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone), CURRENT_DATE"
_LABEL = re.compile(r"'((?:[^']|'')*)'")
_REMOTE_ENGINES = ("FEDERATED", "SPIDER", "CONNECT")

type Entities = dict[tuple[str, str], Entity]


def read_schema(link: Link, read: SchemaRead) -> list[InventoryPart]:
    [(version, time_zone, date)] = link.query(_SERVER)
    version = version if link.mariadb else f"{version}-MySQL"
    server = Server(version=version, time_zone=time_zone, date=date, search_path=filter(None, [link.database]))
    entities = {(row[0], row[1]): _entity(*row) for row in link.query(scoped(link, sql_file("inventory_sql/tables")))}
    for entity, *column in _rows(link, "columns", entities):
        _add_field(entity, *column)
    _add_indexes(link, entities)
    _add_foreign_keys(link, entities)
    for entity, method, expression in _rows(link, "partitions", entities):
        entity.kind = schema_pb2.ENTITY_KIND_PARTITIONED_TABLE
        entity.partition_key = f"{method} ({expression or ''})"
        entity.partition_count += 1
    for entity in entities.values():
        if not entity.fields:
            entity.note = "Its columns could not be read."
    return list(whole_inventory(read, server, (entities[name] for name in sorted(entities))))


def _rows(link: Link, file: str, entities: Entities) -> Iterator[tuple[Any, ...]]:
    """Each row with its entity in place of its two names. A table made just now waits for the next read."""
    for schema, name, *rest in link.query(scoped(link, sql_file(f"inventory_sql/{file}"))):
        if (schema, name) in entities:
            yield entities[schema, name], *rest


def _entity(schema: str, name: str, kind: str, engine: str | None, comment: str, rows: str | None) -> Entity:
    if kind == "VIEW":  # whose comment is the word VIEW, or an error
        return Entity(schema=schema, name=name, kind=schema_pb2.ENTITY_KIND_VIEW)
    if engine in _REMOTE_ENGINES:  # whose comment may hold a password
        return Entity(schema=schema, name=name, kind=schema_pb2.ENTITY_KIND_FOREIGN_TABLE)
    # InnoDB says 0 of a table that it has not measured yet.
    estimate = int(rows or 0) or None
    return Entity(schema=schema, name=name, kind=schema_pb2.ENTITY_KIND_TABLE, comment=comment, estimated_rows=estimate)


def _add_field(
    entity: Entity, name: str, kind: str, nullable: str, default: str | None, extra: str | None, comment: str
) -> None:
    field = entity.fields.add(name=name, type=kind, nullable=nullable == "YES", comment=comment)
    if "auto_increment" in (extra or ""):
        field.default_expression = "AUTO_INCREMENT"
    elif default not in (None, "NULL"):
        field.default_expression = default or "''"
    if kind.startswith(("enum(", "set(")):
        field.type = kind.partition("(")[0]
        field.enum_labels.extend(label.replace("''", "'") for label in _LABEL.findall(kind))


def _add_indexes(link: Link, entities: Entities) -> None:
    indexes: dict[tuple[str, str, str], Index] = {}
    for entity, name, non_unique, method, part, prefix in _rows(link, "indexes", entities):
        if (key := (entity.schema, entity.name, name)) not in indexes:
            indexes[key] = entity.indexes.add(name=name, unique=non_unique == "0", method=method.lower())
        indexes[key].parts.append(f"{part}({prefix})" if prefix and method == "BTREE" else part)
    for entity in entities.values():
        fields = {field.name for field in entity.fields}
        for index in sorted(entity.indexes, key=lambda index: index.name != "PRIMARY"):
            if index.unique and fields.issuperset(index.parts):
                entity.keys.add(fields=index.parts, primary=index.name == "PRIMARY")


def _add_foreign_keys(link: Link, entities: Entities) -> None:
    keys: dict[tuple[str, str, str], ForeignKey] = {}
    for entity, name, field, schema, table, target in _rows(link, "foreign_keys", entities):
        if (key := (entity.schema, entity.name, name)) not in keys:
            keys[key] = entity.foreign_keys.add(target_schema=schema, target_name=table)
        keys[key].fields.append(field)
        keys[key].target_fields.append(target)
