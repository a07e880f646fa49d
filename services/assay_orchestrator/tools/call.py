"""One tool call, as its handler sees it: the way to the gate, and the wording of each outcome."""

from dataclasses import dataclass, field

from assay.phrases import counted, word
from assay_orchestrator.artifacts import Artifacts
from assay_orchestrator.fold import State
from assay_orchestrator.neighbours import Neighbours
from assay_orchestrator.prompts import render
from assay_orchestrator.snapshot import Snapshot
from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.gate_service_pb2 import CallRequest, LocalCall, Settlement
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.event_pb2 import CallSettled, Event, Nudged
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.report_pb2 import Evidence, Report
from assay_proto.v1.result_pb2 import FailureKind, Outcome
from assay_runtime.operations import Operation


@dataclass(frozen=True)
class Answer:
    """How a call ended. One with evidence needs no text, since its artifact is previewed."""

    settled: CallSettled
    text: str = ""
    action: Action | None = None
    draft: Report | None = None


def sent_back(nudge: Nudged, summary: str, draft: Report | None = None) -> Answer:
    return Answer(CallSettled(outcome=Outcome.OUTCOME_FAILED, summary=summary, nudge=nudge), nudge.text, draft=draft)


@dataclass
class Call:
    state: State
    position: int
    epoch: int
    neighbours: Neighbours
    artifacts: Artifacts
    spent: Usage = field(default_factory=Usage)

    def __post_init__(self) -> None:
        self.proposed = self.state.turn.calls[self.position]
        self.snapshot = Snapshot(self.neighbours, self.state.connection, self.state.run.grounding)
        # What the proposer had seen: the turn's other calls may settle first, but it wrote this one blind to them.
        fresh = {
            entry.event.call_settled.evidence.id
            for entry in self.state.entries
            if entry.event.call_settled.turn == self.state.turn.turn
        }
        self.evidence = {piece.id: piece for piece in self.state.run.evidence if piece.id not in fresh}

    async def admit(self, operation: Operation, subject: str) -> Answer | None:
        """Put a call that reaches no database to the gate. None means that it may go ahead."""
        settlement = await self._ask(CallRequest(local=LocalCall(operation=operation, subject=subject)))
        return None if settlement.outcome == Outcome.OUTCOME_OK else self._without_result(settlement)

    async def execute(self, action: Action, statement: str) -> Answer:
        """Have the gate perform an action. `statement` is where to look for misspelt names if it fails."""
        settlement = await self._ask(CallRequest(action=action))
        if settlement.outcome != Outcome.OUTCOME_OK:
            if statement and settlement.HasField("failure"):
                await self.snapshot.add_suggestions(settlement.failure, statement)
            return self._without_result(settlement)
        artifact = settlement.artifact
        self.artifacts.keep(artifact)
        count, truncated = len(artifact.result.rows), artifact.result.truncated
        evidence = Evidence(
            artifact_id=artifact.id,
            operation=artifact.operation,
            statement=artifact.statement,
            row_count=count,
            truncated=truncated,
            digest=artifact.digest,
            read_time=artifact.create_time,
        )
        summary = counted(count, "row") + ", truncated" * truncated
        return Answer(CallSettled(outcome=Outcome.OUTCOME_OK, summary=summary, evidence=evidence), action=action)

    def entry(self, answer: Answer) -> Entry:
        """The answer as the ledger's next entry. This is where evidence gets its id."""
        entry = Entry(event=Event(call_settled=answer.settled), text=answer.text, draft=answer.draft)
        settled = entry.event.call_settled
        settled.turn, settled.position, settled.tool = self.state.turn.turn, self.position, self.proposed.tool
        if answer.action is not None:
            settled.evidence.id = f"E{len(self.state.run.evidence) + 1}"
            entry.actions[settled.evidence.id].CopyFrom(answer.action)
        return entry

    async def _ask(self, request: CallRequest) -> Settlement:
        request.grant_id, request.epoch = self.state.run.id, self.epoch
        request.turn, request.position = self.state.turn.turn, self.position
        settlement = (await self.neighbours.ask(self.neighbours.gate.Call, request)).settlement
        self.spent = settlement.spent
        return settlement

    def _without_result(self, settlement: Settlement) -> Answer:
        if settlement.HasField("denial"):
            denial = settlement.denial
            settled = CallSettled(outcome=settlement.outcome, summary=_first_line(denial.message), denial=denial)
            return Answer(settled, render("denied", denial=denial))
        failure, run = settlement.failure, self.state.run
        text = render(
            word(Outcome, settlement.outcome),
            failure=failure,
            repairs_left=max(0, run.limits.repairs - run.usage.repairs - settlement.spent.repairs),
            may_pass=failure.kind != FailureKind.FAILURE_KIND_NOT_AVAILABLE,
        )
        return Answer(
            CallSettled(outcome=settlement.outcome, summary=_first_line(failure.message), failure=failure), text
        )


def _first_line(message: str) -> str:
    return message.partition("\n")[0][:300]
