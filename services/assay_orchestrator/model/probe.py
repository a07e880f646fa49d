"""What the capability probe asks, and what it makes of the answers. A failure to answer is no verdict."""

import json
import re

from assay_orchestrator.model.failures import REJECTED, ModelFailure
from assay_orchestrator.model.replies import Reply, json_object
from assay_proto.v1.run_service_pb2 import Capability, ProbeModelResponse, Tool

PRESENT = Capability.CAPABILITY_PRESENT
ABSENT = Capability.CAPABILITY_ABSENT

# A list of objects, as a report's claims are.
_ITEM = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "quantity": {"type": "integer"}},
    "required": ["name", "quantity"],
}
_ORDER = {
    "type": "object",
    "properties": {"customer": {"type": "string"}, "items": {"type": "array", "items": _ITEM}},
    "required": ["customer", "items"],
}
TOOL = Tool(name="record_order", description="Record a customer's order.", parameters=json.dumps(_ORDER))
MESSAGES = [{"role": "user", "content": "Ada orders 3 of the item 'pencil'. Record it by calling record_order."}]


def judge_tools(answer: Reply | ModelFailure) -> ProbeModelResponse:
    if isinstance(answer, ModelFailure):
        if _refuses(answer, "tool|function.call"):
            return ProbeModelResponse(tool_calling=ABSENT, structured_arguments=ABSENT, message=answer.message)
        return ProbeModelResponse(message=answer.message)
    call = next((call for call in answer.calls if call.tool == TOOL.name), None)
    if call is None:
        message = "It did not call the tool that it was asked to call."
        return ProbeModelResponse(tool_calling=ABSENT, structured_arguments=ABSENT, message=message)
    match json_object(call.arguments):
        case {"customer": str(), "items": [{"name": str(), "quantity": 3 | "3"}]}:
            arguments, message = PRESENT, "It called the tool with the right arguments."
        case _:
            arguments, message = ABSENT, "It called the tool, but not with the arguments that were asked for."
    return ProbeModelResponse(tool_calling=PRESENT, structured_arguments=arguments, message=message)


def judge_streaming(streamed: bool | ModelFailure) -> Capability.ValueType:
    if not isinstance(streamed, ModelFailure):
        return PRESENT if streamed else ABSENT
    return ABSENT if _refuses(streamed, r"\bstream") else Capability.CAPABILITY_UNSPECIFIED


def _refuses(failure: ModelFailure, feature: str) -> bool:
    """Servers say so only in words, as in "does not support tools". "Model tool-7b not found" is no refusal."""
    detail = failure.message.partition(": ")[2].lower()
    return failure.reason == REJECTED and all(re.search(words, detail) for words in (feature, "support|enable"))
