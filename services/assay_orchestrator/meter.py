"""Makes direct calls within the daily budgets, and charges them."""

import asyncio
import time

import sqlalchemy as sa
import structlog

from assay_orchestrator.ledger import budgets, spending
from assay_orchestrator.ledger.budgets import Allowance
from assay_orchestrator.neighbours import Neighbours
from assay_proto.internal.v1.gate_service_pb2 import CallDirectRequest, Settlement
from assay_proto.v1.access_service_pb2 import Spending
from assay_proto.v1.limits_pb2 import Usage
from assay_runtime.batching import Batcher
from assay_runtime.store import Store

log = structlog.get_logger()


class Meter:
    def __init__(self, store: Store, neighbours: Neighbours) -> None:
        self._store = store
        self._neighbours = neighbours
        self._charges: Batcher[tuple[int | None, Spending], None] = Batcher(self._charge)
        self._latest: asyncio.Future[None] | None = None

    async def call(self, request: CallDirectRequest, allowance: Allowance) -> Settlement:
        """Under a budget, the statement's whole timeout is charged first, and what it did not use is given back."""
        day, advance = None, 0.0
        if allowance.bounds("database_seconds"):
            await self._flush()
            day, advance = await self._store.write(lambda db: _advance(db, request, allowance))
            request.limits.statement_seconds = advance
        began, settlement = time.monotonic(), None
        try:
            settlement = await self._neighbours.call_direct(request)
            return settlement
        finally:
            # A caller who leaves pays for the time that the statement may have run.
            unknown = Usage(
                statements=1, database_seconds=min(time.monotonic() - began, request.limits.statement_seconds)
            )
            spent = spending.spent_by(request.actor, request.connection, settlement.spent if settlement else unknown)
            spent.database_seconds -= advance
            self._latest = self._charges.submit((day, spent))  # the answer does not wait for this

    async def spending(self, days: int) -> list[Spending]:
        await self._flush()
        return await self._store.read(lambda db: spending.report(db, days))

    async def aclose(self) -> None:
        await self._flush()

    async def _flush(self) -> None:
        """Wait until every call that has ended is charged."""
        if self._latest:
            await asyncio.shield(self._latest)

    async def _charge(self, batch: list[tuple[int | None, Spending]]) -> list[None]:
        def write(db: sa.Connection) -> None:
            today = spending.today(db)
            for day in sorted({day or today for day, _ in batch}):
                spending.charge(db, day, (spent for of, spent in batch if (of or today) == day))

        try:
            await self._store.write(write)
        except Exception as error:  # not tried again, since it may have committed; an advance then stands in full
            log.warning("direct calls not charged", calls=len(batch), error=type(error).__name__)
        return [None] * len(batch)


def _advance(db: sa.Connection, request: CallDirectRequest, allowance: Allowance) -> tuple[int, float]:
    left = budgets.left(db, request.actor, request.connection, allowance, ["database_seconds"])
    day, seconds = spending.today(db), min(left.database_seconds, request.limits.statement_seconds)
    spending.charge(db, day, [Spending(actor=request.actor, connection=request.connection, database_seconds=seconds)])
    return day, seconds
