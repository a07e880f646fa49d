"""What every export says of a run, in the same words."""

from google.protobuf.timestamp_pb2 import Timestamp

from assay.phrases import counted, word
from assay.text import visible
from assay_proto.v1.report_pb2 import Claim, Evidence, Severity, Support
from assay_proto.v1.run_pb2 import Run, RunState, Verdict

SUPPORT_WORDS: dict[Support.ValueType, str] = {
    Support.SUPPORT_UNSPECIFIED: "not checked",
    Support.SUPPORT_MATCHED: "figures found in the evidence",
    Support.SUPPORT_CITED: "cites evidence, no figures to check",
    Support.SUPPORT_UNSUPPORTED: "not supported by the evidence",
}
VERDICT_WORDS = {
    Verdict.VERDICT_ANSWERED: "Answered",
    Verdict.VERDICT_PARTIAL: "Partly answered",
    Verdict.VERDICT_UNANSWERABLE: "This database cannot answer",
    Verdict.VERDICT_UNANSWERED: "Not answered",
}
DISCLAIMER = "A figure found in the evidence shows that a statement returned it, not that the statement was right."


def printable(text: str) -> str:
    return visible(text.replace("\r\n", "\n"))


def outcome(run: Run) -> str:
    return VERDICT_WORDS.get(run.verdict) or word(RunState, run.state).capitalize()


def severity(claim: Claim) -> str:
    return word(Severity, claim.severity)


def moment(time: Timestamp) -> str:
    return f"{time.ToDatetime():%Y-%m-%d %H:%M:%S} UTC"


def origin(run: Run) -> str:
    return f"Run {run.id} on {run.connection}, started {moment(run.create_time)}"


def extent(evidence: Evidence) -> str:
    rows = counted(evidence.row_count, "row")
    return f"{rows}{', truncated' if evidence.truncated else ''}, read {moment(evidence.read_time)}"


def matched_cells(run: Run) -> set[tuple[str, int, int]]:
    """The evidence id, row and column of every cell that a figure rests on."""
    matches = (match for claim in run.report.claims for match in claim.matches)
    return {(cell.evidence, cell.row, cell.column) for match in matches for cell in match.cells}
