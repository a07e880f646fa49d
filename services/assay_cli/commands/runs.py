"""assay runs"""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Annotated, Any, Literal

from typer import Argument, Option

from assay import Client, export
from assay.phrases import word
from assay_cli import terminal
from assay_cli.command import Exit, UsageError, application, command
from assay_cli.commands.query import show_result, write_csv
from assay_cli.flags import MOST, Json, Output, RunId, choices, number, run_id
from assay_cli.following import attend, follow, show_ending
from assay_cli.place import ModelFlags, Place
from assay_cli.views import report
from assay_cli.views import runs as views
from assay_proto.v1.report_pb2 import Chart
from assay_proto.v1.run_pb2 import ProgressState, Run, RunState, Verdict
from assay_runtime.errors import SetupError

app = application("List, follow, control and export runs. With no flag, those of the default store.")

StateFlag: Any = Annotated[choices(RunState) | None, Option(help="Only runs in this state.")]
VerdictFlag: Any = Annotated[choices(Verdict) | None, Option(help="Only runs with this verdict.")]
ProgressFlag: Any = Annotated[choices(ProgressState) | None, Option(help="Only runs with this material progress.")]

_SUFFIXES = {"md": "markdown", "htm": "html"}
_DOCUMENTS = {"markdown": export.markdown, "html": export.html, "json": export.json}


@asynccontextmanager
async def _opened(place: Place, given: str, model: ModelFlags | None = None) -> AsyncIterator[tuple[Client, Run]]:
    async with place.open(model, needs_database=False) as client:
        yield client, await client.get(await run_id(client, given, place.connection_name))


@command(app, "list")
async def list_runs(
    *,
    state: StateFlag = None,
    verdict: VerdictFlag = None,
    progress: ProgressFlag = None,
    actor: Annotated[str, Option(metavar="NAME", help="Only this caller's runs.")] = "",
    limit: Annotated[int, Option(min=1, max=MOST, metavar="N", help="How many.")] = 20,
    as_json: Json = False,
    place: Place,
) -> None:
    """List runs, newest first."""
    found: list[Run] = []
    async with place.open(needs_database=False) as client:
        runs = client.runs(
            connection=place.connection_name,
            actor=actor,
            state=number(RunState, state),
            verdict=number(Verdict, verdict),
            material_progress=number(ProgressState, progress),
            page_size=min(limit + 1, MOST),
        )
        async with aclosing(runs):
            while len(found) <= limit and (run := await anext(runs, None)):
                found.append(run)
    if as_json:
        for run in found[:limit]:
            terminal.emit(run)
    else:
        terminal.show(*views.listing(found[:limit], terminal.width()) if found else ["No runs."])
    if len(found) > limit:
        terminal.remark("There are more; raise --limit to see them.")


@command(app)
async def show(given: RunId, place: Place, as_json: Json = False) -> None:
    """Show a run's state, progress and report."""
    async with _opened(place, given) as (client, run):
        if as_json:
            terminal.emit(run)
            return
        terminal.show(*views.title(run), "", *views.facts(run))
        if run.HasField("end_time"):
            await show_ending(client, run)
        else:
            terminal.show(*report.what_it_read(run, terminal.width()) if run.evidence else [], "", report.spent(run))


@command(app)
async def watch(given: RunId, place: Place, as_json: Json = False) -> Exit:
    """Replay a run's timeline, and follow it to its end. Ctrl-C leaves the run alone."""
    async with _opened(place, given) as (client, run):
        return await follow(client, run, as_json=as_json)


@command(app)
async def pause(given: RunId, place: Place, as_json: Json = False) -> None:
    """Pause a run, and stop its statements."""
    async with _opened(place, given) as (client, run):
        _show_state(await client.pause(run.id), as_json)


@command(app)
async def resume(
    given: RunId,
    place: Place,
    model: ModelFlags,
    note: Annotated[str, Option(metavar="TEXT", help="Words of yours for the model.")] = "",
    as_json: Json = False,
) -> Exit:
    """Go on with a run that was paused or killed. This follows it to its end."""
    async with _opened(place, given, model) as (client, run):
        await client.resume(run.id, note)
        return await attend(client, run, place.resume_command(run.id, model), as_json=as_json, after=run.last_sequence)


