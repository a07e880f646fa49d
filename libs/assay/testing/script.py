"""What a script is asked, and what it may answer."""

import json
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# Rows are JSON, one a line, so no value can put a line of its own here.
_EVIDENCE = re.compile(r"^Evidence (E\d+):.*\n<(untrusted-\w+)>\n((?:.*\n)*?)</\2>", re.MULTILINE)


@dataclass(frozen=True)
class Request:
    """One chat completion request."""

    body: dict[str, Any]

    @property
    def messages(self) -> list[dict[str, Any]]:
        return list(self.body["messages"])

    @property
    def tools(self) -> list[str]:
        """The names of the tools on offer."""
        return [tool["function"]["name"] for tool in self.body.get("tools", ())]

    @property
    def turn(self) -> int:
        """From 1. It is read from the history, so a retried or resumed turn keeps its number."""
        return 1 + sum(message["role"] == "assistant" for message in self.messages)

    @property
    def replies(self) -> list[str]:
        """What each tool call so far came back with."""
        return [message["content"] for message in self.messages if message["role"] == "tool"]

    @property
    def evidence(self) -> dict[str, list[dict[str, str | None]]]:
        """The rows that the model has been shown, by evidence id."""
        shown = {}
        for reply in self.replies:
            if match := _EVIDENCE.search(reply):
                table = [json.loads(line) for line in match[3].split("\n") if line.startswith("[")]
                shown[match[1]] = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
        return shown


@dataclass(frozen=True)
class Reject:
    """Answer with an HTTP error, as a provider does in an outage or at a rate limit."""

    status: int
    retry_after: float | str | None = None
    message: str = "The script rejected this request."


# A tool's name, and its arguments. Text is sent as it is, so it may be broken JSON.
type Call = tuple[str, Mapping[str, Any] | str]
type Answer = str | Sequence[Call] | Reject
type Step = Callable[[Request], Answer | Awaitable[Answer]]
type Script = Sequence[Answer | Step] | Step


def history_fault(messages: Sequence[Mapping[str, Any]]) -> str | None:
    """Why a provider would refuse these messages: each tool call must be followed by exactly one result."""
    waiting: list[str] = []
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                return f"The result for {message['tool_call_id']} answers no open call."
            waiting.remove(message["tool_call_id"])
        elif waiting:
            break
        else:
            waiting = [call["id"] for call in message.get("tool_calls") or ()]
    return f"The call {waiting[0]} has no result." if waiting else None
