"""Proposes a checkup's calls in place of a model: every reading that the engine has, then the report on them."""

import json

from assay_orchestrator import checkup
from assay_orchestrator.artifacts import Artifacts
from assay_orchestrator.fold import State
from assay_orchestrator.tools.report_compose import arguments_of
from assay_proto.v1.event_pb2 import ToolCall

# Few enough that a checkup never takes all of a connection's slots.
_AT_ONCE = 4


async def propose(state: State, artifacts: Artifacts) -> list[ToolCall]:
    kinds = state.connection.traits.readings
    calls = [entry.event.call_settled for entry in state.entries if entry.event.HasField("call_settled")]
    if left := kinds[len(calls) :]:
        return [ToolCall(tool="monitor_snapshot", arguments=json.dumps({"kind": kind})) for kind in left[:_AT_ONCE]]
    read = await artifacts.of(state.run.evidence)
    readings = [
        checkup.Reading(
            kind,
            call.evidence.id,
            read[call.evidence.id].result if call.HasField("evidence") else None,
            call.failure.message or call.denial.message,
        )
        for kind, call in zip(kinds, calls, strict=False)
    ]
    lacking = [kind for kind in checkup.READINGS if kind not in kinds]
    report = checkup.report(readings, lacking, state.connection.traits.entity_noun)
    return [ToolCall(tool="report_compose", arguments=arguments_of(report))]
