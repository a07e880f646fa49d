"""Each action on SQLite, in a worker process, so that no statement can hang the executor or exhaust its memory."""

import sqlite3
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial

from assay_executor.engine import Engine, Session
from assay_executor.file_session import FileSession
from assay_executor.sqlite import catalog, inventory, privileges, readings, statements
from assay_executor.sqlite.profile import profile_table
from assay_executor.sqlite.worker import perform
from assay_proto.internal.v1.action_pb2 import Explain, Profile
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, SchemaRead
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result


class SqliteSession(FileSession):
    async def look_up(self, names: CatalogNames) -> CatalogFacts:
        return await self._in_worker(catalog.look_up, names)

    async def read(self, statement: str) -> Result:
        return await self._in_worker(statements.read, statement, self._limits)

    async def explain(self, explain: Explain) -> Result:
        return await self._in_worker(statements.explain, explain, self._limits)

    async def profile(self, table: Profile, hidden_columns: Collection[str]) -> Result:
        return await self._in_worker(profile_table, table, hidden_columns, self._limits)

    async def monitor(self, kind: str) -> Result:
        return await self._in_worker(readings.take, kind, self._limits)

    async def privileges(self) -> Result:
        return await self._in_worker(privileges.read_privileges, self._limits)

    async def read_schema(self, read: SchemaRead) -> AsyncGenerator[InventoryPart]:
        for part in await self._in_worker(_whole_inventory, read):
            yield part

    async def _in_worker[*Arguments, T](
        self, action: Callable[[sqlite3.Connection, *Arguments], T], *arguments: *Arguments
    ) -> T:
        return await self._isolated(partial(perform, self._file, self._limits, action, *arguments))


def _whole_inventory(connection: sqlite3.Connection, read: SchemaRead) -> list[InventoryPart]:
    return list(inventory.read_schema(connection, read))


class Sqlite(Engine):
    readings = readings.KINDS

    def session(self, call_id: str, limits: Limits) -> AbstractAsyncContextManager[Session]:
        return nullcontext(SqliteSession(str(self.target.file), limits))


ENGINE = Sqlite
