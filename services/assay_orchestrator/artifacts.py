"""The results that a run has read. The gate keeps them; this fetches each at most once."""

import asyncio
from collections.abc import Iterable

from assay_orchestrator.neighbours import Neighbours
from assay_proto.v1.report_pb2 import Evidence
from assay_proto.v1.result_pb2 import Artifact


class Artifacts:
    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        self._known: dict[str, Artifact] = {}

    def keep(self, artifact: Artifact) -> None:
        self._known[artifact.id] = artifact

    async def of(self, evidence: Iterable[Evidence]) -> dict[str, Artifact]:
        """By evidence id."""
        wanted = {piece.id: piece.artifact_id for piece in evidence}
        if missing := set(wanted.values()) - self._known.keys():
            for artifact in await asyncio.gather(*map(self._neighbours.artifact, missing)):
                self.keep(artifact)
        return {name: self._known[artifact_id] for name, artifact_id in wanted.items()}
