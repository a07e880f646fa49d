"""Claims runs up to this replica's capacity, keeps their leases alive, and hands them over when it stops."""

import asyncio
import contextvars
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import grpc
import sqlalchemy as sa
import structlog

from assay_orchestrator import census, spans
from assay_orchestrator.driver import Driver, LeaseLost
from assay_orchestrator.fold import State
from assay_orchestrator.journal import Journal
from assay_orchestrator.ledger import leases, listing
from assay_orchestrator.ledger.admissions import Admission
from assay_orchestrator.ledger.leases import Lease
from assay_orchestrator.ledger.ledger import Ledger
from assay_orchestrator.ledger.tables import runs
from assay_orchestrator.models import Models
from assay_orchestrator.neighbours import Neighbours
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.event_pb2 import Claimed, Event, Halted, Released
from assay_proto.v1.run_pb2 import Run, RunState, StopReason
from assay_runtime.errors import Refusal
from assay_runtime.faults import fault_point
from assay_runtime.retry import patiently
from assay_runtime.site import Site
from assay_runtime.store import Bell
from assay_runtime.tasks import repeat
from assay_runtime.telemetry import traceparent

log = structlog.get_logger()

_POLL_SECONDS = 0.5
# How long the executor's list of connections is claimed by, before it is asked for again.
_ROUTES_SECONDS = 5


@dataclass
class _Driving:
    lease: Lease
    task: asyncio.Task[None]
    driver: Driver | None = None


