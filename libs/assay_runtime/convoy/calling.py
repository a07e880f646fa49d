"""The caller's side: a stand-in for a channel."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, cast

import grpc

from assay_proto.internal.v1.convoy_service_pb2 import CarryRequest, Ending, Piece
from assay_proto.internal.v1.convoy_service_pb2_grpc import ConvoyServiceStub
from assay_runtime import telemetry
from assay_runtime.convoy.outbox import Outbox
from assay_runtime.errors import CODES, failed_call
from assay_runtime.retry import as_outage

# A convoy takes new calls only so long, and only so many. The next one goes to the next replica, so load is spread,
# and a server that is stopping is soon left alone.
BOARDING_SECONDS = 0.25
SEATS = 256

_CANCELLED = Ending(code=grpc.StatusCode.CANCELLED.value[0])


def in_convoys(channel: grpc.aio.Channel) -> grpc.aio.Channel:
    """To make a stub on. Its unary methods take a request alone; its stream methods take `metadata` alone."""
    return cast(grpc.aio.Channel, _Convoys(channel))


class _Convoys:
    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._stub = ConvoyServiceStub(channel)
        self._convoy: _Convoy | None = None

    def stream_stream(
        self, method: str, request_serializer: Any, response_deserializer: Any, **_: Any
    ) -> Callable[..., Call]:
        return partial(self._board, method, request_serializer, response_deserializer)

    def unary_unary(self, method: str, *how: Any, **more: Any) -> Callable[..., Awaitable[Any]]:
        board = self.stream_stream(method, *how, **more)

        async def ask(request: Any) -> Any:
            with telemetry.calling(method):
                call = board(metadata=telemetry.metadata())
                try:
                    await call.write(request)
                    return await call.read()
                finally:
                    call.cancel()

        return ask

    def unary_stream(self, *_: Any, **__: Any) -> None:
        """These are not carried."""

    def _board(self, method: str, serialize: Any, deserialize: Any, *, metadata: telemetry.Metadata) -> Call:
        if not (self._convoy and self._convoy.boarding):
            self._convoy = _Convoy(self._stub)
        return Call(self._convoy, {"method": method, "headers": dict(metadata)}, serialize, deserialize)


class Call:
    """Used as gRPC's own streaming call is. It must be read to its end, or cancelled."""

    def __init__(self, convoy: _Convoy, opening: dict[str, Any], serialize: Any, deserialize: Any) -> None:
        self.inbox: asyncio.Queue[bytes | grpc.aio.AioRpcError | None] = asyncio.Queue()
        self._convoy = convoy
        self._serialize, self._deserialize = serialize, deserialize
        self._number = convoy.seat(self)
        self._opening = opening

    async def write(self, request: Any) -> None:
        """If the call has ended, the next read says why."""
        if not self.done():
            self._convoy.outbox.post(Piece(call=self._number, message=self._serialize(request), **self._opening))
            self._opening = {}

    async def read(self) -> Any:
        received = await self.inbox.get()
        if isinstance(received, Exception):
            raise received
        return grpc.aio.EOF if received is None else self._deserialize(received)

    def done(self) -> bool:
        return self._number not in self._convoy.calls

    def cancel(self) -> None:
        if not self.done():
            self._convoy.outbox.post(Piece(call=self._number, ending=_CANCELLED))
            self._convoy.end(self._number, None)


class _Convoy:
    def __init__(self, stub: Any) -> None:
        self.boarding = True
        self.calls: dict[int, Call] = {}
        self.outbox = Outbox(self.calls)
        self._seated = 0
        # It belongs to no one caller, so it inherits no one's log or trace context.
        self._travelling = asyncio.create_task(self._travel(stub), context=contextvars.Context())
        asyncio.get_running_loop().call_later(BOARDING_SECONDS, self._depart)

    def seat(self, call: Call) -> int:
        self._seated += 1
        self.calls[self._seated] = call
        if self._seated == SEATS:
            self._depart()
        return self._seated

    def end(self, number: int, error: grpc.aio.AioRpcError | None) -> None:
        self.calls.pop(number).inbox.put_nowait(error)
        if not self.boarding:
            self._depart()

    def _depart(self) -> None:
        self.boarding = False
        if not self.calls:
            self.outbox.close()

    async def _travel(self, stub: Any) -> None:
        error = failed_call(grpc.StatusCode.UNAVAILABLE, "The stream ended before the call did.")
        try:
            async for response in stub.Carry(CarryRequest(pieces=batch) async for batch in self.outbox.batches()):
                for piece in response.pieces:
                    if piece.call in self.calls:
                        self._deliver(piece)
        except grpc.aio.AioRpcError as broken:
            error = as_outage(broken)
        finally:
            self._depart()
            for number in list(self.calls):
                self.end(number, error)

    def _deliver(self, piece: Piece) -> None:
        if piece.HasField("message"):
            self.calls[piece.call].inbox.put_nowait(piece.message)
        if piece.HasField("ending"):
            ending = piece.ending
            self.end(
                piece.call, failed_call(CODES[ending.code], ending.details, ending.status) if ending.code else None
            )
