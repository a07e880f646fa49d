"""Reads tables and columns from the system database, and takes each reading with one .sql file."""

import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

from assay_executor.clickhouse.queries import Queries, literal
from assay_executor.engine import ActionFailed, Engine, Session
from assay_executor.http_api import connect
from assay_executor.survey import Survey, Table
from assay_proto.v1 import schema_pb2 as schema
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_NOT_AVAILABLE
from assay_proto.v1.schema_pb2 import Entity, Field, Server

# Each is asked for where the server has it. Never engine_full or create_table_query, which can hold credentials.
_OF_TABLES = ("database", "name", "engine", "comment", "total_rows", "sorting_key", "partition_key")
_COLUMNS = "SELECT database, table, name, type, default_expression, comment FROM system.columns WHERE "
_KINDS = {"View": schema.ENTITY_KIND_VIEW, "MaterializedView": schema.ENTITY_KIND_MATERIALIZED_VIEW}
_LABEL = r"'((?:[^'\\]|\\.)*)'"
_ENUM = re.compile(rf"(Enum\d*)\((?:{_LABEL} = -?\d+(?:, )?)+\)")


class ClickHouseSession(Survey):
    def __init__(self, queries: Queries, database: str, limits: Limits) -> None:
        super().__init__(limits)
        self._queries = queries
        others = "database NOT IN ('system', 'INFORMATION_SCHEMA', 'information_schema', '')"
        self._scope = f"database = {literal(database)}" if database else others

    async def server(self) -> Server:
        (row,) = await self._queries.rows(
            "SELECT version() AS version, timezone() AS time_zone, today() AS date, [currentDatabase()] AS search_path"
        )
        return Server(**row)

    async def entities(self) -> list[Entity]:
        offered = (await self._queries.table("SELECT * FROM system.tables WHERE database = '' LIMIT 0")).columns
        wanted = ", ".join(column for column in _OF_TABLES if column in offered)
        tables = await self._queries.rows(f"SELECT {wanted} FROM system.tables WHERE {self._scope}")
        # An .inner table holds the rows of a materialized view.
        entities = {(row["database"], row["name"]): _entity(row) for row in tables if row["name"][:6] != ".inner"}
        try:
            for row in await self._queries.rows(_COLUMNS + self._scope):
                if entity := entities.get((row["database"], row["table"])):
                    entity.fields.append(_field(row))
        except ActionFailed:  # one table over a source that is gone fails the whole query
            await self.fill_in(entities.values(), self._read_columns)
        return list(entities.values())

    async def reading(self, kind: str) -> Table:
        text = files(__package__).joinpath(f"readings/{kind}.sql").read_text("utf-8").replace("{scope}", self._scope)
        # One more than fits shows that the result is cut.
        statement = f"{text}LIMIT {self.limits.rows + 1}"
        try:
            return await self._queries.table(statement)
        except ActionFailed as error:
            if kind != "sessions" or error.failure.kind != FAILURE_KIND_NOT_AVAILABLE:
                raise
        table = await self._queries.table(statement.replace("normalizeQuery(query)", "NULL"))
        return table._replace(notes=["This server cannot take the literals out of statements, so none is shown."])

    async def _read_columns(self, entity: Entity, seconds: float) -> None:
        which = f"database = {literal(entity.schema)} AND table = {literal(entity.name)}"
        entity.fields.extend(map(_field, await self._queries.rows(_COLUMNS + which)))


def _entity(row: Mapping[str, Any]) -> Entity:
    kind = _KINDS.get(row["engine"], schema.ENTITY_KIND_TABLE)
    entity = Entity(schema=row["database"], name=row["name"], kind=kind, comment=row.get("comment", ""))
    if row.get("total_rows") is not None:
        entity.estimated_rows = int(row["total_rows"])
    if row["engine"] not in (*_KINDS, "MergeTree"):
        entity.note = f"Its engine is {row['engine']}."
    # Neither is a key in the usual sense, as rows may share it.
    for key in ("sorting_key", "partition_key"):
        if row.get(key):
            entity.indexes.add(name=key, parts=[row[key]])
    return entity


def _field(row: Mapping[str, Any]) -> Field:
    """An enum's labels are taken out of its type, so that hiding the column hides them."""
    kind = _ENUM.sub(r"\1", row["type"])
    is_enum = re.fullmatch(r"(Nullable\()?Enum\d*\)?", kind)
    return Field(
        name=row["name"],
        type=kind,
        nullable=kind.removeprefix("LowCardinality(").startswith("Nullable("),
        default_expression=row["default_expression"],
        comment=row["comment"],
        enum_labels=[re.sub(r"\\(['\\])", r"\1", label) for label in re.findall(_LABEL, row["type"]) if is_enum],
    )


class ClickHouse(Engine):
    readings = ("sessions", "replication", "capacity", "parts", "mutations", "slow_statements", "sizes")

    @asynccontextmanager
    async def session(self, call_id: str, limits: Limits) -> AsyncIterator[Session]:
        database = self.target.options["path"]
        async with connect(self.target, default_user="default") as api:
            queries = Queries(api, database, limits)
            try:
                yield ClickHouseSession(queries, database, limits)
            finally:
                await queries.kill_unfinished()


ENGINE = ClickHouse
