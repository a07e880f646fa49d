"""The server's side: each call of a convoy gets a task of its own."""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from functools import partial

import grpc

from assay_proto.internal.v1.convoy_service_pb2 import CarryRequest, CarryResponse, Ending, Piece
from assay_runtime.convoy.outbox import Outbox
from assay_runtime.errors import status_of

type Send = Callable[[bytes], Awaitable[None]]
# Takes a method, its headers, its requests and the way to respond. Gives any last response, or raises AioRpcError.
type Serve = Callable[[str, Mapping[str, str], asyncio.Queue[bytes], Send], Awaitable[bytes | None]]

_UNANSWERED = Ending(code=grpc.StatusCode.INTERNAL.value[0], details="The call ended with no answer.")


async def carry(
    requests: AsyncIterator[CarryRequest], write: Callable[[CarryResponse], Awaitable[None]], serve: Serve
) -> None:
    """Returns when the caller ends the stream. Calls that are still open then are cancelled."""
    calls: dict[int, tuple[asyncio.Task[None], asyncio.Queue[bytes]]] = {}
    outbox = Outbox(calls)

    async def answer(first: Piece, inbox: asyncio.Queue[bytes]) -> None:
        async def send(message: bytes) -> None:
            outbox.post(Piece(call=first.call, message=message))

        try:
            last = await serve(first.method, first.headers, inbox, send)
            outbox.post(Piece(call=first.call, message=last, ending=Ending()))
        except grpc.aio.AioRpcError as error:
            ending = Ending(code=error.code().value[0], details=error.details() or "", status=status_of(error))
            outbox.post(Piece(call=first.call, ending=ending))

    def forget(call: int, task: asyncio.Task[None]) -> None:
        del calls[call]
        if task.cancelled() or task.exception():  # no caller may be left waiting
            outbox.post(Piece(call=call, ending=_UNANSWERED))

    async def respond() -> None:
        async for batch in outbox.batches():
            await write(CarryResponse(pieces=batch))

    responding = asyncio.create_task(respond())
    try:
        async for request in requests:
            for piece in request.pieces:
                if piece.method:
                    inbox: asyncio.Queue[bytes] = asyncio.Queue()
                    task = asyncio.create_task(answer(piece, inbox), context=contextvars.Context())
                    task.add_done_callback(partial(forget, piece.call))
                    calls[piece.call] = task, inbox
                if piece.call not in calls:
                    continue
                if piece.HasField("ending"):
                    calls[piece.call][0].cancel()
                else:
                    calls[piece.call][1].put_nowait(piece.message)
    finally:
        tasks = [responding, *(task for task, _ in calls.values())]
        for task in tasks:
            if not task.cancelling():  # a second cancellation would cut short the first one's cleaning up
                task.cancel()
        await asyncio.shield(asyncio.gather(*tasks, return_exceptions=True))
