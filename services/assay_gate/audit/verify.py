"""Checks the stored chains, a page of records at a time."""

from collections.abc import Sequence

import sqlalchemy as sa

from assay_gate.audit.chain import Walk
from assay_gate.audit.key import Key
from assay_gate.tables import grants, records
from assay_proto.v1.audit_service_pb2 import BrokenChain, VerifyRecordsResponse
from assay_runtime.store import Store

PAGE_SIZE = 500
MAX_BROKEN = 1000


async def verify(store: Store, key: Key, run_id: str) -> VerifyRecordsResponse:
    """Check one run's chain, or with no id, every chain."""
    check = _Check(key, run_id)
    while await store.read(check.page):
        pass
    await store.read(check.finish)
    return check.response


class _Check:
    def __init__(self, key: Key, run_id: str) -> None:
        self.response = VerifyRecordsResponse()
        self._key = key
        self._run_id = run_id
        self._walk: Walk | None = None
        self._last: sa.RowMapping | None = None

    def page(self, connection: sa.Connection) -> bool:
        """Whether there may be more."""
        # One statement reads records and heads, so that a chain which grows meanwhile still matches its head.
        query = sa.select(records, grants.c.head).outerjoin(grants, grants.c.id == records.c.grant_id)
        if self._run_id:
            query = query.where(records.c.grant_id == self._run_id)
        place = (records.c.grant_id, records.c.sequence)
        if self._last:
            query = query.where(sa.tuple_(*place) > (self._last["grant_id"], self._last["sequence"]))
        rows: Sequence[sa.RowMapping] = connection.execute(query.order_by(*place).limit(PAGE_SIZE)).mappings().all()
        for row in rows:
            if self._walk is None or self._walk.grant_id != row["grant_id"]:
                self._end_chain(connection)
                self._walk = Walk(self._key, row["grant_id"])
                self.response.chain_count += 1
            self._walk.step(row)
            self._last = row
        self.response.record_count += len(rows)
        return len(rows) == PAGE_SIZE

    def finish(self, connection: sa.Connection) -> None:
        self._end_chain(connection)
        emptied = sa.select(grants.c.id).where(grants.c.head.is_not(None), ~_has_records(grants.c.id))
        if self._run_id:
            emptied = emptied.where(grants.c.id == self._run_id)
        for grant_id in connection.scalars(emptied.limit(MAX_BROKEN - len(self.response.broken))):
            self.response.chain_count += 1
            self.response.broken.append(BrokenChain(grant_id=grant_id, sequence=1, problem="Every record is missing."))

    def _end_chain(self, connection: sa.Connection) -> None:
        if self._walk is None or self._last is None or len(self.response.broken) == MAX_BROKEN:
            return
        broken = self._walk.finish(self._last["head"])
        # Retention may have taken the chain between two pages.
        if broken and connection.scalar(sa.select(_has_records(broken.grant_id))):
            self.response.broken.append(broken)


def _has_records(grant_id: str | sa.ColumnElement[str]) -> sa.Exists:
    return sa.exists().where(records.c.grant_id == grant_id)
