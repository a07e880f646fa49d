"""Reads one schema's tables and views: each aspect in bulk, and one entity at a time only where that fails."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, Inspector, inspect
from sqlalchemy.engine import ObjectKind
from sqlalchemy.exc import CompileError, DBAPIError, SQLAlchemyError

from assay_proto.v1 import schema_pb2
from assay_proto.v1.schema_pb2 import Entity

_NO_FIELDS = "Its fields are unknown: it could not be read."
_INCOMPLETE = "Some of its keys, indexes or comments could not be read."


def exact(inspector: Inspector, name: str) -> str:
    """The name as the catalog has it. SQLAlchemy puts Oracle's upper-case names in lower case."""
    return str(inspector.dialect.denormalize_name(name) if inspector.dialect.requires_name_normalize else name)


def read_entities(connection: Connection, schema: str) -> list[Entity]:
    return _Schema(connection, schema).entities()


class _Schema:
    def __init__(self, connection: Connection, schema: str) -> None:
        self._connection, self._schema = connection, schema
        self._inspector: Inspector = inspect(connection)
        self._entities: dict[str, Entity] = {}

    def entities(self) -> list[Entity]:
        inspector = self._inspector
        for kind, list_names in (
            (schema_pb2.ENTITY_KIND_TABLE, inspector.get_table_names),
            (schema_pb2.ENTITY_KIND_VIEW, inspector.get_view_names),
            (schema_pb2.ENTITY_KIND_MATERIALIZED_VIEW, inspector.get_materialized_view_names),
        ):
            with suppress(NotImplementedError):
                for name in list_names(self._schema):
                    self._entities[name] = Entity(schema=self._exact(self._schema), name=self._exact(name), kind=kind)
        if self._entities:
            self._add_fields()
            self._add_keys()
            self._add_indexes()
        for entity in self._entities.values():
            if not entity.fields:
                entity.note = _NO_FIELDS
        return list(self._entities.values())

    def _add_fields(self) -> None:
        for entity, comment in self._each(self._inspector.get_multi_table_comment):
            entity.comment = comment["text"] or ""
        for entity, columns in self._each(self._inspector.get_multi_columns):
            for column in columns:
                field = entity.fields.add(
                    name=self._exact(column["name"]),
                    nullable=column["nullable"],
                    default_expression=column.get("default"),
                    comment=column.get("comment"),
                )
                with suppress(CompileError):  # a type that SQLAlchemy does not know
                    field.type = column["type"].compile(self._inspector.dialect).partition(" COLLATE ")[0]

    def _add_keys(self) -> None:
        for entity, key in self._each(self._inspector.get_multi_pk_constraint):
            if key["constrained_columns"]:
                entity.keys.add(fields=map(self._exact, key["constrained_columns"]), primary=True)
        for entity, keys in self._each(self._inspector.get_multi_unique_constraints):
            for fields in sorted(key["column_names"] for key in keys):
                entity.keys.add(fields=map(self._exact, fields))
        for entity, keys in self._each(self._inspector.get_multi_foreign_keys):
            for key in sorted(keys, key=lambda key: (key["constrained_columns"], key["referred_table"])):
                entity.foreign_keys.add(
                    fields=map(self._exact, key["constrained_columns"]),
                    # It leaves out a schema that the name does not need.
                    target_schema=self._exact(key["referred_schema"] or self._inspector.default_schema_name or ""),
                    target_name=self._exact(key["referred_table"]),
                    target_fields=map(self._exact, key["referred_columns"]),
                )

    def _add_indexes(self) -> None:
        for entity, indexes in self._each(self._inspector.get_multi_indexes):
            for index in sorted(indexes, key=lambda index: index["name"] or ""):
                columns, options = index["column_names"], index.get("dialect_options", {})
                parts = zip(columns, index.get("expressions", columns), strict=True)
                entity.indexes.add(
                    name=self._exact(index["name"] or ""),
                    parts=[self._exact(column) if column else expression for column, expression in parts],
                    unique=bool(index["unique"]),
                    predicate=str(options.get(f"{self._inspector.dialect.name}_where", "")),
                )

    def _each(self, get_multi: Callable[..., dict[Any, Any]]) -> Iterator[tuple[Entity, Any]]:
        if (found := self._attempt(get_multi, None)) is None:
            found = {}
            for name, entity in self._entities.items():
                if (own := self._attempt(get_multi, [name])) is None:
                    entity.note = _INCOMPLETE
                found |= own or {}
        # A table may have been made since the names were listed.
        return ((self._entities[name], facts) for (_, name), facts in found.items() if name in self._entities)

    def _attempt(self, get_multi: Callable[..., dict[Any, Any]], names: list[str] | None) -> dict[Any, Any] | None:
        try:
            return get_multi(schema=self._schema, filter_names=names, kind=ObjectKind.ANY)
        except NotImplementedError:
            return {}
        except SQLAlchemyError as error:
            if isinstance(error, DBAPIError) and error.connection_invalidated:
                raise  # the last snapshot is better than one with no fields
            self._connection.rollback()
            return None

    def _exact(self, name: str) -> str:
        return exact(self._inspector, name)
