"""A run's row and entries, to and from its state."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from assay_orchestrator.fold import State, fold
from assay_orchestrator.ledger.tables import entries, runs
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.run_pb2 import RunState
from assay_runtime.errors import Refusal, not_found
from assay_runtime.settings.runs import RunSettings

_ENTRIES = (
    sa.select(entries.c.body)
    .where(entries.c.run_id == sa.bindparam("run_id"))
    .where(entries.c.sequence.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(entries.c.sequence)
)


def no_such_run(run_id: str) -> Refusal:
    return not_found(f"There is no run {run_id[:40]!r}.")


def run_columns(state: State) -> dict[str, Any]:
    run = state.run
    return {
        "body": run.SerializeToString(),
        "sequence": run.last_sequence,
        "state": run.state,
        "verdict": run.verdict,
        "progress": run.material_progress.state,
        "quiet_since": state.stretch.quiet_since(),
        "snapshot_id": run.grounding.snapshot_id,
        "end_time": run.end_time.ToNanoseconds() / 1e9 if run.HasField("end_time") else None,
    }


def lease_columns(state: int, holder: str | None, now: float, settings: RunSettings) -> dict[str, Any]:
    """Who holds the run, and when another may claim it."""
    if holder:
        return {"holder": holder, "due": now + settings.lease}
    due: dict[int, float] = {RunState.RUN_STATE_QUEUED: 0, RunState.RUN_STATE_WAITING: now + settings.idle}
    return {"holder": None, "due": due.get(state)}


def entry_rows(run_id: str, new: Iterable[Entry]) -> list[dict[str, Any]]:
    return [{"run_id": run_id, "sequence": entry.event.sequence, "body": entry.SerializeToString()} for entry in new]


def read_entries(db: sa.Connection, run_id: str, after: int = 0, most: int = 2**30) -> list[Entry]:
    span = {"run_id": run_id, "first": after + 1, "last": after + most}
    return [Entry.FromString(body) for body in db.scalars(_ENTRIES, span)]


def read_state(db: sa.Connection, run_id: str) -> State:
    """The fold of the whole ledger. A part of it is an error, never a state."""
    head = db.scalar(sa.select(runs.c.sequence).where(runs.c.id == run_id, ~runs.c.deleted))
    if head is None:
        raise no_such_run(run_id)
    state = fold(read_entries(db, run_id))
    if state.run.last_sequence < head:
        raise ValueError(f"the ledger stops at event {state.run.last_sequence} of {head}")
    return state
