"""Runs as a list, as a timeline and one by one, and what has changed since."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from assay import timeline
from assay.export import wording
from assay.phrases import counted, one_line, word
from assay_cli.terminal import styled
from assay_cli.views.layout import MARKS, code, heading, indented, item
from assay_cli.views.report import claim_lines
from assay_cli.views.tables import grid, table
from assay_proto.v1.event_pb2 import Event
from assay_proto.v1.run_pb2 import MaterialKind, MaterialProgress, Mode, ProgressState, Run, RunState, Verdict
from assay_proto.v1.run_service_pb2 import Reread, VerifyRunResponse


def title(run: Run) -> list[Text]:
    kind = "planning" if run.mode == Mode.MODE_PLANNING else run.workflow
    follows = f" · follows {run.parent_run_id}" if run.parent_run_id else ""
    return [styled((run.objective, "bold")), styled((f"run {run.id} · {run.connection} · {kind}{follows}", "note"))]


def event_line(event: Event, width: int) -> Text | None:
    if (line := timeline.line(event)) is None:
        return None
    start = styled((f"{event.usage.run_seconds:5.1f}s ", "note"), (f"{MARKS[line.tone]} {line.label:9} ", line.tone))
    text = one_line(line.text, max(width - start.cell_len, 20))
    return styled(start, (text, "note" if line.tone == "note" else "plain"))


def listing(runs: Sequence[Run], width: int) -> list[Text]:
    header = ["run", "started (UTC)", "connection", "status", "question"]
    rows = [[run.id, f"{run.create_time.ToDatetime():%Y-%m-%d %H:%M}", run.connection, _status(run)] for run in runs]
    room = max(width - sum(max(map(len, column)) + 2 for column in zip(header, *rows, strict=False)), 20)
    cells = [[*map(styled, row), styled(one_line(run.objective, room))] for row, run in zip(rows, runs, strict=True)]
    return grid(header, cells)


def facts(run: Run) -> Iterator[Text]:
    rows = {
        "state": word(RunState, run.state),
        "started": f"{wording.moment(run.create_time)} by {run.actor}",
        "progress": _progress(run.material_progress),
    }
    yield from (styled((f"  {name:10}", "note"), value) for name, value in rows.items())


def verification(response: VerifyRunResponse, width: int) -> Iterator[Text]:
    yield styled(("Evidence, read again", "bold"))
    for reread in response.evidence:
        yield from _reread(reread, width)
    yield from heading("Claims, against what was read just now")
    for claim in response.claims:
        yield from claim_lines(claim, width)


def _status(run: Run) -> str:
    if run.state == RunState.RUN_STATE_COMPLETED:
        return word(Verdict, run.verdict)
    stalled = run.material_progress.state == ProgressState.PROGRESS_STATE_STALLED and not run.HasField("end_time")
    return word(RunState, run.state) + (", stalled" if stalled else "")


def _progress(progress: MaterialProgress) -> str:
    parts = [word(ProgressState, progress.state) + (f" ({progress.reason})" if progress.reason else "")]
    if progress.last_material_kind:
        kind = word(MaterialKind, progress.last_material_kind)
        parts.append(f"last {kind} at {wording.moment(progress.last_material_time)}")
    return "; ".join([*parts, f"{counted(progress.compactions_since_material, 'compaction')} since"])


def _reread(reread: Reread, width: int) -> Iterator[Text]:
    name, difference = reread.evidence.id, reread.difference
    if not reread.HasField("difference"):
        yield from item(
            "✗", f"{name} could not be read: {reread.denial.message or reread.failure.message}", width, "bad"
        )
    elif not difference.changed:
        yield from item("✓", f"{name} is unchanged.", width, "good")
    else:
        yield from item("!", f"{name} has changed since {wording.moment(reread.evidence.read_time)}.", width, "warn")
        yield from code(reread.evidence.statement)
        for label, tone, result in (("Gone", "bad", difference.removed), ("New", "good", difference.added)):
            if result.rows:
                caption = styled((f"{label}: {counted(len(result.rows), 'row')}", tone))
                yield from indented([caption, *table(result, width - 4)])
