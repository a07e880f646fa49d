"""Keeps this replica's intents alive, stops them when told to, and settles those of a replica that has died."""

import asyncio
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import structlog

from assay_gate import account
from assay_gate.account import Account, Busy, call_id
from assay_gate.journal import Journal
from assay_proto.internal.v1.grant_pb2 import Intent
from assay_runtime.retry import patiently

log = structlog.get_logger()

TICK_SECONDS = 0.2
# How long a lease must be seen to have lapsed, with the store answering. After an outage of the store every lease
# has, and this is the live holders' time to renew.
DOUBT_SECONDS = 1.5


@dataclass(eq=False)
class Lease:
    grant_id: str
    key: str
    intent: Intent
    # By this process's clock, and taken before the write was sent, so it errs on the early side.
    renewed: float
    stopped: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def call_id(self) -> str:
        return call_id(self.grant_id, self.key)

    def older_than(self, share: float) -> bool:
        return time.monotonic() - self.renewed > share * account.LEASE_SECONDS


class Leases:
    """Repeat `watch` and `renew` with `pause` between rounds. They are apart so that a slow write delays no stop."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._held: set[Lease] = set()
        self._any = asyncio.Event()

    @contextmanager
    def holding(self, lease: Lease) -> Iterator[None]:
        self._held.add(lease)
        self._any.set()
        try:
            yield
        finally:
            self._held.remove(lease)
            if not self._held:
                self._any.clear()

    async def pause(self, seconds: float) -> None:
        await self._any.wait()
        await asyncio.sleep(seconds)

    def stop(self, stops: Mapping[str, int]) -> None:
        """Stop each call whose grant has been paused or closed since it was admitted."""
        for lease in self._held:
            if stops.get(lease.grant_id, 0) > lease.intent.stops:
                lease.stopped.set()

    async def watch(self) -> None:
        if self._held:
            self.stop(await self._journal.stops(list({lease.grant_id for lease in self._held})))

    async def renew(self) -> None:
        await asyncio.gather(*(self._renew(lease) for lease in self._held if lease.older_than(0.25)))

    async def confirm(self, lease: Lease) -> None:
        """Return when the lease is known to hold, or has been stopped. A process that was frozen finds out here."""
        while lease.older_than(0.8) and not lease.stopped.is_set():
            await patiently(lambda: self._renew(lease))

    async def outwait(self, grant_id: str, busy: Busy, recorded: asyncio.Event) -> None:
        """Return when it is worth looking at the grant again."""
        if busy.lapsed:
            await self._abandon(grant_id)
        else:
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_SECONDS / 2):
                    await recorded.wait()

    async def sweep(self) -> None:
        """Settle the lapsed intents that nobody asks about."""
        await asyncio.gather(*map(self._abandon, await self._journal.lapsed(most=1000)))

    async def _renew(self, lease: Lease) -> None:
        sent = time.monotonic()
        if await self._journal.apply(lease.grant_id, lambda held: held.renew(lease.key, lease.intent.holder)):
            lease.renewed = sent
        else:
            lease.stopped.set()

    async def _abandon(self, grant_id: str) -> None:
        """An outage of the store raises, so the watching starts over."""
        lapsed = (await self._journal.apply(grant_id, Account.busy)).lapsed
        for _ in range(round(DOUBT_SECONDS / TICK_SECONDS)):
            await asyncio.sleep(TICK_SECONDS)
            if not lapsed.items() & (await self._journal.apply(grant_id, Account.busy)).lapsed.items():
                return
        await self._journal.apply(grant_id, lambda held: held.abandon(lapsed))
        log.warning("lapsed intents settled as indeterminate", grant=grant_id)
