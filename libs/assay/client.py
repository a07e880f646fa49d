"""A thin client of the public API. It takes plain arguments, returns the protos, and raises `AssayError`."""

import json
import uuid
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from copy import copy
from pathlib import Path
from typing import Any, Self

from assay.transport import Transport
from assay_proto.v1 import access_service_pb2 as access_api
from assay_proto.v1 import audit_service_pb2 as audit_api
from assay_proto.v1 import database_service_pb2 as database_api
from assay_proto.v1 import run_service_pb2 as run_api
from assay_proto.v1.access_service_pb2_grpc import AccessServiceStub
from assay_proto.v1.audit_service_pb2_grpc import AuditServiceStub
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.database_service_pb2_grpc import DatabaseServiceStub
from assay_proto.v1.event_pb2 import Event
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Artifact
from assay_proto.v1.run_pb2 import Mode, ProgressState, Proposer, Run, RunState, Verdict
from assay_proto.v1.run_service_pb2_grpc import RunServiceStub
from assay_proto.v1.schema_pb2 import Entity


class Client:
    """Make it inside a running event loop. `connection` may be left out wherever the server has only one.

    Calls wait out an outage for `patience` seconds. With an `authority`, a PEM file, the server must show a
    certificate of that authority's for assay-orchestrator. Without one, a server on another machine must show one
    for its host name that this machine trusts.
    """

    def __init__(
        self,
        address: str = "127.0.0.1:7410",
        *,
        token: str = "",
        authority: Path | str | None = None,
        patience: float = 30,
    ) -> None:
        self._use(Transport(address, Path(authority) if authority else None, patience).bearing(token))

    def _use(self, transport: Transport) -> None:
        self._transport = transport
        channel: Any = transport
        self.access_service = AccessServiceStub(channel)
        self.run_service = RunServiceStub(channel)
        self.database_service = DatabaseServiceStub(channel)
        self.audit_service = AuditServiceStub(channel)

    def with_token(self, token: str) -> Self:
        """A client of another caller's, or with "", of nobody's. They share a channel, so close only the first."""
        other = copy(self)
        other._use(self._transport.bearing(token))
        return other

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._transport.channel.close()

    async def ready(self, seconds: float) -> None:
        """Wait until a server is reached, for a caller who wants to learn of a wrong address early."""
        await self._transport.ready(seconds)

    # Access

    async def whoami(self) -> access_api.GetCallerResponse:
        return await self._transport.patiently(self.access_service.GetCaller, access_api.GetCallerRequest())

    async def usage(self, *, days: int = 1) -> list[access_api.Spending]:
        """By caller and connection, over today and the days before it."""
        request = access_api.GetUsageRequest(days=days)
        return list((await self._transport.patiently(self.access_service.GetUsage, request)).spending)

    # Runs

    async def start(
        self,
        objective: str,
        *,
        connection: str = "",
        mode: Mode.ValueType | str = Mode.MODE_PLANNING,
        workflow: str = "",
        limits: Limits | None = None,
        parent_run_id: str = "",
        proposer: Proposer.ValueType | str = Proposer.PROPOSER_UNSPECIFIED,
        request_id: str = "",
    ) -> Run:
        """Start one run, however often the request has to be sent."""
        request = run_api.StartRunRequest(
            objective=objective,
            connection=connection,
            mode=mode,  # type: ignore[arg-type]
            workflow=workflow,
            limits=limits,
            parent_run_id=parent_run_id,
            proposer=proposer,  # type: ignore[arg-type]
            request_id=request_id or str(uuid.uuid4()),
        )
        return (await self._transport.patiently(self.run_service.StartRun, request)).run

    async def get(self, run_id: str) -> Run:
        return (await self._transport.patiently(self.run_service.GetRun, run_api.GetRunRequest(run_id=run_id))).run

    async def watch(self, run_id: str, after_sequence: int = 0) -> AsyncGenerator[Event]:
        """Each event once and in order, across reconnections, until the run ends."""
        while True:
            request = run_api.WatchRunRequest(run_id=run_id, after_sequence=after_sequence, batched=True)
            async with aclosing(self._transport.stream(self.run_service.WatchRun, request)) as responses:
                async for response in responses:
                    for event in (response.event, *response.following):
                        after_sequence = event.sequence
                        yield event
                        if event.HasField("ended"):
                            return
            run = await self.get(run_id)  # which is also where an outage is waited out
            if run.HasField("end_time") and run.last_sequence <= after_sequence:
                return

    async def wait(self, run_id: str) -> Run:
        """The run, once it has ended."""
        async for _ in self.watch(run_id):
            pass
        return await self.get(run_id)

    async def runs(
        self,
        *,
        connection: str = "",
        actor: str = "",
        state: RunState.ValueType = RunState.RUN_STATE_UNSPECIFIED,
        verdict: Verdict.ValueType = Verdict.VERDICT_UNSPECIFIED,
        material_progress: ProgressState.ValueType = ProgressState.PROGRESS_STATE_UNSPECIFIED,
        page_size: int = 0,
    ) -> AsyncGenerator[Run]:
        """Newest first, without their reports and evidence."""
        request = run_api.ListRunsRequest(
            connection=connection,
            actor=actor,
            state=state,
            verdict=verdict,
            material_progress=material_progress,
            page_size=page_size,
        )
        async for page in self._transport.pages(self.run_service.ListRuns, request):
            for run in page.runs:
                yield run

    async def pause(self, run_id: str) -> Run:
        return (await self._transport.patiently(self.run_service.PauseRun, run_api.PauseRunRequest(run_id=run_id))).run

    async def resume(self, run_id: str, note: str = "") -> Run:
        request = run_api.ResumeRunRequest(run_id=run_id, note=note)
        return (await self._transport.once(self.run_service.ResumeRun, request)).run

    async def cancel(self, run_id: str) -> Run:
        return (
            await self._transport.patiently(self.run_service.CancelRun, run_api.CancelRunRequest(run_id=run_id))
        ).run

    async def delete(self, run_id: str, *, force: bool = False) -> None:
        await self._transport.once(self.run_service.DeleteRun, run_api.DeleteRunRequest(run_id=run_id, force=force))

    async def artifact(self, run_id: str, evidence: str) -> Artifact:
        request = run_api.GetArtifactRequest(run_id=run_id, evidence=evidence)
        return (await self._transport.patiently(self.run_service.GetArtifact, request)).artifact

    async def artifacts(self, run: Run) -> dict[str, Artifact]:
        """All that a run has read, by evidence id, as `assay.export` takes it."""
        return {evidence.id: await self.artifact(run.id, evidence.id) for evidence in run.evidence}

    async def verify(self, run_id: str) -> run_api.VerifyRunResponse:
        return await self._transport.once(self.run_service.VerifyRun, run_api.VerifyRunRequest(run_id=run_id))

    async def probe_model(self, *, refresh: bool = False) -> run_api.ProbeModelResponse:
        return await self._transport.patiently(self.run_service.ProbeModel, run_api.ProbeModelRequest(refresh=refresh))

    async def tools(self, *, connection: str = "", workflow: str = "") -> run_api.ListToolsResponse:
        request = run_api.ListToolsRequest(connection=connection, workflow=workflow)
        return await self._transport.patiently(self.run_service.ListTools, request)

    async def call_tool(
        self, run_id: str, tool: str, arguments: Mapping[str, object], *, request_id: str = ""
    ) -> run_api.CallToolResponse:
        """Make one call in a run whose proposer is the caller, however often the request has to be sent."""
        request = run_api.CallToolRequest(
            run_id=run_id, tool=tool, arguments=json.dumps(dict(arguments)), request_id=request_id or str(uuid.uuid4())
        )
        return await self._transport.patiently(self.run_service.CallTool, request)

    # Databases

    async def connections(self) -> list[Connection]:
        request = database_api.ListConnectionsRequest()
        return list((await self._transport.patiently(self.database_service.ListConnections, request)).connections)

    async def query(
        self, statement: str, *, connection: str = "", limits: Limits | None = None
    ) -> database_api.QueryResponse:
        """One bounded read. A denial or a failure is an outcome in the response, not an exception."""
        request = database_api.QueryRequest(connection=connection, statement=statement, limits=limits)
        return await self._transport.once(self.database_service.Query, request)

    async def explain(
        self, statement: str, *, connection: str = "", analyze: bool = False
    ) -> database_api.ExplainResponse:
        request = database_api.ExplainRequest(connection=connection, statement=statement, analyze=analyze)
        return await self._transport.once(self.database_service.Explain, request)

    async def snapshot(self, *, connection: str = "") -> database_api.GetSnapshotResponse:
        request = database_api.GetSnapshotRequest(connection=connection)
        return await self._transport.patiently(self.database_service.GetSnapshot, request)

    async def entities(self, *, connection: str = "", search: str = "", page_size: int = 0) -> AsyncGenerator[Entity]:
        request = database_api.ListEntitiesRequest(connection=connection, search=search, page_size=page_size)
        async for page in self._transport.pages(self.database_service.ListEntities, request):
            for entity in page.entities:
                yield entity

    async def pack(
        self, objective: str, *, connection: str = "", max_tokens: int = 0, max_entities: int = 0
    ) -> database_api.PackContextResponse:
        request = database_api.PackContextRequest(
            connection=connection, objective=objective, max_tokens=max_tokens, max_entities=max_entities
        )
        return await self._transport.patiently(self.database_service.PackContext, request)

    async def check_connection(self, *, connection: str = "") -> database_api.CheckConnectionResponse:
        request = database_api.CheckConnectionRequest(connection=connection)
        return await self._transport.patiently(self.database_service.CheckConnection, request)

    # Audit

    async def records(
        self, where: audit_api.RecordFilter | None = None, *, oldest_first: bool = False, page_size: int = 0
    ) -> AsyncGenerator[audit_api.Record]:
        request = audit_api.ListRecordsRequest(filter=where, oldest_first=oldest_first, page_size=page_size)
        async for page in self._transport.pages(self.audit_service.ListRecords, request):
            for record in page.records:
                yield record

    async def watch_records(
        self, where: audit_api.RecordFilter | None = None, cursor: str = ""
    ) -> AsyncGenerator[audit_api.WatchRecordsResponse]:
        """New records without end, across reconnections. A response with no record says that the watch has begun."""
        while True:
            request = audit_api.WatchRecordsRequest(filter=where, cursor=cursor)
            async with aclosing(self._transport.stream(self.audit_service.WatchRecords, request)) as responses:
                async for response in responses:
                    cursor = response.cursor
                    yield response
            await self._transport.patiently(self.audit_service.ListRecords, audit_api.ListRecordsRequest(page_size=1))

    async def verify_records(self, run_id: str = "") -> audit_api.VerifyRecordsResponse:
        request = audit_api.VerifyRecordsRequest(run_id=run_id)
        return await self._transport.patiently(self.audit_service.VerifyRecords, request)
