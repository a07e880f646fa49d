"""Each action on MySQL or MariaDB. The driver blocks, so a call has a thread as well as a connection of its own."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import cached_property
from ssl import SSLContext
from typing import Any

import pymysql

from assay_executor.engine import Engine, Session
from assay_executor.mysql import catalog, fetch, inventory, privileges, readings
from assay_executor.mysql.explain import explain_statement
from assay_executor.mysql.failures import failure
from assay_executor.mysql.link import Link, tls_context
from assay_executor.mysql.profile import profile_table
from assay_proto.internal.v1.action_pb2 import Explain, Profile
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, SchemaRead
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result

# How long a call waits for its statement to be killed. The thread carries on past that.
CLOSE_SECONDS = 2.0


class MySQLSession(Session):
    def __init__(self, link: Link) -> None:
        self._link = link
        self._thread = ThreadPoolExecutor(1, "mysql")

    async def run[T](self, work: Callable[..., T], *arguments: Any) -> T:
        try:
            return await asyncio.wrap_future(self._thread.submit(work, self._link, *arguments))
        except pymysql.MySQLError as error:
            raise failure(error, self._link.limits) from None
        except asyncio.CancelledError:
            self._link.interrupt()
            raise

    async def close(self) -> None:
        closed = asyncio.wrap_future(self._thread.submit(self._link.close))
        self._thread.shutdown(wait=False)
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.shield(closed), CLOSE_SECONDS)

    async def look_up(self, names: CatalogNames) -> CatalogFacts:
        return await self.run(catalog.look_up, names)

    async def read(self, statement: str) -> Result:
        return await self.run(fetch.read, statement)

    async def explain(self, explain: Explain) -> Result:
        return await self.run(explain_statement, explain)

    async def profile(self, table: Profile, hidden_columns: Collection[str]) -> Result:
        return await self.run(profile_table, table, hidden_columns)

    async def monitor(self, kind: str) -> Result:
        return await self.run(readings.take, kind)

    async def privileges(self) -> Result:
        return await self.run(privileges.read_privileges)

    async def read_schema(self, read: SchemaRead) -> AsyncGenerator[InventoryPart]:
        for part in await self.run(inventory.read_schema, read):
            yield part


class MySQL(Engine):
    readings = readings.KINDS

    @cached_property
    def _tls(self) -> SSLContext | None:
        return tls_context(self.target.options)

    @asynccontextmanager
    async def session(self, call_id: str, limits: Limits) -> AsyncIterator[Session]:
        session = MySQLSession(Link(self.target, self._tls, call_id, limits))
        try:
            await session.run(Link.open)
            yield session
        finally:
            await session.close()


ENGINE = MySQL
