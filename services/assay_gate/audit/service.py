"""assay.v1.AuditService."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from assay_gate.audit.key import Key
from assay_gate.audit.verify import verify
from assay_gate.refusals import require_name
from assay_gate.tables import records
from assay_proto.v1.audit_service_pb2 import (
    Decision,
    ListRecordsRequest,
    ListRecordsResponse,
    Record,
    RecordFilter,
    VerifyRecordsRequest,
    VerifyRecordsResponse,
    WatchRecordsRequest,
    WatchRecordsResponse,
)
from assay_runtime.errors import invalid, not_found, stopping
from assay_runtime.paging import page_position, page_size, page_token
from assay_runtime.store import Store

POLL_SECONDS = 0.25
# A page ends early past this size, so that it fits the 4 MiB that gRPC clients accept by default.
PAGE_BYTES = 3 * 2**20
# How many ids a watch looks through in one read.
WATCH_STRIDE = 500
MAX_CONNECTIONS = 10_000

_WRITERS = sa.text(Path(__file__).with_name("writers.sql").read_text())
_READ = sa.select(records.c.micros, records.c.id, records.c.body, records.c.mac)


class Audit:
    def __init__(self, store: Store, key: Key) -> None:
        self._store = store
        self._key = key
        self.stopping = False

    async def ListRecords(self, request: ListRecordsRequest) -> ListRecordsResponse:
        size = page_size(request.page_size, default=100, most=1000)
        query = _READ.where(*_conditions(request.filter))
        place = (records.c.micros, records.c.id)
        if request.page_token:
            last = page_position(request.page_token, 2)
            query = query.where(sa.tuple_(*place) > last if request.oldest_first else sa.tuple_(*place) < last)
        rows = await self._rows(
            query.order_by(*(place if request.oldest_first else map(sa.desc, place))).limit(size + 1)
        )
        response = ListRecordsResponse()
        room = PAGE_BYTES
        for count, row in enumerate(rows, 1):
            response.records.append(_record(row))
            room -= len(row.body)
            if count < len(rows) and (count == size or room < 0):
                response.next_page_token = page_token(row.micros, row.id)
                break
        return response

    async def WatchRecords(self, request: WatchRecordsRequest) -> AsyncIterator[WatchRecordsResponse]:
        query = _READ.where(*_conditions(request.filter)).order_by(records.c.id)
        cursor = page_position(request.cursor)[0] if request.cursor else await self._horizon(0)
        yield WatchRecordsResponse(cursor=page_token(cursor))
        while True:
            horizon = await self._horizon(cursor)
            while cursor < horizon and not self.stopping:
                end = min(cursor + WATCH_STRIDE, horizon)
                for row in await self._rows(query.where(records.c.id > cursor, records.c.id <= end)):
                    yield WatchRecordsResponse(record=_record(row), cursor=page_token(row.id))
                cursor = end
            await self._pause(POLL_SECONDS)

    async def VerifyRecords(self, request: VerifyRecordsRequest) -> VerifyRecordsResponse:
        response = await verify(self._store, self._key, request.run_id and require_name("run_id", request.run_id))
        if request.run_id and not response.chain_count:
            raise not_found(f"There are no audit records of a run {request.run_id}.")
        return response

    async def _horizon(self, cursor: int) -> int:
        """An id up to which no record can still appear.

        PostgreSQL gives out ids in one order and commits in another, so this waits for those who were writing when
        the highest id was read. It holds up no writer. SQLite has one writer at a time.
        """
        highest = (await self._rows(sa.select(sa.func.max(records.c.id))))[0][0] or 0
        if self._store.is_postgresql and highest > cursor:
            writers = set(await self._rows(_WRITERS))
            while writers:
                await self._pause(0.02)
                writers &= set(await self._rows(_WRITERS))
        return highest

    async def _pause(self, seconds: float) -> None:
        if self.stopping:
            raise stopping()
        await asyncio.sleep(seconds)

    async def _rows(self, query: sa.Executable) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        return await self._store.read(lambda connection: connection.execute(query).all())


def _conditions(wanted: RecordFilter) -> list[sa.ColumnElement[bool]]:
    conditions = [
        records.c[name] == require_name(f"filter.{name}", getattr(wanted, name))
        for name in ("actor", "connection", "run_id")
        if getattr(wanted, name)
    ]
    if len(wanted.connections) > MAX_CONNECTIONS:
        raise invalid(f"filter.connections may name {MAX_CONNECTIONS:,} at most.")
    if wanted.connections:
        conditions.append(records.c.connection.in_([require_name("filter.connections", c) for c in wanted.connections]))
    if wanted.decision == Decision.DECISION_ALLOWED:
        conditions.append(records.c.decision + 0 == wanted.decision)  # most records are, so any other index is better
    elif wanted.decision:
        conditions.append(records.c.decision == wanted.decision)
    try:
        if wanted.HasField("start_time"):
            conditions.append(records.c.micros >= wanted.start_time.ToMicroseconds())
        if wanted.HasField("end_time"):
            conditions.append(records.c.micros < wanted.end_time.ToMicroseconds())
    except ValueError as error:
        raise invalid(f"filter: {error}") from None
    return conditions


def _record(row: sa.Row[*tuple[Any, ...]]) -> Record:
    record = Record.FromString(row.body)
    record.mac = row.mac
    return record
