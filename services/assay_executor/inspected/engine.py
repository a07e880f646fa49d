"""Connects and inspects in a worker process: the drivers block, and only killing one surely stops it."""

import warnings
from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, ClassVar

import anyio
from sqlalchemy import Connection, Inspector, NullPool, create_engine, inspect
from sqlalchemy.exc import DBAPIError, SAWarning, SQLAlchemyError

from assay_executor.engine import ActionFailed, Engine, Session
from assay_executor.inspected.entities import exact, read_entities
from assay_executor.rows import as_text
from assay_executor.survey import Survey
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.schema_pb2 import Entity, Server
from assay_runtime.isolation import WorkerDied, isolated

CONNECT_SECONDS = 5.0


class Inspected(Engine):
    # SQLAlchemy's name for the dialect and its driver.
    driver: ClassVar[str]

    @abstractmethod
    def connect(self, connect_seconds: float, statement_seconds: float) -> Any:
        """The driver's connection. Its own time limits are what is left if the executor dies."""

    @abstractmethod
    def schemas(self, connection: Connection) -> list[str]:
        """Those that are not the product's own, spelt as the inspector takes them."""

    def session(self, call_id: str, limits: Limits) -> AbstractAsyncContextManager[Session]:
        return nullcontext(InspectedSession(self, limits))


class InspectedSession(Survey):
    def __init__(self, engine: Inspected, limits: Limits) -> None:
        super().__init__(limits)
        self._engine = engine

    async def server(self) -> Server:
        return await self._in_worker(_server)

    async def entities(self) -> list[Entity]:
        return await self._in_worker(_entities)

    async def _in_worker[T](self, read: Callable[[Inspected, Connection], T]) -> T:
        seconds = self.limits.statement_seconds
        try:
            return await isolated(
                _connected, self._engine, seconds, read, cpu_seconds=seconds + 1, limiter=anyio.CapacityLimiter(1)
            )
        except WorkerDied:
            raise ActionFailed(kinds.FAILURE_KIND_INTERRUPTED, "The process that read the schema died.") from None


def _connected[T](engine: Inspected, seconds: float, read: Callable[[Inspected, Connection], T]) -> T:
    pool = create_engine(
        f"{engine.driver}://",
        creator=lambda: engine.connect(min(CONNECT_SECONDS, seconds / 2), seconds),
        poolclass=NullPool,
    )
    # It warns of each type that it does not know.
    with warnings.catch_warnings(action="ignore", category=SAWarning):
        try:
            connection = pool.connect()
        except (SQLAlchemyError, OSError, ValueError) as error:
            raise _failure(kinds.FAILURE_KIND_UNREACHABLE, "Could not connect", error, engine) from None
        try:
            with connection:
                return read(engine, connection)
        except SQLAlchemyError as error:
            lost = isinstance(error, DBAPIError) and error.connection_invalidated
            kind = kinds.FAILURE_KIND_UNREACHABLE if lost else kinds.FAILURE_KIND_OTHER
            raise _failure(kind, "The schema could not be read", error, engine) from None


def _server(engine: Inspected, connection: Connection) -> Server:
    inspector: Inspector = inspect(connection)
    return Server(
        version=".".join(map(str, connection.dialect.server_version_info or ())),
        search_path=[exact(inspector, schema) for schema in [inspector.default_schema_name] if schema],
        # These catalogs show a role only what it has a privilege on.
        withholds_foreign_keys=True,
    )


def _entities(engine: Inspected, connection: Connection) -> list[Entity]:
    return [entity for schema in engine.schemas(connection) for entity in read_entities(connection, schema)]


def _failure(kind: kinds.FailureKind.ValueType, what: str, error: Exception, engine: Inspected) -> ActionFailed:
    cause = getattr(error, "orig", None) or error
    message = " ".join(_text(cause).split())
    if password := engine.target.password:
        message = message.replace(password, "***")
    return ActionFailed(kind, f"{what}: {message}", type(cause).__name__)


def _text(cause: object) -> str:
    """Some drivers give a number with their message, and pymssql gives the two as one argument."""
    match cause:
        case Exception(args=[(int(), text)] | [int(), text]):
            return as_text(text) if isinstance(text, bytes) else str(text)
    return str(cause)
