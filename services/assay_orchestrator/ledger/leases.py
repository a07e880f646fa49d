"""Who drives which run. Claims, renewals and fences all go by the store's clock."""

from dataclasses import dataclass

import sqlalchemy as sa

from assay_orchestrator.ledger.tables import runs
from assay_proto.v1.connection_pb2 import Connection
from assay_runtime.store import Among, Now


@dataclass(frozen=True)
class Lease:
    """The right to write to one run. Its epoch rises with each claim, and a write under an older one is refused."""

    run_id: str
    epoch: int
    # How many drivers in a row have died on this run's current step.
    takeovers: int = 0


def route(connection: Connection, *, embedded: bool) -> str:
    """A command names its connection on the spot, so only a replica with that very database may take its run."""
    return f"{connection.name}/{connection.identity}" if embedded else connection.name


def claim(db: sa.Connection, holder: str, wanted: sa.ColumnElement[bool], most: int, seconds: float) -> list[Lease]:
    """Lease runs that are due: those of dead replicas first, then the queue, round by round."""
    due = sa.select(runs.c.number).where(runs.c.due <= Now(), wanted).order_by(runs.c.round, runs.c.number)
    numbers = db.scalars(due.limit(most).with_for_update(skip_locked=True, key_share=True)).all()
    if not numbers:
        return []
    takeovers = runs.c.takeovers + sa.case((runs.c.holder.is_(None), 0), else_=1)
    claimed = (
        runs.update()
        .where(runs.c.number.in_(numbers))
        .values(holder=holder, due=Now() + seconds, round=0, epoch=runs.c.epoch + 1, takeovers=takeovers)
        .returning(runs.c.id, runs.c.epoch, runs.c.takeovers)
    )
    return [Lease(*row) for row in db.execute(claimed)]


def any_due(db: sa.Connection, wanted: sa.ColumnElement[bool]) -> bool:
    return db.scalar(sa.select(runs.c.number).where(runs.c.due <= Now(), wanted).limit(1)) is not None


def renew(db: sa.Connection, holder: str, run_ids: list[str], seconds: float) -> set[tuple[str, int]]:
    """Extend the leases that are still this holder's, and give their runs and epochs. One that has ended stays so."""
    # Locked in order of id, as appends lock them, so that the two cannot deadlock.
    held = sa.select(runs.c.id).where(Among(runs.c.id), runs.c.holder == holder, runs.c.due > Now())
    locked = held.order_by(runs.c.id).with_for_update(key_share=True)
    renewed = runs.update().where(runs.c.id.in_(locked)).values(due=Now() + seconds)
    return {(row.id, row.epoch) for row in db.execute(renewed.returning(runs.c.id, runs.c.epoch), {"ids": run_ids})}
