"""Each action on DuckDB opens the file anew, so that no lock keeps a writer out between calls."""

from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial

from duckdb import DuckDBPyConnection

from assay_executor.database_files import file_privileges
from assay_executor.duckdb import catalog, inventory, readings, worker
from assay_executor.duckdb.explain import explain as explain_statement
from assay_executor.duckdb.fetch import fetch
from assay_executor.duckdb.profile import profile_table
from assay_executor.engine import Engine, Session
from assay_executor.file_session import FileSession
from assay_proto.internal.v1.action_pb2 import Explain, Profile
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, SchemaRead
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result


class DuckdbSession(FileSession):
    threads = worker.THREADS

    async def look_up(self, names: CatalogNames) -> CatalogFacts:
        return await self._in_worker(catalog.look_up, names)

    async def read(self, statement: str) -> Result:
        return await self._in_worker(fetch, statement, self._limits)

    async def explain(self, explain: Explain) -> Result:
        return await self._in_worker(explain_statement, explain, self._limits)

    async def profile(self, table: Profile, hidden_columns: Collection[str]) -> Result:
        return await self._in_worker(profile_table, table, hidden_columns, self._limits)

    async def monitor(self, kind: str) -> Result:
        return await self._in_worker(readings.take, kind, self._limits)

    async def privileges(self) -> Result:
        return await self._in_worker(_privileges, self._file, self._limits)

    async def read_schema(self, read: SchemaRead) -> AsyncGenerator[InventoryPart]:
        for part in await self._in_worker(inventory.read_schema, read):
            yield part

    async def _in_worker[*Arguments, T](
        self, action: Callable[[DuckDBPyConnection, *Arguments], T], *arguments: *Arguments
    ) -> T:
        return await self._isolated(partial(worker.perform, self._file, self._limits, action, *arguments))


def _privileges(opened: DuckDBPyConnection, file: str, limits: Limits) -> Result:
    """It runs in a worker all the same, so that a file which does not open is reported."""
    return file_privileges(file, limits)


class Duckdb(Engine):
    readings = readings.KINDS

    def session(self, call_id: str, limits: Limits) -> AbstractAsyncContextManager[Session]:
        return nullcontext(DuckdbSession(str(self.target.file), limits))


ENGINE = Duckdb
