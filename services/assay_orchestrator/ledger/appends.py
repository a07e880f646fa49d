"""Drivers' writes, many runs to a commit, each behind the fence of its lease."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from assay_orchestrator.journal import Journal
from assay_orchestrator.ledger.leases import Lease
from assay_orchestrator.ledger.rows import entry_rows, lease_columns, run_columns
from assay_orchestrator.ledger.spending import charge, day_of, spent_by
from assay_orchestrator.ledger.tables import entries, runs
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.run_pb2 import Run, RunState
from assay_runtime.settings.runs import RunSettings
from assay_runtime.store import Among, Now, Rows, write_rows

# These show that a driver got past the step that its predecessors died on.
_STEPS = {"grounded", "turn_taken", "call_settled", "released"}

_LOCK = (
    sa.select(runs.c.id, runs.c.epoch, runs.c.sequence, runs.c.holder, runs.c.due, runs.c.takeovers, Now().label("now"))
    .where(Among(runs.c.id))
    .order_by(runs.c.id)
    .with_for_update(key_share=True)
)


@dataclass(frozen=True)
class Append:
    """A journal's unsaved entries, and its row as they leave it. The driver may go on while this is written."""

    lease: Lease
    entries: list[Entry]
    columns: dict[str, Any]

    @classmethod
    def taken_from(cls, journal: Journal, lease: Lease) -> Append:
        unsaved, journal.unsaved = journal.unsaved, []
        return cls(lease, unsaved, run_columns(journal.state))


def append(db: sa.Connection, batch: list[Append], settings: RunSettings) -> list[bool]:
    """Whether each is now in the ledger. Safe to repeat after a commit whose fate is unknown."""
    found = {row.id: row for row in db.execute(_LOCK, {"ids": [item.lease.run_id for item in batch]})}
    updates: list[dict[str, Any]] = []
    new: list[dict[str, Any]] = []
    saved = []
    for item in batch:
        row = found.get(item.lease.run_id)
        if row is None or row.epoch != item.lease.epoch or (row.holder and row.due <= row.now):
            saved.append(False)
        elif row.sequence == item.columns["sequence"]:
            saved.append(True)
        elif row.holder and row.sequence + len(item.entries) == item.columns["sequence"]:
            state = item.columns["state"]
            lease = lease_columns(state, row.holder if state == RunState.RUN_STATE_RUNNING else None, row.now, settings)
            if lease["holder"] and row.due - row.now > settings.lease / 2:
                lease["due"] = row.due  # which lets PostgreSQL leave the row's indexes alone
            stepped = any(entry.event.WhichOneof("kind") in _STEPS for entry in item.entries)
            updates.append({"id": row.id, "takeovers": 0 if stepped else row.takeovers, **item.columns, **lease})
            new += entry_rows(row.id, item.entries)
            saved.append(True)
        else:
            saved.append(False)
    write_rows(db, Rows(runs, updates, "id"), Rows(entries, new))
    if ended := [Run.FromString(update["body"]) for update in updates if update["end_time"]]:
        charge(db, day_of(found[ended[0].id].now), (spent_by(run.actor, run.connection, run.usage, 1) for run in ended))
    return saved
