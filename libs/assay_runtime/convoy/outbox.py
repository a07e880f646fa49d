"""Gathers the pieces that are posted while the message before them is being written."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Sized

import grpc

from assay_proto.internal.v1.convoy_service_pb2 import Piece
from assay_runtime.errors import failed_call
from assay_runtime.limits import MAX_MESSAGE_BYTES

# A batch takes no piece that would bring it past this. A larger piece travels alone.
_BATCH_BYTES = 2**20
# With so many calls open, more pieces are about to come, and are waited for.
_CROWD = 4
_LINGER_SECONDS = 0.001


class Outbox:
    def __init__(self, calls: Sized) -> None:
        self._calls = calls
        self._pieces: deque[Piece] = deque()
        self._posted = asyncio.Event()
        self._closed = False

    def post(self, piece: Piece) -> None:
        if piece.ByteSize() > MAX_MESSAGE_BYTES - _BATCH_BYTES:  # gRPC would refuse it by ending every call
            raise failed_call(grpc.StatusCode.RESOURCE_EXHAUSTED, "The message is too large.")
        self._pieces.append(piece)
        self._posted.set()

    def close(self) -> None:
        """End the batches, after what has been posted."""
        self._closed = True
        self._posted.set()

    async def batches(self) -> AsyncIterator[list[Piece]]:
        while self._pieces or not self._closed:
            if self._pieces:
                yield self._take()
            else:
                self._posted.clear()
                await self._posted.wait()
                if len(self._calls) >= _CROWD:
                    await asyncio.sleep(_LINGER_SECONDS)

    def _take(self) -> list[Piece]:
        batch = [self._pieces.popleft()]
        size = batch[0].ByteSize()
        while self._pieces and (size := size + self._pieces[0].ByteSize()) <= _BATCH_BYTES:
            batch.append(self._pieces.popleft())
        return batch