class Scheduler:
    def __init__(self, site: Site, ledger: Ledger, neighbours: Neighbours, models: Models) -> None:
        self.stopping = False
        self._site = site
        self._ledger = ledger
        self._neighbours = neighbours
        self._models = models
        self._bell = Bell(ledger.store, "runs")
        self._driving: dict[str, _Driving] = {}
        self._admitting: set[asyncio.Task[Run | None]] = set()
        self._reserved = 0
        self._claiming = asyncio.Lock()
        # The only runs that an embedded command may claim.
        self._own: set[str] = set()
        self._routes: set[str] = set()
        self._routes_time = float("-inf")

    async def run(self) -> None:
        renewals = repeat(self._renew, self._site.config.current.runs.lease / 4)
        claims = repeat(self._claim, _POLL_SECONDS, self._bell.wait)
        await asyncio.gather(self._bell.relay(), claims, renewals, census.keep(self._site, self._ledger.store))

    async def admit(self, admission: Admission) -> Run | None:
        """Store a new run, and drive it at once if there is room here. None if its request id already has a run."""
        task = asyncio.create_task(self._admit(admission))  # a lease must find its driver, though the caller leaves
        self._admitting.add(task)
        task.add_done_callback(self._admitting.discard)
        return await asyncio.shield(task)

    def wake(self, *routes: str) -> None:
        """A run has been queued. `routes` are those that the executor has just been seen to know."""
        self._routes.update(routes)
        self._bell.ring()

    def drive(self, lease: Lease, journal: Journal | None = None) -> None:
        """Drive a run whose lease this replica has just taken. Without its journal, the ledger is read."""
        self.fence(lease)
        if lease.run_id in self._driving:
            return  # a later lease got here first
        if self._site.embedded:
            self._own.add(lease.run_id)
        # A driver outlives the request that set it off, and must not act in that caller's name.
        task = asyncio.create_task(self._drive(lease, journal), context=contextvars.Context())
        self._driving[lease.run_id] = _Driving(lease, task)

    def fence(self, lease: Lease) -> None:
        """Stop a driver here whose epoch this one has ended, without waiting for the store to refuse it."""
        if (driving := self._driving.get(lease.run_id)) and driving.lease.epoch < lease.epoch:
            self._driving.pop(lease.run_id).task.cancel()

    async def drain(self, seconds: float) -> None:
        """Let each driver finish its step and release its run. Release the runs of those that take too long."""
        self.stopping = True
        await asyncio.gather(*self._admitting, return_exceptions=True)
        async with self._claiming:
            tasks = [driving.task for driving in self._driving.values()]
        if tasks:
            await asyncio.wait(tasks, timeout=seconds)
        await asyncio.gather(*map(self._hand_over, list(self._driving.values())))
        self._bell.ring(here=False)

    def _room(self) -> int:
        return max(0, self._site.config.current.runs.capacity - len(self._driving) - self._reserved)

    @contextmanager
    def _reserving(self, room: int) -> Iterator[int]:
        """Keep room for runs whose leases are being committed."""
        self._reserved += room
        try:
            yield room
        finally:
            self._reserved -= room

    async def _admit(self, admission: Admission) -> Run | None:
        if self._site.embedded or (self._room() and not self.stopping):
            admission = replace(admission, holder=self._ledger.holder, jumps_queue=self._site.embedded)
        with self._reserving(bool(admission.holder)):
            admitted = await self._ledger.admit(admission)
        fault_point("orchestrator.after_start")
        if admitted is None:
            return None
        journal, run = admission.journal, Run(number=admitted.number)
        run.MergeFrom(journal.state.run)
        if admitted.leased:
            journal.unsaved.clear()
            self.drive(Lease(run.id, epoch=1), journal)
        else:
            self.wake(admission.route)
        return run

    async def _claim(self) -> None:
        settings = self._site.config.current.runs
        if not self._room():
            return
        wanted = await self._wanted()
        async with self._claiming:
            # Looking first keeps an idle replica from taking SQLite's write lock twice a second.
            if self.stopping or not await self._ledger.store.read(lambda db: leases.any_due(db, wanted)):
                return
            holder = self._ledger.holder
            with self._reserving(self._room()) as room:
                for lease in await self._ledger.store.write(
                    lambda db: leases.claim(db, holder, wanted, room, settings.lease)
                ):
                    self.drive(lease)

    async def _wanted(self) -> sa.ColumnElement[bool]:
        if self._site.embedded:
            return runs.c.id.in_(list(self._own))
        if time.monotonic() - self._routes_time > _ROUTES_SECONDS:
            connections = await self._neighbours.connections()
            self._routes = {leases.route(each, embedded=flag) for each in connections for flag in (False, True)}
            self._routes_time = time.monotonic()
        return runs.c.route.in_(list(self._routes))

    async def _renew(self) -> None:
        if not (before := dict(self._driving)):
            return
        holder, seconds = self._ledger.holder, self._site.config.current.runs.lease
        held = await patiently(
            lambda: self._ledger.store.write(lambda db: leases.renew(db, holder, [*before], seconds))
        )
        for run_id, driving in before.items():
            if (run_id, driving.lease.epoch) not in held:
                driving.task.cancel()
            elif driving.driver:
                driving.driver.review_progress()

    async def _drive(self, lease: Lease, journal: Journal | None) -> None:
        structlog.contextvars.bind_contextvars(run_id=lease.run_id)
        try:
            fault_point("orchestrator.after_claim")
            journal = journal or await patiently(lambda: self._open(lease))
            driver = Driver(lease, journal, self._ledger, self._neighbours.for_runs(), self._models)
            self._driving[lease.run_id].driver = driver
            with spans.driving(journal.state, lease.epoch):
                claimed = Claimed(epoch=lease.epoch, takeover=lease.takeovers > 0)
                journal.record(Entry(event=Event(claimed=claimed), traceparent=traceparent()))
                self._ledger.save(journal, lease)
                await driver.drive(lambda: self.stopping)
        except Exception as error:
            fenced = isinstance(error, grpc.aio.AioRpcError) and error.code() == grpc.StatusCode.ABORTED
            if fenced or isinstance(error, LeaseLost):
                log.info("lease lost")
            else:
                log.exception("driver failed")  # the lease runs out, and the run is taken over
        finally:
            if (driving := self._driving.get(lease.run_id)) and driving.lease is lease:
                was_full = not self._room()
                del self._driving[lease.run_id]
                self._bell.ring(here=was_full, elsewhere=self.stopping)

    async def _open(self, lease: Lease) -> Journal:
        settings = self._site.config.current
        if lease.takeovers <= settings.runs.takeovers:
            journal = self._ledger.journal(await self._ledger.load(lease.run_id))
        else:
            # Reading the ledger may be the very thing that fails, so the run is ended from its row alone.
            run = await self._ledger.store.read(lambda db: listing.stored_run(db, lease.run_id))
            journal = self._ledger.journal(State(run=run))
            message = f"Its driver died {lease.takeovers} times in a row without getting any further."
            journal.record(Event(halted=Halted(reason=StopReason.STOP_REASON_CRASH_LOOP, message=message)))
        return journal

    async def _hand_over(self, driving: _Driving) -> None:
        def release(journal: Journal) -> bool:
            journal.record(Event(released=Released(state=RunState.RUN_STATE_QUEUED)))
            return True

        driving.task.cancel()
        await asyncio.wait([driving.task])
        with suppress(Refusal):  # with the store away, the lease simply runs out
            await self._ledger.amend(driving.lease.run_id, release, hold=False, held=driving.lease)
