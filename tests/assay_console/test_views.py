import asyncio
import json
import re
import sys

import pytest

from assay_console import listing
from assay_console.views import history, stream, workspace
from tests.support.consoles import QUESTION, STOCK, Visitor, console_running
from tests.support.engines import redis
from tests.support.investigations import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


def text(response):
    return " ".join(re.sub(r"<[^>]*>", " ", response.text).split())


def ids(response):
    return [int(found) for found in re.findall(r"^id: (\d+)$", response.text, re.MULTILINE)]


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/?connection=attic", 404, "There is no connection attic"),
        ("/runs/0123456789abcdef", 404, "no run"),
        ("/runs/RUN/rail", 200, QUESTION),
        ("/runs/RUN/evidence/E9", 404, "E9"),
        ("/runs/RUN/events?after=-1", 400, "whole number"),
        ("/runs/RUN/report.md", 200, "Pears number 1,250"),
        ("/runs/RUN/report.html", 200, "Assay report"),
        ("/runs/RUN/report.json", 200, '"artifacts"'),
        ("/runs/RUN/report.doc", 404, "html, md, json"),
        ("/runs/RUN/charts/1.svg?theme=dark", 200, "pears"),
        ("/runs/RUN/charts/0.svg", 404, "no such chart"),
        ("/runs/RUN/charts/1.gif", 404, "no such chart"),
        ("/runs?verdict=partial&connection=shop", 200, QUESTION),
        ("/runs?connection=vault", 200, "No runs"),
        ("/runs?actor=nobody", 200, "No runs"),
        ("/runs?state=asleep", 400, "state must be one of: queued"),
        ("/runs?page=201", 400, "at most 200"),
        ("/audit?run=RUN", 200, STOCK),
        ("/audit?run=RUN&show=every+record", 200, "intent"),
        ("/audit?run=RUN&decision=denied", 200, "No records"),
        ("/audit?to=2001-01-01", 200, "No records"),
        ("/audit?from=yesterday", 400, "from must be a date"),
        ("/audit?to=9999-12-31", 400, "to must be a date"),
        ("/schema?connection=shop", 200, "3 tables"),
        ("/schema?connection=shop", 200, "id key integer depot_id → depot integer"),
        ("/schema?connection=shop&search=depot", 200, "town"),
        ("/schema?connection=shop&search=zzz", 200, "No table matches"),
        ("/sign-in/provider", 404, "No provider is set"),
    ],
)
async def test_pages(http, run, path, status, words):
    response = await http.open(path.replace("RUN", run.id))
    assert response.status_code == status
    assert words in text(response)


@pytest.mark.parametrize(
    ("path", "fields", "status", "words"),
    [
        ("/query", {"statement": "SELECT qtty FROM crate"}, 200, "Nearest names:"),
        ("/query", {"statement": "SELECT NULL, 'a\u202eb'"}, 200, "NULL a\\u202eb"),
        ("/explain", {"statement": STOCK, "analyze": "yes"}, 200, "Measured plan"),
        ("/runs", {"objective": " "}, 400, "empty"),
        ("/runs", {"objective": "Why?", "mode": "agent", "connection": "vault"}, 409, "Agent mode is off"),
        ("/runs/RUN/control", {"action": "undo"}, 400, "pause, resume or cancel"),
        ("/audit?run=RUN", {}, 200, "Every chain checked is whole"),
    ],
)
async def test_forms(http, run, path, fields, status, words):
    response = await http.submit(path.replace("RUN", run.id), **{"connection": "shop", **fields})
    assert response.status_code == status
    assert words in text(response)


async def test_a_checkup_needs_no_question_and_a_repeated_request_gives_the_same_run(http, console):
    fields = {"connection": "shop", "mode": "agent", "workflow": "checkup", "request": "twice"}
    first, second = [re.search(r'data-id="(\w+)"', (await http.submit("/runs", **fields)).text)[1] for _ in range(2)]
    assert first == second
    await console.client.wait(first)
    assert "Advice · may be a write" in text(await http.open(f"/runs/{first}"))


async def test_a_stream_goes_on_from_the_last_event_id(http, run):
    path, last = f"/runs/{run.id}/events?after=0", run.last_sequence
    assert ids(await http.get(path)) == list(range(1, last + 1))
    assert ids(await http.get(path, headers={"last-event-id": "3"})) == list(range(4, last + 1))
    assert (await http.get(path, headers={"last-event-id": str(last)})).status_code == 204


