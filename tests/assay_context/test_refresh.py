"""Capturing, sharing and storing snapshots."""

import asyncio

import grpc
import psycopg
import pytest
import sqlalchemy as sa

from assay_context import archive, service, tables
from assay_proto.internal.v1.gate_service_pb2 import Settlement
from assay_proto.internal.v1.inventory_pb2 import InventoryPart
from assay_proto.v1.schema_pb2 import FRESHNESS_FRESH, FRESHNESS_STALE, FRESHNESS_UNGROUNDED, ChangeKind
from assay_runtime.errors import StoreUnavailable, precondition
from assay_runtime.store.engines import create_engine
from tests.support.contexts import ScriptedGate, change, deployed, table
from tests.support.migrations import drift
from tests.support.postgres import execute

DOWN = Settlement(outcome="OUTCOME_UNAVAILABLE", failure={"message": "No route."})


def stored(deployment, query):
    engine = create_engine(deployment.config, "test")
    with engine.connect() as connection:
        value = connection.scalar(query)
    engine.dispose()
    return value


def count(deployment, rows):
    return stored(deployment, sa.select(sa.func.count()).select_from(rows))


async def test_migrations_match_the_tables(store_url):
    assert await drift(store_url, "context", tables.MIGRATIONS, tables.metadata) == []


async def test_a_change_is_seen_and_a_run_keeps_its_snapshot_across_restarts(crates):
    async with deployed(crates) as deployment:
        context = await deployment.replica()
        first = await context.refresh()
        assert (first.grounding.freshness, first.entity_count, list(first.changes)) == (FRESHNESS_FRESH, 1, [])
        assert first.grounding.server.version
        assert first.grounding.capture_time.seconds > 1.7e9

        change(crates, "ALTER TABLE crate ADD note text; ANALYZE")
        second = await context.refresh()
        assert second.fingerprint != first.fingerprint
        [altered] = second.changes
        assert (ChangeKind.Name(altered.kind), altered.details) == ("CHANGE_KIND_ALTERED", ["added column note"])
        assert "crate (~4 rows): id " in (await context.pack("crates")).text

        restarted = await deployment.replica()
        assert "note" not in (await restarted.describe(first.grounding, "crate")).text
        assert "note" in (await restarted.describe(second.grounding, "crate")).text
        assert await restarted.refresh() == second


async def test_behind_a_lock_the_last_snapshot_is_stale(postgres):
    url = postgres.create_database("CREATE TABLE t (a text); CREATE INDEX ON t (lower(a))")
    async with deployed(url) as deployment:
        deployment.configure(limits={"lock_seconds": 0.1})
        context = await deployment.replica()
        first = await context.refresh()
        execute(url, "ALTER TABLE t ADD b text")
        with psycopg.connect(url) as holder:
            holder.execute("LOCK t")
            stale = await context.pack("t")
        assert (stale.grounding.freshness, stale.grounding.fingerprint) == (FRESHNESS_STALE, first.fingerprint)
        assert "lock" in stale.grounding.reason
        assert stale.entities == ["public.t"]
        assert "b text" in (await context.pack("t")).text


async def test_a_denied_read_is_ungrounded_though_a_snapshot_exists(crates):
    async with deployed(crates) as deployment:
        context = await deployment.replica()
        await context.refresh()
        deployment.configure(deny_operations=["db.schema.read"])
        pack = await context.pack("crates")
        assert (pack.grounding.freshness, pack.text, pack.grounding.snapshot_id) == (FRESHNESS_UNGROUNDED, "", "")
        assert "db.schema.read" in pack.grounding.reason
        assert not (await context.browse()).entities


@pytest.mark.parametrize(
    ("ending", "reason"),
    [(DOWN, "No route."), (Settlement(), "did not finish"), (precondition("GONE", "gone"), "cut off")],
)
async def test_a_read_that_fails_counts_for_nothing(ending, reason):
    gate = ScriptedGate([table("a")])
    async with deployed(gate=gate) as deployment:
        context = await deployment.replica()
        good, gate.settlement = gate.settlement, ending
        none = await context.refresh()
        assert (none.grounding.freshness, none.entity_count) == (FRESHNESS_UNGROUNDED, 0)
        assert reason in none.grounding.reason

        gate.settlement = good
        await context.refresh()
        gate.entities, gate.settlement = [table("b")], ending
        stale = await (await deployment.replica()).pack("b")
        assert (stale.grounding.freshness, stale.entities) == (FRESHNESS_STALE, ["public.a"])
        assert (reason in stale.grounding.reason, stale.grounding.server.date) == (True, "")


async def test_an_outage_of_the_gate_is_the_callers_to_wait_out(monkeypatch):
    monkeypatch.setattr(archive, "CLAIM_SECONDS", 3600)
    gate = ScriptedGate([table("a")])
    async with deployed(gate=gate) as deployment:
        context = await deployment.replica()
        good, gate.settlement = gate.settlement, StoreUnavailable("restarting")
        with pytest.raises(grpc.aio.AioRpcError, match="UNAVAILABLE"):
            await context.refresh()
        gate.settlement = good
        assert (await context.refresh()).entity_count == 1


