"""Real processes die, freeze and restart. Executions are counted in the database's own log."""

import asyncio
import signal

import pytest

from assay import AssayError, Client
from assay_proto.v1.run_pb2 import ProgressState
from tests.chaos.storm import storm
from tests.chaos.workload import CALLS, TURNS, workload
from tests.support.postgres import execute
from tests.support.programs import eventually
from tests.support.sites import SERVICES

pytestmark = pytest.mark.timeout(400)

# The points at which each service dies, one after another, and how many calls may then have an unknown outcome.
FAULTS = {
    "orchestrator": (["after_start", "after_claim", "after_model", "after_turn", "after_call:2", "before_end"], 0),
    "gate": (["before_intent:4", "after_intent", "after_go", "before_settle", "after_settle"], 5 * CALLS),
    "executor": (["before_action:2", "after_action"], 2 * CALLS),
}


async def restart(replica, fault=""):
    replica.start(fault)
    await asyncio.to_thread(eventually, lambda: replica.process.poll() is not None or replica.is_ready(), 120)


async def dies(replica):
    assert await asyncio.to_thread(replica.process.wait, 120) == -signal.SIGKILL


@pytest.mark.parametrize("service", FAULTS)
async def test_runs_finish_by_themselves_after_a_death_at_each_named_point(tmp_path, service):
    points, may_be_lost = FAULTS[service]
    # With no schema reads, it is always one of a run's own calls that meets the fault.
    async with workload(tmp_path, denied=["db.schema.read"], runs={"lease": 3}) as work:
        [victim] = work.deployment.replicas[service]
        victim.kill()
        async with work.load(at_once=1):
            for point in points:
                await restart(victim, f"{service}.{point}")
                await dies(victim)
            await restart(victim)
        counts, broken = await work.tally()
    assert broken == {}
    assert counts["ok"] + counts["indeterminate"] == counts["runs"] * TURNS * CALLS
    assert bool(may_be_lost) <= counts["indeterminate"] <= may_be_lost


async def test_a_frozen_replica_is_taken_over_and_can_do_nothing_when_it_wakes(tmp_path):
    async with workload(tmp_path, {"orchestrator": 2}) as work:
        sleeper, heir = work.deployment.replicas["orchestrator"]
        heir.kill()
        running = asyncio.create_task(work.run())
        await asyncio.to_thread(eventually, lambda: len(work.model.requests) >= 2, 120)
        sleeper.freeze()
        await restart(heir)
        [run_id] = work.watched
        events = await running
        sleeper.thaw()
        async with Client(sleeper.address) as woken:
            assert [event async for event in woken.watch(run_id)] == events
        assert await asyncio.to_thread(sleeper.stop) == 0  # so whatever it still meant to do, it has tried
        counts, broken = await work.tally()
    assert broken == {}
    assert (counts["takeovers"], counts["executions"], counts["ok"]) == (1, TURNS * CALLS, TURNS * CALLS)


async def test_a_run_with_no_live_driver_reads_as_stalled_and_a_deletion_outlasts_a_crash(tmp_path):
    async with workload(tmp_path, progress={"stalled": {"time": 1}}, runs={"lease": 600}) as work:
        [orchestrator] = work.deployment.replicas["orchestrator"]
        run = await work.client.start("orphan", mode="MODE_AGENT")
        await asyncio.to_thread(eventually, lambda: len(work.model.requests) >= 2, 120)
        orchestrator.kill()
        await asyncio.sleep(1)
        await restart(orchestrator, "orchestrator.after_delete_mark")
        stalled = [each async for each in work.client.runs(material_progress=ProgressState.PROGRESS_STATE_STALLED)]
        assert [(each.id, each.material_progress.state) for each in stalled] == [
            (run.id, ProgressState.PROGRESS_STATE_STALLED)
        ]

        assert (await work.client.cancel(run.id)).evidence
        with pytest.raises(AssayError):
            await work.client.delete(run.id)
        await dies(orchestrator)
        left = "SELECT (SELECT count(*) FROM orchestrator_entries) + (SELECT count(*) FROM gate_calls)"
        assert execute(work.store.url(), left) != [(0,)]
        await restart(orchestrator)
        await asyncio.to_thread(eventually, lambda: execute(work.store.url(), left) == [(0,)])


async def test_a_rolling_restart_under_load_loses_no_outcome(tmp_path):
    async with workload(tmp_path, dict.fromkeys(SERVICES, 2)) as work:
        async with work.load(at_once=6):
            await asyncio.to_thread(eventually, lambda: len(work.model.requests) > 6, 120)
            for replica in work.deployment.all:
                assert await asyncio.to_thread(replica.stop) == 0
                await restart(replica)
        counts, broken = await work.tally()
    assert broken == {}
    assert (counts["ok"], counts["takeovers"]) == (counts["runs"] * TURNS * CALLS, 0)


async def test_a_restart_of_the_store_loses_no_outcome(tmp_path):
    async with workload(tmp_path) as work:
        async with work.load(at_once=6):
            await asyncio.to_thread(eventually, lambda: len(work.model.requests) > 6, 120)
            for outage in (0, 7):  # shorter than a lease, and longer
                await asyncio.to_thread(work.store.crash)
                await asyncio.sleep(outage)
                await asyncio.to_thread(work.store.start)
                turns = len(work.model.requests)
                await asyncio.to_thread(eventually, lambda turns=turns: len(work.model.requests) > turns + 8, 60)
        counts, broken = await work.tally()
    assert broken == {}
    assert counts["ok"] == counts["executions"] > 0


async def test_random_kills(tmp_path):
    report = await storm(tmp_path, kills=20, seed=3)
    assert report["broken"] == {}
    assert len(report["kills"]) == 5
    assert report["counts"]["executions"] >= report["counts"]["ok"] > 0
