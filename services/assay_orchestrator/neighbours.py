"""The orchestrator's two neighbours, and how it waits for one that is away."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Self

import grpc

from assay_proto.internal.v1.context_service_pb2_grpc import ContextServiceStub
from assay_proto.internal.v1.gate_service_pb2 import (
    CallDirectRequest,
    GetArtifactRequest,
    ListConnectionsRequest,
    Settlement,
)
from assay_proto.internal.v1.gate_service_pb2_grpc import GateServiceStub
from assay_proto.v1.audit_service_pb2_grpc import AuditServiceStub
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.result_pb2 import Artifact
from assay_runtime.convoy import in_convoys
from assay_runtime.retry import patiently
from assay_runtime.site import Site


@dataclass(frozen=True)
class Neighbours:
    gate: GateServiceStub
    audit: AuditServiceStub
    context: ContextServiceStub
    # How long an outage is waited out. A caller is kept through a restart; a run waits for as long as it takes.
    patience: float | None = 10

    @classmethod
    @asynccontextmanager
    async def open(cls, site: Site) -> AsyncIterator[Self]:
        async with site.channel("gate") as gate, site.channel("context") as context:
            yield cls(
                GateServiceStub(in_convoys(gate)), AuditServiceStub(gate), ContextServiceStub(in_convoys(context))
            )

    def for_runs(self) -> Self:
        return replace(self, patience=None)

    async def ask[Request, Response](
        self, method: grpc.aio.UnaryUnaryMultiCallable[Request, Response], request: Request
    ) -> Response:
        """Call a method that is safe to call twice."""
        return await patiently(lambda: method(request), self.patience)

    async def connections(self) -> list[Connection]:
        return list((await self.ask(self.gate.ListConnections, ListConnectionsRequest())).connections)

    async def call_direct(self, request: CallDirectRequest) -> Settlement:
        """Never sent twice: a direct call has no id by which the gate could know it again."""
        return (await self.gate.CallDirect(request)).settlement

    async def artifact(self, artifact_id: str) -> Artifact:
        return (await self.ask(self.gate.GetArtifact, GetArtifactRequest(artifact_id=artifact_id))).artifact
