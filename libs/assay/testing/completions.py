"""An answer in the wire format of OpenAI's chat completions."""

import json
from collections.abc import Sequence
from typing import Any

from assay.testing.script import Call, Request

_HEAD = {"id": "chatcmpl-scripted", "created": 0, "model": "scripted"}


def completion(request: Request, answer: str | Sequence[Call]) -> tuple[str, str]:
    """The content type and the body, whole or as server-sent events, whichever was asked for."""
    message = _message(request.turn, answer)
    finish = "tool_calls" if "tool_calls" in message else "stop"
    if not request.body.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": finish}
        whole = {**_HEAD, "object": "chat.completion", "choices": [choice], "usage": _usage(request, message)}
        return "application/json", json.dumps(whole)
    choices = [{"index": 0, "delta": message}, {"index": 0, "delta": {}, "finish_reason": finish}]
    events = [json.dumps({**_HEAD, "object": "chat.completion.chunk", "choices": [choice]}) for choice in choices]
    return "text/event-stream", "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])


def _message(turn: int, answer: str | Sequence[Call]) -> dict[str, Any]:
    if isinstance(answer, str):
        return {"role": "assistant", "content": answer}
    calls = [
        {
            "index": position,
            "id": f"call_{turn}_{position}",
            "type": "function",
            "function": {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)},
        }
        for position, (name, arguments) in enumerate(answer)
    ]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def _usage(request: Request, message: dict[str, Any]) -> dict[str, int]:
    """A token for every four characters, so that budgets are spent as they would be."""
    prompt, reply = (len(json.dumps(part)) // 4 for part in (request.body, message))
    return {"prompt_tokens": prompt, "completion_tokens": reply, "total_tokens": prompt + reply}
