"""A run's events as server-sent events. An event's id is its sequence, so any replica can go on from any other."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress

from starlette.responses import Response, StreamingResponse

from assay import AssayError, Client, timeline
from assay.phrases import word
from assay_console.listing import whole_number
from assay_console.rendering import render
from assay_console.visit import Visit
from assay_proto.v1.run_pb2 import Run, RunState

# Proxies close a response that is silent for a minute.
_QUIET_SECONDS = 15


async def events(visit: Visit) -> Response:
    after = whole_number(
        "Last-Event-ID", visit.request.headers.get("last-event-id") or visit["after"] or "0", 2**32 - 1
    )
    run = await visit.run()
    if run.HasField("end_time") and after >= run.last_sequence:
        return Response(status_code=204)  # which tells a browser not to come back
    messages = _until(visit.request.app.state.stopping, _messages(visit.client, run, after))
    return StreamingResponse(messages, media_type="text/event-stream", headers={"x-accel-buffering": "no"})


async def _messages(client: Client, run: Run, after: int) -> AsyncIterator[str]:
    """Each holds a line of the timeline and, unless it is old news, the parts of the rail as they now stand."""
    with suppress(AssayError):  # the browser comes back, and is told then if it is refused
        async with aclosing(client.watch(run.id, after)) as watched:
            async for event in watched:
                if event.sequence > run.last_sequence:
                    run = await client.get(run.id)
                line, ended = timeline.line(event), event.HasField("ended")
                data: dict[str, object] = {
                    "line": render("line", line=line, event=event) if line else "",
                    "last": ended,
                }
                if event.sequence == run.last_sequence:
                    data["state"] = word(RunState, run.state)
                    data["parts"] = {part: render(part, run=run) for part in ("status", "meters", "outcome")}
                yield f"id: {event.sequence}\ndata: {json.dumps(data)}\n\n"


async def _until(stopping: asyncio.Event, messages: AsyncIterator[str]) -> AsyncIterator[str]:
    """The messages, with a comment in each silence, until they end or the console stops."""
    yield "retry: 1000\n\n"
    stop, coming = asyncio.ensure_future(stopping.wait()), asyncio.ensure_future(anext(messages, ""))
    try:
        while not stop.done():
            await asyncio.wait((stop, coming), timeout=_QUIET_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if not coming.done():
                yield ":\n\n"
            elif message := coming.result():
                coming = asyncio.ensure_future(anext(messages, ""))
                yield message
            else:
                return
    finally:
        stop.cancel()
        coming.cancel()
