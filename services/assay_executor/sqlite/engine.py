"""Each action on SQLite, in a worker process, so that no statement can hang the executor or exhaust its memory."""

import sqlite3
import time
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from typing import TypeVar, TypeVarTuple

import anyio

from assay_executor.engine import ActionFailed, Engine, Session, too_slow
from assay_executor.sqlite import catalog, inventory, privileges, readings, statements
from assay_executor.sqlite.profile import profile_table
from assay_executor.sqlite.worker import perform
from assay_proto.internal.v1.action_pb2 import Explain, Profile
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, SchemaRead
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_INTERRUPTED, Result
from assay_runtime.isolation import WorkerDied, isolated

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# A worker stops a statement itself at the limit. One that is stuck inside a single function is killed this much later.
KILL_AFTER_SECONDS = 0.5


class SqliteSession(Session):
    def __init__(self, file: str, limits: Limits) -> None:
        self._file = file
        self._limits = limits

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

    async def read_schema(self, read: SchemaRead) -> AsyncGenerator[InventoryPart, None]:
        for part in await self._in_worker(_whole_inventory, read):
            yield part

    async def _in_worker(self, action: Callable[[sqlite3.Connection, *Arguments], T], *arguments: *Arguments) -> T:
        start = time.monotonic()
        try:
            return await isolated(
                partial(perform, self._file, self._limits, action, *arguments),
                cpu_seconds=self._limits.statement_seconds + KILL_AFTER_SECONDS,
                # The connection's slots are the bound. A shared one would let slow statements starve other work.
                limiter=anyio.CapacityLimiter(1),
            )
        except WorkerDied:
            if time.monotonic() - start < self._limits.statement_seconds:
                raise ActionFailed(FAILURE_KIND_INTERRUPTED, "The process that read the database died.") from None
            raise too_slow(self._limits) from None


def _whole_inventory(connection: sqlite3.Connection, read: SchemaRead) -> list[InventoryPart]:
    return list(inventory.read_schema(connection, read))


class Sqlite(Engine):
    readings = readings.KINDS

    def session(self, call_id: str, limits: Limits) -> AbstractAsyncContextManager[Session]:
        return nullcontext(SqliteSession(str(self.target.file), limits))


ENGINE = Sqlite
