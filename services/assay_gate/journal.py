"""Group commit: changes to grants that arrive together share one transaction and a handful of statements."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, cast
from weakref import WeakValueDictionary

import sqlalchemy as sa

from assay_gate import instruments
from assay_gate.account import Account
from assay_gate.audit.chain import extend
from assay_gate.audit.key import Key
from assay_gate.tables import calls, grants, records
from assay_proto.internal.v1.gate_service_pb2 import Settlement
from assay_proto.internal.v1.grant_pb2 import ChainHead, Grant
from assay_proto.v1.audit_service_pb2 import Record
from assay_runtime.batching import REST_SECONDS, Batcher
from assay_runtime.errors import Refusal, StoreUnavailable
from assay_runtime.store import Among, Now, Rows, Store, write_rows

type Change = tuple[str, Callable[[Account], object]]

# In the order of their ids, so that replicas cannot deadlock.
_LOCK = sa.select(grants, Now().label("now")).where(Among(grants.c.id)).order_by(grants.c.id).with_for_update()
_STOPS = sa.select(grants.c.id, grants.c.stops).where(Among(grants.c.id))
_NOW = sa.select(Now())


class Journal:
    def __init__(self, store: Store, key: Key) -> None:
        self.store = store
        self._key = key
        self._batcher: Batcher[Change, object] = Batcher(self._perform, rest=REST_SECONDS)
        self._signals: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    async def apply[T](self, grant_id: str, change: Callable[[Account], T]) -> T:
        """What the change gave, once it is committed."""
        return cast(T, await self._batcher.submit((grant_id, change)))

    def next_record(self, grant_id: str) -> asyncio.Event:
        """Set when this replica next adds to the grant's chain."""
        return self._signals.setdefault(grant_id, asyncio.Event())

    async def grant(self, grant_id: str) -> Grant:
        query = sa.select(grants.c.body).where(grants.c.id == grant_id)
        return Grant.FromString(await self.store.read(lambda connection: connection.scalar(query)) or b"")

    async def settlement(self, call_id: str) -> Settlement | None:
        query = sa.select(calls.c.body).where(calls.c.id == call_id)
        body = await self.store.read(lambda connection: connection.scalar(query))
        return None if body is None else Settlement.FromString(body)

    async def forget_calls(self, grant_id: str) -> None:
        await self.store.write(
            lambda connection: connection.execute(calls.delete().where(calls.c.grant_id == grant_id))
        )

    async def stops(self, grant_ids: Sequence[str]) -> dict[str, int]:
        rows = await self.store.read(lambda connection: connection.execute(_STOPS, {"ids": grant_ids}).all())
        return {row.id: row.stops for row in rows}

    async def lapsed(self, most: int) -> Sequence[str]:
        """Grants that have an intent whose lease has run out."""
        query = sa.select(grants.c.id).where(grants.c.expiry < Now()).limit(most)
        return await self.store.read(lambda connection: connection.scalars(query).all())

    async def _perform(self, changes: list[Change]) -> list[object]:
        try:
            return await self._commit(changes)
        except StoreUnavailable:
            instruments.WRITE_FAILURES.add()
            raise
        except Exception:
            # Another replica made one of these grants first, or one change is at fault and must fail alone.
            return [await self._commit_alone(change) for change in changes]

    async def _commit_alone(self, change: Change) -> object:
        try:
            return (await self._commit([change]))[0]
        except Exception as error:
            instruments.WRITE_FAILURES.add()
            return error

    async def _commit(self, changes: list[Change]) -> list[object]:
        results, recorded = await self.store.write(lambda connection: self._transact(connection, changes))
        instruments.committed(recorded)
        for account in recorded:
            if signal := self._signals.pop(account.id, None):
                signal.set()
        return results

    def _transact(self, connection: sa.Connection, changes: list[Change]) -> tuple[list[object], list[Account]]:
        ids = sorted({grant_id for grant_id, _ in changes})
        stored = {row.id: row for row in connection.execute(_LOCK, {"ids": ids})}
        now = next(iter(stored.values())).now if stored else connection.execute(_NOW).scalar_one()
        accounts = {grant_id: Account(grant_id, Grant(), now) for grant_id in ids}
        for row in stored.values():
            accounts[row.id].grant.ParseFromString(row.body)
            accounts[row.id].sealed = row.seal_time is not None
        results: list[object] = []
        for grant_id, change in changes:
            try:
                results.append(change(accounts[grant_id]))
            except Refusal as refusal:
                results.append(refusal)
        self._flush(connection, list(accounts.values()), stored)
        return results, [account for account in accounts.values() if account.records]

    def _flush(self, connection: sa.Connection, accounts: list[Account], stored: dict[str, Any]) -> None:
        made: list[dict[str, Any]] = []
        changed: list[dict[str, Any]] = []
        settled, links = [], []
        for account in accounts:
            grant, old = account.grant, stored.get(account.id)
            body = grant.SerializeToString(deterministic=True)
            if body == (old.body if old else b""):
                continue
            head = old and old.head
            if account.records:
                new_head, rows = extend(self._key, ChainHead.FromString(head or b""), _shared(account), account.records)
                head = new_head.SerializeToString()
                links += rows
            row = {
                "id": account.id,
                "body": body,
                "head": head,
                "stops": grant.stops,
                "expiry": min((intent.expiry for intent in grant.intents.values()), default=None),
                "seal_time": ((old and old.seal_time) or account.now) if account.sealed else None,
            }
            (changed if old else made).append(row)
            settled += [
                {"id": name, "grant_id": account.id, "body": settlement.SerializeToString()}
                for name, settlement in account.settlements.items()
            ]
        write_rows(
            connection, Rows(grants, made), Rows(grants, changed, "id"), Rows(calls, settled), Rows(records, links)
        )


def _shared(account: Account) -> Record:
    terms = account.grant.terms
    record = Record(grant_id=account.id, actor=terms.actor, connection=terms.connection, run_id=account.grant.run_id)
    record.time.FromMicroseconds(round(account.now * 1e6))
    return record
