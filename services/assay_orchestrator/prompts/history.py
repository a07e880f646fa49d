"""A run's ledger as a conversation. Each turn only adds to the one before, so providers' caches hit."""

import json
from collections.abc import Mapping

from cachetools import LRUCache, cached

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


@cached(LRUCache(256), key=lambda mode, workflow, traits: (mode, workflow, traits.SerializeToString()))
def instructions(mode: Mode.ValueType, workflow: str, traits: Traits) -> str:
    lacking = [kind for kind in READINGS if kind not in traits.readings]
    return render("agent" if mode == Mode.MODE_AGENT else "planning", workflow=workflow, traits=traits, lacking=lacking)


class Conversation:
    """The messages of one run. Each entry is worded once, until a compaction has them worded anew."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._begin()

    def messages(self, artifacts: Mapping[str, Artifact]) -> list[Message]:
        if self._compacted_through != self._state.compacted_through:
            self._begin()
        for entry in self._state.entries[self._entries_read :]:
            self._add(entry, artifacts)
            self._entries_read += 1
        return self._messages + _said(self._remarks)

    def _begin(self) -> None:
        state = self._state
        system = instructions(state.run.mode, state.run.workflow, state.connection.traits)
        self._messages: list[Message] = [{"role": "system", "content": system}]
        # What the user says while calls are open waits until they have their results, as providers require.
        self._remarks: list[str] = []
        self._call_ids: list[str] = []
        self._entries_read, self._compacted_through = 0, state.compacted_through

    def _add(self, entry: Entry, artifacts: Mapping[str, Artifact]) -> None:
        state, event = self._state, entry.event
        match event.WhichOneof("kind"):
            case "grounded":
                traits, recaps = state.connection.traits, state.entries[0].recaps
                self._remarks.insert(
                    0, render("opening", run=state.run, traits=traits, schema=entry.text, recaps=recaps)
                )
            case "nudged":
                self._remarks.append(event.nudged.text)
            case "resumed" if event.resumed.note:
                self._remarks.append(render("note", note=event.resumed.note))
            case "turn_taken":
                self._messages += [*_said(self._remarks), json.loads(entry.text)]
                self._remarks, self._call_ids = [], [call["id"] for call in self._messages[-1].get("tool_calls") or ()]
            case "call_settled":
                content = reply(entry, artifacts, compact=event.call_settled.turn <= state.compacted_through)
                call_id = self._call_ids[event.call_settled.position]
                self._messages.append({"role": "tool", "tool_call_id": call_id, "content": content})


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
