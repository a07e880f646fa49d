"""A run's ledger as a conversation. Each turn only adds to the one before, so providers' caches hit."""

import json
from collections.abc import Mapping

from assay_orchestrator.checkup import READINGS
from assay_orchestrator.fold import State
from assay_orchestrator.model import Message
from assay_orchestrator.prompts.previews import FULL, SUMMARY, preview
from assay_orchestrator.prompts.text import render
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.connection_pb2 import Traits
from assay_proto.v1.report_pb2 import Evidence
from assay_proto.v1.result_pb2 import Artifact
from assay_proto.v1.run_pb2 import Mode, Run

# The share of the model's window at which older results are compacted.
_CROWDED = 0.8
# Rows of figures make more tokens for their length than prose does.
_CHARACTERS_PER_TOKEN = 3


def instructions(mode: Mode.ValueType, workflow: str, traits: Traits) -> str:
    lacking = [kind for kind in READINGS if kind not in traits.readings]
    return render("agent" if mode == Mode.MODE_AGENT else "planning", workflow=workflow, traits=traits, lacking=lacking)


def conversation(state: State, artifacts: Mapping[str, Artifact]) -> list[Message]:
    run = state.run
    messages: list[Message] = [
        {"role": "system", "content": instructions(run.mode, run.workflow, state.connection.traits)}
    ]
    # What the user says while calls are open waits until they have their results, as providers require.
    remarks: list[str] = []
    call_ids: list[str] = []
    for entry in state.entries:
        event = entry.event
        match event.WhichOneof("kind"):
            case "grounded":
                opening = render(
                    "opening",
                    run=run,
                    traits=state.connection.traits,
                    schema=entry.text,
                    recaps=state.entries[0].recaps,
                )
                remarks.insert(0, opening)
            case "nudged":
                remarks.append(event.nudged.text)
            case "resumed" if event.resumed.note:
                remarks.append(render("note", note=event.resumed.note))
            case "turn_taken":
                messages += [*_said(remarks), json.loads(entry.text)]
                remarks, call_ids = [], [call["id"] for call in messages[-1].get("tool_calls") or ()]
            case "call_settled":
                content = reply(entry, artifacts, compact=event.call_settled.turn <= state.compacted_through)
                call_id = call_ids[event.call_settled.position]
                messages.append({"role": "tool", "tool_call_id": call_id, "content": content})
    return messages + _said(remarks)


def reply(entry: Entry, artifacts: Mapping[str, Artifact], *, compact: bool = False) -> str:
    """What a settled call tells whoever proposed it."""
    call = entry.event.call_settled
    if call.HasField("evidence"):
        return preview(call.evidence, artifacts[call.evidence.id].result, SUMMARY if compact else FULL)
    if compact and call.HasField("schema"):
        return "This was removed to save room. Ask again if you need it."
    return entry.text


def evidence_shown(state: State) -> list[Evidence]:
    """What the run read itself. Evidence that a follow-up inherits is only listed."""
    return state.run.evidence[len(state.entries[0].event.started.run.evidence) :]


def compaction(state: State, messages: list[Message], window: int) -> int:
    """The turn through which results should now shrink to summaries, or 0. The latest turn's are still unread."""
    through = state.turn.turn - 1
    if through <= state.compacted_through:
        return 0
    characters = sum(
        len(message.get("content") or "") + len(str(message.get("tool_calls", ""))) for message in messages
    )
    # The provider's own count of the last prompt includes the tools, and whatever else it adds.
    unread = sum(len(message["content"]) for message in messages[len(messages) - state.settled :])
    tokens = max(characters / _CHARACTERS_PER_TOKEN, state.turn_cost.tokens + unread / _CHARACTERS_PER_TOKEN)
    return through if tokens > _CROWDED * window else 0


def recap(run: Run) -> str:
    """A finished run, as its follow-ups are told of it."""
    return render("recap", run=run)


def topic(run: Run) -> str:
    """What a follow-up's schema is packed for beside its own question, since "And last year?" names no table."""
    statements = [run.plan.statement, *(evidence.statement for evidence in run.evidence[-3:])]
    return "\n".join(text[:1000] for text in [run.objective, *statements] if text)


def _said(remarks: list[str]) -> list[Message]:
    return [{"role": "user", "content": "\n\n".join(remarks)}] if remarks else []
