import json

import pytest

from assay_orchestrator.model import Reply
from assay_orchestrator.model.failures import RATE_LIMITED, REJECTED, UNAUTHORIZED, UNAVAILABLE
from assay_orchestrator.model.probe import TOOL
from tests.support.providers import KEY, WIRES, Anthropic, Gemini, Ollama, OpenAI, endpoint, signature

OPENING = [{"role": "system", "content": "Keep the books."}, {"role": "user", "content": "Who ordered?"}]
TURNS = [
    [(TOOL.name, {"customer": "Zoë", "items": []}), (TOOL.name, {"customer": "Ben", "items": [{"quantity": 2}]})],
    [(TOOL.name, {"customer": "Ada"})],
    [(TOOL.name, {})],
]


@pytest.fixture(params=WIRES)
def wire(request, monkeypatch):
    if request.param.variable:
        monkeypatch.setenv(request.param.variable, KEY)
    return request.param(TURNS)


def after(reply):
    """The turn as the ledger gives it back, and a result for each call."""
    message = json.loads(json.dumps(reply.message))
    return [message, *({"role": "tool", "tool_call_id": call["id"], "content": "ok"} for call in message["tool_calls"])]


async def test_a_conversation_comes_back_intact(wire, connect, ask):
    messages = list(OPENING)
    with endpoint(wire) as server:
        for calls in TURNS:
            before = json.dumps(messages)
            reply = await ask(connect(**wire.settings(server.url)), messages, [TOOL])
            assert isinstance(reply, Reply), reply
            assert [(call.tool, json.loads(call.arguments)) for call in reply.calls] == calls
            usage = reply.usage
            assert (usage.tokens, usage.prompt_tokens, usage.cached_tokens) == (1050, 1000, wire.cached)
            assert (usage.cost > 0) == bool(wire.variable)
            assert json.dumps(messages) == before
            messages += after(reply)
    assert len(server.requests) == len(TURNS)


@pytest.mark.parametrize("wire", [Anthropic, Gemini], indirect=True)
async def test_the_endpoints_refuse_an_altered_signature(wire, connect, ask):
    with endpoint(wire) as server:
        model = connect(**wire.settings(server.url))
        history = json.dumps(OPENING + after(await ask(model, OPENING, [TOOL])))
        failure = await ask(model, json.loads(history.replace(signature(0), signature(9))), [TOOL])
    assert failure.reason == REJECTED


@pytest.mark.parametrize(
    ("status", "reason", "requests"),
    [
        (400, REJECTED, 1),
        (401, UNAUTHORIZED, 1),
        (403, UNAUTHORIZED, 1),
        (404, REJECTED, 1),
        (429, RATE_LIMITED, 7),
        (500, UNAVAILABLE, 5),
        (529, UNAVAILABLE, 5),
    ],
)
async def test_a_status_has_its_reason_and_retries(wire, connect, ask, retries, capfd, status, reason, requests):
    body = {"error": {"message": f"No, {KEY if wire.variable else ''}.", "code": status}}
    with endpoint(lambda _: (status, body, {"Retry-After": "0"})) as server:
        failure = await ask(connect(**wire.settings(server.url)))
    assert (failure.reason, len(server.requests)) == (reason, requests)
    assert [(event.reason, event.wait_seconds) for event in retries] == [(reason, 0)] * (requests - 1)
    assert failure.message.startswith(wire.name)
    assert KEY not in failure.message
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("kind", [OpenAI, Anthropic, Gemini])
async def test_a_missing_key_names_its_variable(kind, connect, ask, retries):
    with endpoint(lambda _: (401, {"error": {"message": "Who?"}}, {})) as server:
        failure = await ask(connect(**kind([]).settings(server.url)))
    assert (failure.reason, retries) == (UNAUTHORIZED, [])
    assert "needs a key: set" in failure.message
    assert kind.variable in failure.message


async def test_openai_is_not_asked_without_a_key_unless_api_base_says_so(connect, ask):
    with endpoint(OpenAI([])) as server:
        failure = await ask(connect(name=OpenAI.name, params={"base_url": server.url}))
    assert (failure.message, server.requests) == ("openai/gpt-5 needs a key: set OPENAI_API_KEY.", [])


@pytest.mark.parametrize("wire", [Anthropic], indirect=True)
async def test_anthropic_gets_cache_markers_and_its_cache_prices(wire, connect, ask):
    with endpoint(wire) as server:
        model = connect(**wire.settings(server.url))
        reply = await ask(model, OPENING + after(await ask(model, OPENING, [TOOL])), [TOOL])
    body = server.requests[-1].body
    marked = [body["system"][-1], body["messages"][-1]["content"][-1]]
    assert [block["cache_control"] for block in marked] == [{"type": "ephemeral"}] * 2
    assert reply.usage.cost == pytest.approx((100 * 3 + 100 * 3.75 + 800 * 0.3 + 50 * 15) / 1e6)


@pytest.mark.parametrize(
    ("settings", "context"),
    [({}, 32768), ({"name": "ollama/llama3.1"}, 32768), ({"name": "ollama_chat/x", "context_window": 8000}, 8000)],
)
async def test_ollama_gets_a_context_that_holds_the_prompt(connect, ask, settings, context):
    with endpoint(wire := Ollama(TURNS)) as server:
        model = connect(**wire.settings(server.url) | settings)
        await ask(model, OPENING, [TOOL])
    [request] = server.requests
    assert (request.body["options"], request.body["truncate"]) == ({"num_ctx": context}, False)
    assert await model.window() == context * 3 // 4
