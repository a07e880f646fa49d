import asyncio
import json
import subprocess
import sys
import threading
from urllib.parse import urlsplit

import pytest

from assay.testing import Reject, Request, ScriptedModel
from tests.support.providers import allow_many_sockets

USER = {"role": "user", "content": "Hello?"}
SAID = {"role": "assistant", "content": "Hello."}
CALLED = {"role": "assistant", "tool_calls": [{"id": "a"}, {"id": "b"}]}


def result(call, content=""):
    return {"role": "tool", "tool_call_id": call, "content": content}


async def post(model, *messages):
    """The status, the head and the body."""
    body = json.dumps({"messages": messages}).encode()
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(model.api_base).port)
    writer.write(b"POST /v1/chat/completions HTTP/1.1\r\nConnection: close\r\nContent-Length: %d\r\n\r\n" % len(body))
    writer.write(body)
    head, _, text = (await reader.read()).decode().partition("\r\n\r\n")
    writer.close()
    return int(head.split()[1]), head, json.loads(text)


async def said(model, *messages):
    return (await post(model, *messages))[2]["choices"][0]["message"]


async def test_the_history_picks_the_answer():
    with ScriptedModel([[("look", {"at": 1}), ("look", "{cut")], lambda request: f"Turn {request.turn}."]) as model:
        assert (await said(model, USER, SAID, USER))["content"] == "Turn 2."
        calls = (await said(model, USER))["tool_calls"]
    assert [call["function"]["arguments"] for call in calls] == ['{"at": 1}', "{cut"]
    assert calls[0]["id"] != calls[1]["id"]
    assert [request.turn for request in model.requests] == [2, 1]


@pytest.mark.parametrize(
    ("script", "messages", "words"),
    [
        (["", ""], [USER, CALLED, result("a")], "b has no result"),
        (["", ""], [USER, CALLED, result("a"), USER, result("b")], "b has no result"),
        (["", ""], [USER, CALLED, result("a"), result("b"), result("b")], "b answers no open call"),
        (["Hello."], [USER, SAID, USER], "no answer for turn 2"),
        (lambda request: request.evidence["E1"], [USER], "KeyError('E1')"),
    ],
)
async def test_a_fault_is_a_400_that_says_why(script, messages, words):
    with ScriptedModel(script) as model:
        status, _, body = await post(model, *messages)
    assert status == 400
    assert words in body["error"]["message"]


async def test_a_rejection_has_its_status_and_header():
    with ScriptedModel([Reject(429, retry_after=2)]) as model:
        status, head, _ = await post(model, USER)
    assert status == 429
    assert "Retry-After: 2" in head


def test_evidence_is_read_from_tool_replies():
    rows = "\n".join(json.dumps(row, ensure_ascii=False) for row in [["a", "b"], ["x\u2028y", None], ["\n[1]", "2"]])
    shown = f"Evidence E3: 2 rows, cut\n<untrusted-0a>\n{rows}\n</untrusted-0a>\n[a warning]"
    empty = 'Evidence E4: 0 rows\n<untrusted-0a>\n["a"]\n</untrusted-0a>'
    request = Request({"messages": [USER, result("a", "Denied."), result("b", shown), result("c", empty)]})
    assert request.replies == ["Denied.", shown, empty]
    assert request.evidence == {"E3": [{"a": "x\u2028y", "b": None}, {"a": "\n[1]", "b": "2"}], "E4": []}


@pytest.mark.parametrize("kind", [threading.Barrier, asyncio.Barrier])
async def test_a_thousand_requests_wait_at_once(kind):
    allow_many_sockets()
    barrier = kind(1000)

    async def awaiting(_):
        return str(await barrier.wait())

    with ScriptedModel(awaiting if kind is asyncio.Barrier else lambda _: str(barrier.wait())) as model:
        answers = await asyncio.gather(*(said(model, USER) for _ in range(1000)))
    assert {int(answer["content"]) for answer in answers} == set(range(1000))


def test_an_async_step_needs_no_loop_of_the_callers():
    with ScriptedModel(lambda _: asyncio.sleep(0, "Hello.")) as model:
        assert asyncio.run(said(model, USER)) == SAID


def test_a_step_that_never_ends_does_not_hold_up_the_block():
    arrived = threading.Event()

    async def forever(_):
        arrived.set()
        await asyncio.Event().wait()

    async def hang_up():
        posting = asyncio.create_task(post(model, USER))
        await asyncio.to_thread(arrived.wait)
        posting.cancel()

    with ScriptedModel(forever) as model:
        asyncio.run(hang_up())
    assert len(model.requests) == 1


def test_it_imports_nothing_heavy():
    program = "import sys, assay.testing; print({'grpc', 'litellm', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
