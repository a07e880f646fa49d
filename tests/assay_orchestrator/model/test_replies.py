import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay_orchestrator.model.failures import RATE_LIMITED, UNAVAILABLE, ModelFailure, wait_before_retry
from assay_orchestrator.model.replies import read_reply
from assay_proto.v1.limits_pb2 import Usage

ARGUMENTS = st.text() | st.sampled_from(['{"a": 1}', '{"a": NaN}', "[]", '{"a": "\\ud800"}', "[" * 5000])
CALLS = st.lists(st.tuples(st.sampled_from([None, "", "call_0", "call_1"]), st.none() | st.text(), ARGUMENTS))


@given(CALLS)
def test_any_calls_make_a_history_that_a_provider_takes(calls):
    said = [{"id": id, "function": {"name": name, "arguments": arguments}} for id, name, arguments in calls]
    history = [{"role": "assistant", "tool_calls": [{"id": "call_0"}]}]
    reply = read_reply({"role": "assistant", "tool_calls": said}, history, Usage())

    assert [(call.tool, call.arguments) for call in reply.calls] == [(name or "", text) for _, name, text in calls]
    kept = reply.message.get("tool_calls", [])
    assert len({call["id"] for call in kept} - {None, "", "call_0"}) == len(calls)
    for call in kept:
        assert re.fullmatch(r"[\w-]{1,64}", call["function"]["name"], re.ASCII)
        arguments = json.loads(call["function"]["arguments"])
        assert json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode().startswith(b"{")


@pytest.mark.parametrize(
    ("content", "text", "kept"),
    [(None, "", "(no reply)"), (" \n", " \n", "(no reply)"), ("a\ud83d", "a?", "a?"), ("né 🙂", "né 🙂", "né 🙂")],
)
def test_text(content, text, kept):
    reply = read_reply({"role": "assistant", "content": content, "tool_calls": []}, [], Usage())
    assert (reply.text, reply.message) == (text, {"role": "assistant", "content": kept})


@pytest.mark.parametrize(("reason", "seconds"), [(UNAVAILABLE, 8), (RATE_LIMITED, 32)])
def test_waits_grow_and_end(reason, seconds):
    waits = [wait for retries in range(50) if (wait := wait_before_retry(ModelFailure(reason, ""), retries))]
    assert waits == sorted(waits)
    assert seconds / 3 < sum(waits) < seconds
