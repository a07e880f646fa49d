"""assay.v1.AuditService. The gate holds the records and their key, so this only forwards."""

import asyncio
from collections.abc import AsyncIterator

import grpc

from assay_orchestrator.neighbours import Neighbours
from assay_proto.v1 import audit_service_pb2 as api
from assay_runtime.errors import stopping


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
        return await self._neighbours.ask(self._neighbours.audit.ListRecords, request)

    async def VerifyRecords(self, request: api.VerifyRecordsRequest) -> api.VerifyRecordsResponse:
        return await self._neighbours.ask(self._neighbours.audit.VerifyRecords, request)

    async def WatchRecords(self, request: api.WatchRecordsRequest) -> AsyncIterator[api.WatchRecordsResponse]:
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
