"""assay.internal.v1.GateService: checks each request, and gives each call a task that outlives its caller."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import suppress
from typing import Any

import anyio

from assay_gate.account import Account
from assay_gate.connections import Connections
from assay_gate.gate import Gate
from assay_gate.instruments import log_settlement
from assay_gate.journal import Journal
from assay_gate.leases import Leases
from assay_gate.refusals import require_name
from assay_proto.internal.v1 import gate_service_pb2 as api
from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.grant_pb2 import GrantKind
from assay_proto.internal.v1.inventory_pb2 import InventoryPart
from assay_proto.v1.limits_pb2 import Limits
from assay_runtime.errors import invalid, not_found
from assay_runtime.limits import lowered

CAPTURE_ACTOR = "assay-context"


class Grants:
    def __init__(self, gate: Gate, journal: Journal, leases: Leases, connections: Connections) -> None:
        self._gate = gate
        self._journal = journal
        self._leases = leases
        self._connections = connections
        self._calls: set[asyncio.Task[api.Settlement]] = set()

    async def finish(self, seconds: float) -> None:
        """Wait for the calls in flight. Those that take longer are left for another replica to settle."""
        if calls := set(self._calls):
            await asyncio.wait(calls, timeout=seconds)
            for call in calls:
                call.cancel()
            await asyncio.wait(calls)

    async def ListConnections(self, request: api.ListConnectionsRequest) -> api.ListConnectionsResponse:
        return api.ListConnectionsResponse(connections=await self._connections.listed())

    async def OpenGrant(self, request: api.OpenGrantRequest) -> api.OpenGrantResponse:
        grant_id, terms = require_name("grant_id", request.grant_id), request.terms
        if not 0 <= request.run_seconds < float("inf"):
            raise invalid(f"run_seconds must be zero or more, and is {request.run_seconds}.")
        if policy := self._connections.policies().get(terms.connection):
            terms.limits.CopyFrom(policy.limits(GrantKind.GRANT_KIND_RUN, terms))
            terms.policy_version = policy.version

        def open_grant(account: Account) -> api.Terms:
            if not account.grant.HasField("terms"):
                require_name("terms.actor", terms.actor)
                require_name("terms.connection", terms.connection)
                lowered(Limits(), terms.limits)
            return account.open(request.epoch, terms, request.run_seconds)

        response = api.OpenGrantResponse(terms=await self._journal.apply(grant_id, open_grant))
        self._gate.terms[grant_id] = response.terms
        return response

    async def PauseGrant(self, request: api.PauseGrantRequest) -> api.PauseGrantResponse:
        grant_id = require_name("grant_id", request.grant_id)
        self._leases.stop({grant_id: await self._journal.apply(grant_id, lambda account: account.pause(request.epoch))})
        return api.PauseGrantResponse()

    async def CloseGrant(self, request: api.CloseGrantRequest) -> api.CloseGrantResponse:
        await self._close(require_name("grant_id", request.grant_id), request.epoch)
        return api.CloseGrantResponse()

    async def PurgeGrant(self, request: api.PurgeGrantRequest) -> api.PurgeGrantResponse:
        await self._close(require_name("grant_id", request.grant_id), None)  # or a call in flight would leave rows
        await self._journal.forget_calls(request.grant_id)
        return api.PurgeGrantResponse()

    async def Call(self, request: api.CallRequest) -> api.CallResponse:
        require_name("grant_id", request.grant_id)
        return api.CallResponse(settlement=await asyncio.shield(self._start(self._gate.call(request))))

    async def CallDirect(self, request: api.CallDirectRequest) -> api.CallDirectResponse:
        terms = api.Terms(
            actor=require_name("actor", request.actor),
            connection=request.connection,
            limits=lowered(Limits(), request.limits),
            identity=(await self._connections.named(request.connection)).identity,
        )
        stopped = asyncio.Event()
        call = self._start(self._gate.call_alone(GrantKind.GRANT_KIND_DIRECT, terms, request.action, stopped))
        try:
            return api.CallDirectResponse(settlement=await asyncio.shield(call))
        finally:
            stopped.set()  # nothing keeps the rows for a caller who has left

    async def Capture(self, request: api.CaptureRequest) -> AsyncIterator[api.CaptureResponse]:
        if request.connection not in self._connections.policies():
            await self._connections.named(request.connection)
        terms = api.Terms(actor=CAPTURE_ACTOR, connection=request.connection, identity=request.identity)
        sender, parts = anyio.create_memory_object_stream[InventoryPart](2)

        async def deliver(part: InventoryPart) -> None:
            with suppress(anyio.BrokenResourceError):  # the caller has left
                await sender.send(part)

        action = Action(schema=request.read)
        call = self._start(self._gate.call_alone(GrantKind.GRANT_KIND_CAPTURE, terms, action, asyncio.Event(), deliver))
        call.add_done_callback(lambda _: sender.close())
        with parts:
            async for part in parts:
                yield api.CaptureResponse(part=part)
        yield api.CaptureResponse(settlement=call.result())

    async def GetArtifact(self, request: api.GetArtifactRequest) -> api.GetArtifactResponse:
        settlement = await self._journal.settlement(require_name("artifact_id", request.artifact_id))
        if settlement is None or not settlement.HasField("artifact"):
            raise not_found(f"There is no artifact {request.artifact_id}.")
        return api.GetArtifactResponse(artifact=settlement.artifact)

    async def _close(self, grant_id: str, epoch: int | None) -> None:
        while True:
            recorded = self._journal.next_record(grant_id)
            stops, sealed, busy = await self._journal.apply(
                grant_id, lambda account: (account.close(epoch), account.sealed, account.busy())
            )
            if sealed:
                return
            self._leases.stop({grant_id: stops})
            await self._leases.outwait(grant_id, busy, recorded)

    def _start(self, call: Coroutine[Any, Any, api.Settlement]) -> asyncio.Task[api.Settlement]:
        task = asyncio.create_task(call)
        self._calls.add(task)
        task.add_done_callback(self._calls.discard)
        task.add_done_callback(log_settlement)
        return task
