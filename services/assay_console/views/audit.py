"""The gate's records. The API decides who is an auditor."""

import json
from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from google.protobuf.json_format import MessageToDict
from google.protobuf.timestamp_pb2 import Timestamp
from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse

from assay_console.listing import choices, chosen, first, paged
from assay_console.views.downloads import attachment
from assay_console.visit import Visit
from assay_proto.v1.audit_service_pb2 import Decision, Record, RecordFilter, RecordKind, VerifyRecordsResponse
from assay_proto.v1.result_pb2 import Outcome
from assay_runtime.operations import Operation


async def page(visit: Visit, verified: VerifyRecordsResponse | None = None) -> Response:
    records = visit.client.records(_filter(visit), page_size=200)
    if visit["show"] != "every record":
        records = (record async for record in records if _is_a_call(record))
    return visit.page("audit", page=await paged(visit, records), verified=verified, choices=choices)


async def verify(visit: Visit) -> Response:
    return await page(visit, await visit.client.verify_records(visit["run"].strip()))


async def download(visit: Visit) -> Response:
    where = _filter(visit)
    await first(visit.client.records(where, page_size=1), 1)  # a refusal must come before the file begins

    async def lines() -> AsyncIterator[str]:
        async for record in visit.client.records(where, oldest_first=True, page_size=1000):
            yield json.dumps(MessageToDict(record, preserving_proto_field_name=True)) + "\n"

    return StreamingResponse(lines(), media_type="application/jsonl", headers=attachment("assay-audit.jsonl"))


def _is_a_call(record: Record) -> bool:
    """One line for each thing that somebody asked: no intents, no seals, and no routine probe of the schema."""
    routine = (record.operation, record.outcome) == (Operation.SCHEMA_READ, Outcome.OUTCOME_OK)
    return record.kind == RecordKind.RECORD_KIND_OUTCOME and not routine


def _filter(visit: Visit) -> RecordFilter:
    return RecordFilter(
        actor=visit["actor"].strip(),
        connection=visit["connection"].strip(),
        run_id=visit["run"].strip(),
        decision=chosen(visit, "decision", Decision),
        start_time=_midnight(visit, "from", 0),
        end_time=_midnight(visit, "to", 1),
    )


def _midnight(visit: Visit, name: str, days_after: int) -> Timestamp | None:
    if not visit[name]:
        return None
    try:
        day = datetime.strptime(f"{visit[name]}Z", "%Y-%m-%d%z") + timedelta(days_after)
    except ValueError, OverflowError:
        raise HTTPException(400, f"{name} must be a date, such as 2026-03-31.") from None
    return Timestamp(seconds=int(day.timestamp()))
