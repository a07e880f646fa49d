"""assay audit"""

import re
from contextlib import aclosing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from rich.text import Text
from typer import Option

from assay.phrases import counted, one_line, word
from assay_cli import terminal
from assay_cli.command import Exit, UsageError, application, command
from assay_cli.flags import MOST, Json, Output, choices, number
from assay_cli.place import Place
from assay_cli.views.layout import item
from assay_proto.v1.audit_service_pb2 import Decision, Record, RecordFilter, RecordKind
from assay_proto.v1.result_pb2 import Outcome

app = application("Read and check the record of every call. With no flag, that of the default store.")

RunFlag = Annotated[str, Option("--run", metavar="RUN", help="Only this run's records.")]
DecisionFlag: Any = Annotated[choices(Decision) | None, Option(help="Only calls with this decision.")]

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


@dataclass
class Filters:
    actor: Annotated[str, Option(metavar="NAME", help="Only this caller's records.")] = ""
    run: RunFlag = ""
    decision: DecisionFlag = None

    def message(self, place: Place) -> RecordFilter:
        decision = number(Decision, self.decision)
        return RecordFilter(actor=self.actor, connection=place.connection_name, run_id=self.run, decision=decision)


@dataclass
class FiltersWithTime(Filters):
    since: Annotated[str, Option(metavar="TIME", help="From this time: 2h, 7d, or 2026-01-31T09:00 in UTC.")] = ""
    until: Annotated[str, Option(metavar="TIME", help="Before this time.")] = ""

    def message(self, place: Place) -> RecordFilter:
        where = super().message(place)
        if self.since:
            where.start_time.FromDatetime(_time("--since", self.since))
        if self.until:
            where.end_time.FromDatetime(_time("--until", self.until))
        return where


@command(app, "list")
async def list_records(
    filters: FiltersWithTime,
    place: Place,
    limit: Annotated[int, Option(min=1, max=MOST, metavar="N", help="How many.")] = 50,
    as_json: Json = False,
) -> None:
    """List records, newest first."""
    where, count = filters.message(place), 0
    async with (
        place.open(needs_database=False) as client,
        aclosing(client.records(where, page_size=min(limit + 1, MOST))) as records,
    ):
        async for record in records:
            if (count := count + 1) > limit:
                terminal.remark("There are more; raise --limit to see them.")
                break
            _show(record, as_json)
    if not (count or as_json):
        terminal.show("No records.")


@command(app)
async def tail(filters: Filters, place: Place, as_json: Json = False) -> None:
    """Follow new records until Ctrl-C."""
    async with (
        place.open(needs_database=False) as client,
        aclosing(client.watch_records(filters.message(place))) as feed,
    ):
        await anext(feed)
        terminal.remark("Following new records. Ctrl-C stops.")
        async for response in feed:
            if response.HasField("record"):
                _show(response.record, as_json)


@command(app)
async def export(filters: FiltersWithTime, place: Place, output: Output = None) -> None:
    """Write every matching record as JSON Lines, oldest first."""
    where = filters.message(place)
    async with place.open(needs_database=False) as client:
        with terminal.destination(output) as file:
            async for record in client.records(where, oldest_first=True, page_size=1000):
                file.write(terminal.json_line(record).encode())


@command(app)
async def verify(place: Place, run: RunFlag = "", as_json: Json = False) -> Exit:
    """Find records that were edited, removed or reordered. Exits with 1 if there are any."""
    async with place.open(needs_database=False) as client:
        response = await client.verify_records(run)
    checked = f"{counted(response.record_count, 'record')} in {counted(response.chain_count, 'chain')}"
    if as_json:
        terminal.emit(response)
    else:
        for chain in response.broken:
            text = f"Chain {chain.grant_id}, at record {chain.sequence}: {chain.problem}"
            terminal.show(*item("✗", text, terminal.width(), "bad"))
        terminal.show(f"Checked {checked}: {len(response.broken) or 'none'} broken.")
    return Exit.ERROR if response.broken else Exit.OK


def _time(flag: str, text: str) -> datetime:
    try:
        if ago := re.fullmatch(r"(\d+)([smhd])", text):
            return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        time = datetime.fromisoformat(text)
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except ValueError, OverflowError:
        raise UsageError(
            f"{flag}: expected an age such as 30m, 2h or 7d, or a time such as 2026-01-31T09:00."
        ) from None


def _show(record: Record, as_json: bool) -> None:
    if as_json:
        terminal.emit(record)
    else:
        terminal.show(_line(record))


def _line(record: Record) -> Text:
    what = (
        word(Outcome, record.outcome)
        if record.kind == RecordKind.RECORD_KIND_OUTCOME
        else word(RecordKind, record.kind)
    )
    tone = {"ok": "good", "denied": "bad", "intent": "note", "seal": "note"}.get(what, "warn")
    return terminal.styled(
        (f"{record.time.ToDatetime():%Y-%m-%dT%H:%M:%SZ} {record.actor} {record.connection} ", "note"),
        (f"{what:6} ", tone),
        record.operation,
        (f" {record.reason}" if record.reason else "", tone),
        (f" {one_line(record.statement)}" if record.statement else "", "code"),
        (f" run {record.run_id}" if record.run_id else "", "note"),
    )
