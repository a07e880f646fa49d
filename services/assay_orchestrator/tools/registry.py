"""Which tools a run is offered, and how a proposed call finds its handler."""

from collections.abc import Sequence
from typing import Any

from cachetools import LRUCache, cached
from pydantic import ValidationError

from assay_orchestrator.prompts import nudge
from assay_orchestrator.tools import (
    artifact_chart,
    monitor_snapshot,
    profile_table,
    query_explain,
    query_read,
    report_compose,
    schema,
)
from assay_orchestrator.tools.call import Answer, Call, sent_back
from assay_orchestrator.tools.tool import Tool
from assay_orchestrator.workflows import WORKFLOWS
from assay_proto.v1 import run_service_pb2
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.event_pb2 import NudgeKind
from assay_proto.v1.run_pb2 import Mode

_ALL: list[Tool[Any]] = [
    schema.SEARCH,
    schema.DESCRIBE,
    query_read.TOOL,
    query_explain.TOOL,
    profile_table.TOOL,
    monitor_snapshot.TOOL,
    artifact_chart.TOOL,
    report_compose.TOOL,
]
TOOLS = {tool.name: tool for tool in _ALL}


@cached(LRUCache(256), key=lambda mode, workflow, connection: (mode, workflow, connection.SerializeToString()))
def offered(mode: Mode.ValueType, workflow: str, connection: Connection) -> Sequence[run_service_pb2.Tool]:
    if mode != Mode.MODE_AGENT:
        return ()
    operations = WORKFLOWS[workflow].operations - set(connection.denied_operations)
    traits = connection.traits
    return [tool.definition(traits) for tool in _ALL if tool.operation in operations and tool.suits(traits)]


async def perform(call: Call) -> Answer:
    """A real tool goes to the gate even if it was not offered: refusing it, on the record, is the gate's job."""
    name, run = call.proposed.tool, call.state.run
    if (tool := TOOLS.get(name)) is None:
        known = [each.name for each in offered(run.mode, run.workflow, call.state.connection)]
        return sent_back(nudge(NudgeKind.NUDGE_KIND_UNKNOWN_TOOL, tool=name, known=known), "no such tool")
    try:
        arguments = tool.arguments.model_validate_json(call.proposed.arguments or "{}")
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, problem['loc']))[:80] or 'arguments'}: {problem['msg'].removeprefix('Value error, ')}"
            for problem in error.errors()[:5]
        ]
        return sent_back(nudge(NudgeKind.NUDGE_KIND_BAD_ARGUMENTS, tool=name, problems=problems), problems[0])
    return await tool.handle(call, arguments)
