"""Takes one admitted action through the executor: offer, ready, go, done.

Until `go` is written the action is known not to have started, and is offered again. After that, never.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from contextlib import suppress

import grpc
import structlog

from assay_gate.decision import CONNECTION_CHANGED
from assay_gate.leases import Lease, Leases
from assay_gate.outcomes import Ending, artifact_of, lost
from assay_gate.proposal import recordable
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames
from assay_proto.internal.v1.executor_service_pb2 import Done, ExecuteRequest, ExecuteResponse, Go, Offer, Stop
from assay_proto.internal.v1.executor_service_pb2_grpc import ExecutorServiceStub
from assay_proto.internal.v1.inventory_pb2 import InventoryPart
from assay_proto.v1.result_pb2 import Artifact, Denial, Failure, FailureKind, Outcome
from assay_runtime import telemetry
from assay_runtime.faults import fault_point
from assay_runtime.retry import as_outage, is_outage, patiently

log = structlog.get_logger()

# How long to go on offering while no executor can be reached.
OFFER_SECONDS = 20.0
# How long an executor that still answers pings may take to be ready, and may overrun a statement's timeout.
READY_SECONDS = 60.0
OVERRUN_SECONDS = 10.0

type Judge = Callable[[CatalogFacts], Awaitable[Denial | Go]]
type Deliver = Callable[[InventoryPart], Awaitable[None]]

_NO_EXECUTOR = Failure(
    outcome=Outcome.OUTCOME_UNAVAILABLE,
    kind=FailureKind.FAILURE_KIND_UNREACHABLE,
    message="No executor took the call, so it did not run.",
)
_STOPPED = Failure(
    outcome=Outcome.OUTCOME_UNAVAILABLE,
    kind=FailureKind.FAILURE_KIND_INTERRUPTED,
    message="The call was stopped before it ran.",
)


class Dispatch:
    def __init__(
        self,
        executor: ExecutorServiceStub,
        leases: Leases,
        lease: Lease,
        offer: Offer,
        judge: Judge,
        deliver: Deliver | None,
    ) -> None:
        self._executor = executor
        self._leases = leases
        self._lease = lease
        self._offer = offer
        self._judge = judge
        self._deliver = deliver
        self._stream: grpc.aio.StreamStreamCall[ExecuteRequest, ExecuteResponse]
        self._writing = asyncio.Lock()
        self._started = False
        self._looked_up: str | None = None

    async def perform(self) -> Ending:
        """Whatever goes wrong, there is an ending to settle."""
        exchange = asyncio.create_task(self._exchange())
        stopped = asyncio.create_task(self._lease.stopped.wait())
        try:
            await asyncio.wait([exchange, stopped], return_when=asyncio.FIRST_COMPLETED)
            if not exchange.done():
                if not self._started:
                    return self._unstarted(_STOPPED)
                await self._write(ExecuteRequest(stop=Stop()))
            return await exchange
        except Exception as error:
            if not (is_outage(error) or isinstance(error, TimeoutError)):
                log.exception("dispatch failed", call=self._lease.call_id)
            return lost(self._lease.intent, self._looked_up) if self._started else self._unstarted(_NO_EXECUTOR)
        finally:
            exchange.cancel()
            stopped.cancel()

    async def _exchange(self) -> Ending:
        if ending := await patiently(self._prepare, OFFER_SECONDS):
            return ending
        try:
            fault_point("gate.after_go")
            async with asyncio.timeout(self._offer.limits.statement_seconds + OVERRUN_SECONDS):
                return await self._collect()
        finally:
            self._stream.cancel()

    async def _prepare(self) -> Ending | None:
        """One offer. Gives nothing once `go` is written."""
        self._stream = self._executor.Execute(metadata=telemetry.metadata())
        try:
            async with asyncio.timeout(READY_SECONDS):
                await self._write(ExecuteRequest(offer=self._offer))
                response = await self._read()
            if response.HasField("done"):
                return self._unstarted(response.done.failure)
            if self._offer.HasField("names"):
                self._looked_up = _listed(self._offer.names)
            go = await self._judge(response.ready.facts)
            if isinstance(go, Denial):
                return self._unstarted(go)
            await self._leases.confirm(self._lease)
            if self._lease.stopped.is_set():
                return self._unstarted(_STOPPED)
            if self._stream.done():  # the executor has left meanwhile
                return self._unstarted((await self._read()).done.failure)
            self._started = True
            await self._write(ExecuteRequest(go=go))
            return None
        except grpc.aio.AioRpcError as error:
            if error.code() in (grpc.StatusCode.FAILED_PRECONDITION, grpc.StatusCode.NOT_FOUND):
                return self._unstarted(CONNECTION_CHANGED)
            raise
        finally:
            if not self._started:
                self._stream.cancel()

    async def _collect(self) -> Ending:
        parts = hashlib.sha256()
        while (response := await self._read()).HasField("part") and self._deliver:
            parts.update(response.part.SerializeToString(deterministic=True))
            await self._deliver(response.part)
        done: Done = response.done
        detail: Artifact | Failure
        if done.HasField("result"):
            detail = Artifact(digest=parts.hexdigest()) if self._deliver else artifact_of(done.result)
        else:
            detail = done.failure
        return Ending(detail, started=True, database_seconds=done.database_seconds, looked_up=self._looked_up)

    async def _write(self, request: ExecuteRequest) -> None:
        """If the stream has ended, the next read says why."""
        async with self._writing:
            with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
                await self._stream.write(request)

    async def _read(self) -> ExecuteResponse:
        try:
            response = await self._stream.read()
        except grpc.aio.AioRpcError as error:
            raise as_outage(error) from None
        if not isinstance(response, ExecuteResponse):
            raise EOFError("The executor ended the stream before `done`.")
        return response

    def _unstarted(self, detail: Denial | Failure) -> Ending:
        return Ending(detail, looked_up=self._looked_up)


def _listed(names: CatalogNames) -> str:
    relations = (".".join(filter(None, (relation.schema, relation.name))) for relation in names.relations)
    return recordable(", ".join([*relations, *(f"{function}()" for function in names.functions)]))
