"""Gauges of the runs that have not finished. They come from the store, so every replica reports the same figures."""

import itertools
import time
from collections import Counter
from dataclasses import dataclass, field

import sqlalchemy as sa

from assay_orchestrator.fold import UNFINISHED
from assay_orchestrator.ledger.tables import runs
from assay_orchestrator.progress import aged
from assay_proto.v1.run_pb2 import MaterialProgress, ProgressState, RunState
from assay_runtime.settings.runs import ProgressSettings
from assay_runtime.site import Site
from assay_runtime.store import Now, Store
from assay_runtime.tasks import repeat
from assay_runtime.telemetry import Gauge, label, measuring

_SECONDS = 2.0

_LAPSED = sa.and_(runs.c.holder.is_not(None), runs.c.due <= Now())
# The index on state finds these, so finished runs cost nothing. Only a running run has a `quiet_since`.
_KINDS = (
    sa.select(runs.c.state, runs.c.progress, runs.c.quiet_since, _LAPSED.label("lapsed"))
    .where(runs.c.state.in_(UNFINISHED))
    .subquery()
)
QUERY = sa.select(*_KINDS.c, sa.func.count().label("runs")).group_by(*_KINDS.c)


@dataclass
class Census:
    # By state and material progress.
    runs: Counter[tuple[int, int]] = field(default_factory=Counter)
    # Their lease has run out, and no replica has taken them over.
    driverless: int = 0


def count(db: sa.Connection, thresholds: ProgressSettings) -> Census:
    census = Census(Counter(dict.fromkeys(itertools.product(UNFINISHED, ProgressState.values()[1:]), 0)))
    for row in db.execute(QUERY):
        quiet = 0 if row.quiet_since is None else time.time() - row.quiet_since
        census.runs[row.state, aged(MaterialProgress(state=row.progress), quiet, thresholds).state] += row.runs
        census.driverless += row.runs if row.lapsed else 0
    return census


# Empty while the store cannot be read: no figure is better than an old one.
_latest: list[Census] = []


async def keep(site: Site, store: Store) -> None:
    """Count again and again, if anyone is listening."""

    async def take_census() -> None:
        try:
            _latest[:] = [await store.read(lambda db: count(db, site.config.current.progress))]
        except Exception:
            _latest.clear()
            raise

    if measuring() and not site.embedded:
        await repeat(take_census, _SECONDS)


def _runs() -> list[tuple[float, dict[str, str]]]:
    return [
        (number, {"state": label(RunState, state), "progress": label(ProgressState, progress)})
        for census in _latest
        for (state, progress), number in census.runs.items()
    ]


def _queued(census: Census) -> int:
    return sum(number for (state, _), number in census.runs.items() if state == RunState.RUN_STATE_QUEUED)


Gauge("assay.runs", "{run}", "Runs that have not finished.", _runs)
Gauge("assay.queue.depth", "{run}", "Runs that are queued.", lambda: [(_queued(each), {}) for each in _latest])
Gauge("assay.runs.driverless", "{run}", "Runs whose lease ran out.", lambda: [(c.driverless, {}) for c in _latest])
