"""assay query"""

import re
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from assay import export
from assay.phrases import word
from assay_cli import terminal
from assay_cli.command import Exit, UsageError, application, command
from assay_cli.flags import Json, StatementLimits
from assay_cli.place import Place
from assay_cli.views.tables import extent, table
from assay_proto.v1.database_service_pb2 import ExplainResponse, QueryResponse
from assay_proto.v1.result_pb2 import DenialReason, Outcome, Result
from assay_runtime.limits import MAX_STATEMENT_BYTES

app = application()


class _Query(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A statement that opens with a comment begins as a flag does, but no flag's name holds white space."""
        comments = [] if "--" in args else [each for each in args if re.match(r"--[^=\s]*\s", each)]
        flags = [each for each in args if each not in comments]
        return super().parse_args(ctx, [*flags, "--", *comments] if comments else args)


@command(app, cls=_Query)
async def query(
    statement: Annotated[str, Argument(metavar="SQL", help="One read, or - to take it from standard input.")],
    place: Place,
    limits: StatementLimits,
    as_json: Json = False,
    csv: Annotated[bool, Option("--csv", help="Write CSV that is safe in a spreadsheet.")] = False,
    explain: Annotated[bool, Option("--explain", help="Show the estimated plan, and run nothing.")] = False,
    analyze: Annotated[bool, Option("--analyze", help="Run the read, and show the measured plan.")] = False,
) -> Exit:
    """Run one read. It is judged, bounded and audited as a model's would be."""
    lowered = limits.message()
    if as_json and csv:
        raise UsageError("Give --json or --csv, not both.")
    if (explain or analyze) and lowered.ListFields():
        raise UsageError("A plan is read under the connection's own limits, so it takes no --max flag.")
    statement = _standard_input() if statement == "-" else statement
    response: QueryResponse | ExplainResponse
    async with place.open() as client:
        if explain or analyze:
            response = await client.explain(statement, connection=place.connection_name, analyze=analyze)
        else:
            response = await client.query(statement, connection=place.connection_name, limits=lowered)

    if as_json:
        terminal.emit(response)
    if response.HasField("denial"):
        terminal.complain(response.denial.message, f"Denied ({word(DenialReason, response.denial.reason)})")
        return Exit.UNANSWERED
    if response.HasField("failure"):
        failure = response.failure
        nearest = f"\nNearest names: {', '.join(failure.suggestions)}" if failure.suggestions else ""
        terminal.complain(failure.message + nearest, word(Outcome, failure.outcome).capitalize())
        return Exit.ERROR
    if csv:
        write_csv(response.result)
    elif not as_json:
        show_result(response.result)
    return Exit.OK


def show_result(result: Result) -> None:
    notes = (terminal.styled((note, "warn")) for note in result.notes)
    count = terminal.styled((f"({extent(result)})", "warn" if result.truncated else "note"))
    terminal.show(*table(result, terminal.width()), count, *notes)


def write_csv(result: Result, path: Path | None = None) -> None:
    """The file has no place for what a reader must know, so that is said beside it."""
    terminal.deliver(export.csv(result), path)
    for note in [extent(result), *result.notes] if result.truncated else result.notes:
        terminal.remark(note)


def _standard_input() -> str:
    data = sys.stdin.buffer.read(MAX_STATEMENT_BYTES + 1)
    if len(data) > MAX_STATEMENT_BYTES:
        raise UsageError(f"The statement is longer than {MAX_STATEMENT_BYTES:,} bytes.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError("Standard input is not UTF-8 text.") from None
