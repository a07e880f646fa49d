"""How a run ended: its report or plan, or why it has neither, and the evidence beneath."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from assay.export import wording
from assay.phrases import counted
from assay.timeline import budget
from assay_cli.terminal import styled
from assay_cli.views.layout import MARKS, code, heading, indented, item
from assay_cli.views.tables import table
from assay_proto.v1.report_pb2 import Claim, Evidence, NameCheck, Plan, Report, Severity, StatementKind, Support
from assay_proto.v1.result_pb2 import Artifact, Result
from assay_proto.v1.run_pb2 import Run, Verdict

# Fewer rows where each takes several lines.
_PREVIEW_ROWS, _PREVIEW_RECORDS = 10, 2
_SUPPORT_TONES = {Support.SUPPORT_MATCHED: "good", Support.SUPPORT_UNSUPPORTED: "bad"}
_SEVERITY_TONES = {Severity.SEVERITY_HIGH: "bold red", Severity.SEVERITY_MEDIUM: "warn"}
_PLAN_KINDS = {
    StatementKind.STATEMENT_KIND_READ: ("good", "It is a read."),
    StatementKind.STATEMENT_KIND_WRITE: ("bad", "It is a WRITE: it would change the database."),
    StatementKind.STATEMENT_KIND_NOT_UNDERSTOOD: ("warn", "It could not be parsed, so it may not be a read."),
}
_NAME_CHECKS = {
    NameCheck.NAME_CHECK_FOUND: ("good", "Its tables and columns exist."),
    NameCheck.NAME_CHECK_NOT_FOUND: ("bad", "It names something that is not in the schema."),
}


def cited(run: Run) -> list[Evidence]:
    names = {name for claim in run.report.claims for name in claim.evidence}
    return [evidence for evidence in run.evidence if evidence.id in names]


def ending(run: Run, artifacts: Mapping[str, Artifact], width: int) -> Iterator[Text]:
    """`artifacts` holds the cited evidence, or nothing to leave it out."""
    tone = "bold green" if run.verdict == Verdict.VERDICT_ANSWERED else "bold yellow"
    yield Text()
    yield styled((wording.outcome(run), tone))
    if run.HasField("report"):
        yield from _report(run.report, width)
    elif run.HasField("plan"):
        yield from _plan(run.plan, width)
    if run.stop_message:
        yield from item("!", run.stop_message, width, "warn")
    if cited(run) and not artifacts:
        yield from (Text(), styled((f"`assay runs show {run.id}` shows the evidence.", "note")))
    elif cited(run):
        yield from heading("Evidence")
        matched = wording.matched_cells(run)
        for position, evidence in enumerate(cited(run)):
            if position:
                yield Text()
            marked = {(row, column) for name, row, column in matched if name == evidence.id}
            yield from _evidence(evidence, artifacts[evidence.id].result, marked, width)
    if run.evidence and not run.HasField("report"):
        yield from what_it_read(run, width)
    if run.charts:
        yield from heading("Charts (`assay runs artifact` draws them)")
        for number, chart in enumerate(run.charts, 1):
            yield from item(f"{number}.", f"{chart.title} [{chart.evidence}]", width, "note")
    yield Text()
    yield spent(run)


def spent(run: Run) -> Text:
    return styled((" · ".join(budget(run.usage, run.limits)), "note"))


def what_it_read(run: Run, width: int) -> Iterator[Text]:
    yield from heading("What it read")
    for evidence in run.evidence:
        yield from item(evidence.id, wording.extent(evidence), width, "bold", "note")
        yield from code(evidence.statement)


def claim_lines(claim: Claim, width: int) -> Iterator[Text]:
    tone = _SUPPORT_TONES.get(claim.support, "note")
    mark, mark_tone = MARKS[tone], tone
    if claim.severity:
        mark, mark_tone = f"{wording.severity(claim).upper():6}", _SEVERITY_TONES.get(claim.severity, "note")
    citations = f"[{', '.join(claim.evidence)}] " if claim.evidence else ""
    support = wording.SUPPORT_WORDS.get(claim.support, "not checked") + (f": {claim.reason}" if claim.reason else "")
    yield from item(mark, claim.text, width, mark_tone)
    yield from item(" " * len(mark), citations + support, width, style="bad" if tone == "bad" else "note")
    if claim.fix:
        yield from (styled(" " * (len(mark) - 1), line) for line in code(claim.fix))


def _report(report: Report, width: int) -> Iterator[Text]:
    if report.unanswerable:
        yield from item("!", report.unanswerable, width, "warn")
    for claim in report.claims:
        yield from claim_lines(claim, width)
    for title, texts in (("Assumptions", report.assumptions), ("Caveats", report.caveats)):
        if texts:
            yield from heading(title)
        for text in texts:
            yield from item("-", text, width, "note")
    if report.recommendations:
        yield from heading("Recommendations (not executed)")
    for recommendation in report.recommendations:
        yield from item("-", recommendation.text, width, "note")
        if recommendation.statement:
            yield from code(recommendation.statement)


def _plan(plan: Plan, width: int) -> Iterator[Text]:
    if not plan.statement:
        yield from item("!", plan.missing, width, "warn")
        return
    yield from (Text(), *code(plan.statement), Text())
    if plan.explanation:
        yield from item(" ", plan.explanation, width)
    findings = [
        _PLAN_KINDS.get(plan.kind, ("note", "Statements of this engine cannot be checked.")),
        _NAME_CHECKS.get(plan.names, ("note", "Its names were not checked.")),
        *(("warn", problem) for problem in plan.problems),
        ("note", "It was not run."),
    ]
    for tone, text in findings:
        yield from item(MARKS[tone], text, width, tone)


def _evidence(evidence: Evidence, result: Result, marked: set[tuple[int, int]], width: int) -> Iterator[Text]:
    """The first rows, and any other row in which a claim's figure was found."""
    for first in (_PREVIEW_ROWS, _PREVIEW_RECORDS):
        chosen = sorted({*range(min(len(result.rows), first)), *(row for row, _ in marked)})
        lines = table(result, width - 4, chosen, marked)
        if len(lines) <= len(chosen) + 2:
            break
    yield from item(evidence.id, f"{evidence.operation}, {wording.extent(evidence)}", width, "bold", "note")
    yield from code(evidence.statement)
    if chosen:
        yield from (Text(), *indented(lines))
    if left := len(result.rows) - len(chosen):
        yield from indented([styled((f"{counted(left, 'other row')}: see `assay runs artifact`", "note"))])
    for warning in (*result.notes, *evidence.warnings):
        yield from item("  !", warning, width, "warn")
