"""assay.v1.DatabaseService."""

import asyncio
from dataclasses import dataclass
from typing import Any

from assay_orchestrator.api.parts import Parts, require_size
from assay_orchestrator.doctor import check_connection
from assay_orchestrator.snapshot import Snapshot
from assay_proto.internal.v1.action_pb2 import Action, Explain, Privileges, Read
from assay_proto.internal.v1.context_service_pb2 import BrowseRequest, PackRequest, RefreshRequest
from assay_proto.v1 import database_service_pb2 as api
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FailureKind
from assay_proto.v1.schema_pb2 import Entity
from assay_runtime.limits import MAX_OBJECTIVE_CHARACTERS


@dataclass(frozen=True)
class DatabaseService:
    parts: Parts

    async def ListConnections(self, _: api.ListConnectionsRequest) -> api.ListConnectionsResponse:
        connections, reads = await self.parts.connections(), self.parts.caller().scope("user", "agent")
        for connection in connections:
            connection.agent &= connection.name in reads
        return api.ListConnectionsResponse(connections=connections)

    async def Query(self, request: api.QueryRequest) -> api.QueryResponse:
        action = Action(read=Read(statement=request.statement))
        return api.QueryResponse(**await self._direct(request.connection, action, request.statement, request.limits))

    async def Explain(self, request: api.ExplainRequest) -> api.ExplainResponse:
        action = Action(explain=Explain(statement=request.statement, analyze=request.analyze))
        return api.ExplainResponse(**await self._direct(request.connection, action, request.statement, Limits()))

    async def GetSnapshot(self, request: api.GetSnapshotRequest) -> api.GetSnapshotResponse:
        neighbours = self.parts.neighbours
        request.connection = (await self.parts.connection(request.connection)).name
        return (await neighbours.ask(neighbours.context.Refresh, RefreshRequest(request=request))).response

    async def ListEntities(self, request: api.ListEntitiesRequest) -> api.ListEntitiesResponse:
        require_size("search", request.search, MAX_OBJECTIVE_CHARACTERS)
        neighbours = self.parts.neighbours
        request.connection = (await self.parts.connection(request.connection)).name
        return (await neighbours.ask(neighbours.context.Browse, BrowseRequest(request=request))).response

    async def PackContext(self, request: api.PackContextRequest) -> api.PackContextResponse:
        require_size("objective", request.objective, MAX_OBJECTIVE_CHARACTERS)
        neighbours = self.parts.neighbours
        request.connection = (await self.parts.connection(request.connection)).name
        return (await neighbours.ask(neighbours.context.Pack, PackRequest(request=request))).response

    async def CheckConnection(self, request: api.CheckConnectionRequest) -> api.CheckConnectionResponse:
        connection = await self.parts.connection(request.connection, role="admin")
        name = connection.name
        privileges = await self.parts.call_direct(connection, Action(privileges=Privileges()), Limits())
        snapshot = await self.GetSnapshot(api.GetSnapshotRequest(connection=name))
        settings = self.parts.site.config.current.connections[name]
        entities = await self._entities(name)
        # A large schema takes seconds, in which leases must still be renewed.
        response = await asyncio.to_thread(check_connection, connection, settings, privileges, entities)
        warnings = [f"The entry {entry!r} of `hide` matches nothing." for entry in snapshot.unmatched_hide_entries]
        if snapshot.grounding.reason and privileges.HasField("artifact"):
            warnings.append(f"The schema could not be read: {snapshot.grounding.reason}")
        response.findings.extend(api.Finding(level=api.FINDING_LEVEL_WARNING, text=text) for text in warnings)
        return response

    async def _direct(self, name: str, action: Action, statement: str, limits: Limits) -> dict[str, Any]:
        """The `outcome` field of the response."""
        connection = await self.parts.usable_connection(name, "agent")
        settlement = await self.parts.call_direct(connection, action, limits)
        if settlement.HasField("artifact"):
            return {"result": settlement.artifact.result}
        if settlement.HasField("denial"):
            return {"denial": settlement.denial}
        if settlement.failure.kind == FailureKind.FAILURE_KIND_IDENTIFIER:  # only then is a snapshot worth a probe
            grounding = (await self.GetSnapshot(api.GetSnapshotRequest(connection=connection.name))).grounding
            await Snapshot(self.parts.neighbours, connection, grounding).add_suggestions(settlement.failure, statement)
        return {"failure": settlement.failure}

    async def _entities(self, connection: str) -> list[Entity]:
        entities: list[Entity] = []
        request = api.ListEntitiesRequest(connection=connection, page_size=1000)
        while True:
            page = await self.ListEntities(request)
            entities += page.entities
            if not page.next_page_token:
                return entities
            request.page_token = page.next_page_token
