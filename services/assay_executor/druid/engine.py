"""Reads datasources and lookups from INFORMATION_SCHEMA, and row counts from the list of segments."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from assay_executor.engine import ActionFailed, Engine, Session
from assay_executor.http_api import Api, connect
from assay_executor.survey import Survey
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.schema_pb2 import ENTITY_KIND_TABLE, ENTITY_KIND_VIEW, Entity, Server

COLUMNS = """
SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, DATA_TYPE, IS_NULLABLE, ORDINAL_POSITION
FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA NOT IN ('INFORMATION_SCHEMA', 'sys')
"""
# A segment that the broker has not looked into yet has 0 rows, and makes the sum unknown.
COUNTS = """
SELECT datasource, SUM(num_rows) AS total, MIN(num_rows) AS least FROM sys.segments
WHERE (is_published = 1 AND is_overshadowed = 0) OR is_realtime = 1 GROUP BY datasource
"""


class DruidSession(Survey):
    def __init__(self, api: Api, limits: Limits) -> None:
        super().__init__(limits)
        self._api = api

    async def server(self) -> Server:
        # A role without STATE access is refused, and can still query.
        status = (await self._api.request("/status")).json(dict) or {}
        return Server(version=str(status.get("version", "")), search_path=["druid"])

    async def entities(self) -> list[Entity]:
        entities: dict[tuple[str, str], Entity] = {}
        columns = await self._rows(COLUMNS, self.limits.statement_seconds)
        for column in sorted(columns, key=lambda column: int(column["ORDINAL_POSITION"])):
            schema, name = column["TABLE_SCHEMA"], column["TABLE_NAME"]
            kind = ENTITY_KIND_VIEW if schema == "view" else ENTITY_KIND_TABLE
            entity = entities.setdefault((schema, name), Entity(schema=schema, name=name, kind=kind))
            nullable = column["IS_NULLABLE"] == "YES"
            entity.fields.add(name=column["COLUMN_NAME"], type=column["DATA_TYPE"], nullable=nullable)
        with suppress(ActionFailed, TimeoutError):  # the counts are then unknown
            async with asyncio.timeout(seconds := self.limits.statement_seconds / 2):
                for count in await self._rows(COUNTS, seconds):
                    if count["least"] and (counted := entities.get(("druid", count["datasource"]))):
                        counted.estimated_rows = count["total"]
        return list(entities.values())

    async def _rows(self, statement: str, seconds: float) -> list[dict[str, Any]]:
        context = {"timeout": max(1, round(seconds * 1000))}
        answer = await self._api.request("/druid/v2/sql", body={"query": statement, "context": context})
        # An answer that failed midway has status 200, and is not whole JSON.
        rows: list[dict[str, Any]] | None = answer.json(list)
        if answer.status == 200 and rows is not None:
            return rows
        error = answer.json(dict) or {}
        if said := error.get("errorMessage") or error.get("Access-Check-Result"):
            raise ActionFailed(kinds.FAILURE_KIND_OTHER, f"Druid refused: {said}", f"HTTP {answer.status}")
        raise self._api.unexpected(answer)


class Druid(Engine):
    @asynccontextmanager
    async def session(self, call_id: str, limits: Limits) -> AsyncIterator[Session]:
        async with connect(self.target) as api:
            yield DruidSession(api, limits)


ENGINE = Druid
