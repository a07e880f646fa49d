import asyncio
import json

import pytest

from assay.testing import Request, ScriptedModel
from assay.testing.completions import completion
from assay_orchestrator.model.probe import ABSENT, PRESENT, TOOL
from tests.support.providers import endpoint

UNKNOWN = 0
ORDER = [(TOOL.name, {"customer": "Ada", "items": [{"name": "pencil", "quantity": 3}]})]


def answering(*answers, streamed=None):
    """The answers in order, the last one again and again. `streamed` answers a request for a stream."""
    remaining = list(answers)

    def respond(request):
        if request.body.get("stream"):
            answer = streamed or answers[0]
        else:
            answer = remaining.pop(0) if len(remaining) > 1 else remaining[0]
        if isinstance(answer, tuple):
            return answer[0], {"error": {"message": answer[1]}}, {}
        if isinstance(answer, dict):
            return answer
        content_type, text = completion(Request(request.body), answer)
        return 200, text.encode(), {"Content-Type": content_type}

    return respond


WHOLE = json.loads(completion(Request({"messages": []}), ORDER)[1])


@pytest.mark.parametrize(
    ("respond", "seen"),
    [
        (answering(ORDER), (PRESENT, PRESENT, PRESENT)),
        (answering("Sure!", ORDER), (PRESENT, PRESENT, PRESENT)),
        (answering("record_order(Ada, pencil, 3)"), (ABSENT, ABSENT, PRESENT)),
        (answering([("buy", {})]), (ABSENT, ABSENT, PRESENT)),
        (answering([(TOOL.name, '{"customer": "A')]), (PRESENT, ABSENT, PRESENT)),
        (answering([(TOOL.name, {"customer": "Ada", "items": "3 pencils"})]), (PRESENT, ABSENT, PRESENT)),
        (answering(WHOLE), (PRESENT, PRESENT, ABSENT)),
        (answering(ORDER, streamed=(400, "Streaming is not supported")), (PRESENT, PRESENT, ABSENT)),
        (answering((400, "smol:latest does not support tools")), (ABSENT, ABSENT, UNKNOWN)),
        (answering((400, '"auto" tool choice requires --enable-auto-tool-choice')), (ABSENT, ABSENT, UNKNOWN)),
        (answering((404, "model llama3-groq-tool-use not found")), (UNKNOWN,) * 3),
        (answering((401, "Bad key")), (UNKNOWN,) * 3),
        (answering((429, "Slow down")), (UNKNOWN,) * 3),
        (answering((500, "Our tool support is down")), (UNKNOWN,) * 3),
        (answering("Sure!", (503, "Down")), (UNKNOWN, UNKNOWN, PRESENT)),
    ],
)
async def test_verdicts(connect, respond, seen):
    with endpoint(respond) as server:
        verdict = await connect(name="openai/x", api_base=server.url).probe()
    assert (verdict.tool_calling, verdict.structured_arguments, verdict.streaming) == seen
    assert verdict.model == "openai/x"
    assert verdict.message


async def test_callers_share_a_probe_under_way(connect):
    with endpoint(answering((503, "Down"), ORDER, streamed=ORDER)) as server:
        model = connect(name="openai/x", api_base=server.url)
        assert [verdict.tool_calling for verdict in await asyncio.gather(model.probe(), model.probe())] == [UNKNOWN] * 2
        assert len(server.requests) == 2
        assert (await model.probe()).tool_calling == PRESENT


async def test_the_scripted_model_passes_whatever_its_script(connect):
    with ScriptedModel([]) as scripted:
        verdict = await connect(**scripted.settings).probe()
    assert (verdict.tool_calling, verdict.structured_arguments, verdict.streaming) == (PRESENT,) * 3
    assert scripted.requests == []
