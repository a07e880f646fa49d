"""Every write to a run. Each locks the run's row, so they are ordered. Watchers hear of one once it is committed."""

import asyncio
import uuid
from collections.abc import Callable

import sqlalchemy as sa
import structlog

from assay_orchestrator import instruments
from assay_orchestrator.fold import State
from assay_orchestrator.journal import Journal
from assay_orchestrator.ledger import rows
from assay_orchestrator.ledger.admissions import Admission, Admitted, admit
from assay_orchestrator.ledger.appends import Append, append
from assay_orchestrator.ledger.feed import Feed
from assay_orchestrator.ledger.leases import Lease
from assay_orchestrator.ledger.tables import entries, runs
from assay_runtime.batching import REST_SECONDS, Batcher
from assay_runtime.errors import Refusal
from assay_runtime.retry import patiently
from assay_runtime.settings import Config
from assay_runtime.store import Now, Store

log = structlog.get_logger()


class Ledger:
    def __init__(self, store: Store, config: Config, feed: Feed) -> None:
        self.store = store
        # This replica's name in the leases that it holds.
        self.holder = uuid.uuid4().hex
        self._config = config
        self._feed = feed
        self._admissions: Batcher[Admission, Admitted | None] = Batcher(self._admit, rest=REST_SECONDS)
        self._appends: Batcher[tuple[Journal, Lease], bool] = Batcher(self._append, 1000, REST_SECONDS)

    def journal(self, state: State) -> Journal:
        return Journal(state, self._config.current.progress)

    async def load(self, run_id: str) -> State:
        return await self.store.read(lambda db: rows.read_state(db, run_id))

    async def admit(self, admission: Admission) -> Admitted | None:
        """Store a new run. None if its request id already has a run."""
        return await self._admissions.submit(admission)

    def save(self, journal: Journal, lease: Lease) -> asyncio.Future[bool]:
        """Write a driver's unsaved entries, through any outage. False once the lease is gone."""
        return self._appends.submit((journal, lease))

    async def amend(
        self, run_id: str, change: Callable[[Journal], bool], *, hold: bool, held: Lease | None = None
    ) -> tuple[State, Lease | None]:
        """Write to a run from outside its driver. If `change` says True, any driver is fenced and a new epoch begins.

        With `hold`, the lease of that epoch is this replica's, for it to drive the run at once. With `held`, nothing
        is written unless that lease is still good.
        """
        settings = self._config.current

        def write(db: sa.Connection) -> tuple[Journal, Lease | None]:
            locked = sa.select(runs.c.epoch, runs.c.holder, runs.c.due, Now().label("now")).where(runs.c.id == run_id)
            row = db.execute(locked.with_for_update(key_share=True)).one_or_none()
            if row is None:
                raise rows.no_such_run(run_id)
            journal = Journal(rows.read_state(db, run_id), settings.progress)
            lost = held is not None and not (row.epoch == held.epoch and row.holder and row.due > row.now)
            if lost or not change(journal):
                return journal, None
            lease = rows.lease_columns(journal.state.run.state, self.holder if hold else None, row.now, settings.runs)
            columns = {"epoch": row.epoch + 1, "takeovers": 0, **lease}
            if journal.unsaved:
                columns |= rows.run_columns(journal.state)
                db.execute(entries.insert(), rows.entry_rows(run_id, journal.unsaved))
            db.execute(runs.update().where(runs.c.id == run_id).values(columns))
            return journal, Lease(run_id, row.epoch + 1)

        journal, lease = await self.store.write(write)
        self._feed.publish(run_id, journal.unsaved)
        instruments.committed(journal.state, journal.unsaved)
        return journal.state, lease

    async def _admit(self, batch: list[Admission]) -> list[Admitted | Refusal | None]:
        settings = self._config.current.runs
        return await self.store.write(lambda db: admit(db, batch, settings))

    async def _append(self, batch: list[tuple[Journal, Lease]]) -> list[bool]:
        settings = self._config.current.runs
        appends = {item: Append.taken_from(*item) for item in dict.fromkeys(batch)}
        try:
            results = await patiently(lambda: self.store.write(lambda db: append(db, [*appends.values()], settings)))
        except Exception:
            log.exception("entries not saved")
            results = [False] * len(appends)
        saved = dict(zip(appends, results, strict=True))
        for item, written in appends.items():
            if saved[item]:
                self._feed.publish(written.lease.run_id, written.entries)
                instruments.committed(item[0].state, written.entries)
        return [saved[item] for item in batch]
