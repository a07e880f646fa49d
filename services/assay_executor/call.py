"""The life of one call: a slot, the look-up, `ready`, `go`, the action, and its outcome."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from assay_executor.connections import Database
from assay_executor.engine import GO_SECONDS, ActionFailed, Engine, Session, lacking, too_slow
from assay_executor.instruments import observed
from assay_proto.internal.v1.executor_service_pb2 import ExecuteResponse, Go, Offer, Ready
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.result_pb2 import Result
from assay_runtime.faults import fault_point

# The wait for a slot is also no longer than the statement's own limit.
SLOT_SECONDS = 10.0
CONNECT_SECONDS = 8.0
# The database enforces the time limit. This much later, the executor stops waiting for it to.
OVERRUN_SECONDS = 5.0


class Call:
    def __init__(self, database: Database, offer: Offer, send: Callable[[ExecuteResponse], Awaitable[None]]) -> None:
        self.go: asyncio.Future[Go] = asyncio.get_running_loop().create_future()
        self.database_seconds = 0.0
        self._database = database
        self._offer = offer
        self._send = send
        self._limits = database.settings.limits.message()
        self._limits.MergeFrom(offer.limits)
        # Taken now, while it is the one whose identity the offer names.
        self._engine, self._problem = database.engine, database.description.problem

    async def perform(self) -> Result:
        """The action's result, once its session is cleaned up and its slot is free. Raises ActionFailed."""
        with observed(self._offer, self._database.description, lambda: self.database_seconds):
            return await self._perform()

    async def _perform(self) -> Result:
        if not (engine := self._engine):
            raise ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, self._problem)
        async with AsyncExitStack() as held:
            await self._take_slot(held)
            session, ready = None, Ready()
            if self._offer.HasField("names"):
                session = await self._connect(engine, held)
                async with self._timed():
                    ready.facts.CopyFrom(await session.look_up(self._offer.names))
            go = await self._await_go(ready)
            session = session or await self._connect(engine, held)
            fault_point("executor.before_action")
            async with self._timed():
                result = await self._act(engine, session, go)
            fault_point("executor.after_action")
        return result

    async def _take_slot(self, held: AsyncExitStack) -> None:
        seconds = min(SLOT_SECONDS, self._limits.statement_seconds)
        try:
            async with asyncio.timeout(seconds):
                await held.enter_async_context(self._database.slots)
        except TimeoutError:
            message = f"This connection's {self._database.slots.total_tokens} slots stayed busy for {seconds:.3g} s."
            raise ActionFailed(kinds.FAILURE_KIND_BUSY, message) from None

    async def _connect(self, engine: Engine, held: AsyncExitStack) -> Session:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                return await held.enter_async_context(engine.session(self._offer.call_id, self._limits))
        except TimeoutError:
            message = f"The database did not answer within {CONNECT_SECONDS:g} s."
            raise ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, message) from None

    async def _await_go(self, ready: Ready) -> Go:
        expiry = time.monotonic() + GO_SECONDS
        await self._send(ExecuteResponse(ready=ready))
        await asyncio.wait([self.go], timeout=GO_SECONDS)
        # The clock decides, since a process that was frozen may find `go` waiting when it wakes.
        if not self.go.done() or time.monotonic() > expiry:
            message = f"The call was not started, since its go-ahead took more than {GO_SECONDS:g} s."
            raise ActionFailed(kinds.FAILURE_KIND_INTERRUPTED, message)
        return self.go.result()

    async def _act(self, engine: Engine, session: Session, go: Go) -> Result:
        action = self._offer.action
        match action.WhichOneof("kind"):
            case "read":
                return await session.read(action.read.statement)
            case "explain":
                return await session.explain(action.explain)
            case "profile":
                return await session.profile(action.profile, tuple(go.hidden_columns))
            case "monitor" if action.monitor.kind in engine.readings:
                return await session.monitor(action.monitor.kind)
            case "monitor":
                raise lacking(f"give that reading. It has: {', '.join(engine.readings) or 'none'}")
            case "privileges":
                return await session.privileges()
            case "schema":
                async with aclosing(session.read_schema(action.schema)) as parts:
                    async for part in parts:
                        await self._send(ExecuteResponse(part=part))
                return Result()
        raise lacking("perform that action")

    @asynccontextmanager
    async def _timed(self) -> AsyncIterator[None]:
        start = time.monotonic()
        try:
            async with asyncio.timeout(self._limits.statement_seconds + OVERRUN_SECONDS):
                yield
        except TimeoutError:
            raise too_slow(self._limits) from None
        finally:
            self.database_seconds += time.monotonic() - start
