"""A run's events and budget in words, for any interface. The text is untrusted, and is the interface's to escape."""

import json
from dataclasses import dataclass
from typing import Literal

from assay.phrases import one_line, word
from assay_proto.v1.event_pb2 import CallSettled, Event, Grounded, ToolCall, TurnTaken
from assay_proto.v1.limits_pb2 import Limits, Usage
from assay_proto.v1.result_pb2 import Outcome
from assay_proto.v1.run_pb2 import ProgressState, RunState, StopReason
from assay_proto.v1.schema_pb2 import Freshness

Tone = Literal["plain", "note", "good", "warn", "bad"]


@dataclass(frozen=True)
class Line:
    tone: Tone
    # A word or two for what happened.
    label: str
    # The rest, on one line. An ellipsis ends it where it was too long.
    text: str = ""


def line(event: Event) -> Line | None:
    """None for an event that only the machinery cares about."""
    found = _line(event)
    return found and Line(found.tone, found.label, one_line(found.text))


def budget(usage: Usage, limits: Limits) -> list[str]:
    """What has been spent of each limit. Tokens, repairs and cost are left out until there are some."""
    parts = [
        f"{usage.statements}/{limits.statements} statements",
        f"{usage.database_seconds:.1f}/{limits.database_seconds:g} s database",
    ]
    if usage.repairs:
        parts.append(f"{usage.repairs}/{limits.repairs} repairs")
    if usage.tokens:
        parts += [f"{usage.turns}/{limits.turns} turns", f"{usage.tokens:,}/{limits.tokens:,} tokens"]
    if usage.cost:
        parts.append(f"${usage.cost:.4f}" + (f"/${limits.cost:g}" if limits.HasField("cost") else ""))
    return [*parts, f"{usage.run_seconds:.0f}/{limits.run_seconds:g} s"]


def _line(event: Event) -> Line | None:
    match event.WhichOneof("kind"):
        case "claimed" if event.claimed.takeover:
            return Line("warn", "taken over", "the process that drove this run was lost")
        case "grounded":
            return _grounded(event.grounded)
        case "turn_taken":
            return _turn(event.turn_taken)
        case "call_settled":
            return _settled(event.call_settled)
        case "nudged":
            return Line("warn", "reminded", event.nudged.text)
        case "model_retried":
            retry = event.model_retried
            return Line("warn", "retrying", f"{word(StopReason, retry.reason)}; waiting {retry.wait_seconds:.1f} s")
        case "compacted":
            return Line("note", "compacted", f"results up to turn {event.compacted.through_turn} are now summaries")
        case "progress_changed" if event.progress_changed.state >= ProgressState.PROGRESS_STATE_WARNING:
            return Line("warn", word(ProgressState, event.progress_changed.state), event.progress_changed.reason)
        case "released" if event.released.state == RunState.RUN_STATE_QUEUED:
            return Line("note", "handed over", "the process that drove this run is stopping")
        case "paused":
            return Line("warn", "paused", f"by {event.paused.actor}")
        case "resumed":
            note = event.resumed.note
            return Line("note", "resumed", f"by {event.resumed.actor}{f': {note}' if note else ''}")
        case "cancel_requested":
            return Line("warn", "cancelling", f"asked by {event.cancel_requested.actor}")
        case "ended":
            tone: Tone = "bad" if event.ended.state == RunState.RUN_STATE_FAILED else "note"
            return Line(tone, "ended", word(StopReason, event.ended.stop_reason))
    return None


def _grounded(grounded: Grounded) -> Line:
    grounding = grounded.grounding
    if grounding.freshness == Freshness.FRESHNESS_UNGROUNDED:
        return Line("warn", "no schema", grounding.reason)
    names = ", ".join(grounded.entities)
    shown = f"{len(grounded.entities):,} of {grounding.entity_count:,}{f': {names}' if names else ''}"
    if grounding.freshness == Freshness.FRESHNESS_STALE:
        return Line("warn", "stale schema", f"{grounding.reason} ({shown})")
    return Line("note", "schema", shown)


def _turn(turn: TurnTaken) -> Line:
    return Line("plain", f"turn {turn.turn}", "; ".join(map(_call, turn.calls)) or turn.commentary)


def _call(call: ToolCall) -> str:
    """The tool, and its first argument where that is a name, a list of names or a statement."""
    try:
        arguments = json.loads(call.arguments)
    except ValueError, RecursionError:
        return call.tool
    first = next(iter(arguments.values()), "") if isinstance(arguments, dict) else ""
    values = first if isinstance(first, list) else [first]
    return f"{call.tool} {', '.join(value for value in values if isinstance(value, str))}".rstrip()


def _settled(call: CallSettled) -> Line:
    if call.HasField("nudge"):
        return Line("warn", "sent back", call.summary)
    if call.HasField("evidence"):
        evidence = call.evidence
        name = "" if evidence.operation.startswith("query.") else f"{evidence.statement}: "
        return Line(
            "warn" if evidence.warnings else "good", evidence.id, ". ".join([name + call.summary, *evidence.warnings])
        )
    if call.outcome == Outcome.OUTCOME_OK:
        return Line("good", call.WhichOneof("detail") or "done", call.summary)
    return Line("bad" if call.outcome == Outcome.OUTCOME_FAILED else "warn", word(Outcome, call.outcome), call.summary)
