"""The handshake, and connections that follow the settings."""

import asyncio

import grpc
import pytest

from assay_executor import addresses, call
from assay_executor.engine import ActionFailed, Session
from assay_runtime.settings import Config
from tests.support.executors import GO, STOP, cells, executor, kind
from tests.support.postgres import execute
from tests.support.programs import free_port
from tests.support.sites import write_config


@pytest.fixture
def url(postgres):
    return postgres.url()


async def test_nothing_connects_before_go(postgres):
    url = postgres.create_database()
    async with executor(db=url) as db:
        stream = await db.offer("SELECT 1")
        assert (await stream.read()).HasField("ready")
        assert execute(url, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()") == [(1,)]
        await stream.write(GO)
        await stream.done_writing()
        assert cells((await stream.read()).done.result) == [["1"]]


async def test_a_late_go_is_refused(url, monkeypatch):
    monkeypatch.setattr(call, "GO_SECONDS", 0.05)
    async with executor(db=url) as db:
        ready, last = [response async for response in await db.offer("SELECT 1")]
    assert ready.HasField("ready")
    assert "not started" in last.done.failure.message


async def test_a_statement_that_the_database_does_not_stop_is_given_up(url, monkeypatch):
    monkeypatch.setattr(call, "OVERRUN_SECONDS", -59.9)
    async with executor(db=url) as db:
        failure = await db.failure("SELECT pg_sleep(50)", statement_seconds=60)
    assert (kind(failure), failure.code) == ("TOO_SLOW", "")


@pytest.mark.parametrize("leave", [lambda stream: stream.write(STOP), lambda stream: stream.done_writing()])
async def test_the_wait_for_a_slot_is_bounded_and_starves_no_other_connection(url, leave):
    async with executor({"connections": {"db": {"url": url, "concurrency": 1}, "other": {"url": url}}}) as db:
        holder = await db.offer("SELECT 1")
        await holder.read()
        assert kind(await db.failure("SELECT 1", statement_seconds=0.05)) == "BUSY"
        assert await db.rows("SELECT 1", connection="other") == [["1"]]
        await leave(holder)
        assert kind((await holder.read()).done.failure) == "INTERRUPTED"
        assert await db.rows("SELECT 1") == [["1"]]


async def test_a_stream_must_begin_with_an_offer(url):
    async with executor(db=url) as db:
        with pytest.raises(grpc.aio.AioRpcError, match="must begin with an offer"):
            await db.stub.Execute(iter([GO])).read()


async def test_connections_follow_the_settings(postgres, url, tmp_path):
    path = write_config(tmp_path / "assay.yaml", connections={"db": {"url": url}, "gone": {"url": url}})
    async with executor(Config(path)) as db:
        old = (await db.describe())["db"].identity
        in_flight = await db.start("SELECT current_database() FROM pg_sleep(0.2)")
        write_config(path, connections={"db": {"url": postgres.url("template1")}})
        assert await db.rows("SELECT current_database()") == [["template1"]]
        assert cells((await in_flight.read()).done.result) == [["postgres"]]
        for name in ("db", "gone"):
            with pytest.raises(grpc.aio.AioRpcError, match="FAILED_PRECONDITION"):
                await db.perform("SELECT 1", connection=name, identity=old)


@pytest.mark.parametrize(
    ("content", "problem"),
    [(None, "Cannot read"), (b"\xff", "not UTF-8"), (b"x" * 70_000, "larger than"), (b"", "is empty")],
    ids=range(4),
)
async def test_a_bad_url_file_is_named_and_keeps_the_identity(url, tmp_path, content, problem):
    file = tmp_path / "url"
    file.write_text(f"\ufeff{url}\r\n")
    async with executor({"connections": {"db": {"url_file": file}}}) as db:
        before = await db.describe()
        file.unlink() if content is None else file.write_bytes(content)
        during = (await db.describe())["db"]
        assert (during.identity, problem in during.problem) == (before["db"].identity, True)
        assert problem in (await db.failure("SELECT 1")).message
        file.write_text(url)
        assert await db.describe() == before
        assert await db.rows("SELECT 1") == [["1"]]


async def test_a_missing_driver_names_its_extra_and_breaks_no_other_connection(url, monkeypatch):
    row = addresses.EngineRow("assay_executor.absent", ("absent",), extra="absent")
    monkeypatch.setattr(addresses, "ENGINES", [row, *addresses.ENGINES])
    async with executor(db="absent://127.0.0.1/x", other=url) as db:
        assert "pip install '.[absent]'" in (await db.failure("SELECT 1")).message
        assert await db.rows("SELECT 1", connection="other") == [["1"]]


async def test_a_dead_or_silent_host_is_unreachable(monkeypatch):
    peers = []
    async with await asyncio.start_server(lambda _, peer: peers.append(peer), "127.0.0.1") as silent:
        ports = {"db": free_port(), "silent": silent.sockets[0].getsockname()[1]}
        async with executor(**{name: f"postgresql://u@127.0.0.1:{port}/d" for name, port in ports.items()}) as db:
            refused = await db.failure("SELECT 1")
            assert (kind(refused), "refused" in refused.message) == ("UNREACHABLE", True)
            monkeypatch.setattr(call, "CONNECT_SECONDS", 0.1)
            assert "did not answer" in (await db.failure("SELECT 1", connection="silent")).message
        for peer in peers:
            peer.close()


@pytest.mark.parametrize("action", ["look_up", "read", "explain", "profile", "monitor", "privileges", "read_schema"])
async def test_what_an_engine_lacks_is_not_available(action):
    with pytest.raises(ActionFailed, match="This engine cannot") as raised:
        await getattr(Session(), action)(*[None] * {"privileges": 0, "profile": 2}.get(action, 1))
    assert kind(raised.value.failure) == "NOT_AVAILABLE"
