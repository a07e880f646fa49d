"""Replays a run's events and then follows them, whichever replica writes them.

The store is the truth. Events written here are also handed over in memory, and used only where they are the very
next ones, so live events wait behind a replay, and a slow watcher just falls back to the store.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from assay_orchestrator.fold import FINISHED
from assay_orchestrator.ledger.rows import no_such_run, read_entries
from assay_orchestrator.ledger.tables import runs
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.event_pb2 import Event
from assay_runtime.errors import stopping
from assay_runtime.retry import patiently
from assay_runtime.store import Among, Bell, Store
from assay_runtime.tasks import repeat

_PAGE = 200
_POLL_SECONDS = 0.25
_HEADS = sa.select(runs.c.id, runs.c.sequence, runs.c.state).where(Among(runs.c.id), ~runs.c.deleted)


@dataclass(eq=False)
class _Watcher:
    after: int
    recent: deque[Event] = field(default_factory=lambda: deque(maxlen=64))
    # The store has events that `recent` may lack.
    behind: bool = True
    wake: asyncio.Event = field(default_factory=asyncio.Event)

    def take(self, events: list[Event]) -> list[Event]:
        """Those that come next. Any beyond a gap must be read from the store."""
        following = []
        for event in events:
            if event.sequence == self.after + 1:
                self.after += 1
                following.append(event)
            self.behind |= event.sequence > self.after
        return following


class Feed:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._bell = Bell(store, "events")
        self._watchers: dict[str, set[_Watcher]] = {}
        self._closed = False

    async def run(self) -> None:
        await asyncio.gather(self._bell.relay(), repeat(self._poll, _POLL_SECONDS, self._bell.wait))

    def close(self) -> None:
        """End every watch with UNAVAILABLE, so that its client goes on from another replica."""
        self._closed = True
        for watchers in self._watchers.values():
            for watcher in watchers:
                watcher.wake.set()

    def publish(self, run_id: str, committed: Sequence[Entry]) -> None:
        for watcher in self._watchers.get(run_id, ()):
            watcher.recent.extend(entry.event for entry in committed)
            watcher.wake.set()
        self._bell.ring(here=False)

    async def watch(self, run_id: str, after: int) -> AsyncGenerator[list[Event]]:
        """Events that are at hand together come together."""
        watcher = _Watcher(after)
        self._watchers.setdefault(run_id, set()).add(watcher)
        try:
            while True:
                watcher.wake.clear()
                if watcher.recent:
                    events, over = list(watcher.recent), False
                    watcher.recent.clear()
                elif watcher.behind:
                    events, over = await patiently(lambda: self._replay(run_id, watcher), seconds=10)
                elif self._closed:
                    raise stopping()
                else:
                    await watcher.wake.wait()
                    continue
                if following := watcher.take(events):
                    yield following
                if over or (following and following[-1].HasField("ended")):
                    return
        finally:
            self._watchers[run_id].remove(watcher)
            if not self._watchers[run_id]:
                del self._watchers[run_id]

    async def _replay(self, run_id: str, watcher: _Watcher) -> tuple[list[Event], bool]:
        """The next page of events, and whether the run had ended before it."""

        def read(db: sa.Connection) -> tuple[list[Event], bool]:
            if entries := read_entries(db, run_id, watcher.after, _PAGE):
                return [entry.event for entry in entries], False
            if (row := db.execute(_HEADS, {"ids": [run_id]}).one_or_none()) is None:
                raise no_such_run(run_id)
            return [], row.state in FINISHED and row.sequence <= watcher.after

        events, over = await self._store.read(read)
        watcher.behind = len(events) == _PAGE
        return events, over

    async def _poll(self) -> None:
        """One query finds, for all watchers here, what other replicas have written."""
        if not (watched := list(self._watchers)):
            return
        heads = {row.id: row for row in await self._store.read(lambda db: db.execute(_HEADS, {"ids": watched}).all())}
        for run_id in watched:
            head = heads.get(run_id)
            for watcher in self._watchers.get(run_id, ()):
                if head is None or head.sequence > watcher.after or head.state in FINISHED:
                    watcher.behind = True
                    watcher.wake.set()
