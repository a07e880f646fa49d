"""Broken streams, dead replicas and a store that goes away."""

import asyncio
import os
import signal
import sys

import grpc
import pytest
from structlog.testing import capture_logs

from assay_gate.audit.key import Key
from assay_gate.journal import Journal
from assay_gate.tables import MIGRATIONS
from assay_proto.internal.v1 import gate_service_pb2 as api
from assay_proto.internal.v1.executor_service_pb2 import Done, ExecuteResponse
from assay_proto.internal.v1.inventory_pb2 import InventoryPart
from assay_proto.v1.result_pb2 import Failure
from assay_runtime.errors import Refusal, StoreUnavailable
from assay_runtime.settings import Config
from assay_runtime.site import Site
from assay_runtime.store import Store
from tests.support.gates import DONE, READY, Replica, deployed, said, status, until
from tests.support.postgres import Postgres

GONE = Refusal(grpc.StatusCode.UNAVAILABLE, "GONE", "The executor is stopping.")
GATE = """
import asyncio, pathlib, sys
from assay_gate import account, service
from assay_runtime.settings import Config
from assay_runtime.site import Site
account.LEASE_SECONDS = 0.6
async def main(config, listen, executor):
    async with service.serve(Site("gate", Config(pathlib.Path(config)), listen, {"executor": executor})):
        print("serving", flush=True)
        await asyncio.Event().wait()
asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
async def gate_process():
    """Starts a gate that can be killed or frozen."""
    started = []

    async def start(deployment, fault=""):
        listen = f"unix:{deployment.sockets}/process"
        arguments = ["-c", GATE, deployment.path, listen, deployment.neighbours["executor"]]
        process = await asyncio.create_subprocess_exec(
            sys.executable, *arguments, env={**os.environ, "ASSAY_FAULT": fault}, stdout=asyncio.subprocess.PIPE
        )
        started.append((process, grpc.aio.insecure_channel(listen)))
        await process.stdout.readline()
        return process, Replica(started[-1][1], None)

    yield start
    for process, channel in started:
        await channel.close()
        if process.returncode is None:
            process.kill()
        await process.wait()


async def gone_twice_before_ready(executor, requests):
    if len(executor.offers) < 3:
        raise GONE
    async for response in executor.obey(requests):
        yield response


async def always_gone(*_):
    raise GONE
    yield


async def ends_early(*_):
    return
    yield


async def frozen_before_ready(*_):
    await asyncio.Event().wait()
    yield


async def busy(*_):
    yield ExecuteResponse(done=Done(failure=Failure(outcome="OUTCOME_UNAVAILABLE", kind="FAILURE_KIND_BUSY")))


async def gone_after_go(_, requests):
    yield READY
    await anext(requests)
    raise GONE


async def frozen_after_go(*_):
    yield READY
    await asyncio.Event().wait()


@pytest.mark.parametrize(
    ("script", "patience", "expected", "offers", "seconds"),
    [
        (gone_twice_before_ready, {}, "ok", 3, 0.5),
        (always_gone, {"OFFER_SECONDS": 0}, "unavailable UNREACHABLE", 2, 0),
        (ends_early, {}, "unavailable UNREACHABLE", 1, 0),
        (frozen_before_ready, {"READY_SECONDS": 0.5}, "unavailable UNREACHABLE", 1, 0),
        (busy, {}, "unavailable BUSY", 1, 0),
        (gone_after_go, {}, "indeterminate LOST", 1, 0.6),
        (frozen_after_go, {"OVERRUN_SECONDS": 0}, "indeterminate LOST", 1, 0.6),
    ],
)
async def test_an_action_is_offered_again_only_before_go(
    on_sqlite, monkeypatch, script, patience, expected, offers, seconds
):
    for name, value in patience.items():
        monkeypatch.setattr(f"assay_gate.dispatch.{name}", value)
    executor = await on_sqlite.scripted(script)
    gate = await on_sqlite.gate()
    await gate.open(statement_seconds=0.6)
    settlement = await gate.call("SELECT 1", turn=1)
    assert await gate.call("SELECT 1", turn=1) == settlement
    assert (said(settlement), len(executor.offers)) == (expected, offers)
    assert (settlement.spent.database_seconds, settlement.spent.statements) == (seconds, bool(seconds))


async def test_a_call_that_is_stopped_before_go_costs_nothing_even_if_the_run_has_resumed(on_sqlite):
    await on_sqlite.scripted(frozen_before_ready)
    gate, other = await on_sqlite.gate(), await on_sqlite.gate()
    await gate.open()
    call = asyncio.create_task(gate.call("SELECT 1"))
    await until(gate.records)
    await other.pause(epoch=2)
    await other.open(epoch=3)
    assert (said(await call), (await call).spent.statements) == ("unavailable INTERRUPTED", 0)


@pytest.mark.parametrize(
    ("point", "expected", "offers"),
    [
        ("before_intent", "ok", 1),
        ("after_intent", "indeterminate LOST", 0),
        ("after_go", "indeterminate LOST", 1),
        ("before_settle", "indeterminate LOST", 1),
        ("after_settle", "ok", 1),
    ],
)
async def test_another_replica_answers_for_one_that_died(
    on_postgresql, gate_process, short_leases, point, expected, offers
):
    executor = await on_postgresql.scripted()
    _, doomed = await gate_process(on_postgresql, f"gate.{point}")
    other = await on_postgresql.gate()
    await other.open()
    assert await status(doomed.call("SELECT 1", turn=1)) == "UNAVAILABLE"
    assert said(await other.call("SELECT 1", turn=1)) == expected
    await other.close()
    assert len(executor.offers) == offers
    assert await other.trail() == ["intent query.read", "outcome query.read", "seal"]


async def test_a_replica_that_wakes_after_its_lease_starts_nothing(on_postgresql, gate_process, short_leases):
    offered, ready = asyncio.Event(), asyncio.Event()

    async def slow_to_be_ready(executor, requests):
        offered.set()
        await ready.wait()
        async for response in executor.obey(requests):
            yield response

    executor = await on_postgresql.scripted(slow_to_be_ready)
    process, frozen = await gate_process(on_postgresql)
    other = await on_postgresql.gate()
    await other.open()
    call = asyncio.create_task(frozen.call("SELECT 1", turn=1))
    await offered.wait()
    process.send_signal(signal.SIGSTOP)
    ready.set()
    await other.close()
    process.send_signal(signal.SIGCONT)
    assert said(await call) == "indeterminate LOST"
    assert executor.started.empty()
    assert await other.trail() == ["intent query.read", "outcome query.read", "seal"]


async def test_the_sweep_seals_a_direct_grant_whose_gate_is_gone(deployment, short_leases, monkeypatch):
    monkeypatch.setattr("assay_gate.service.SWEEP_SECONDS", 0.1)
    deployment.configure(grace=0.01)
    executor = await deployment.scripted()
    executor.release.clear()
    gate = await deployment.gate()
    call = asyncio.create_task(status(gate.direct("SELECT 1")))
    await executor.started.get()
    await gate.stop()
    await call
    other = await deployment.gate()
    [outcome] = await until(lambda: other.records(decision="DECISION_ALLOWED"))
    assert (outcome.reason, outcome.statement) == ("FAILURE_KIND_LOST", "SELECT 1")
    assert await other.trail() == ["intent query.read", "outcome query.read", "seal"]


async def test_a_live_holder_keeps_its_call_through_a_store_outage_longer_than_its_lease(tmp_path, monkeypatch):
    monkeypatch.setattr("assay_gate.account.LEASE_SECONDS", 0.6)
    with Postgres() as server:
        async with deployed(tmp_path, server.create_database()) as deployment:
            executor = await deployment.scripted()
            executor.release.clear()
            gate, other = await deployment.gate(), await deployment.gate()
            await gate.open()
            call = asyncio.create_task(gate.call("SELECT 1", turn=1))
            await executor.started.get()
            twin = asyncio.create_task(other.call("SELECT 1", turn=1))
            await asyncio.to_thread(server.crash)
            await asyncio.sleep(0.7)
            await asyncio.to_thread(server.start)
            done, _ = await asyncio.wait([call, twin], timeout=2.5)  # time enough for the twin to give up wrongly
            executor.release.set()
            assert (done, said(await call), said(await twin), len(executor.offers)) == (set(), "ok", "ok", 1)


async def test_a_commit_whose_answer_is_lost_counts_once(deployment, monkeypatch):
    executor = await deployment.scripted()
    gate = await deployment.gate()
    await gate.open()
    commit, answers = Journal._commit, []

    async def lose_every_other_answer(*arguments):
        answers.append(await commit(*arguments))
        if len(answers) % 2:
            raise StoreUnavailable("connection lost")
        return answers[-1]

    monkeypatch.setattr(Journal, "_commit", lose_every_other_answer)
    for ask in (gate.call, gate.direct):
        assert (await ask("SELECT 1")).artifact.result == DONE.done.result
        assert said(await ask("DROP TABLE crate")) == "denied NOT_A_READ"
    executed, denied = ["intent query.read", "outcome query.read"], ["outcome query.read"]
    assert await gate.trail() == [*executed, *denied, *executed, "seal", *denied, "seal"]
    assert len(executor.offers) == 2


async def test_nothing_runs_that_cannot_be_recorded(on_postgresql):
    executor = await on_postgresql.scripted()
    gate = await on_postgresql.gate()
    on_postgresql.sql("ALTER TABLE gate_records ADD CHECK (actor <> 'bo')")
    actors = ["ada", "bo"] * 3
    with capture_logs() as logs:
        statuses = await asyncio.gather(*(status(gate.direct("SELECT 1", actor=actor)) for actor in actors))
    assert [log["event"] for log in logs if log["log_level"] != "info"] == ["call failed"] * 3
    assert (statuses, len(executor.offers)) == (["OK", "INTERNAL"] * 3, 3)


async def test_changes_that_arrive_together_share_a_transaction(store_url):
    async with Store.open(Site("gate", Config(overrides={"store": store_url}), ""), MIGRATIONS) as store:
        journal = Journal(store, Key(b"k"))
        times = await asyncio.gather(*(journal.apply(str(n), lambda account: account.now) for n in range(50)))
        assert len(set(times)) == 1


async def test_a_capture_outlives_its_caller(on_sqlite):
    async def many_parts(executor, requests):
        yield READY
        await anext(requests)
        yield ExecuteResponse(part=InventoryPart())
        await executor.release.wait()
        for _ in range(20):
            yield ExecuteResponse(part=InventoryPart())
        yield DONE

    executor = await on_sqlite.scripted(many_parts)
    executor.release.clear()
    gate = await on_sqlite.gate()
    capture = gate.stub.Capture(api.CaptureRequest(connection="shop", identity="one"))
    assert (await capture.read()).HasField("part")
    capture.cancel()
    await gate.records()
    executor.release.set()
    [outcome] = await until(lambda: gate.records(decision="DECISION_ALLOWED"))
    assert (outcome.reason, bool(outcome.result_digest)) == ("", True)
    assert (executor.offers[0].limits.statement_seconds, executor.offers[0].limits.lock_seconds) == (300, 1)