@command(app)
async def cancel(given: RunId, place: Place, as_json: Json = False) -> None:
    """End a run for good, and stop its statements."""
    async with _opened(place, given) as (client, run):
        _show_state(await client.cancel(run.id), as_json)


@command(app)
async def delete(
    given: RunId, place: Place, force: Annotated[bool, Option("--force", help="Delete its follow-ups too.")] = False
) -> None:
    """Delete a finished run and its results. Its audit records stay."""
    async with _opened(place, given) as (client, run):
        await client.delete(run.id, force=force)
        terminal.show(f"Run {run.id} is deleted.")


@command(app)
async def verify(given: RunId, place: Place, as_json: Json = False) -> Exit:
    """Read a report's evidence again, and show what has changed. Exits with 3 unless all of it is the same."""
    async with _opened(place, given) as (client, run):
        response = await client.verify(run.id)
    if as_json:
        terminal.emit(response)
    else:
        terminal.show(*views.verification(response, terminal.width()))
    same = all(reread.HasField("difference") and not reread.difference.changed for reread in response.evidence)
    return Exit.OK if same else Exit.UNANSWERED


@command(app, "export")
async def export_run(
    given: RunId,
    place: Place,
    kind: Annotated[
        Literal["markdown", "html", "json"] | None, Option("--format", help="By default, as the file's name says.")
    ] = None,
    output: Output = None,
) -> None:
    """Write a run and its evidence as Markdown, JSON or one HTML file."""
    write = _DOCUMENTS[kind or _format_of(output, "markdown", *_DOCUMENTS)]
    async with _opened(place, given) as (client, run):
        terminal.deliver(write(run, await client.artifacts(run)), output)


@command(app)
async def artifact(
    given: RunId,
    evidence: Annotated[str, Argument(metavar="EVIDENCE", help="Such as E1.")],
    place: Place,
    kind: Annotated[
        Literal["csv", "json", "svg", "png"] | None, Option("--format", help="By default, as the file's name says.")
    ] = None,
    chart: Annotated[int | None, Option(min=1, metavar="N", help="Which chart, if the evidence has several.")] = None,
    output: Output = None,
    as_json: Json = False,
    csv: Annotated[bool, Option("--csv", help="Short for --format csv.")] = False,
) -> None:
    """Show all the rows of one piece of evidence, or draw its chart."""
    asked = {name for name in (kind, as_json and "json", csv and "csv") if name}
    if len(asked) > 1:
        raise UsageError("Give only one format.")
    chosen = asked.pop() if asked else _format_of(output, "table", "csv", "json", "svg", "png")
    async with _opened(place, given) as (client, run):
        stored = await client.artifact(run.id, evidence)
    if chosen == "table":
        show_result(stored.result)
    elif chosen == "csv":
        write_csv(stored.result, output)
    elif chosen == "json":
        terminal.deliver(terminal.json_line(stored), output)
    else:
        draw = export.chart_svg if chosen == "svg" else export.chart_png
        try:
            terminal.deliver(draw(_chart(run, evidence.upper(), chart), stored.result), output)
        except export.ChartsUnavailable as error:
            raise SetupError(str(error)) from None


def _show_state(run: Run, as_json: bool) -> None:
    if as_json:
        terminal.emit(run)
    else:
        terminal.show(f"Run {run.id} is {word(RunState, run.state)}.")


def _format_of(output: Output, default: str, *known: str) -> str:
    if output is None:
        return default
    suffix = output.suffix.removeprefix(".").lower()
    if (kind := _SUFFIXES.get(suffix, suffix)) not in known:
        raise UsageError(f"The name {output.name} does not say which format. Give --format: {', '.join(known)}.")
    return kind


def _chart(run: Run, evidence: str, chosen: int | None) -> Chart:
    """Charts are numbered as the report lists them."""
    for position, chart in enumerate(run.charts, 1):
        if chart.evidence == evidence and chosen in (None, position):
            return chart
    raise UsageError(f"Run {run.id} has no chart{f' {chosen}' if chosen else ''} of {evidence}.")
