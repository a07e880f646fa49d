"""A session on an engine that runs no drafted statement: it gives a schema and perhaps readings, by a deadline."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from assay_executor.engine import ActionFailed, Session, lacking, too_slow
from assay_executor.inventory import whole_inventory
from assay_executor.rows import collect
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, SchemaRead
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Column, Result
from assay_proto.v1.schema_pb2 import Entity, Server

# Shares of the time limit: for looking into entities one by one, and for any one of them.
_FILLING_SHARE, _ENTITY_SHARE = 0.8, 0.25
_AT_ONCE = 4
_UNCHECKED = "Assay sends this engine only reads of its own. What else the role may do was not checked."

type Row = Mapping[str, object]


class Table(NamedTuple):
    """A reading. A cell that a row lacks is NULL."""

    columns: Sequence[str]
    rows: Iterable[Row]
    notes: Sequence[str] = ()


class Survey(Session, ABC):
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._start = time.monotonic()

    @abstractmethod
    async def server(self) -> Server: ...

    @abstractmethod
    async def entities(self) -> list[Entity]: ...

    async def reading(self, kind: str) -> Table:
        raise lacking("give readings")

    async def read_schema(self, read: SchemaRead) -> AsyncGenerator[InventoryPart]:
        async with self._deadline():
            server, entities = await self.server(), await self.entities()
        for part in whole_inventory(read, server, sorted(entities, key=lambda entity: (entity.schema, entity.name))):
            yield part

    async def monitor(self, kind: str) -> Result:
        async with self._deadline():
            return self._result(await self.reading(kind))

    async def privileges(self) -> Result:
        async with self._deadline():
            await self.server()
        return self._result(Table(["kind", "text"], [{"kind": "ok", "text": _UNCHECKED}]))

    async def fill_in(self, entities: Iterable[Entity], fill: Callable[[Entity, float], Awaitable[None]]) -> None:
        """Call `fill` with each entity and the seconds that it has. One that fails or is late gets a note instead."""
        waiting = iter(entities)
        end = self._start + self.limits.statement_seconds * _FILLING_SHARE
        lost: list[ActionFailed] = []

        async def work() -> None:
            while not lost and (entity := next(waiting, None)):
                seconds = min(end - time.monotonic(), self.limits.statement_seconds * _ENTITY_SHARE)
                try:
                    if seconds <= 0:
                        raise TimeoutError
                    async with asyncio.timeout(seconds):
                        await fill(entity, seconds)
                except TimeoutError:
                    entity.note = "Its fields are unknown: they were not read within the time limit."
                except ActionFailed as error:
                    if error.failure.kind == kinds.FAILURE_KIND_UNREACHABLE:
                        lost.append(error)  # the last snapshot is better than one with no fields
                    # Only the code, since the message may quote a value.
                    entity.note = f"Its fields are unknown: it could not be read ({error.failure.code or 'no code'})."

        await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
        if lost:
            raise lost[0]

    def _result(self, table: Table) -> Result:
        cells = ([None if row.get(name) is None else str(row[name]) for name in table.columns] for row in table.rows)
        return collect([Column(name=name) for name in table.columns], cells, self.limits, table.notes)

    @asynccontextmanager
    async def _deadline(self) -> AsyncIterator[None]:
        self._start = time.monotonic()
        try:
            async with asyncio.timeout(self.limits.statement_seconds):
                yield
        except TimeoutError:
            raise too_slow(self.limits) from None
