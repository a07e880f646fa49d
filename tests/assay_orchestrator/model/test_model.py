import asyncio
import json
import socket
import time
from email.utils import formatdate

import pytest
from pydantic import ValidationError

from assay.testing import Reject, ScriptedModel
from assay_orchestrator.model import Reply
from assay_orchestrator.model.failures import RATE_LIMITED, REJECTED, TIMED_OUT, UNAVAILABLE
from assay_proto.v1.run_pb2 import StopReason
from assay_runtime.settings.model import ModelSettings
from tests.support.providers import KEY, allow_many_sockets, endpoint

HELLO = {"choices": [{"index": 0, "message": {"role": "assistant", "content": "Hello. " * 40}}]}
USAGE = {"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 800}}


def in_order(*answers):
    remaining = iter(answers)
    return lambda _: next(remaining)


async def forever(_):
    await asyncio.Event().wait()


async def test_retry_after_is_waited_out(connect, ask, retries):
    times = []
    script = in_order(Reject(429, retry_after=0.3), "Hello.")
    with ScriptedModel(lambda request: times.append(time.monotonic()) or script(request)) as scripted:
        reply = await ask(connect(**scripted.settings))
    assert reply.text == "Hello."
    assert [event.reason for event in retries] == [RATE_LIMITED]
    assert times[1] - times[0] >= 0.3


@pytest.mark.parametrize("header", [lambda: 3600, lambda: formatdate(time.time() + 3600, usegmt=True)])
async def test_a_wait_past_the_deadline_is_not_begun(connect, ask, retries, header):
    with ScriptedModel([Reject(429, retry_after=header())]) as scripted:
        failure = await ask(connect(**scripted.settings))
    assert (failure.reason, retries) == (RATE_LIMITED, [])
    assert failure.retry_after == pytest.approx(3600, abs=60)


async def test_a_dead_endpoint_is_given_up(connect, ask, retries, monkeypatch):
    monkeypatch.setattr("random.uniform", lambda *_: 0.001)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        failure = await ask(connect(name="openai/x", api_base=f"http://127.0.0.1:{closed.getsockname()[1]}/v1"))
    assert (failure.reason, len(retries)) == (UNAVAILABLE, 4)
    assert "model.api_base" in failure.message


async def test_a_silent_model_times_out_after_one_retry(connect, ask, retries):
    with ScriptedModel(forever) as scripted:
        failure = await ask(connect(**scripted.settings, timeout="100ms"))
    assert (failure.reason, len(retries)) == (TIMED_OUT, 1)


async def test_the_deadline_cuts_a_request_short(connect, ask):
    with ScriptedModel(forever) as scripted:
        failure = await ask(connect(**scripted.settings), seconds=0.2)
    assert failure.reason == StopReason.STOP_REASON_DEADLINE


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", b"", {"choices": []}, {"choices": [{"message": 7}]}, []])
async def test_an_answer_that_is_no_completion_is_a_failure(connect, ask, body):
    with endpoint(lambda _: body) as server:
        failure = await ask(connect(name="openai/x", api_base=server.url), seconds=0.2)
    assert not isinstance(failure, Reply)
    assert "Traceback" not in failure.message


async def test_a_name_without_a_provider_is_explained(connect, ask):
    with ScriptedModel([]) as scripted:
        failure = await ask(connect(name="my-model", api_base=scripted.api_base))
    assert failure.reason == REJECTED
    assert "openai/my-model" in failure.message


@pytest.mark.parametrize(
    ("settings", "left", "sent"),
    [
        ({}, 400_000, {}),
        ({}, 1011, {"max_tokens": 1000}),
        ({"params": {"max_tokens": 500, "temperature": 0}}, 1011, {"max_tokens": 500, "temperature": 0}),
        ({"params": {"max_completion_tokens": 5000}}, 1011, {"max_completion_tokens": 1000}),
    ],
)
async def test_a_reply_is_capped_by_what_is_left(connect, ask, settings, left, sent):
    with ScriptedModel(["Hello."]) as scripted:
        await ask(connect(**scripted.settings, **settings), max_tokens=left)
    [request] = scripted.requests
    assert request.body == {"model": "scripted", "messages": request.messages, **sent}


async def test_a_prompt_past_the_budget_is_not_sent(connect, ask):
    with ScriptedModel(["Hello."]) as scripted:
        failure = await ask(connect(**scripted.settings), max_tokens=5)
    assert (failure.reason, scripted.requests) == (StopReason.STOP_REASON_TOKEN_LIMIT, [])


@pytest.mark.parametrize(
    ("name", "price", "millionths"),
    [
        ("openai/x", None, None),
        ("openai/x", {"input": 0, "output": 0}, 0),
        ("openai/x", {"input": 2, "output": 10}, 2500),
        ("openai/gpt-4o", {"input": 2, "output": 10, "cached_input": 0.5}, 1300),
        ("openai/gpt-4o", None, 200 * 2.5 + 800 * 1.25 + 50 * 10),
    ],
)
async def test_cost(connect, ask, name, price, millionths):
    with endpoint(lambda _: {**HELLO, "usage": USAGE}) as server:
        model = connect(name=name, api_base=server.url, price=price)
        reply = await ask(model)
    assert await model.priced() == (millionths is not None)
    assert reply.usage.cost * 1e6 == pytest.approx(millionths or 0)


async def test_unreported_usage_is_estimated(connect, ask):
    with endpoint(lambda _: HELLO) as server:
        reply = await ask(
            connect(name="openai/gpt-4o", api_base=server.url), [{"role": "user", "content": "hi " * 400}]
        )
    assert 250 < reply.usage.prompt_tokens < 500
    assert 50 < reply.usage.tokens - reply.usage.prompt_tokens < 120
    assert reply.usage.cost > 0


@pytest.mark.parametrize(
    ("settings", "window"),
    [({}, 24_576), ({"name": "openai/gpt-4o"}, 128_000 - 8192), ({"context_window": 4096}, 3072)],
)
async def test_the_window_leaves_room_for_a_reply(connect, settings, window):
    with ScriptedModel([]) as scripted:
        assert await connect(**scripted.settings | settings).window() == window


async def test_no_credential_is_repeated(connect, ask, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    echo = {"error": {"message": f"{KEY} header-secret \ud800\n" + "x" * 9000}}
    with endpoint(lambda _: (400, echo, {})) as server:
        headers = {"X-Gateway-Token": "Bearer header-secret"}
        failure = await ask(connect(name="openai/x", api_base=server.url, params={"extra_headers": headers}))
    assert failure.message.startswith("openai/x rejected the request: [hidden] [hidden] ? xx")
    assert len(failure.message) < 400


async def test_no_pool_holds_requests_back(connect, ask):
    allow_many_sockets()
    everyone = asyncio.Barrier(510)

    async def together(_):
        return str(await everyone.wait())

    with ScriptedModel(together) as scripted:
        model = connect(**scripted.settings)
        replies = await asyncio.gather(*(ask(model) for _ in range(everyone.parties)))
    assert len({reply.text for reply in replies}) == everyone.parties


async def test_closing_one_model_leaves_another_its_connection(connect, ask, retries):
    async def close_the_other(_):
        await other.aclose()
        return "Hello."

    with ScriptedModel(close_the_other) as scripted:
        model, other = connect(**scripted.settings), connect(**scripted.settings)
        await other.window()
        assert ((await ask(model)).text, retries) == ("Hello.", [])


async def test_broken_calls_reach_the_run_as_proposed(connect, ask):
    with ScriptedModel([[("query read!", '{"statement": "SEL'), ("a", '{"x":1}{"x":2}')]]) as scripted:
        reply = await ask(connect(**scripted.settings))
    assert [(call.tool, call.arguments) for call in reply.calls] == [
        ("query read!", '{"statement": "SEL'),
        ("a", '{"x":1}{"x":2}'),
    ]
    assert [json.loads(call["function"]["arguments"]) for call in reply.message["tool_calls"]] == [{}, {}]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"api_base": "127.0.0.1:8000"}, "expected a URL"),
        ({"api_base": f"http://me:{KEY}@127.0.0.1/"}, "no user or password"),
        ({"params": {"api_key": KEY}}, "environment variable"),
        ({"params": {"stream": True}}, "Assay sets it"),
        ({"price": {"input": 1}}, "output"),
        ({"context_window": 100}, "2048"),
    ],
)
def test_bad_settings_are_named(settings, words):
    with pytest.raises(ValidationError, match=words) as raised:
        ModelSettings(**settings)
    assert KEY not in str(raised.value)
