from pydantic import Field

from assay_orchestrator.tools.call import Answer, Call
from assay_orchestrator.tools.tool import Arguments, Tool
from assay_proto.internal.v1.action_pb2 import Action, Monitor
from assay_runtime.operations import Operation


class Reading(Arguments):
    kind: str = Field(min_length=1, max_length=100)


async def handle(call: Call, arguments: Reading) -> Answer:
    return await call.execute(Action(monitor=Monitor(kind=arguments.kind)), "")


TOOL = Tool(
    "monitor_snapshot",
    Operation.MONITOR_SNAPSHOT,
    "One reading of the live server. Kinds: ",
    Reading,
    handle,
    suits=lambda traits: bool(traits.readings),
    particulars=lambda traits: ", ".join(traits.readings),
)
