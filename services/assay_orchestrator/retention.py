"""Deletes runs, on request or by age. A run is first marked, so whichever replica comes next can finish the job."""

import asyncio
from dataclasses import dataclass

import sqlalchemy as sa

from assay_orchestrator.fold import FINISHED, UNFINISHED
from assay_orchestrator.ledger.rows import no_such_run
from assay_orchestrator.ledger.tables import runs
from assay_orchestrator.neighbours import Neighbours
from assay_proto.internal.v1.context_service_pb2 import PruneRequest
from assay_proto.internal.v1.gate_service_pb2 import PurgeGrantRequest
from assay_runtime.errors import precondition
from assay_runtime.faults import fault_point
from assay_runtime.settings import Config
from assay_runtime.store import Now, Store

_BATCH = 200
_follow_ups = runs.alias("follow_ups")
# A follow-up may cite its parent's artifacts, so a parent goes only after its follow-ups.
_CHILDLESS = ~sa.exists().where(_follow_ups.c.parent_id == runs.c.id)
_MARK = runs.update().values(deleted=True, request_id=None)


@dataclass(frozen=True)
class Retention:
    store: Store
    config: Config
    neighbours: Neighbours

    async def delete(self, run_id: str, *, force: bool) -> None:
        family = await self.store.write(lambda db: _mark_family(db, run_id, force))
        fault_point("orchestrator.after_delete_mark")
        for member in reversed(family):
            await self._remove([member])

    async def sweep(self) -> None:
        age = self.config.current.retention.runs
        await self.finish_deleting()
        while await self.store.write(lambda db: _mark_expired(db, age)):
            await self.finish_deleting()
        in_use = sa.select(runs.c.snapshot_id).where(runs.c.state.in_(UNFINISHED)).distinct()
        keep = await self.store.read(lambda db: list(db.scalars(in_use)))
        await self.neighbours.ask(
            self.neighbours.context.Prune, PruneRequest(older_than_seconds=age, keep_snapshot_ids=keep)
        )

    async def finish_deleting(self) -> None:
        marked = sa.select(runs.c.id).where(runs.c.deleted, _CHILDLESS).limit(_BATCH)
        while run_ids := await self.store.read(lambda db: list(db.scalars(marked))):
            await self._remove(run_ids)

    async def _remove(self, run_ids: list[str]) -> None:
        ask, gate = self.neighbours.ask, self.neighbours.gate
        await asyncio.gather(*(ask(gate.PurgeGrant, PurgeGrantRequest(grant_id=run_id)) for run_id in run_ids))
        await self.store.write(lambda db: db.execute(runs.delete().where(runs.c.id.in_(run_ids), _CHILDLESS)).close())


def _mark_expired(db: sa.Connection, age: float) -> bool:
    expired = sa.select(runs.c.id).where(runs.c.end_time < Now() - age, ~runs.c.deleted, _CHILDLESS).limit(_BATCH)
    if locked := db.scalars(expired.with_for_update(skip_locked=True)).all():
        db.execute(_MARK.where(runs.c.id.in_(locked), _CHILDLESS))
    return bool(locked)


def _mark_family(db: sa.Connection, run_id: str, force: bool) -> list[str]:
    """Mark a run and its follow-ups, and give their ids, parents first."""
    living = sa.select(runs.c.id, runs.c.state).where(~runs.c.deleted).with_for_update()
    family: list[str] = []
    generation = db.execute(living.where(runs.c.id == run_id)).all()
    if not generation:
        raise no_such_run(run_id)
    while generation:
        if family and not force:
            raise precondition("HAS_FOLLOW_UPS", f"Run {generation[0].id} follows this one up. `force` deletes both.")
        for member in generation:
            if member.state not in FINISHED:
                raise precondition("RUN_NOT_FINISHED", f"Run {member.id} has not finished. Cancel it first.")
        ids = [member.id for member in generation]
        family += ids
        generation = db.execute(living.where(runs.c.parent_id.in_(ids))).all()
    db.execute(_MARK.where(runs.c.id.in_(family)))
    return family
