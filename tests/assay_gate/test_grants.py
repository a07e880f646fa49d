"""Epochs, budgets and the end of a grant, before an executor that the test holds and releases."""

import asyncio

import pytest

from assay_gate.tables import MIGRATIONS, metadata
from assay_proto.internal.v1 import gate_service_pb2 as api
from assay_proto.internal.v1.action_pb2 import Action, Monitor
from assay_proto.internal.v1.executor_service_pb2 import Done, ExecuteResponse
from assay_proto.v1.result_pb2 import Failure
from tests.support.gates import READY, said, status, until
from tests.support.migrations import drift


async def failing(_, requests):
    yield READY
    await anext(requests)
    yield ExecuteResponse(done=Done(failure=Failure(outcome="OUTCOME_FAILED", kind="FAILURE_KIND_TYPE")))


async def test_the_migrations_make_the_declared_tables(store_url):
    assert await drift(store_url, "gate", MIGRATIONS, metadata) == []


async def test_a_higher_epoch_fences_the_old_one_and_leaves_its_call_running(deployment):
    executor = await deployment.scripted()
    executor.release.clear()
    gate, other = await deployment.gate(), await deployment.gate()
    terms = await gate.open(rows=5)
    call = asyncio.create_task(gate.call("SELECT 1", turn=1))
    await executor.started.get()
    call.cancel()

    assert await other.open(epoch=2, rows=500) == terms
    for stale in (gate.call("SELECT 2"), gate.open(), gate.pause(epoch=1), gate.close()):
        assert await status(stale) == "ABORTED"
    again = asyncio.create_task(other.call("SELECT 1", turn=1, epoch=2))
    executor.release.set()
    assert said(await again) == "ok"
    assert len(executor.offers) == 1


async def test_a_pause_or_a_close_that_comes_first_still_fences(deployment):
    await deployment.scripted()
    gate = await deployment.gate()
    await gate.pause(epoch=2, grant="paused")
    await gate.close(epoch=2, grant="closed")
    assert [await status(gate.open(grant)) for grant in ("paused", "closed")] == ["ABORTED"] * 2
    assert await status(gate.local(grant="paused", epoch=2)) == "NOT_FOUND"
    for grant, expected in [("paused", "ok"), ("closed", "denied GRANT_CLOSED")]:
        await gate.open(grant, epoch=3)
        assert said(await gate.local(grant=grant, epoch=3)) == expected
    assert not (await gate.verify()).broken


async def test_a_call_after_the_close_is_recorded_beside_the_sealed_chain(deployment):
    executor = await deployment.scripted()
    gate = await deployment.gate()
    await gate.open()
    await gate.close()
    await gate.close()
    await gate.pause()
    assert said(await gate.call("SELECT 1", epoch=2)) == "denied GRANT_CLOSED"
    assert await gate.trail(run_id="run") == ["seal", "outcome query.read", "seal"]
    verified = await gate.verify()
    assert (verified.chain_count, list(verified.broken), executor.offers) == (2, [], [])


async def test_a_purge_forgets_artifacts_and_keeps_records(deployment):
    await deployment.scripted()
    gate = await deployment.gate()
    await gate.open()
    request = api.GetArtifactRequest(artifact_id=(await gate.call("SELECT 1", turn=1)).artifact.id)
    for _ in range(2):
        await gate.stub.PurgeGrant(api.PurgeGrantRequest(grant_id="run"))
    assert await status(gate.stub.GetArtifact(request)) == "NOT_FOUND"
    assert await status(gate.call("SELECT 1", turn=1)) == "NOT_FOUND"
    assert await gate.trail() == ["intent query.read", "outcome query.read", "seal"]


