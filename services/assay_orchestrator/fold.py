"""Folds a run's ledger into its state. Pure: the same entries give the same state, on any replica, at any time."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from assay_orchestrator.progress import Stretch
from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.event_pb2 import CallSettled, Ended, Event, Halted, NudgeKind, TurnTaken
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.report_pb2 import Report
from assay_proto.v1.result_pb2 import DenialReason, FailureKind
from assay_proto.v1.run_pb2 import Run, RunState, StopReason

FINISHED = {RunState.RUN_STATE_COMPLETED, RunState.RUN_STATE_FAILED, RunState.RUN_STATE_CANCELLED}
UNFINISHED = [state for state in RunState.values() if state and state not in FINISHED]

# After one of these, no other call under the grant could be admitted either.
_FINAL_DENIALS = {
    DenialReason.DENIAL_REASON_AGENT_MODE_OFF,
    DenialReason.DENIAL_REASON_CONNECTION_CHANGED,
    DenialReason.DENIAL_REASON_GRANT_CLOSED,
}
_MALFORMED = {NudgeKind.NUDGE_KIND_BAD_ARGUMENTS, NudgeKind.NUDGE_KIND_UNKNOWN_TOOL}


@dataclass
class State:
    # What callers see.
    run: Run = field(default_factory=Run)
    connection: Connection = field(default_factory=Connection)
    entries: list[Entry] = field(default_factory=list)
    stretch: Stretch = field(default_factory=Stretch)
    actions: dict[str, Action] = field(default_factory=dict)

    # The latest turn, what it cost, and how many of its calls have settled. They settle in order.
    turn: TurnTaken = field(default_factory=TurnTaken)
    turn_cost: Usage = field(default_factory=Usage)
    settled: int = 0
    # The latest turn made no call, and has had no reply.
    spoke: bool = False
    # Turns in a row, up to the latest, without one call that could be made.
    malformed_turns: int = 0
    # Since a call last reached the database: each turn in which one did not, and why.
    unreachable: dict[int, str] = field(default_factory=dict)
    nudges: Counter[NudgeKind.ValueType] = field(default_factory=Counter)
    compacted_through: int = 0
    awaiting_caller: bool = False

    draft: Report | None = None
    report: Report | None = None
    halt: Halted | None = None

    @property
    def pending(self) -> range:
        """The positions of the latest turn's calls that have not settled."""
        return range(self.settled, len(self.turn.calls))

    @property
    def cancelled(self) -> bool:
        return self.halt is not None and self.halt.reason == StopReason.STOP_REASON_CANCELLED


def fold(entries: Iterable[Entry]) -> State:
    state = State()
    for entry in entries:
        apply(state, entry)
    return state


def apply(state: State, entry: Entry) -> None:
    run, event = state.run, entry.event
    if event.sequence != run.last_sequence + 1:
        raise ValueError(f"event {event.sequence} cannot follow event {run.last_sequence}")
    match event.WhichOneof("kind"):
        case "started":
            run.CopyFrom(event.started.run)
            state.connection = entry.connection
        case "claimed":
            run.state = RunState.RUN_STATE_RUNNING
        case "released":
            run.state = event.released.state
            state.awaiting_caller |= run.state == RunState.RUN_STATE_WAITING
        case "paused":
            run.state = RunState.RUN_STATE_PAUSED
        case "resumed":
            run.state = RunState.RUN_STATE_QUEUED
            state.awaiting_caller = False
        case "grounded":
            run.grounding.CopyFrom(event.grounded.grounding)
        case "turn_taken":
            _take_turn(state, event)
        case "call_settled":
            _settle(state, event.call_settled)
        case "nudged":
            state.nudges[event.nudged.kind] += 1
            state.spoke = False
        case "compacted":
            state.compacted_through = event.compacted.through_turn
        case "progress_changed":
            run.material_progress.CopyFrom(event.progress_changed)
        case "cancel_requested":
            message = f"Cancelled by {event.cancel_requested.actor}."
            state.halt = Halted(reason=StopReason.STOP_REASON_CANCELLED, message=message)
        case "halted":
            state.halt = event.halted
        case "ended":
            _end(run, event.ended)
            run.end_time.CopyFrom(event.time)
    if entry.HasField("draft"):
        state.draft = entry.draft
    state.actions.update(entry.actions)
    state.entries.append(entry)
    state.stretch = state.stretch.after(event)
    run.last_sequence = event.sequence
    run.usage.CopyFrom(event.usage)


def _take_turn(state: State, event: Event) -> None:
    before, after = state.run.usage, event.usage
    state.turn = event.turn_taken
    state.turn_cost = Usage(tokens=after.tokens - before.tokens, cost=after.cost - before.cost)
    state.settled = 0
    state.spoke = not state.turn.calls
    state.malformed_turns += bool(state.turn.calls)
    if state.awaiting_caller:  # and so no other call may take a turn until this one is done
        state.awaiting_caller, state.run.state = False, RunState.RUN_STATE_QUEUED


def _settle(state: State, call: CallSettled) -> None:
    state.settled += 1
    if call.nudge.kind not in _MALFORMED and call.denial.reason != DenialReason.DENIAL_REASON_PLANNING_MODE:
        state.malformed_turns = 0
    if call.failure.kind == FailureKind.FAILURE_KIND_UNREACHABLE:
        state.unreachable[state.run.usage.turns] = call.failure.message
    elif call.WhichOneof("detail") in ("evidence", "failure"):
        state.unreachable.clear()
    match call.WhichOneof("detail"):
        case "evidence":
            state.run.evidence.append(call.evidence)
        case "chart":
            state.run.charts.append(call.chart)
        case "report":
            state.report = call.report
        case "nudge":
            state.nudges[call.nudge.kind] += 1
        case "denial" if call.denial.reason in _FINAL_DENIALS and state.halt is None:
            state.halt = Halted(reason=StopReason.STOP_REASON_DENIED, message=call.denial.message)


def _end(run: Run, ended: Ended) -> None:
    # Each field of Ended is the run's field of the same name.
    run.MergeFrom(Run(**{descriptor.name: value for descriptor, value in ended.ListFields()}))
