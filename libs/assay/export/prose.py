"""A run as Markdown, in which no text of a user, model or database can become markup."""

import re
from collections.abc import Iterable, Iterator, Mapping

from assay.export import wording
from assay_proto.v1.report_pb2 import Claim, Evidence, Plan
from assay_proto.v1.result_pb2 import Artifact, Cell, Result
from assay_proto.v1.run_pb2 import Run

SHOWN_ROWS = 20

_MARKUP = re.compile(
    r"[\\`*\[\]<>|~&#@]|(?<![^\W_])_|_(?![^\W_])"  # an underscore inside a word is plain
    r"|:(?=//)|(?<=www)\.|^[-+=](?!\d)|\$(?!\d)",
    re.IGNORECASE,
)


def markdown(run: Run, artifacts: Mapping[str, Artifact]) -> str:
    return "\n\n".join(block for block in _blocks(run, artifacts) if block) + "\n"


def _blocks(run: Run, artifacts: Mapping[str, Artifact]) -> Iterator[str]:
    report = run.report
    yield f"# {_text(run.objective or run.workflow)}"
    yield f"**{wording.outcome(run)}.** {_text(wording.origin(run))}."
    yield _text(run.stop_message)
    yield _text(report.unanswerable)
    yield from _plan(run.plan)
    yield from _section("Findings", [block for claim in report.claims for block in _claim(claim)])
    yield from _section("Assumptions", [_bullets(report.assumptions)])
    yield from _section("Caveats", [_bullets(report.caveats)])
    advice = [block for each in report.recommendations for block in (_text(each.text), _code(each.statement))]
    yield from _section("Recommendations", advice)
    matched = wording.matched_cells(run)
    blocks = [block for each in run.evidence for block in _evidence(each, artifacts.get(each.id), matched)]
    yield from _section("Evidence", blocks)
    if report.claims:
        yield f"*{wording.DISCLAIMER}*"


def _section(title: str, blocks: list[str]) -> list[str]:
    return [f"## {title}", *blocks] if any(blocks) else []


def _plan(plan: Plan) -> list[str]:
    blocks = [_code(plan.statement), _text(plan.explanation), _text(plan.missing), _bullets(plan.problems)]
    return _section("Plan (not run)", blocks)


def _claim(claim: Claim) -> Iterator[str]:
    severity = f"**{wording.severity(claim).capitalize()}:** " if claim.severity else ""
    cited = f"{_text(', '.join(claim.evidence))}: " if claim.evidence else ""
    yield f"{severity}{_text(claim.text)} *({cited}{wording.SUPPORT_WORDS[claim.support]})*"
    if claim.reason:
        yield f"> {_text(claim.reason)}"
    yield _code(claim.fix)


def _evidence(evidence: Evidence, artifact: Artifact | None, matched: set[tuple[str, int, int]]) -> Iterator[str]:
    yield f"### {_text(evidence.id)}"
    yield f"{_text(evidence.operation)}: {wording.extent(evidence)}."
    yield _code(evidence.statement)
    yield _bullets([*evidence.warnings, *(artifact.result.notes if artifact else ())])
    if artifact is None:
        yield "The rows are not included."
    elif artifact.result.columns:
        yield from _table(artifact.result, {(row, column) for name, row, column in matched if name == evidence.id})


def _table(result: Result, matched: set[tuple[int, int]]) -> Iterator[str]:
    shown = sorted({*range(min(SHOWN_ROWS, len(result.rows))), *(row for row, _ in matched)})
    lines = [[_text(column.name) for column in result.columns], ["---"] * len(result.columns)]
    for row in shown:
        lines.append([_cell(cell, (row, column) in matched) for column, cell in enumerate(result.rows[row].cells)])
    yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
    if len(shown) < len(result.rows):
        yield f"Showing {len(shown):,} of {len(result.rows):,} rows: the first {SHOWN_ROWS}, and any with a figure."


def _cell(cell: Cell, matched: bool) -> str:
    if not cell.HasField("text"):
        return "*NULL*"
    return f"**{_text(cell.text)}**" if matched else _text(cell.text)


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {_text(text)}" for text in texts)


def _text(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(wording.printable(text).split()))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)  # "1. " would start a list


def _code(statement: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", statement))])
    return f"{fence}sql\n{wording.printable(statement)}\n{fence}" if statement else ""
