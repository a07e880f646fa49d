"""`assay mcp` with the SDK's own client: as a process once for each transport, and otherwise in the test's own."""

import asyncio
import hashlib
from contextlib import aclosing, asynccontextmanager

import httpx2
import pytest
from mcp import Client as McpClient
from mcp import MCPError
from mcp.client.streamable_http import streamable_http_client

from assay import Client
from assay_cli.mcp import http as mcp_http
from assay_cli.mcp.server import Tools
from assay_proto.v1.run_pb2 import RunState
from tests.support.commands import assay, over_stdio, spawned
from tests.support.databases import CRATES, create_sqlite
from tests.support.investigations import TOTAL, Hold, claim, investigating, read, report_total
from tests.support.programs import free_port


@pytest.fixture
def shop(tmp_path):
    return create_sqlite(tmp_path / "shop.sqlite", CRATES)


@asynccontextmanager
async def over_http(url, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        McpClient(streamable_http_client(url, http_client=http)) as agent,
    ):
        yield agent


@asynccontextmanager
async def listening(*arguments):
    """The URL, and what the command said before it."""
    with spawned("mcp", "--listen", f"127.0.0.1:{free_port()}", *arguments) as process:
        said = ""
        while "is ready" not in (line := await asyncio.to_thread(process.stderr.readline)):
            assert line, said
            said += line
        yield line.split()[-1], said
        process.terminate()
        assert await asyncio.to_thread(process.wait, 60) == 0


@asynccontextmanager
async def listening_here(client):
    """The URL, and the token that every caller is to share, if any."""
    door, listen = await mcp_http.Door.before(client), f"127.0.0.1:{free_port()}"
    async with aclosing(Tools(door.caller, "", "")) as tools, mcp_http.listening(tools, door, listen, None, None):
        yield f"http://{listen}/mcp", door.shared_token


async def told(agent, proposed, **options):
    result = await agent.call_tool(*proposed[0], **options)
    return result.is_error, result.content[0].text


async def test_an_agent_is_the_model_with_no_key(shop):
    async with over_stdio("--db", shop) as agent:
        tools = {tool.name: tool for tool in (await agent.list_tools()).tools}
        assert tools["query_read"].input_schema["required"] == ["statement"]
        assert "investigate" not in tools

        assert (await told(agent, read(TOTAL)))[1].startswith("Evidence E1: 1 row")
        failed, text = await told(agent, read("DELETE FROM crate"))
        assert (failed, text[:6]) == (True, "Denied")
        failed, text = await told(agent, claim("The crates hold 7 items.", "E1"))
        assert (failed, "sent back" in text) == (True, True)
        failed, text = await told(agent, claim("The crates hold 100 items.", "E1"))
        assert (failed, "figures found in the evidence" in text) == (False, True)

        assert (await told(agent, read("SELECT count(*) AS n FROM crate")))[1].startswith("Evidence E2")
    runs = (await asyncio.to_thread(assay, "runs", "list", "--json")).objects
    assert [run["state"] for run in runs] == ["RUN_STATE_CANCELLED", "RUN_STATE_COMPLETED"]
    assert int(runs[0]["limits"]["statements"]) > 30


async def test_investigate_reports_progress_and_stops_when_the_agent_does(shop):
    hold = Hold(report_total)

    def script(request):
        if request.turn == 1:
            return read(TOTAL) if request.tools else f"```sql\n{TOTAL}\n```"
        return hold(request) if "slowly" in request.messages[1]["content"] else report_total(request)

    async with (
        investigating(shop, script) as server,
        listening_here(server.client) as (url, token),
        over_http(url, token) as agent,
    ):
        assert "investigate" in [tool.name for tool in (await agent.list_tools()).tools]
        steps = []

        async def progress(step, total, message):
            steps.append(message)

        failed, text = await told(agent, [("investigate", {"question": "Items?"})], progress_callback=progress)
        assert (failed, "The crates hold 100 items" in text, "E1: 1 row" in steps) == (False, True, True)
        assert TOTAL in (await told(agent, [("investigate", {"question": "Items?", "plan_only": True})]))[1]
        assert (await told(agent, [("investigate", {"question": " "})])) == (
            True,
            "The objective is empty. Ask a question.",
        )

        asking = asyncio.create_task(agent.call_tool("investigate", {"question": "Items, slowly?"}))
        await hold.reached.wait()
        asking.cancel()
        run = await server.client.wait((await anext(server.client.runs())).id)
        hold.release.set()
    assert run.state == RunState.RUN_STATE_CANCELLED


