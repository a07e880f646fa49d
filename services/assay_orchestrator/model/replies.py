"""Turns what a model said into a message that can be stored, and that its provider will take back."""

import json
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from assay_proto.v1.event_pb2 import ToolCall
from assay_proto.v1.limits_pb2 import Usage

# As litellm has it, in OpenAI's shape.
type Message = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    # Goes back verbatim in later prompts: it carries thinking blocks and their signatures.
    message: Message
    text: str
    # As proposed, in the order of the message's tool calls.
    calls: tuple[ToolCall, ...]
    # Tokens and cost.
    usage: Usage


def read_reply(said: Message, history: Sequence[Message], usage: Usage) -> Reply:
    # JSON can carry half of a surrogate pair, which neither protobuf nor the next request could.
    message = json.loads(json.dumps(said, ensure_ascii=False).encode(errors="replace"))
    message.pop("annotations", None)  # no part of a request, so a strict server refuses it
    text = message.get("content") or ""
    taken = {call["id"] for earlier in history for call in earlier.get("tool_calls") or ()}
    calls = []
    for call in message.get("tool_calls") or ():
        function = call.get("function", {})
        proposed = ToolCall(tool=function.get("name"), arguments=function.get("arguments"))
        calls.append(proposed)
        if not call.get("id") or call["id"] in taken:
            call["id"] = secrets.token_hex(5)[:9]  # Mistral takes no other length
        taken.add(call["id"])
        call.update(type="function", function=_acceptable(proposed))
    if not calls:
        message.pop("tool_calls", None)
        message["content"] = text if text.strip() else "(no reply)"  # providers refuse an empty turn
    return Reply(message, text, tuple(calls), usage)


def _acceptable(call: ToolCall) -> dict[str, str]:
    """Providers refuse a history with an odd name or broken arguments, even where their own model wrote them."""
    return {
        "name": re.sub(r"[^A-Za-z0-9_-]", "_", call.tool)[:64] or "unnamed",
        "arguments": "{}" if json_object(call.arguments) is None else call.arguments,
    }


def json_object(text: str) -> dict[str, Any] | None:
    try:
        value = from_json(text, allow_inf_nan=False)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def estimate_tokens(*parts: object) -> int:
    return len(json.dumps(parts, ensure_ascii=False)) // 4
