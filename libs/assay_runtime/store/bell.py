"""Tells other tasks and replicas to look at the store now. It only speeds up polling: a ring may be lost."""

import asyncio
import uuid
from contextlib import suppress

import psycopg
import sqlalchemy as sa

from assay_runtime.errors import StoreUnavailable
from assay_runtime.store.store import Store

# Rings this close together reach other replicas as one.
_GATHER_SECONDS = 0.1


class Bell:
    """For one waiting loop per process. Run `relay` in the background to reach other replicas."""

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self._channel = f"assay_{name}"
        self._replica = uuid.uuid4().hex
        self._rung = asyncio.Event()
        self._unsent = asyncio.Event()

    def ring(self, *, here: bool = True, elsewhere: bool = True) -> None:
        """Call it after the commit that there is to see."""
        if here:
            self._rung.set()
        if elsewhere:
            self._unsent.set()

    async def wait(self, seconds: float) -> None:
        """Return once the bell has rung since the last wait, or the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._rung.wait()
        self._rung.clear()

    async def relay(self) -> None:
        if self._store.is_postgresql:
            await asyncio.gather(self._send(), self._listen())

    async def _send(self) -> None:
        notify = sa.select(sa.func.pg_notify(self._channel, self._replica))
        while True:
            await self._unsent.wait()
            self._unsent.clear()
            with suppress(StoreUnavailable):
                await self._store.read(lambda connection: connection.scalar(notify))
            await asyncio.sleep(_GATHER_SECONDS)

    async def _listen(self) -> None:
        url = self._store.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
        while True:
            with suppress(psycopg.Error):
                async with await psycopg.AsyncConnection.connect(url, autocommit=True) as connection:
                    await connection.execute(f"LISTEN {self._channel}")
                    async for notice in connection.notifies():
                        self.ring(here=notice.payload != self._replica, elsewhere=False)
            await asyncio.sleep(1)
