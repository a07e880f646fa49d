"""Finds the scene for a request, and keeps the views that were used last."""

import asyncio
from functools import partial

from cachetools import LRUCache

from assay_context import archive
from assay_context.refresh import Refresher
from assay_context.scene import Scene
from assay_context.snapshot import Head, Snapshot, Source
from assay_context.view import Lens, View
from assay_proto.internal.v1.context_service_pb2 import SnapshotName
from assay_runtime.errors import not_found
from assay_runtime.settings import Config
from assay_runtime.store import Store

# Views are kept up to this many entities in all. An indexed entity of twenty columns takes about 6 KB.
_HELD_ENTITIES = 100_000
_MIN_WEIGHT = 500


class Scenes:
    def __init__(self, config: Config, store: Store, refresher: Refresher) -> None:
        self._config = config
        self._store = store
        self._refresher = refresher
        self._views: LRUCache[tuple[Source, Lens, str], View] = LRUCache(_HELD_ENTITIES, _weight)
        self._making = asyncio.Lock()

    async def latest(self, head: Head) -> Scene:
        return Scene(await self._view(head.snapshot), head)

    async def named(self, name: SnapshotName) -> Scene:
        """A run's own snapshot, under today's settings and row estimates."""
        held = (self._views[key].snapshot for key in self._views if key[2] == name.snapshot_id)
        snapshot = next(held, None) or await self._store.read(partial(archive.load, snapshot_id=name.snapshot_id))
        head = snapshot and (self._refresher.held(snapshot.source) or await self._refresher.stored(snapshot.source))
        if not (snapshot and head and snapshot.source.connection == name.connection):
            raise not_found(f"Connection {name.connection!r} has no snapshot {name.snapshot_id!r}.")
        return Scene(await self._view(snapshot), head)

    def forget(self, snapshot_ids: set[str]) -> None:
        for key in [key for key in self._views if key[2] in snapshot_ids]:
            del self._views[key]

    async def _view(self, snapshot: Snapshot) -> View:
        settings = self._config.current.connections.get(snapshot.source.connection)
        if settings is None:  # with no `hide` list to go by, nothing may be shown
            raise not_found(f"The context service's settings have no connection {snapshot.source.connection!r}.")
        lens = Lens.of(settings)
        key = (snapshot.source, lens, snapshot.id)
        if key not in self._views:
            async with self._making:  # or runs that start together would each make it
                if key not in self._views:
                    kin = [other for other in self._views if other[:2] == key[:2]]
                    earlier = self._views[kin[-1]] if kin else None
                    self._views[key] = await asyncio.to_thread(View, snapshot, lens, earlier)
        return self._views[key]


def _weight(view: View) -> int:
    return min(max(len(view.snapshot.entries), _MIN_WEIGHT), _HELD_ENTITIES)
