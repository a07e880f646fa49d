"""One agent's stay at one database. Its calls share a run, and a report ends that run but not the sitting."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from assay import AssayError, Client
from assay_proto.v1.run_pb2 import Mode, Proposer, Run
from assay_proto.v1.run_service_pb2 import CallToolResponse

OBJECTIVE = "A coding agent's questions, over MCP"
# Each run follows up the one before, so that evidence ids keep their meaning, until there are this many.
_MAX_EVIDENCE = 500


class Sitting:
    def __init__(self, connection: str, workflow: str) -> None:
        self._connection = connection
        self._workflow = workflow
        self._run: Run | None = None
        self._client: Client | None = None
        self._turn = asyncio.Lock()

    async def call(self, client: Client, tool: str, arguments: Mapping[str, object]) -> CallToolResponse:
        async with self._turn:
            self._client = client
            run = await self._open_run(client)
            try:
                response = await client.call_tool(run.id, tool, arguments)
            except AssayError as error:
                if error.reason not in ("RUN_FINISHED", "NOT_FOUND"):
                    raise
                # It timed out while the agent was away, or someone ended it.
                self._run = await client.get(run.id) if error.reason == "RUN_FINISHED" else None
                response = await client.call_tool((await self._open_run(client)).id, tool, arguments)
            self._run = response.run
            return response

    async def leave(self) -> None:
        """End a run that is still open, and so seal its audit chain."""
        if self._client and self._run and not self._run.HasField("end_time"):
            with suppress(AssayError):
                await self._client.cancel(self._run.id)

    async def _open_run(self, client: Client) -> Run:
        if self._run is None or self._run.HasField("end_time"):
            earlier, self._run = self._run, None  # if it cannot be followed up, the next call starts afresh
            self._run = await client.start(
                OBJECTIVE,
                connection=self._connection,
                mode=Mode.MODE_AGENT,
                workflow=self._workflow,
                proposer=Proposer.PROPOSER_CALLER,
                parent_run_id=earlier.id if earlier and 0 < len(earlier.evidence) < _MAX_EVIDENCE else "",
            )
        return self._run
