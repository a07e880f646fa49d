"""The one tool that is MCP's own: hand a whole question to Assay's model."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress

import anyio
from mcp import types
from pydantic import BaseModel, ConfigDict, Field

from assay import AssayError, Client
from assay.timeline import line
from assay_proto.v1.run_pb2 import Mode, Run

_CANCEL_SECONDS = 10


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str
    plan_only: bool = Field(False, description="Draft one statement, and run nothing")


TOOL = types.Tool(
    name="investigate",
    description="Hand a whole question to Assay's own model, and get its checked report. It may take minutes.",
    input_schema=Question.model_json_schema(),
    annotations=types.ToolAnnotations(read_only_hint=True),
)


async def investigate(
    client: Client, connection: str, workflow: str, asked: Question, progress: Callable[[int, str], Awaitable[None]]
) -> Run:
    mode = Mode.MODE_PLANNING if asked.plan_only else Mode.MODE_AGENT
    run = await client.start(asked.question, connection=connection, mode=mode, workflow=workflow)
    try:
        async with aclosing(client.watch(run.id)) as events:
            async for event in events:
                if said := line(event):
                    await progress(event.sequence, f"{said.label}: {said.text}")
    except asyncio.CancelledError:
        with anyio.move_on_after(_CANCEL_SECONDS, shield=True), suppress(AssayError):
            await client.cancel(run.id)  # nobody is left to read it
        raise
    return await client.get(run.id)
