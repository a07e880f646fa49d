"""What is counted of runs. It follows from entries once they are committed, so no retry counts twice."""

from collections.abc import Sequence

from assay_orchestrator.fold import FINISHED, State
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.event_pb2 import Event, NudgeKind
from assay_proto.v1.run_pb2 import RunState, StopReason, Verdict
from assay_runtime.telemetry import Counter, Histogram, label, labels, measuring

_FINISHED = [label(RunState, state) for state in sorted(FINISHED)]

_ENDED = Counter("assay.runs.ended", "{run}", "Runs that ended.", state=_FINISHED, verdict=labels(Verdict))
_STOPS = Counter("assay.runs.stops", "{run}", "Why runs ended.", reason=labels(StopReason))
_DURATION = Histogram("assay.run.duration", "s", "How long a run was driven, in all.")
_WAIT = Histogram("assay.queue.wait", "s", "How long a run was queued before a replica claimed it.")
_TAKEOVERS = Counter("assay.takeovers", "{run}", "Runs claimed after their driver died or lost its lease.")
_NUDGES = Counter("assay.nudges", "{nudge}", "Times that a model was told to do otherwise.", kind=labels(NudgeKind))
_TOKENS = Counter("assay.tokens", "{token}", "Tokens that runs spent.", type=("input", "cached", "output"))
_COST = Counter("assay.cost", "{USD}", "What runs spent on the model, in US dollars.")


def committed(state: State, entries: Sequence[Entry]) -> None:
    """Count entries that the store has just taken. `state` has them already, and may have later ones."""
    for entry in entries if measuring() else ():
        event = entry.event
        match event.WhichOneof("kind"):
            case "claimed" if event.claimed.takeover:
                _TAKEOVERS.add()
            case "claimed" if _queues(before := _before(state, event)):
                _WAIT.record(max(0, event.time.ToNanoseconds() - before.time.ToNanoseconds()) / 1e9)
            case "turn_taken":
                _count_turn(event, _before(state, event))
            case "nudged" | "call_settled" if kind := event.nudged.kind or event.call_settled.nudge.kind:
                _NUDGES.add(kind=label(NudgeKind, kind))
            case "ended":
                _ENDED.add(state=label(RunState, event.ended.state), verdict=label(Verdict, event.ended.verdict))
                _STOPS.add(reason=label(StopReason, event.ended.stop_reason))
                _DURATION.record(event.usage.run_seconds)


def _before(state: State, event: Event) -> Event:
    """The last thing that happened before the event. A change of progress only comments on what happens."""
    earlier = (entry.event for entry in reversed(state.entries) if entry.event.sequence < event.sequence)
    return next((each for each in earlier if not each.HasField("progress_changed")), Event())


def _queues(event: Event) -> bool:
    return event.WhichOneof("kind") in ("started", "resumed") or event.released.state == RunState.RUN_STATE_QUEUED


def _count_turn(event: Event, before: Event) -> None:
    total, prompt, cached, cost = (
        getattr(event.usage, name) - getattr(before.usage, name)
        for name in ("tokens", "prompt_tokens", "cached_tokens", "cost")
    )
    _TOKENS.add(prompt - cached, type="input")
    _TOKENS.add(cached, type="cached")
    _TOKENS.add(total - prompt, type="output")
    _COST.add(cost)
