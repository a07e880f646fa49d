"""Loopback endpoints that speak each provider's wire format, as its API reference describes it.

A wire says what the model sends back at each turn. Like its provider, it refuses a request in which an earlier
turn, with its signatures, has not come back as it was sent, or in which a call has no result.
"""

import json
import resource
import threading
import traceback
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

KEY = "sk-0123456789-not-a-real-key"


def allow_many_sockets():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))


def signature(turn):
    return f"c2lnbmVk+/{turn}A=="


def thought(turn):
    return f"Step {turn}: «think»\n  twice. "


@contextmanager
def endpoint(respond):
    """`respond(request)` gives a JSON body, or (status, body, headers). A failed assertion becomes a 400."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request := SimpleNamespace(path=self.path, headers=self.headers, body=body))
            try:
                answer = respond(request)
            except Exception as error:
                answer = 400, {"error": {"message": traceback.extract_tb(error.__traceback__)[-1].line}}, {}
            status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
            self.send_response_only(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", requests=requests)
        finally:
            server.shutdown()


class Wire:
    """`turns` has a list of (tool, arguments) for each turn. Each turn reports 1,000 tokens in and 50 out."""

    suffix = ""
    variable = None
    cached = 0

    def __init__(self, turns):
        self.turns = turns

    def settings(self, url):
        return {"name": self.name, "api_base": url + self.suffix, "probe": False}

    def calls(self, turn):
        return [(f"call_{turn}_{position}", *call) for position, call in enumerate(self.turns[turn])]


class Compatible(Wire):
    """Chat completions, from a server that wants no key and wants its reasoning back."""

    name = "openai/local-model"
    suffix = "/v1"

    def said(self, turn):
        calls = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for id, name, arguments in self.calls(turn)
        ]
        return {"role": "assistant", "content": f"Turn {turn}.", "tool_calls": calls, **self.reasoning(turn)}

    def reasoning(self, turn):
        return {"reasoning_content": thought(turn)}

    def __call__(self, request):
        assert request.path == "/v1/chat/completions"
        assert not self.variable or request.headers["Authorization"] == f"Bearer {KEY}"
        assert request.body.keys() <= {"model", "messages", "tools", "max_tokens", "max_completion_tokens"}
        assert all(tool["function"]["parameters"]["type"] == "object" for tool in request.body["tools"])
        messages = request.body["messages"]
        places = [place for place, message in enumerate(messages) if message["role"] == "assistant"]
        for turn, place in enumerate(places):
            assert messages[place] == self.said(turn)
            ids = [call[0] for call in self.calls(turn)]
            assert [message["tool_call_id"] for message in messages[place + 1 :][: len(ids)]] == ids
        message = {**self.said(len(places)), "refusal": None, "annotations": []}
        usage = {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": request.body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}],
            "usage": {**usage, "prompt_tokens_details": {"cached_tokens": self.cached}},
        }


class OpenAI(Compatible):
    name = "openai/gpt-5"
    variable = "OPENAI_API_KEY"
    cached = 800

    def reasoning(self, turn):
        return {}


class OpenAIResponses(Wire):
    """litellm takes OpenAI's newer models to this API."""

    name = "openai/responses/gpt-5"
    suffix = "/v1"
    variable = "OPENAI_API_KEY"
    cached = 800

    def said(self, turn):
        summary = [{"type": "summary_text", "text": thought(turn)}]
        reasoning = {"type": "reasoning", "id": f"rs_{turn}", "summary": summary, "encrypted_content": signature(turn)}
        calls = [
            {"type": "function_call", "call_id": id, "name": name, "arguments": json.dumps(arguments)}
            for id, name, arguments in self.calls(turn)
        ]
        return [reasoning, *calls]

    def __call__(self, request):
        assert request.path == "/v1/responses"
        assert request.headers["Authorization"] == f"Bearer {KEY}"
        assert all(tool["parameters"]["type"] == "object" for tool in request.body["tools"])
        items = request.body["input"]
        places = [place for place, item in enumerate(items) if item.get("type") == "reasoning"]
        for turn, place in enumerate(places):
            assert items[place:][: len(self.said(turn))] == self.said(turn)
        results = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
        assert results == [call[0] for turn in range(len(places)) for call in self.calls(turn)]
        usage = {"input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050}
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1,
            "status": "completed",
            "model": request.body["model"],
            "output": self.said(len(places)),
            "usage": {**usage, "input_tokens_details": {"cached_tokens": self.cached}},
        }


