"""The tool that ends a run. A report goes back once for each kind of fault, and then stands, with its marks."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from assay.phrases import counted, word
from assay_orchestrator.checking import check_claims
from assay_orchestrator.prompts import nudge
from assay_orchestrator.steps import ceiling_reached
from assay_orchestrator.tools.call import Answer, Call, sent_back
from assay_orchestrator.tools.tool import Arguments, Tool
from assay_proto.v1 import report_pb2
from assay_proto.v1.event_pb2 import CallSettled, NudgeKind
from assay_proto.v1.report_pb2 import Severity, Support
from assay_proto.v1.result_pb2 import Outcome
from assay_proto.v1.run_pb2 import Proposer
from assay_runtime.operations import Operation

_SENTENCE_CHARACTERS = 2000
_STATEMENT_CHARACTERS = 20_000

Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=_SENTENCE_CHARACTERS)]
Statement = Annotated[str, StringConstraints(max_length=_STATEMENT_CHARACTERS)]
EvidenceId = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, max_length=40)]


class Claim(Arguments):
    text: Sentence
    evidence: list[EvidenceId] = Field(max_length=30)
    severity: Literal["info", "low", "medium", "high"] | None = Field(None, description="Only for a defect")
    fix: Statement | None = Field(None, description="A statement that mends that defect")


class Recommendation(Arguments):
    text: Sentence
    statement: Statement | None = None


class Report(Arguments):
    claims: list[Claim] = Field([], max_length=200)
    assumptions: list[Sentence] = Field([], max_length=50)
    caveats: list[Sentence] = Field([], max_length=50)
    recommendations: list[Recommendation] = Field([], max_length=50)
    unanswerable: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)] | None = Field(
        None, description="Why this database cannot answer, if so"
    )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.claims and not self.unanswerable:
            raise ValueError("a report needs at least one claim, or `unanswerable`")
        return self


def arguments_of(report: report_pb2.Report) -> str:
    """The arguments that would compose this report. Prose that is too long is cut, and such a fix is left out."""
    claims = [
        {
            "text": _cut(claim.text),
            "evidence": [*claim.evidence],
            "severity": word(Severity, claim.severity) or None,
            "fix": claim.fix if len(claim.fix) <= _STATEMENT_CHARACTERS else "",
        }
        for claim in report.claims
    ]
    caveats = [*map(_cut, report.caveats)]
    notes = {"assumptions": [*report.assumptions], "caveats": caveats, "unanswerable": report.unanswerable}
    return Report.model_validate({"claims": claims, **notes}).model_dump_json(exclude_defaults=True)


def _cut(text: str) -> str:
    return text if len(text) <= _SENTENCE_CHARACTERS else f"{text[: _SENTENCE_CHARACTERS - 1]}…"


async def handle(call: Call, arguments: Report) -> Answer:
    count = counted(len(arguments.claims), "claim")
    if refused := await call.admit(Operation.REPORT_COMPOSE, count):
        return refused
    cited = dict.fromkeys(name for claim in arguments.claims for name in claim.evidence)
    artifacts = await call.artifacts.of(call.evidence[name] for name in cited if name in call.evidence)
    state = call.state
    report = report_pb2.Report(**arguments.model_dump(exclude={"claims"}))
    claims = [_claim(claim, call) for claim in arguments.claims]
    report.claims.extend(await check_claims(claims, artifacts, state.run.objective, state.connection.traits.dialect))
    for proposed, claim in zip(arguments.claims, report.claims, strict=True):
        if unread := [name for name in proposed.evidence if name not in call.evidence]:
            claim.support = Support.SUPPORT_UNSUPPORTED
            claim.reason = f"It cites {', '.join(unread)}, which the run had not read."

    problems = [(number, claim.reason) for number, claim in enumerate(report.claims, 1) if claim.reason]
    unknown = [name for name in cited if name not in call.evidence]
    kind = NudgeKind.NUDGE_KIND_UNKNOWN_EVIDENCE if unknown else NudgeKind.NUDGE_KIND_UNSUPPORTED_CLAIM
    can_mend = state.run.proposer != Proposer.PROPOSER_PLAYBOOK and not ceiling_reached(state)
    if problems and can_mend and not state.nudges[kind]:
        advice = nudge(kind, unknown=unknown, known=[*call.evidence], problems=problems)
        return sent_back(advice, problems[0][1], draft=report)
    summary = count + (f", {len(problems)} unsupported" if problems else "")
    settled = CallSettled(outcome=Outcome.OUTCOME_OK, summary=summary, report=report)
    return Answer(settled, f"The report is recorded, with {summary}. The run is over.")


def _claim(claim: Claim, call: Call) -> report_pb2.Claim:
    return report_pb2.Claim(
        text=claim.text,
        evidence=[name for name in dict.fromkeys(claim.evidence) if name in call.evidence],
        severity=Severity.Value(f"SEVERITY_{(claim.severity or 'unspecified').upper()}"),
        fix=claim.fix or "",
    )


TOOL = Tool(
    "report_compose",
    Operation.REPORT_COMPOSE,
    'End the run with the answer: claims that each cite evidence ids, such as ["E1"].',
    Report,
    handle,
)
