"""The executor's gRPC face. It stores nothing, and alone holds database credentials."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

import anyio

from assay_executor.call import Call
from assay_executor.connections import Connections
from assay_executor.engine import ActionFailed
from assay_proto.internal.v1 import executor_service_pb2 as pb
from assay_proto.v1.result_pb2 import FAILURE_KIND_INTERRUPTED, Result
from assay_runtime.errors import invalid, precondition
from assay_runtime.server import serving
from assay_runtime.site import Site
from assay_runtime.tasks import background


@asynccontextmanager
async def serve(site: Site) -> AsyncIterator[None]:
    with closing(Connections(site.config)) as connections:
        async with serving(site, {pb.DESCRIPTOR.services_by_name["ExecutorService"]: ExecutorService(connections)}):
            yield


class ExecutorService:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections

    async def DescribeConnections(self, _: pb.DescribeConnectionsRequest) -> pb.DescribeConnectionsResponse:
        return pb.DescribeConnectionsResponse(connections=self._connections.describe())

    async def Execute(self, requests: AsyncIterator[pb.ExecuteRequest]) -> AsyncIterator[pb.ExecuteResponse]:
        first = await anext(requests, None)
        if first is None or not first.HasField("offer"):
            raise invalid("Execute must begin with an offer.")
        offer = first.offer
        database = self._connections.get(offer.connection)
        if not database or (database.engine and database.description.identity != offer.identity):
            message = f"The connection {offer.connection!r} is gone, or now points at another database or role."
            raise precondition("CONNECTION_CHANGED", message)

        # The call is a task of its own, so that it can be stopped at any point and still clean up.
        outbox, responses = anyio.create_memory_object_stream[pb.ExecuteResponse](1)
        call = Call(database, offer, outbox.send)
        work = asyncio.create_task(call.perform())
        work.add_done_callback(lambda _: outbox.close())
        with responses:
            try:
                async with background(_listen(requests, call, work)):
                    async for response in responses:
                        yield response
            finally:
                _stop(work)
                await asyncio.shield(asyncio.gather(work, return_exceptions=True))
        yield pb.ExecuteResponse(done=_done(call, work))


async def _listen(requests: AsyncIterator[pb.ExecuteRequest], call: Call, work: asyncio.Task[Result]) -> None:
    """Pass `go` on, and stop the call on anything else. A gate that has said `go` may close its side and wait."""
    async for request in requests:
        if request.HasField("go") and not call.go.done():
            call.go.set_result(request.go)
        else:
            _stop(work)
    if not call.go.done():
        _stop(work)


def _stop(work: asyncio.Task[Result]) -> None:
    if not work.cancelling():  # a second cancellation would cut short the first one's message to the database
        work.cancel()


def _done(call: Call, work: asyncio.Task[Result]) -> pb.Done:
    try:
        if work.cancelled():
            raise ActionFailed(FAILURE_KIND_INTERRUPTED, "The call was stopped.")
        return pb.Done(result=work.result(), database_seconds=call.database_seconds)
    except ActionFailed as error:
        return pb.Done(failure=error.failure, database_seconds=call.database_seconds)
