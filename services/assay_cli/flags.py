"""Flags and arguments that several commands take."""

import dataclasses
import enum
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from assay import Client
from assay.phrases import ProtoEnum, word
from assay_cli.command import UsageError
from assay_proto.v1.limits_pb2 import Limits

LATEST = "latest"
MOST = 2**31 - 1

Json = Annotated[bool, Option("--json", help="Write JSON for programs, one object a line.")]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write to a file.")]
RunId = Annotated[str, Argument(metavar="RUN", help=f"A run's id, or `{LATEST}`.")]


def choices(values: ProtoEnum) -> Any:
    """The type of a flag that takes a value of a proto's enum. `number` gives that value."""
    return enum.Enum(
        values.DESCRIPTOR.name, {each.name: word(values, each.number) for each in values.DESCRIPTOR.values[1:]}
    )


def number(values: ProtoEnum, choice: enum.Enum | None) -> Any:
    return values.DESCRIPTOR.values_by_name[choice.name].number if choice else 0


def _limit(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text)


@dataclass
class StatementLimits:
    """A flag can only lower the connection's limit."""

    max_rows: Annotated[int | None, _limit("N", "Rows for each statement.")] = None
    max_statement_seconds: Annotated[float | None, _limit("S", "Seconds for each statement.")] = None

    def message(self) -> Limits:
        given = {name: value for name, value in dataclasses.asdict(self).items() if value is not None}
        for name, value in given.items():
            if not (0 < value <= MOST or (value == 0 and name == "max_repairs")):
                raise UsageError(f"--{name.replace('_', '-')} must be above 0 and at most {MOST:,}.")
        return Limits(**{name.removeprefix("max_"): value for name, value in given.items()})


@dataclass
class RunLimits(StatementLimits):
    max_statements: Annotated[int | None, _limit("N", "Statements in the run.")] = None
    max_database_seconds: Annotated[float | None, _limit("S", "Database time in the run.")] = None
    max_repairs: Annotated[int | None, _limit("N", "Failed statements that may be repaired.")] = None
    max_turns: Annotated[int | None, _limit("N", "Turns of the model.")] = None
    max_tokens: Annotated[int | None, _limit("N", "Tokens, sent and received.")] = None
    max_cost: Annotated[float | None, _limit("USD", "What the model may cost.")] = None
    max_run_seconds: Annotated[float | None, _limit("S", "Seconds for the run, pauses apart.")] = None


async def run_id(client: Client, given: str, connection: str, *, finished: bool = False) -> str:
    """The id itself, or that of the caller's own latest run on the connection."""
    if given != LATEST:
        return given
    async with aclosing(client.runs(connection=connection, actor=(await client.whoami()).subject)) as runs:
        async for run in runs:
            if run.HasField("end_time") or not finished:
                return run.id
    raise UsageError(f"You have no {'finished ' if finished else ''}run{connection and f' on {connection}'} yet.")