@pytest.mark.parametrize(
    ("script", "limits", "admitted", "then"),
    [
        (None, {"statements": 5}, ["ok"] * 5, "STATEMENT_BUDGET"),
        (None, {"database_seconds": 2}, ["ok"] * 4, "DATABASE_TIME_BUDGET"),  # each reserves it all, and spends 0.5
        (failing, {"repairs": 2}, ["failed TYPE"] * 2, "REPAIR_LIMIT"),
    ],
)
async def test_parallel_calls_on_two_replicas_spend_exactly_the_budget(deployment, script, limits, admitted, then):
    executor = await deployment.scripted(script)
    gates = [await deployment.gate(), await deployment.gate()]
    await asyncio.gather(*(gate.open(**limits) for gate in gates))
    settlements = await asyncio.gather(*(gates[n % 2].call(f"SELECT {n}", turn=1, position=n) for n in range(12)))
    assert sorted(map(said, settlements)) == [f"denied {then}"] * (12 - len(admitted)) + admitted
    assert len(executor.offers) == len(admitted)
    assert said(await gates[0].local("report.compose")) == "ok"
    assert not (await gates[0].verify()).broken


async def test_only_drafted_statements_cost_repairs(on_sqlite):
    executor = await on_sqlite.scripted(failing)
    gate = await on_sqlite.gate()
    await gate.open(repairs=1)
    reading = Action(monitor=Monitor(kind="locks"))
    assert (await gate.call(reading)).spent.repairs == 0
    unparsed = await gate.call("SELECT (1")
    assert (said(unparsed), unparsed.spent.repairs, unparsed.spent.statements) == ("failed SYNTAX", 1, 0)
    assert [said(await gate.call(each)) for each in ("SELECT 1", reading)] == ["denied REPAIR_LIMIT", "failed TYPE"]
    assert len(executor.offers) == 2


async def test_an_engine_that_runs_no_statements_still_gives_readings(on_sqlite):
    await on_sqlite.scripted(runs_statements=False)
    gate = await on_sqlite.gate()
    assert said(await gate.direct("GET key")) == "denied NOT_SUPPORTED"
    assert said(await gate.direct(Action(monitor=Monitor(kind="locks")))) == "ok"


async def test_a_restart_refills_no_time(on_sqlite):
    executor = await on_sqlite.scripted()
    gate = await on_sqlite.gate()
    await gate.open(run_seconds=445)
    await gate.stop()
    gate = await on_sqlite.gate()
    await gate.open(epoch=2)
    await gate.call("SELECT 1", epoch=2)
    assert executor.offers[0].limits.statement_seconds <= 5
    await gate.open(epoch=3, run_seconds=450)
    assert said(await gate.local(epoch=3)) == "denied DEADLINE"


async def test_a_stopping_gate_settles_a_call_whose_caller_has_gone_and_turns_away_those_that_wait(on_sqlite):
    executor = await on_sqlite.scripted()
    executor.release.clear()
    gate, other = await on_sqlite.gate(), await on_sqlite.gate()
    await gate.open(statements=1)
    call = asyncio.create_task(gate.call("SELECT 1", turn=1))
    await executor.started.get()
    call.cancel()
    waiting = asyncio.create_task(status(gate.call("SELECT 1", turn=1)))
    await gate.local()

    stopping = asyncio.create_task(gate.stop())
    assert await waiting == "UNAVAILABLE"
    assert not stopping.done()
    executor.release.set()
    await stopping
    assert said(await other.call("SELECT 1", turn=1)) == "ok"


async def test_bad_requests_are_refused_and_leave_no_record(on_sqlite):
    await on_sqlite.scripted()
    gate = await on_sqlite.gate()
    await gate.open()
    bad = [
        gate.open(""),
        gate.open("a\0b"),
        gate.open("new", actor="x" * 300),
        gate.open("new", rows=0),
        gate.open(run_seconds=float("nan")),
        gate.stub.OpenGrant(api.OpenGrantRequest(grant_id="new", terms={"actor": "ada"})),
        gate.call(Action()),
        gate.direct("SELECT 1", actor=""),
        gate.direct("SELECT 1", statement_seconds=-1),
    ]
    assert [await status(request) for request in bad] == ["INVALID_ARGUMENT"] * len(bad)
    assert await gate.records() == []


async def test_a_missing_executor_is_an_outage_that_passes(on_sqlite, monkeypatch):
    monkeypatch.setattr("assay_gate.connections.PATIENCE_SECONDS", 0.2)
    gate = await on_sqlite.gate()
    assert await status(gate.direct("SELECT 1")) == "UNAVAILABLE"
    await on_sqlite.scripted()

    async def answered():
        return await status(gate.direct("SELECT 1")) == "OK"

    assert await until(answered)
