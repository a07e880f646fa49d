"""Starting, queueing, watching, pausing, cancelling and deleting, on both stores."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace

import grpc
import pytest
import sqlalchemy as sa

from assay import AssayError, Client
from assay.testing import ScriptedModel
from assay_cli.embedded import embedded
from assay_orchestrator import service
from assay_orchestrator.api.parts import Parts
from assay_orchestrator.ledger.tables import MIGRATIONS, entries, metadata
from assay_proto.internal.v1.gate_service_pb2 import GetArtifactRequest
from assay_proto.internal.v1.gate_service_pb2_grpc import GateServiceStub
from assay_proto.v1.audit_service_pb2 import RecordFilter
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FailureKind
from assay_proto.v1.run_pb2 import ProgressState, RunState, Verdict
from assay_runtime.settings import Config
from assay_runtime.store import Store
from tests.support.databases import CRATES, create_sqlite
from tests.support.investigations import (
    ANSWERED,
    TOTAL,
    Hold,
    investigating,
    outcome,
    read,
    report_total,
    settings_for,
    until,
)
from tests.support.migrations import drift
from tests.support.postgres import execute
from tests.support.programs import eventually
from tests.support.sites import running, write_config

SLOW = "SELECT count(*) FROM generate_series(1,100000) a, generate_series(1,100000) b"
SIMPLE = [read(TOTAL), report_total]


@pytest.fixture
def shop(tmp_path):
    return create_sqlite(tmp_path / "shop.sqlite", CRATES)


async def another_replica(stack, site):
    site = replace(site, listen=f"{site.listen}-2")
    await stack.enter_async_context(service.serve(site))
    return await stack.enter_async_context(Client(site.listen))


async def refusal(attempt):
    with pytest.raises(AssayError) as caught:
        await attempt
    return caught.value


async def test_the_migrations_make_the_declared_tables(store_url):
    assert await drift(store_url, "orchestrator", MIGRATIONS, metadata) == []


async def test_what_could_never_work_is_refused_at_once(shop, tmp_path):
    other = {"off": {"url": shop}, "mute": {"url": shop, "agent": True, "deny_operations": ["report.compose"]}}
    hold = Hold(read(TOTAL))
    with ScriptedModel([hold]) as model:
        settings = settings_for(shop, model)
        settings["connections"] |= other
        path = write_config(tmp_path / "assay.yaml", **settings)
        async with running(Config(path)) as site, Client(site.listen) as client:
            open_run = await client.start("Open", connection="shop")
            cases = [
                ({"connection": ""}, "Say which connection: mute, off, shop"),
                ({"connection": "shpo"}, "no connection 'shpo'. There are: mute, off, shop"),
                ({"connection": "off"}, "agent: true"),
                ({"connection": "mute"}, "denies report.compose"),
                ({"objective": " "}, "objective is empty"),
                ({"objective": "x" * 20_001}, "limit is 20,000"),
                ({"workflow": "magic"}, "no workflow 'magic'. There are: investigation"),
                ({"mode": 7}, "mode must be"),
                ({"workflow": "checkup", "mode": "MODE_PLANNING"}, "needs MODE_AGENT"),
                ({"proposer": "PROPOSER_PLAYBOOK"}, "cannot have that proposer"),
                ({"limits": Limits(run_seconds=float("nan"))}, "limits.run_seconds must be above zero"),
                ({"limits": Limits(cost=1)}, "needs a price"),
                ({"request_id": "a\0b"}, "printable"),
                ({"parent_run_id": "nope\0"}, "no run"),
                ({"parent_run_id": open_run.id}, "has not finished"),
            ]
            for options, message in cases:
                request = {"objective": "Why?", "connection": "shop", "mode": "MODE_AGENT"} | options
                assert message in str(await refusal(client.start(**request)))
            assert "no report" in str(await refusal(client.verify(open_run.id)))
            assert "It has: none" in str(await refusal(client.artifact(open_run.id, "E1")))
            assert "PROPOSER_CALLER" in str(await refusal(client.call_tool(open_run.id, "query_read", {})))
            assert "Cancel it first" in str(await refusal(client.delete(open_run.id)))
            assert "after_sequence" in str(await refusal(anext(client.watch(open_run.id, 999))))
            await client.cancel(open_run.id)
            elsewhere = client.start("Why?", connection="off", parent_run_id=open_run.id)
            assert "another database" in str(await refusal(elsewhere))

            write_config(path, **settings | {"model": {}})
            assert "--model" in str(await refusal(client.start("Why?", connection="shop")))
        hold.release.set()


async def test_a_caller_may_only_lower_limits(shop):
    async with investigating(shop, SIMPLE) as assay:
        limits = (await assay.ask(limits=Limits(rows=5, turns=9999))).limits
    assert (limits.rows, limits.turns, limits.statements) == (5, 36, 30)


async def test_one_request_id_is_one_run(shop, store_url):
    async with investigating(shop, SIMPLE, store=store_url) as assay, AsyncExitStack() as stack:
        clients = [assay.client, await another_replica(stack, assay.site)]
        runs = await asyncio.gather(*(each.start("Q", mode="MODE_AGENT", request_id="r") for each in clients * 5))
        assert len({run.id for run in runs}) == 1
        assert outcome(await clients[1].wait(runs[0].id)) == ANSWERED
        assert [run.id async for run in assay.client.runs()] == [runs[0].id]
    assert len(assay.model.requests) == 2


async def test_runs_queue_fairly_and_only_so_many(shop, store_url, monkeypatch):
    hold = Hold("MISSING: nothing")
    async with investigating(shop, [hold], store=store_url, runs={"capacity": 1, "queue": 6}) as assay:

        async def start(name):
            monkeypatch.setattr(Parts, "actor", lambda _: name[0])
            return await assay.client.start(name, request_id=name)

        runs = [await start("a0")]
        await hold.reached.wait()
        runs += [await start(name) for name in ("a1", "a2", "a3", "a4", "b1", "b2")]
        assert (await refusal(start("c1"))).code == grpc.StatusCode.RESOURCE_EXHAUSTED
        assert (await start("b2")).id == runs[-1].id
        assert outcome(await assay.client.cancel(runs[4].id))[0] == "CANCELLED"
        hold.release.set()
        for run in runs:
            await assay.client.wait(run.id)

        assert [run.objective async for run in assay.client.runs(actor="b", page_size=1)] == ["b2", "b1"]
        assert [run.objective async for run in assay.client.runs(verdict=Verdict.VERDICT_UNANSWERED)] == ["a4"]
    order = [request.messages[1]["content"][-2:] for request in assay.model.requests]
    assert order == ["a0", "a1", "b1", "a2", "b2", "a3"]


async def test_watchers_on_any_replica_see_every_event_once_and_a_slow_one_holds_up_no_one(shop, store_url):
    script = [*([read(f"SELECT {turn}.{n}")[0] for n in range(16)] for turn in range(14)), *SIMPLE]
    limits = {"limits": {"statements": 300}}
    async with investigating(shop, script, store=store_url, connection=limits) as assay, AsyncExitStack() as stack:
        other = await another_replica(stack, assay.site)
        run = await assay.start()
        slow = assay.client.watch(run.id)
        first = await anext(slow)

        async def seen(client, after=0):
            return [event async for event in client.watch(run.id, after)]

        here, there = await asyncio.gather(seen(assay.client), seen(other))
        assert [event.sequence for event in here] == list(range(1, len(here) + 1))
        assert len(here) > 240
        assert here == there == [first, *[event async for event in slow]] == await seen(other)
        assert (await seen(other, 200), await seen(other, len(here))) == (here[200:], [])


@pytest.mark.parametrize("command", ["pause", "cancel"])
async def test_pause_and_cancel_from_another_replica_stop_the_statement(postgres, store_url, command):
    url = postgres.create_database(CRATES)
    active = "SELECT 1 FROM pg_stat_activity WHERE query = %s AND state = 'active' AND datname = current_database()"
    script = [read(SLOW) + read(TOTAL), report_total]
    patient = {"limits": {"statement_seconds": 80, "database_seconds": 200}}
    async with investigating(url, script, store=store_url, connection=patient) as assay, AsyncExitStack() as stack:
        run = await assay.start()
        await asyncio.to_thread(eventually, lambda: execute(url, active, [SLOW]))
        other = await another_replica(stack, assay.site)

        async def settled():
            return [record async for record in other.records(RecordFilter(run_id=run.id)) if record.result_digest]

        while not await settled():
            await asyncio.sleep(0.05)
        run = await getattr(other, command)(run.id)
        await asyncio.to_thread(eventually, lambda: not execute(url, active, [SLOW]), 10)
        if command == "pause":
            assert (await other.pause(run.id)).state == run.state == RunState.RUN_STATE_PAUSED
            await other.resume(run.id, "Only the total, please.")
            await other.resume(run.id, "Only the total, please.")
            run = await other.wait(run.id)
            assert assay.model.requests[-1].messages[-1]["content"] == "The user adds: Only the total, please."
        slow, quick, *_ = await assay.events(run, "call_settled")
        assert (await refusal(other.pause(run.id))).reason == "RUN_FINISHED"
    assert outcome(run) == (ANSWERED if command == "pause" else ("CANCELLED", "CANCELLED", "UNANSWERED"))
    assert (slow.failure.kind, quick.evidence.id, run.usage.repairs) == (FailureKind.FAILURE_KIND_INTERRUPTED, "E1", 0)


async def test_switching_agent_mode_off_stops_a_run_in_flight(shop, tmp_path):
    hold = Hold(read(TOTAL))
    with ScriptedModel([hold, report_total]) as model:
        path = write_config(tmp_path / "assay.yaml", **settings_for(shop, model))
        async with running(Config(path)) as site, Client(site.listen) as client:
            run = await client.start("Q", mode="MODE_AGENT")
            await hold.reached.wait()
            assert "not paused" in str(await refusal(client.resume(run.id, "A note")))
            write_config(path, **settings_for(shop, model, agent=False))
            hold.release.set()
            run = await client.wait(run.id)
    assert (outcome(run), run.usage.statements) == (("FAILED", "DENIED", "UNANSWERED"), 0)


async def test_a_replica_that_stops_hands_its_run_over(shop, store_url):
    hold = Hold(report_total)
    with ScriptedModel([read(TOTAL), hold]) as model:
        settings = settings_for(shop, model, store=store_url, runs={"lease": 600})
        async with running(settings) as site, Client(site.listen) as client:
            run = await client.start("Q", mode="MODE_AGENT")
            await hold.reached.wait()
        hold.release.set()
        async with running(settings) as site, Client(site.listen) as client:
            assert not (await until(client, run, "claimed")).claimed.takeover
            run = await client.wait(run.id)
    assert (outcome(run), run.usage.statements, run.usage.turns) == (ANSWERED, 1, 2)


async def test_commands_share_a_store_and_each_drives_only_its_own_run(shop, tmp_path):
    hold = Hold(report_total)
    with ScriptedModel([read(TOTAL), hold]) as slow, ScriptedModel(SIMPLE) as quick:
        async with embedded(Config(overrides=settings_for(shop, slow))) as one:
            left = await one.start("Left behind", mode="MODE_AGENT")
            await hold.reached.wait()
        hold.release.set()
        config = Config(overrides=settings_for(shop, quick))
        elsewhere = Config(overrides=settings_for(create_sqlite(tmp_path / "other.sqlite", CRATES), quick))
        async with embedded(config) as two, embedded(elsewhere) as three:
            runs = await asyncio.gather(*(each.start("Mine", mode="MODE_AGENT") for each in (two, three)))
            assert [outcome(await two.wait(run.id)) for run in runs] == [ANSWERED] * 2
            assert (await two.get(left.id)).state == RunState.RUN_STATE_QUEUED
            assert "needs its database" in str(await refusal(three.resume(left.id)))
            await two.resume(left.id)
            assert outcome(await two.wait(left.id)) == ANSWERED


async def test_a_quiet_run_turns_stalled_in_the_stream_and_in_lists(shop, store_url):
    hold = Hold(report_total)
    thresholds = {"warning": {"time": 0.2}, "stalled": {"time": 0.5}}
    async with investigating(
        shop, [read(TOTAL), hold], store=store_url, progress=thresholds, runs={"lease": 4}
    ) as assay:
        run = await assay.start()
        await hold.reached.wait()
        after = (await assay.client.get(run.id)).last_sequence
        async for event in assay.client.watch(run.id, after):
            if event.progress_changed.state == ProgressState.PROGRESS_STATE_STALLED:
                break
        found = {
            state: [each.id async for each in assay.client.runs(material_progress=state)]
            for state in (ProgressState.PROGRESS_STATE_STALLED, ProgressState.PROGRESS_STATE_PROGRESSING)
        }
        assert list(found.values()) == [[run.id], []]
        hold.release.set()
        run = await assay.client.wait(run.id)
    assert (outcome(run), run.material_progress.state) == (ANSWERED, ProgressState.PROGRESS_STATE_PROGRESSING)


async def test_a_run_whose_ledger_breaks_its_driver_stalls_and_then_fails_with_its_progress_kept(shop, store_url):
    hold = Hold(report_total)
    settings = {"store": store_url, "runs": {"lease": 1.5, "takeovers": 1}, "progress": {"stalled": {"time": 600}}}
    with ScriptedModel([read(TOTAL), hold]) as model:
        async with running(settings_for(shop, model, **settings)) as site, Client(site.listen) as client:
            run = await client.start("Q", mode="MODE_AGENT")
            await hold.reached.wait()
        hold.release.set()
        async with Store.open(site, MIGRATIONS) as store:
            await store.write(lambda db: db.execute(sa.delete(entries).where(entries.c.sequence == 4)).close())
        async with running(settings_for(shop, model, **settings)) as site, Client(site.listen) as client:
            before = await client.get(run.id)
            async for _ in client.watch(run.id, before.last_sequence):
                pass
            run = await client.get(run.id)
    assert outcome(run) == ("FAILED", "CRASH_LOOP", "UNANSWERED")
    assert "2 times in a row" in run.stop_message
    assert (run.material_progress, len(run.evidence)) == (before.material_progress, 1)


async def test_deleting_removes_a_run_and_its_artifacts_and_keeps_its_records(shop, store_url):
    async with investigating(shop, SIMPLE, store=store_url) as assay, assay.site.channel("gate") as channel:
        client = assay.client
        first = await assay.ask(request_id="r")
        second = await assay.ask(parent_run_id=first.id)
        assert (await refusal(client.delete(first.id))).reason == "HAS_FOLLOW_UPS"
        await client.delete(first.id, force=True)
        for run in (first, second):
            assert (await refusal(client.get(run.id))).code == grpc.StatusCode.NOT_FOUND
            with pytest.raises(grpc.aio.AioRpcError, match="NOT_FOUND"):
                await GateServiceStub(channel).GetArtifact(GetArtifactRequest(artifact_id=run.evidence[-1].artifact_id))
            verified = await client.verify_records(run.id)
            assert (verified.record_count > 2, list(verified.broken)) == (True, [])
        assert (await assay.ask(request_id="r")).id != first.id


async def test_retention_spares_what_unfinished_runs_use(shop, store_url, monkeypatch):
    hold = Hold([("schema_describe", {"names": ["crate"]})])

    def script(request):
        if "follow-up" in request.messages[1]["content"]:
            return hold(request) if request.turn == 1 else report_total(assay.model.requests[1])
        return read(TOTAL) if request.turn == 1 else report_total(request)

    async with investigating(shop, script, store=store_url) as assay, AsyncExitStack() as stack:
        parent, loner = await assay.ask(), await assay.ask()
        child = await assay.start(parent_run_id=parent.id)
        await hold.reached.wait()
        create_sqlite(shop, "ALTER TABLE crate RENAME label TO tag")
        await assay.client.snapshot()

        monkeypatch.setattr(service, "_SWEEP_SECONDS", 0.05)
        brief = Config(overrides=settings_for(shop, assay.model, store=store_url, retention={"runs": "1ms"}))
        await another_replica(stack, replace(assay.site, config=brief))
        while loner.id in [run.id async for run in assay.client.runs()]:
            await asyncio.sleep(0.05)
        await asyncio.sleep(0.3)  # several more sweeps
        await stack.aclose()
        assert {run.id async for run in assay.client.runs()} == {parent.id, child.id}
        hold.release.set()
        assert outcome(await assay.client.wait(child.id)) == ANSWERED
    assert "label" in assay.model.requests[-1].replies[0]