@pytest.mark.parametrize("part", [InventoryPart(), InventoryPart(listing={"stamps": [7], "estimated_rows": [1]})])
async def test_an_incomplete_answer_is_no_snapshot(part):
    gate = ScriptedGate([])
    gate.parts = lambda _: [part]
    async with deployed(gate=gate) as deployment:
        grounding = (await (await deployment.replica()).refresh()).grounding
        assert (grounding.freshness, "incomplete" in grounding.reason) == (FRESHNESS_UNGROUNDED, True)


async def test_a_hundred_requests_on_two_replicas_cause_one_capture(store_url, monkeypatch):
    monkeypatch.setattr(archive, "CLAIM_SECONDS", 60)
    gate = ScriptedGate([table("a")])
    async with deployed(gate=gate, store=store_url) as deployment:
        replicas = [await deployment.replica(), await deployment.replica()]
        packs = await asyncio.gather(*(replicas[n % 2].pack("a") for n in range(100)))
        assert len({pack.grounding.snapshot_id for pack in packs}) == 1
        assert [read.version for read in gate.reads].count("") == 1
        assert len(gate.reads) < 50


async def test_a_request_is_not_answered_by_a_read_that_began_before_it():
    gate = ScriptedGate([table("a")])
    gate.open.clear()
    async with deployed(gate=gate) as deployment:
        context = await deployment.replica()
        early = asyncio.create_task(context.refresh())
        await gate.asked.wait()
        gate.entities.append(table("b"))
        late = asyncio.create_task(context.refresh())
        while gate.listings < 2:
            await asyncio.sleep(0.01)
        gate.open.set()
        assert [(await early).entity_count, (await late).entity_count] == [1, 2]


async def test_a_replica_that_lost_a_race_keeps_its_snapshot_and_catches_up(store_url):
    gate = ScriptedGate([table("a")])
    async with deployed(gate=gate, store=store_url) as deployment:
        slow, quick = await deployment.replica(), await deployment.replica()
        await slow.refresh()
        gate.entities.append(table("b"))
        gate.asked.clear()
        held = gate.open = asyncio.Event()
        behind = asyncio.create_task(slow.refresh())
        await gate.asked.wait()
        gate.entities.append(table("c"))
        gate.open = asyncio.Event()
        gate.open.set()
        ahead = await quick.refresh()
        held.set()
        assert (await quick.search((await behind).grounding, "b c")).entities == ["public.b"]
        assert await slow.refresh() == ahead


async def test_one_change_stores_one_page_and_pruning_frees_it(store_url):
    gate = ScriptedGate(table(f"t{n}") for n in range(1000))
    async with deployed(gate=gate, store=store_url) as deployment:
        context = await deployment.replica()
        groundings = [(await context.refresh()).grounding]
        full = count(deployment, tables.pages)
        for number in range(3):
            gate.entities[0] = table("t0", f"id added{number}")
            groundings.append((await context.refresh()).grounding)
        assert (full > 100, count(deployment, tables.pages)) == (True, full + 3)

        revision = stored(deployment, sa.select(tables.heads.c.revision))
        await context.refresh()
        assert stored(deployment, sa.select(tables.heads.c.revision)) == revision

        await context.prune(3600)
        assert count(deployment, tables.snapshots) == 4
        await context.prune(keep=[groundings[0].snapshot_id])
        assert (count(deployment, tables.snapshots), count(deployment, tables.pages)) == (2, full + 2)
        with pytest.raises(grpc.aio.AioRpcError, match="has no snapshot"):
            await context.describe(groundings[1], "t0")
        restarted = await deployment.replica()
        assert (await restarted.describe(groundings[0], "t0")).entities
        assert (await restarted.refresh()).changes[0].details == ["removed column added1", "added column added2"]


async def test_new_row_estimates_keep_the_snapshot():
    gate = ScriptedGate([table("a", estimated_rows=5)])
    async with deployed(gate=gate) as deployment:
        context = await deployment.replica()
        first = await context.refresh()
        gate.entities = [table("a", estimated_rows=6)]
        assert await context.refresh() == first
        [entity] = (await (await deployment.replica()).describe(first.grounding, "a")).entities
        assert entity.estimated_rows == 6


async def test_a_connection_pointed_elsewhere_does_not_fall_back_on_the_old_snapshot():
    gate = ScriptedGate([table("a")])
    async with deployed(gate=gate) as deployment:
        context = await deployment.replica()
        await context.refresh()
        gate.connection.identity, gate.settlement = "second", DOWN
        assert (await context.refresh()).grounding.freshness == FRESHNESS_UNGROUNDED


@pytest.mark.parametrize(
    ("denied", "settlement", "reads"), [([], None, 1), ([], DOWN, 1), (["db.schema.read"], None, 0)]
)
async def test_a_server_captures_each_allowed_connection_once(monkeypatch, denied, settlement, reads):
    monkeypatch.setattr(service, "_WATCH_SECONDS", 0.01)
    gate = ScriptedGate([table("a")])
    gate.connection.denied_operations.extend(denied)
    gate.settlement = settlement or gate.settlement
    async with deployed(gate=gate) as deployment:
        await deployment.replica(embedded=False)
        while gate.listings < 5:
            await asyncio.sleep(0.01)
        assert len(gate.reads) == reads


async def test_an_embedded_service_reads_only_when_asked():
    gate = ScriptedGate([table("a")])
    async with deployed(gate=gate) as deployment:
        await (await deployment.replica()).pack("a")
        assert (gate.listings, len(gate.reads)) == (1, 1)