async def test_a_silent_stream_is_kept_open_and_leaves_nothing_behind(http, console, monkeypatch):
    def watchers():
        return [task for task in asyncio.all_tasks() if "async_generator_asend" in repr(task) or "anext" in repr(task)]

    monkeypatch.setattr(stream, "_QUIET_SECONDS", 0.01)
    hold = console.hold_the_model()
    run = await console.start()
    await hold.reached.wait()
    await until(console.client, run, "call_settled")  # the model is asked without waiting for this to be saved
    last = (await console.client.get(run.id)).last_sequence
    async with http.stream("GET", f"/runs/{run.id}/events?after={last}") as response:
        lines = response.aiter_lines()
        assert [await anext(lines) for _ in range(3)] == ["retry: 1000", "", ":"]
        [watcher] = watchers()
    await asyncio.wait([watcher])
    assert watcher.cancelled()
    hold.release.set()


async def test_pages_keep_their_filters_and_skip_nothing(http, console, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    runs = [await console.ask("List", connection="vault", mode="MODE_PLANNING") for _ in range(3)]
    first = (await http.open("/runs?connection=vault")).text
    assert 'href="?connection=vault&amp;page=2">Older' in first
    second = (await http.open("/runs?connection=vault&page=2")).text
    assert ("Newer" in second, "Older" in second) == (True, False)
    assert re.findall(r'href="/runs/(\w+)"', first + second) == [run.id for run in reversed(runs)]
    for run in runs:
        await console.client.delete(run.id)


async def test_a_long_schema_says_that_it_is_cut(http, monkeypatch):
    monkeypatch.setattr(workspace, "_SHOWN_ENTITIES", 2)
    assert "The first 2 of 3" in text(await http.get("/schema?connection=shop"))
    monkeypatch.setattr(workspace, "_SCANNED_ENTITIES", 2)
    assert "only in the first 2 tables" in text(await http.get("/schema?connection=shop&search=zzz"))


async def test_the_workspace_follows_the_engines_traits():
    async with console_running(connection={"url": redis.url()}) as console, Visitor(console.url) as http:
        schema, page = text(await http.get("/schema?connection=shop")), await http.open("/?connection=shop")
    assert schema.startswith("1 key pattern, derived by grouping the keys that a bounded scan reached. They are not")
    assert "crate:* ~4" in schema
    assert "most sampled hashes" in schema
    assert ("Search key patterns" in page.text, 'name="query"' in page.text) == (True, False)


async def test_the_audit_gives_a_reason_in_words(http):
    await http.submit("/query", connection="shop", statement="DELETE FROM crate")
    assert "denied not a read" in text(await http.open("/audit?decision=denied"))


async def test_the_audit_export_is_the_whole_chain(http, run):
    response = await http.get(f"/audit.jsonl?run={run.id}")
    records = [json.loads(line) for line in response.text.splitlines()]
    assert [record["sequence"] for record in records] == list(range(1, len(records) + 1))
    assert records[0]["statement"] == STOCK


async def test_without_the_charts_extra_it_says_what_to_install(http, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    assert "needs the charts extra" in (await http.get(f"/runs/{run.id}/charts")).text
    assert (await http.get(f"/runs/{run.id}/charts/1.png")).status_code == 501


async def test_a_bug_shows_nothing_of_itself(http, monkeypatch):
    monkeypatch.setattr(history, "paged", None)
    response = await http.get("/runs")
    assert (response.status_code, response.text) == (500, "The console failed; its log has the cause.")


async def test_it_says_why_a_model_cannot_have_agent_mode():
    async def reason(console, workflow=""):
        async with Visitor(console.url) as http:
            return text(await http.get("/modes", params={"connection": "shop", "workflow": workflow}))

    async with console_running(model={"probe": True}) as console:
        assert await reason(console) == ""
        console.model._answer = lambda request: "I have no tools."
        await console.client.probe_model(refresh=True)
        assert re.fullmatch("openai/scripted failed its probe.*Use Planning", await reason(console))
        assert await reason(console, "checkup") == ""
    async with console_running(model={"name": None, "probe": True}) as console:
        assert await reason(console) == "No model is set. A checkup needs none."
