"""Each action on PostgreSQL, inside the one transaction that its call has."""

import time
from collections.abc import AsyncGenerator, AsyncIterator, Collection
from contextlib import asynccontextmanager

import psycopg

from assay_executor.engine import Engine, Session, Target
from assay_executor.postgresql import catalog, inventory, privileges, readings, wire
from assay_executor.postgresql.explain import explain_statement
from assay_executor.postgresql.failures import failure
from assay_executor.postgresql.fetch import fetch, require_read
from assay_executor.postgresql.pool import Pool
from assay_executor.postgresql.profile import profile_table
from assay_proto.internal.v1.action_pb2 import Explain, Profile
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, SchemaRead
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result


class PostgresSession(Session):
    def __init__(self, connection: wire.Connection, limits: Limits) -> None:
        self._connection = connection
        self._limits = limits

    async def look_up(self, names: CatalogNames) -> CatalogFacts:
        return await catalog.look_up(self._connection, names)

    async def read(self, statement: str) -> Result:
        require_read(statement)
        return await fetch(self._connection, statement, self._limits)

    async def explain(self, explain: Explain) -> Result:
        require_read(explain.statement)
        return await explain_statement(self._connection, explain, self._limits)

    async def profile(self, table: Profile, hidden_columns: Collection[str]) -> Result:
        return await profile_table(self._connection, table, hidden_columns, self._limits)

    async def monitor(self, kind: str) -> Result:
        return await readings.take(self._connection, kind, self._limits)

    async def privileges(self) -> Result:
        return await privileges.read_privileges(self._connection, self._limits)

    async def read_schema(self, read: SchemaRead) -> AsyncGenerator[InventoryPart]:
        async for part in inventory.read_schema(self._connection, read):
            yield part


class Postgres(Engine):
    readings = readings.KINDS

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._pool = Pool(target)

    @asynccontextmanager
    async def session(self, call_id: str, limits: Limits) -> AsyncIterator[Session]:
        start = time.monotonic()
        try:
            async with self._pool.transaction(call_id, limits) as connection:
                yield PostgresSession(connection, limits)
        except psycopg.Error as error:
            raise failure(error, limits, time.monotonic() - start) from None

    def close(self) -> None:
        self._pool.close()


ENGINE = Postgres
