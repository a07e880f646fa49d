"""Keeps each connection's snapshot fresh, with one schema read through the gate at a time."""

import asyncio
from contextvars import Context, copy_context
from functools import partial
from typing import NamedTuple

import grpc
from cachetools import LRUCache

from assay_context import archive, instruments
from assay_context.snapshot import Answer, Head, Incomplete, Source, advanced
from assay_proto.internal.v1.gate_service_pb2 import CaptureRequest, ListConnectionsRequest, Settlement
from assay_proto.internal.v1.gate_service_pb2_grpc import GateServiceStub
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.result_pb2 import OUTCOME_OK
from assay_runtime import telemetry
from assay_runtime.batching import Batcher
from assay_runtime.errors import invalid, not_found
from assay_runtime.retry import is_outage
from assay_runtime.store import Store

_GATE_SECONDS = 10
# Longer than any capture's own limits. It ends the wait on a gate that hangs.
_CAPTURE_SECONDS = 600
_CLAIM_POLL_SECONDS = 0.05
# While requests come faster than reads, this long passes between reads, to spare the database.
_REST_SECONDS = 0.2
_EVERYONE = 100_000
_SOURCES = 1000


class Refreshed(NamedTuple):
    """With a problem, the head is stale, or absent if there is none that may be used."""

    head: Head | None
    problem: str = ""


class Refresher:
    """Requests that wait together share a read. None is answered by a read that began before it came."""

    def __init__(self, store: Store, gate: GateServiceStub) -> None:
        self._store = store
        self._gate = gate
        self._heads: LRUCache[Source, Head] = LRUCache(_SOURCES)
        self._reads: LRUCache[Source, Batcher[tuple[Connection, Context], Refreshed]] = LRUCache(_SOURCES)
        self._listings = Batcher(self._list, _EVERYONE)

    async def connections(self) -> dict[str, Connection]:
        return await self._listings.submit(None)

    async def refresh(self, name: str) -> Refreshed:
        connections = await self.connections()
        known = ", ".join(connections) or "none"
        if not name and len(connections) != 1:
            raise invalid(f"Name a connection. There are: {known}.")
        connection = connections.get(name or next(iter(connections)))
        if connection is None:
            raise not_found(f"There is no connection {name!r}. There are: {known}.")
        source = Source(connection.name, connection.identity)
        reads = self._reads.setdefault(source, Batcher(self._refresh, _EVERYONE, _REST_SECONDS))
        return await reads.submit((connection, copy_context()))

    def has_tried(self, connection: Connection) -> bool:
        return Source(connection.name, connection.identity) in self._reads

    def held(self, source: Source) -> Head | None:
        return self._heads.get(source)

    async def stored(self, source: Source) -> Head | None:
        head = await self._store.read(partial(archive.latest, source=source, held=self.held(source)))
        if head:
            self._heads[source] = head
        return head

    async def _list(self, waiting: list[None]) -> list[dict[str, Connection]]:
        response = await self._gate.ListConnections(
            ListConnectionsRequest(), wait_for_ready=True, timeout=_GATE_SECONDS
        )
        return [{connection.name: connection for connection in response.connections}] * len(waiting)

    async def _refresh(self, waiting: list[tuple[Connection, Context]]) -> list[Refreshed]:
        connection, asker = waiting[-1]  # a shared read is logged and traced as the last asker's
        source = Source(connection.name, connection.identity)
        claim = partial(archive.claim, source=source)
        while (head := await self.stored(source)) is None:
            if await self._store.write(claim):
                break
            await asyncio.sleep(_CLAIM_POLL_SECONDS)
        try:
            refreshed = await asyncio.create_task(self._read(connection, source, head), context=asker)
            asker.run(instruments.refreshed, connection.name, head, *refreshed)
            return [refreshed] * len(waiting)
        finally:
            if source not in self._heads:
                await self._store.write(partial(archive.release, source=source))

    async def _read(self, connection: Connection, source: Source, head: Head | None) -> Refreshed:
        request = CaptureRequest(**source._asdict(), read=head.next_read if head else None)
        answer, settlement = Answer(), Settlement()
        try:
            async for response in self._gate.Capture(
                request, wait_for_ready=True, timeout=_CAPTURE_SECONDS, metadata=telemetry.metadata()
            ):
                if response.HasField("part"):
                    answer.add(response.part)
                else:
                    settlement = response.settlement
        except grpc.aio.AioRpcError as error:
            if is_outage(error):
                raise  # the gate is restarting, so the caller asks again rather than go on without a schema
            return Refreshed(head, f"The schema read was cut off ({error.code().name}).")
        if settlement.HasField("denial"):
            return Refreshed(None, settlement.denial.message)
        if settlement.outcome != OUTCOME_OK:
            return Refreshed(head, settlement.failure.message or "The schema read did not finish.")
        advance = partial(advanced, head, answer, source, connection.traits)
        try:
            after = await asyncio.to_thread(advance) if answer.listing else advance()
        except Incomplete:
            return Refreshed(head, "The schema read was incomplete.")
        if after.worth_storing(head):
            after = await self._store.write(partial(archive.save, head=after))
        self._heads[source] = after
        return Refreshed(after)
