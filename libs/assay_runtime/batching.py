"""Group commit: callers that arrive while a batch is being performed share the next one."""

import asyncio
import contextvars
from collections import deque
from collections.abc import Awaitable, Callable, Sequence

# Between the commits of a busy store. Longer makes fewer of them, and delays each step of a run.
REST_SECONDS = 0.002


class Batcher[T, R]:
    """Performs items in the order submitted, one batch at a time. A lone item waits for nothing.

    `perform` gives one result per item; an exception among them is raised to that item's caller alone.
    An item is performed even if its caller has been cancelled meanwhile.
    After a batch of several items, the next one waits `rest` seconds, and so is larger.
    """

    def __init__(
        self, perform: Callable[[list[T]], Awaitable[Sequence[R | Exception]]], most: int = 200, rest: float = 0
    ) -> None:
        self._perform = perform
        self._most = most
        self._rest = rest
        self._waiting: deque[tuple[T, asyncio.Future[R]]] = deque()
        self._worker: asyncio.Task[None] | None = None

    def submit(self, item: T) -> asyncio.Future[R]:
        future: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if self._worker is None or self._worker.done():
            # A batch belongs to no one caller, so it inherits no one's log or trace context.
            self._worker = asyncio.create_task(self._work(), context=contextvars.Context())
        return future

    async def _work(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(self._most, len(self._waiting)))]
            try:
                results = await self._perform([item for item, _ in batch])
            except Exception as error:
                results = [error] * len(batch)
            for (_, future), result in zip(batch, results, strict=True):
                if future.cancelled():
                    continue
                if isinstance(result, Exception):
                    future.set_exception(result)
                else:
                    future.set_result(result)
            if self._rest and len(batch) > 1:
                await asyncio.sleep(self._rest)
