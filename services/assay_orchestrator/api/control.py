"""Pause, resume and cancel. Each fences the run's driver, wherever it is, and is safe to ask for twice."""

import asyncio
from contextlib import aclosing, suppress

from assay_orchestrator.api.parts import Parts, mode_name, require_size
from assay_orchestrator.fold import FINISHED, State
from assay_orchestrator.journal import Journal
from assay_orchestrator.ledger.leases import route
from assay_proto.internal.v1.gate_service_pb2 import PauseGrantRequest
from assay_proto.v1.event_pb2 import CancelRequested, Event, Paused, Resumed
from assay_proto.v1.run_pb2 import Proposer, Run, RunState
from assay_runtime.errors import precondition
from assay_runtime.limits import MAX_OBJECTIVE_CHARACTERS

# How long CancelRun waits to answer with the run ended.
_WIND_DOWN_SECONDS = 10


async def pause(parts: Parts, run: Run) -> None:
    paused = Event(paused=Paused(actor=parts.actor()))

    def change(journal: Journal) -> bool:
        _require_open(journal.state)
        if journal.state.run.state != RunState.RUN_STATE_PAUSED:
            journal.record(paused)
        return True

    async def perform() -> None:
        _, lease = await parts.ledger.amend(run.id, change, hold=False)
        assert lease is not None
        parts.scheduler.fence(lease)
        await parts.neighbours.ask(
            parts.neighbours.gate.PauseGrant, PauseGrantRequest(grant_id=run.id, epoch=lease.epoch)
        )

    await asyncio.shield(perform())  # a caller that leaves must not leave the statement running


async def resume(parts: Parts, run: Run, note: str) -> None:
    parts.caller().require("user", run.connection, mode_name(run.mode))
    require_size("note", note, MAX_OBJECTIVE_CHARACTERS)
    parts.require_serving()
    embedded = parts.site.embedded
    resumed = Event(resumed=Resumed(actor=parts.actor(), note=note.strip()))
    if embedded:
        await _require_drivable(parts, run)

    def change(journal: Journal) -> bool:
        _require_open(journal.state)
        # A command takes the run for itself, from a process that was killed or from one that still has it.
        if journal.state.run.state == RunState.RUN_STATE_PAUSED or embedded:
            journal.record(resumed)
            return True
        latest = next(
            (entry.event.resumed for entry in journal.state.entries[::-1] if entry.event.HasField("resumed")), None
        )
        if resumed.resumed.note and latest != resumed.resumed:
            raise precondition("RUN_NOT_PAUSED", f"Run {run.id} is not paused, so the note was not passed on.")
        return False

    _, lease = await parts.ledger.amend(run.id, change, hold=embedded)
    if lease and embedded:
        parts.scheduler.drive(lease)
    elif lease:
        parts.scheduler.wake()


async def cancel(parts: Parts, run: Run) -> None:
    """This replica winds the run down itself, so that a cancel waits for no queue and needs no model."""
    parts.require_serving()
    requested = Event(cancel_requested=CancelRequested(actor=parts.actor()))

    def change(journal: Journal) -> bool:
        if journal.state.run.state in FINISHED:
            return False
        if not journal.state.cancelled:
            journal.record(requested)
        return True

    async def perform() -> int:
        state, lease = await parts.ledger.amend(run.id, change, hold=True)
        if lease:
            parts.scheduler.drive(lease)
        return state.run.last_sequence

    after = await asyncio.shield(perform())
    with suppress(TimeoutError):
        async with asyncio.timeout(_WIND_DOWN_SECONDS), aclosing(parts.feed.watch(run.id, after)) as events:
            async for _ in events:
                pass


def _require_open(state: State) -> None:
    if state.run.state in FINISHED or state.cancelled:
        raise precondition(
            "RUN_FINISHED", f"Run {state.run.id} has {'been cancelled' if state.cancelled else 'ended'}."
        )


async def _require_drivable(parts: Parts, run: Run) -> None:
    state = await parts.ledger.load(run.id)
    _require_open(state)
    here = {route(connection, embedded=True) for connection in await parts.neighbours.connections()}
    if route(state.connection, embedded=True) not in here:
        raise precondition(
            "OTHER_CONNECTION", f"Run {run.id} needs its database, {run.connection}. Give --db or --config."
        )
    if run.proposer == Proposer.PROPOSER_MODEL:
        await parts.models.require(run.mode, run.limits)
