"""Transactions. Store code is plain synchronous SQLAlchemy, run on the store's own threads."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles

from assay_runtime.errors import SetupError, StoreUnavailable
from assay_runtime.site import Site
from assay_runtime.store.engines import POOL_SIZE, create_engine
from assay_runtime.store.migrate import migrate

# A 64-bit key that numbers itself. SQLite does so only for a column declared INTEGER.
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


class Now(sa.FunctionElement[float]):
    """The store's clock, in seconds since 1970. Every stored time is read from it, so replicas' clocks may differ."""

    type = sa.Double()
    inherit_cache = True


@compiles(Now, "postgresql")
def _postgresql_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


def insert_new(connection: sa.Connection, table: sa.Table) -> sa.Insert:
    """An INSERT that passes over any row that a unique constraint would refuse."""
    if connection.dialect.name == "postgresql":
        return postgresql.insert(table).on_conflict_do_nothing()
    return sqlite.insert(table).on_conflict_do_nothing()


class Store:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self.is_postgresql = engine.dialect.name == "postgresql"
        self._threads = ThreadPoolExecutor(POOL_SIZE, thread_name_prefix="store")

    @classmethod
    @asynccontextmanager
    async def open(cls, site: Site, migrations: Path) -> AsyncIterator[Self]:
        """The store, with this service's tables brought up to date."""
        store = cls(create_engine(site.config, site.name))
        try:
            try:
                await store.write(lambda connection: migrate(connection, site.name, migrations))
            except StoreUnavailable as error:
                raise SetupError(str(error)) from None
            except sa.exc.DatabaseError as error:
                raise SetupError(f"The store cannot be set up: {_cause(error)}") from None
            yield store
        finally:
            await asyncio.to_thread(store._threads.shutdown)
            store.engine.dispose()

    async def read[T](self, work: Callable[[sa.Connection], T]) -> T:
        """Run statements that change nothing. Each sees what was committed before it began."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._perform, work, False)

    async def write[T](self, work: Callable[[sa.Connection], T]) -> T:
        """Run one transaction. On SQLite it holds the write lock throughout; on PostgreSQL, lock rows as you read."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._perform, work, True)

    def _perform[T](self, work: Callable[[sa.Connection], T], writing: bool) -> T:
        try:
            with self.engine.begin() as connection:
                if writing:  # the drivers begin none themselves, which spares a read two round trips
                    connection.exec_driver_sql("BEGIN" if self.is_postgresql else "BEGIN IMMEDIATE")
                return work(connection)
        except sa.exc.DBAPIError as error:
            if error.connection_invalidated or isinstance(error, sa.exc.OperationalError):
                raise StoreUnavailable(_cause(error)) from None
            raise


def _cause(error: sa.exc.DBAPIError) -> str:
    return str(error.orig).partition("\n")[0]
