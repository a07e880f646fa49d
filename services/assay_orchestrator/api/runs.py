"""assay.v1.RunService."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass

from assay_orchestrator.api import control, outside
from assay_orchestrator.api.parts import Parts, require_name
from assay_orchestrator.api.starting import start_run
from assay_orchestrator.api.verifying import verify_run
from assay_orchestrator.ledger.listing import list_runs
from assay_proto.v1 import run_service_pb2 as api
from assay_runtime.errors import invalid, not_found

_BATCH_BYTES = 2**20


@dataclass(frozen=True)
class RunService:
    parts: Parts

    async def StartRun(self, request: api.StartRunRequest) -> api.StartRunResponse:
        return api.StartRunResponse(run=await start_run(self.parts, request))

    async def GetRun(self, request: api.GetRunRequest) -> api.GetRunResponse:
        return api.GetRunResponse(run=await self.parts.run(request.run_id))

    async def ListRuns(self, request: api.ListRunsRequest) -> api.ListRunsResponse:
        require_name("connection", request.connection)
        require_name("actor", request.actor)
        caller, thresholds = self.parts.caller(), self.parts.site.config.current.progress
        return await self.parts.ledger.store.read(lambda db: list_runs(db, request, caller, thresholds))

    async def WatchRun(self, request: api.WatchRunRequest) -> AsyncIterator[api.WatchRunResponse]:
        run = await self.parts.run(request.run_id)
        if request.after_sequence > run.last_sequence:
            raise invalid(f"after_sequence is {request.after_sequence}, and the run has {run.last_sequence} events.")
        async with aclosing(self.parts.feed.watch(run.id, request.after_sequence)) as batches:
            async for events in batches:
                if request.batched and sum(event.ByteSize() for event in events) < _BATCH_BYTES:
                    yield api.WatchRunResponse(event=events[0], following=events[1:])
                else:
                    for event in events:
                        yield api.WatchRunResponse(event=event)

    async def PauseRun(self, request: api.PauseRunRequest) -> api.PauseRunResponse:
        await control.pause(self.parts, await self.parts.run(request.run_id))
        return api.PauseRunResponse(run=await self.parts.run(request.run_id))

    async def ResumeRun(self, request: api.ResumeRunRequest) -> api.ResumeRunResponse:
        await control.resume(self.parts, await self.parts.run(request.run_id), request.note)
        return api.ResumeRunResponse(run=await self.parts.run(request.run_id))

    async def CancelRun(self, request: api.CancelRunRequest) -> api.CancelRunResponse:
        await control.cancel(self.parts, await self.parts.run(request.run_id))
        return api.CancelRunResponse(run=await self.parts.run(request.run_id))

    async def DeleteRun(self, request: api.DeleteRunRequest) -> api.DeleteRunResponse:
        run = await self.parts.run(request.run_id)
        await self.parts.retention.delete(run.id, force=request.force)
        return api.DeleteRunResponse()

    async def GetArtifact(self, request: api.GetArtifactRequest) -> api.GetArtifactResponse:
        run = await self.parts.run(request.run_id)
        known = {evidence.id: evidence.artifact_id for evidence in run.evidence}
        if (artifact_id := known.get(request.evidence.upper())) is None:
            raise not_found(
                f"Run {run.id} has no evidence {request.evidence[:40]!r}. It has: {', '.join(known) or 'none'}."
            )
        return api.GetArtifactResponse(artifact=await self.parts.neighbours.artifact(artifact_id))

    async def VerifyRun(self, request: api.VerifyRunRequest) -> api.VerifyRunResponse:
        return await verify_run(self.parts, await self.parts.run(request.run_id))

    async def ProbeModel(self, request: api.ProbeModelRequest) -> api.ProbeModelResponse:
        if request.refresh:  # which costs tokens that no budget counts
            self.parts.caller().require_anywhere("admin")
        return await self.parts.models.probe(refresh=request.refresh)

    async def ListTools(self, request: api.ListToolsRequest) -> api.ListToolsResponse:
        return await outside.list_tools(self.parts, request)

    async def CallTool(self, request: api.CallToolRequest) -> api.CallToolResponse:
        return await outside.call_tool(self.parts, request)
