"""assay.v1.AuditService. The gate holds the records and their key, so this narrows and forwards."""

import asyncio
from collections.abc import AsyncIterator

import grpc

from assay_orchestrator.access.caller import denied
from assay_orchestrator.access.door import CALLER
from assay_orchestrator.neighbours import Neighbours
from assay_proto.v1 import audit_service_pb2 as api
from assay_runtime.errors import not_found, stopping


class AuditService:
    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        self._watches: set[grpc.aio.UnaryStreamCall[api.WatchRecordsRequest, api.WatchRecordsResponse]] = set()

    def close(self) -> None:
        """End every watch with UNAVAILABLE, so that its client goes on from another replica."""
        for watch in self._watches:
            watch.cancel()
        self._watches.clear()

    async def ListRecords(self, request: api.ListRecordsRequest) -> api.ListRecordsResponse:
        _narrow(request.filter)
        return await self._neighbours.ask(self._neighbours.audit.ListRecords, request)

    async def VerifyRecords(self, request: api.VerifyRecordsRequest) -> api.VerifyRecordsResponse:
        if not CALLER.get().scope("auditor").everything:
            if not request.run_id:
                raise denied("Only an auditor of every connection may check every chain. Name a run.")
            of_run = api.ListRecordsRequest(filter=api.RecordFilter(run_id=request.run_id), page_size=1)
            if not (await self.ListRecords(of_run)).records:
                raise not_found(f"There are no audit records of a run {request.run_id}.")
        return await self._neighbours.ask(self._neighbours.audit.VerifyRecords, request)

    async def WatchRecords(self, request: api.WatchRecordsRequest) -> AsyncIterator[api.WatchRecordsResponse]:
        _narrow(request.filter)
        watch = self._neighbours.audit.WatchRecords(request)
        self._watches.add(watch)
        try:
            async for response in watch:
                yield response
        except asyncio.CancelledError:
            if watch in self._watches:
                raise
            raise stopping() from None
        finally:
            self._watches.discard(watch)
            watch.cancel()


def _narrow(wanted: api.RecordFilter) -> None:
    caller = CALLER.get()
    for connection in filter(None, (wanted.connection, *wanted.connections)):
        caller.require("auditor", connection)
    if not ((scope := caller.scope("auditor")).everything or any(wanted.connections)):
        wanted.connections.extend(sorted(scope.names))