async def test_over_http_a_token_is_needed_even_on_loopback_and_a_sitting_outlasts_its_run(shop):
    async with (
        investigating(shop, [], connection={"sitting": {"turns": 2}}) as server,
        listening("--server", server.site.listen) as (url, said),
        httpx2.AsyncClient(trust_env=False) as http,
    ):
        token = said.split("Bearer ")[1].split("`")[0]
        good = {"Authorization": f"Bearer {token}"}
        for headers, status in [
            ({}, 401),
            ({"Authorization": "Bearer guess"}, 401),
            (good | {"Origin": "https://elsewhere.example"}, 403),
            (good | {"Host": "elsewhere.example"}, 421),
        ]:
            assert (await http.post(url, json={}, headers=headers)).status_code == status
        async with over_http(url, token) as agent:
            assert (await told(agent, read(TOTAL)))[1].startswith("Evidence E1")
            await server.client.cancel((await anext(server.client.runs())).id)
            assert (await told(agent, read(TOTAL)))[1].startswith("Evidence E2")
            assert (await told(agent, read(TOTAL)))[1].endswith("used its 2 turns. The next call starts another.")


async def test_over_http_each_caller_acts_as_themselves(shop):
    names = ("ann", "bob", "eve")
    identity = {
        "tokens": [{"subject": name, "sha256": hashlib.sha256(name.encode() * 12).hexdigest()} for name in names],
        "rules": [{"subjects": ["ann", "bob"], "connections": ["shop"], "modes": ["agent"], "roles": ["user"]}],
    }
    async with (
        investigating(shop, [], identity=identity) as server,
        Client(server.site.listen, token="ann" * 12) as starter,
        listening_here(starter) as (url, shared_token),
    ):
        assert shared_token is None
        for name in ("ann", "bob"):
            async with over_http(url, name * 12) as agent, Client(server.site.listen, token=name * 12) as own:
                assert (await told(agent, read(TOTAL)))[1].startswith("Evidence E1")
                assert [run.actor async for run in own.runs()] == [name]
        async with over_http(url, "eve" * 12) as agent:
            assert (await told(agent, read(TOTAL)))[0]
            with pytest.raises(MCPError):
                await agent.list_tools()
        async with httpx2.AsyncClient(trust_env=False) as http:
            assert (await http.post(url, json={}, headers={"Authorization": "Bearer guess"})).status_code == 401


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--listen", "0.0.0.0:0"], "needs a TLS certificate"),
        (["--listen", "7415"], "expected HOST:PORT"),
        (["--listen", "127.0.0.1:0", "--certificate", "absent", "--key", "absent"], "Cannot use the certificate"),
        (["--key", "k"], "go together"),
        (["--workflow", "magic"], "no workflow 'magic'"),
    ],
)
def test_what_cannot_work_is_refused_at_the_start(shop, flags, message):
    ran = assay("mcp", "--db", shop, *flags)
    assert (bool(ran.code), message in ran.err) == (True, True)


async def test_it_says_at_the_start_that_agent_mode_is_off(shop):
    async with (
        investigating(shop, [], connection={"agent": False}) as server,
        listening("--server", server.site.listen) as (_, said),
    ):
        assert "Agent mode is off for shop" in said
