"""Puts new runs in the queue: once for each request id, fairly among callers, and only so many."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from assay_orchestrator.journal import Journal
from assay_orchestrator.ledger.budgets import Allowance, afford_run
from assay_orchestrator.ledger.rows import entry_rows, lease_columns, no_such_run, run_columns
from assay_orchestrator.ledger.tables import entries, runs
from assay_proto.v1.run_pb2 import Run, RunState
from assay_runtime.errors import Refusal, exhausted
from assay_runtime.settings.runs import RunSettings
from assay_runtime.store import Now, Rows, insert_new, write_rows

_NOW = sa.select(Now())
_QUEUED = (
    sa.select(runs.c.actor, sa.func.count().label("length"))
    .add_columns(sa.func.min(runs.c.round).label("first"), sa.func.max(runs.c.round).label("last"))
    .where(runs.c.state == RunState.RUN_STATE_QUEUED, runs.c.holder.is_(None), runs.c.round > 0)
    .group_by(runs.c.actor)
)


@dataclass(frozen=True)
class Admission:
    journal: Journal
    request_id: str
    route: str
    allowance: Allowance
    # Set to lease the run at once, unless others are queued.
    holder: str | None = None
    # An embedded command drives its run itself, whatever is queued.
    jumps_queue: bool = False


class Admitted(NamedTuple):
    number: int
    leased: bool


def admit(db: sa.Connection, batch: list[Admission], settings: RunSettings) -> list[Admitted | Refusal | None]:
    """Each run's place, or why it was refused. None where its request id already has a run."""
    queue = _Queue(db)
    now = db.execute(_NOW).scalar_one()
    parents = _lock_parents(db, batch)
    rows: list[dict[str, Any]] = []
    joining: list[Run] = []
    outcomes: dict[str, Admitted | Refusal] = {}
    for admission in batch:
        run = admission.journal.state.run
        holder = admission.holder if admission.jumps_queue or not queue.length else None
        if run.parent_run_id and run.parent_run_id not in parents:
            outcomes[run.id] = no_such_run(run.parent_run_id)
        elif queue.length >= settings.queue and not holder:
            message = f"{queue.length:,} runs are queued, which is the limit (runs.queue). Try again later."
            outcomes[run.id] = exhausted("QUEUE_FULL", message)
        elif refusal := _fit(db, admission, joining):
            outcomes[run.id] = refusal
        else:
            joining.append(run)
            rows.append(
                {
                    "id": run.id,
                    "actor": run.actor,
                    "request_id": admission.request_id or None,
                    "parent_id": run.parent_run_id or None,
                    "connection": run.connection,
                    "route": admission.route,
                    "round": 0 if holder else queue.join(run.actor),
                    "epoch": 1 if holder else 0,
                    **run_columns(admission.journal.state),
                    **lease_columns(run.state, holder, now, settings),
                }
            )
    if rows:
        stored = db.execute(insert_new(db, runs).returning(runs.c.id, runs.c.number, runs.c.epoch), rows)
        admitted = {row.id: Admitted(row.number, leased=row.epoch > 0) for row in stored}
        journals = [admission.journal for admission in batch if admission.journal.state.run.id in admitted]
        new = [row for journal in journals for row in entry_rows(journal.state.run.id, journal.unsaved)]
        write_rows(db, Rows(entries, new))
        outcomes |= admitted
    return [outcomes.get(admission.journal.state.run.id) for admission in batch]


def _fit(db: sa.Connection, admission: Admission, joining: list[Run]) -> Refusal | None:
    """Lower the run's limits to what its allowance has left, both in its state and in its first entry."""
    journal = admission.journal
    try:
        limits = afford_run(db, journal.state.run, admission.allowance, joining)
    except Refusal as refusal:
        return refusal
    for run in (journal.state.run, journal.unsaved[0].event.started.run):
        run.limits.CopyFrom(limits)
    return None


def _lock_parents(db: sa.Connection, batch: list[Admission]) -> set[str]:
    """Those that still exist. The lock keeps a deletion from overlooking the new follow-up."""
    if not (wanted := {admission.journal.state.run.parent_run_id for admission in batch} - {""}):
        return set()
    living = sa.select(runs.c.id).where(runs.c.id.in_(wanted), ~runs.c.deleted)
    return set(db.scalars(living.order_by(runs.c.id).with_for_update(read=True)))


class _Queue:
    """Runs are claimed round by round, and each caller has one run in a round, so a flood delays only its sender."""

    def __init__(self, db: sa.Connection) -> None:
        callers = db.execute(_QUEUED).all()
        self.length: int = sum(caller.length for caller in callers)
        self._current: int = min((caller.first for caller in callers), default=1)
        self._last: dict[str, int] = {caller.actor: caller.last for caller in callers}

    def join(self, actor: str) -> int:
        self.length += 1
        self._last[actor] = self._last.get(actor, self._current - 1) + 1
        return self._last[actor]
