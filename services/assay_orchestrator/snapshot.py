"""What the orchestrator asks of one snapshot."""

from contextlib import suppress
from dataclasses import dataclass

from assay_orchestrator.neighbours import Neighbours
from assay_proto.internal.v1 import context_service_pb2 as context
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.result_pb2 import Failure, FailureKind
from assay_proto.v1.schema_pb2 import Entity, Grounding
from assay_runtime.isolation import WorkerDied, parsed
from assay_sql.mentions import Mentions, mentions
from assay_sql.parsing import Unparsed

PARSE_CPU_SECONDS = 3


@dataclass(frozen=True)
class Snapshot:
    neighbours: Neighbours
    connection: Connection
    grounding: Grounding

    @property
    def exists(self) -> bool:
        return bool(self.grounding.snapshot_id)

    async def search(self, text: str) -> context.SearchResponse:
        request = context.SearchRequest(snapshot=self._name, text=text)
        return await self.neighbours.ask(self.neighbours.context.Search, request)

    async def describe(self, names: list[str]) -> context.DescribeResponse:
        request = context.DescribeRequest(snapshot=self._name, names=names)
        return await self.neighbours.ask(self.neighbours.context.Describe, request)

    async def entities_in(self, statement: str) -> list[Entity]:
        found = await self._mentions(statement)
        return list((await self.describe([*found.tables])).entities) if found and found.tables else []

    async def nearest_names(self, statement: str) -> list[str]:
        """Real names close to those of the statement that the snapshot lacks."""
        if not (found := await self._mentions(statement)):
            return []
        request = context.SuggestRequest(snapshot=self._name, tables=found.tables, columns=found.columns)
        return list((await self.neighbours.ask(self.neighbours.context.Suggest, request)).names)

    async def add_suggestions(self, failure: Failure, statement: str) -> None:
        if failure.kind == FailureKind.FAILURE_KIND_IDENTIFIER:
            failure.suggestions.extend(await self.nearest_names(statement))

    @property
    def _name(self) -> context.SnapshotName:
        return context.SnapshotName(connection=self.connection.name, snapshot_id=self.grounding.snapshot_id)

    async def _mentions(self, statement: str) -> Mentions | None:
        if self.exists:
            with suppress(WorkerDied, Unparsed):
                dialect = self.connection.traits.dialect
                return await parsed(mentions, statement, dialect, cpu_seconds=PARSE_CPU_SECONDS)
        return None