class Anthropic(Wire):
    name = "anthropic/claude-sonnet-4-5"
    variable = "ANTHROPIC_API_KEY"
    cached = 800

    def settings(self, url):
        return {**super().settings(url), "params": {"thinking": {"type": "enabled", "budget_tokens": 1024}}}

    def said(self, turn):
        return [
            {"type": "thinking", "thinking": thought(turn), "signature": signature(turn)},
            {"type": "redacted_thinking", "data": signature(turn)[::-1]},
            {"type": "text", "text": f"Turn {turn}."},
            *({"type": "tool_use", "id": id, "name": name, "input": input} for id, name, input in self.calls(turn)),
        ]

    def __call__(self, request):
        assert request.path == "/v1/messages"
        assert request.headers["x-api-key"] == KEY
        assert request.headers["anthropic-version"]
        assert request.body["max_tokens"] > request.body["thinking"]["budget_tokens"]
        assert all(tool["input_schema"]["type"] == "object" for tool in request.body["tools"])
        messages = request.body["messages"]
        for turn, (said, results) in enumerate(zip(messages[1::2], messages[2::2], strict=True)):
            assert said == {"role": "assistant", "content": self.said(turn)}
            ids = [call[0] for call in self.calls(turn)]
            assert [block["tool_use_id"] for block in results["content"][: len(ids)]] == ids
        usage = {"input_tokens": 100, "cache_creation_input_tokens": 100, "cache_read_input_tokens": self.cached}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": request.body["model"],
            "content": self.said(len(messages) // 2),
            "stop_reason": "tool_use",
            "stop_sequence": None,
            "usage": {**usage, "output_tokens": 50},
        }


class Gemini(Wire):
    """Of a turn's calls, only the first has a signature."""

    name = "gemini/gemini-3-flash-preview"
    suffix = "/v1beta"
    variable = "GEMINI_API_KEY"
    cached = 800

    def said(self, turn):
        parts = [{"functionCall": {"name": name, "args": arguments}} for _, name, arguments in self.calls(turn)]
        parts[0]["thoughtSignature"] = signature(turn)
        return parts

    def __call__(self, request):
        assert request.path == "/v1beta/models/gemini-3-flash-preview:generateContent"
        assert request.headers["x-goog-api-key"] == KEY
        # The API takes a field's name in either case.
        text = json.dumps(request.body).replace('"function_call"', '"functionCall"')
        contents = json.loads(text.replace('"function_response"', '"functionResponse"'))["contents"]
        assert "$ref" not in text or "parametersJsonSchema" in text
        places = [place for place, content in enumerate(contents) if content.get("role") == "model"]
        for turn, place in enumerate(places):
            for part in contents[place]["parts"]:
                part["functionCall"].pop("id", None)
            assert contents[place]["parts"] == self.said(turn)
            names = [call[1] for call in self.calls(turn)]
            assert [part["functionResponse"]["name"] for part in contents[place + 1]["parts"][: len(names)]] == names
        usage = {"promptTokenCount": 1000, "candidatesTokenCount": 30, "thoughtsTokenCount": 20}
        return {
            "candidates": [{"content": {"role": "model", "parts": self.said(len(places))}, "finishReason": "STOP"}],
            "usageMetadata": {**usage, "cachedContentTokenCount": self.cached, "totalTokenCount": 1050},
        }


class Ollama(Wire):
    name = "ollama/qwen3:8b"

    def said(self, turn):
        calls = [{"function": {"name": name, "arguments": arguments}} for _, name, arguments in self.calls(turn)]
        return {"role": "assistant", "content": f"Turn {turn}.", "thinking": thought(turn), "tool_calls": calls}

    def __call__(self, request):
        assert request.path == "/api/chat"
        assert request.body["stream"] is False
        assert all(tool["function"]["parameters"]["type"] == "object" for tool in request.body["tools"])
        messages = request.body["messages"]
        places = [place for place, message in enumerate(messages) if message["role"] == "assistant"]
        for turn, place in enumerate(places):
            calls = [{"function": call["function"]} for call in messages[place]["tool_calls"]]
            assert {**messages[place], "tool_calls": calls}.items() >= self.said(turn).items()
            assert [message["role"] for message in messages[place + 1 :][: len(calls)]] == ["tool"] * len(calls)
        return {
            "model": request.body["model"],
            "created_at": "2026-01-01T00:00:00Z",
            "message": self.said(len(places)),
            "done": True,
            "done_reason": "stop",
            "prompt_eval_count": 1000,
            "eval_count": 50,
        }


WIRES = [OpenAI, OpenAIResponses, Anthropic, Gemini, Ollama, Compatible]
