"""A session on a database file. Each action runs in a worker process, so that none can hang the executor."""

import time
from collections.abc import Callable

import anyio

from assay_executor.engine import ActionFailed, Session, too_slow
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_INTERRUPTED
from assay_runtime.isolation import WorkerDied, isolated

# A worker stops a statement itself at the limit. One that is stuck inside a single function is killed this much later.
KILL_AFTER_SECONDS = 0.5


class FileSession(Session):
    # How many threads a statement may use, each of which spends processor time.
    threads = 1

    def __init__(self, file: str, limits: Limits) -> None:
        self._file = file
        self._limits = limits

    async def _isolated[T](self, work: Callable[[], T]) -> T:
        start = time.monotonic()
        try:
            return await isolated(
                work,
                cpu_seconds=self.threads * (self._limits.statement_seconds + KILL_AFTER_SECONDS),
                # The connection's slots are the bound. A shared one would let slow statements starve other work.
                limiter=anyio.CapacityLimiter(1),
            )
        except WorkerDied:
            if time.monotonic() - start < self._limits.statement_seconds:
                raise ActionFailed(FAILURE_KIND_INTERRUPTED, "The process that read the database died.") from None
            raise too_slow(self._limits) from None
