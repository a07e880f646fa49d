"""The client against a real server whose methods fail on cue."""

import asyncio
import pickle
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import aclosing, asynccontextmanager

import grpc
import pytest

import assay
from assay import AssayError, Client
from assay_proto.v1 import audit_service_pb2 as audit
from assay_proto.v1 import database_service_pb2 as databases
from assay_proto.v1 import run_service_pb2 as runs
from assay_proto.v1.event_pb2 import Event
from assay_runtime.errors import StoreUnavailable, not_found, precondition
from assay_runtime.server import serving
from assay_runtime.settings import Config
from assay_runtime.site import Site

OUTAGE = StoreUnavailable("restarting")
GOING = runs.GetRunResponse(run={"id": "r", "last_sequence": 9})


class Cued:
    """Each method gives its next cue: a response, an error, or for a stream, a list of those."""

    def __init__(self, cues):
        self.requests = defaultdict(list)
        self._cues = cues

    def __getattr__(self, method):
        def take(request):
            self.requests[method].append(request)
            return self._cues[method].pop(0)

        async def give(cue):
            if isinstance(cue, Exception):
                raise cue
            return await cue.wait() if isinstance(cue, asyncio.Event) else cue

        async def stream(request):
            for cue in take(request):
                yield await give(cue)

        return stream if method.startswith("Watch") else lambda request: give(take(request))


@pytest.fixture
def address():
    with tempfile.TemporaryDirectory() as folder:
        yield f"unix:{folder}/server"


@asynccontextmanager
async def server(address, **cues):
    cued = Cued(cues)
    services = {each: cued for api in (runs, databases, audit) for each in api.DESCRIPTOR.services_by_name.values()}
    async with serving(Site("orchestrator", Config(overrides={"grace": 0.01}), address), services):
        yield cued.requests


def event(sequence, **kind):
    return runs.WatchRunResponse(event=Event(sequence=sequence, **kind))


def test_importing_the_package_loads_no_grpc():
    code = "import sys, assay; print({'grpc', 'google.protobuf'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    assert not hasattr(assay, "Server")


async def test_a_refusal_has_its_code_reason_and_message(address):
    async with server(address, StartRun=[precondition("NO_MODEL", "Set a model.")]), Client(address) as client:
        with pytest.raises(AssayError, match=r"^Set a model\.$") as caught:
            await client.start("why?")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.reason, error.message) == (
        grpc.StatusCode.FAILED_PRECONDITION,
        "NO_MODEL",
        "Set a model.",
    )


async def test_a_start_is_sent_again_under_one_request_id(address):
    started = runs.StartRunResponse(run={"id": "r"})
    async with server(address, StartRun=[OUTAGE, started, started]) as requests, Client(address) as client:
        assert (await client.start("why?")).id == "r"
        await client.start("why?")
    first, again, other = (request.request_id for request in requests["StartRun"])
    assert first == again != other


async def test_a_tool_call_is_sent_again_under_one_request_id(address):
    cues = {"CallTool": [OUTAGE, runs.CallToolResponse(text="ok")], "ListTools": [runs.ListToolsResponse(tools=[{}])]}
    async with server(address, **cues) as requests, Client(address) as client:
        assert len((await client.tools()).tools) == 1
        assert (await client.call_tool("r", "query_read", {"statement": "SELECT 1"})).text == "ok"
    first, again = requests["CallTool"]
    assert first == again
    assert first.request_id
    assert first.arguments == '{"statement": "SELECT 1"}'


async def test_a_query_is_never_sent_twice(address):
    async with server(address, Query=[OUTAGE, databases.QueryResponse()]) as requests, Client(address) as client:
        with pytest.raises(AssayError, match="store is unavailable"):
            await client.query("SELECT 1")
    assert len(requests["Query"]) == 1


@pytest.mark.parametrize("method", ["get", "query", "wait"])
async def test_patience_with_an_absent_server_runs_out(address, method):
    async with Client(address, patience=0.05) as client:
        with pytest.raises(AssayError, match="No Assay server answers at unix:") as caught:
            await getattr(client, method)("r")
    assert caught.value.reason == "UNREACHABLE"


async def test_a_watch_goes_on_from_its_last_event_when_the_server_is_replaced(address):
    async with Client(address) as client, aclosing(client.watch("r")) as events:
        async with server(address, WatchRun=[[event(1), event(2), asyncio.Event()]]):
            seen = [await anext(events), await anext(events)]
        streams = [[event(3), OUTAGE], [], [event(4, ended={})]]
        async with server(address, WatchRun=streams, GetRun=[GOING] * 3) as requests:
            seen += [each async for each in events]
    assert [each.sequence for each in seen] == [1, 2, 3, 4]
    assert [request.after_sequence for request in requests["WatchRun"]] == [2, 3, 3]


async def test_a_watch_from_past_the_end_ends(address):
    ended = runs.GetRunResponse(run={"last_sequence": 4, "end_time": {"seconds": 1}})
    async with server(address, WatchRun=[[]], GetRun=[ended]), Client(address) as client:
        assert [each async for each in client.watch("r", 4)] == []


async def test_a_watch_of_no_run_is_an_error(address):
    async with server(address, WatchRun=[[not_found("No such run.")]]), Client(address) as client:
        with pytest.raises(AssayError, match="No such run"):
            await client.wait("r")


async def test_a_tail_goes_on_from_its_cursor(address):
    streams = [[audit.WatchRecordsResponse(cursor="a"), OUTAGE], [audit.WatchRecordsResponse(cursor="b")]]
    async with (
        server(address, WatchRecords=streams, ListRecords=[audit.ListRecordsResponse()]) as requests,
        Client(address) as client,
        aclosing(client.watch_records(audit.RecordFilter(actor="ann"))) as responses,
    ):
        assert [(await anext(responses)).cursor for _ in "ab"] == ["a", "b"]
    assert [(each.cursor, each.filter.actor) for each in requests["WatchRecords"]] == [("", "ann"), ("a", "ann")]


async def test_pages_are_followed_through_an_outage(address):
    pages = [
        runs.ListRunsResponse(runs=[{"id": "a"}, {"id": "b"}], next_page_token="t"),
        OUTAGE,
        runs.ListRunsResponse(runs=[{"id": "c"}]),
    ]
    async with server(address, ListRuns=pages) as requests, Client(address) as client:
        assert [run.id async for run in client.runs()] == ["a", "b", "c"]
    assert [request.page_token for request in requests["ListRuns"]] == ["", "t", "t"]
