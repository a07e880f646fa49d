"""How alike a question and each entity are, by the embedding model. An entity is embedded once, by any replica."""

import asyncio
from functools import partial
from hashlib import sha256
from itertools import batched
from weakref import WeakKeyDictionary

import numpy as np
import sqlalchemy as sa
from cachetools import LRUCache

from assay_context.ranking.embeddings import Embedder, Vectors
from assay_context.snapshot import Name
from assay_context.tables import vectors
from assay_context.view import View
from assay_runtime.store import Now, Store, insert_new

_STORED_TOGETHER = 256
_EMBEDDED_TOGETHER = 8
_HELD_VECTORS = 100_000


class Similarity:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._store = store
        self._embedder = embedder
        self._held: LRUCache[str, bytes] = LRUCache(_HELD_VECTORS)
        self._matrices: WeakKeyDictionary[View, asyncio.Task[Vectors]] = WeakKeyDictionary()
        # So that a view finds what the one before it has embedded.
        self._turn = asyncio.Lock()

    async def scores(self, view: View, question: str, seconds: float) -> Vectors | None:
        """In the order of the view's names. None if embedding them takes longer than `seconds`; it then goes on."""
        if not view.entries:
            return None
        if view not in self._matrices:
            self._matrices[view] = asyncio.create_task(self._matrix(view))
        task = self._matrices[view]
        await asyncio.wait([task], timeout=seconds)
        if not task.done():
            return None
        if task.exception():
            self._matrices.pop(view, None)  # the next request tries again
        asked = await asyncio.to_thread(self._embedder.embed, [question])
        return np.asarray(task.result() @ asked[0])

    async def aclose(self) -> None:
        tasks = list(self._matrices.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _matrix(self, view: View) -> Vectors:
        # The operator's notes are embedded with an entity, and are not in its fingerprint.
        salt = sha256(repr((self._embedder.identity, view.lens.notes)).encode()).hexdigest()[:16]
        rows: list[bytes] = []
        async with self._turn:
            for names in batched(view.names, _STORED_TOGETHER, strict=False):
                rows += await self._vectors(view, {salt + view.entries[name].fingerprint: name for name in names})
                await asyncio.sleep(0)
        return np.frombuffer(b"".join(rows), np.float32).reshape(len(rows), -1)

    async def _vectors(self, view: View, names: dict[str, Name]) -> list[bytes]:
        found = {key: self._held[key] for key in names if key in self._held}
        if missing := names.keys() - found.keys():
            found |= await self._store.read(partial(_load, keys=missing))
        if missing := names.keys() - found.keys():
            made = await asyncio.to_thread(self._embed, view, {key: names[key] for key in missing})
            await self._store.write(partial(_save, made=made))
            found |= made
        self._held.update(found)
        return [found[key] for key in names]

    def _embed(self, view: View, names: dict[str, Name]) -> dict[str, bytes]:
        passages = {key: self._embedder.passage(view.entity(name)) for key, name in names.items()}
        keys = sorted(passages, key=lambda key: len(passages[key]))  # alike in length, so that little is padding
        made = {}
        for batch in batched(keys, _EMBEDDED_TOGETHER, strict=False):
            for key, vector in zip(batch, self._embedder.embed([passages[key] for key in batch]), strict=True):
                made[key] = vector.tobytes()
        return made


def _load(connection: sa.Connection, keys: set[str]) -> dict[str, bytes]:
    return {row.key: row.vector for row in connection.execute(vectors.select().where(vectors.c.key.in_(keys)))}


def _save(connection: sa.Connection, made: dict[str, bytes]) -> None:
    rows = [{"key": key, "vector": made[key]} for key in sorted(made)]  # in one order, or replicas could deadlock
    connection.execute(insert_new(connection, vectors).values(create_time=Now()), rows)
