"""Calls from end to end: gate, guard, executor and database are all real."""

import asyncio

import grpc
import pytest

from assay_proto.internal.v1 import gate_service_pb2 as api
from assay_proto.internal.v1.action_pb2 import Action, Explain, Privileges, Profile
from assay_proto.v1.audit_service_pb2 import Decision
from assay_proto.v1.run_pb2 import Mode
from tests.support.databases import CRATES, create_sqlite
from tests.support.gates import ENDLESS, deployed, said, status, until
from tests.support.postgres import execute


@pytest.fixture
async def shop(deployment, store_url, tmp_path, request):
    """A database of the same engine as the store."""
    if store_url.startswith("sqlite"):
        await deployment.executor(create_sqlite(tmp_path / "shop.sqlite", CRATES))
    else:
        await deployment.executor(request.getfixturevalue("postgres").create_database(CRATES))
    return deployment


@pytest.fixture
async def small_shop(on_sqlite, tmp_path):
    await on_sqlite.executor(create_sqlite(tmp_path / "shop.sqlite", CRATES))
    return on_sqlite


async def test_a_run_fails_repairs_reads_and_is_sealed(shop):
    gate, other = await shop.gate(), await shop.gate()
    terms = await gate.open(rows=3, statements=999)
    assert (terms.limits.rows, terms.limits.statements) == (3, 30)

    wrong = await gate.call("SELECT nope FROM crate")
    assert (said(wrong), wrong.spent.repairs) == ("failed IDENTIFIER", 1)
    assert said(await other.call("select  nope from crate -- again", turn=2)) == "denied ALREADY_FAILED"
    assert said(await gate.call("DELETE FROM crate")) == "denied NOT_A_READ"
    good = await gate.call("SELECT label FROM crate ORDER BY id", turn=1)
    assert [row.cells[0].text for row in good.artifact.result.rows] == ["a-b", "drop zone", "c"]
    assert (good.artifact.result.truncated, good.spent.statements, good.spent.repairs) == (True, 1, 0)
    await gate.close()

    assert await other.call("SELECT 'a different statement under the same id'", turn=1) == good
    stored = await other.stub.GetArtifact(api.GetArtifactRequest(artifact_id=good.artifact.id))
    assert stored.artifact == good.artifact
    executed, refused = ["intent query.read", "outcome query.read"], ["outcome query.read"]
    assert await other.trail() == [*executed, *refused, *refused, *executed, "seal"]
    *_, record, _ = await other.records()
    assert (record.actor, record.run_id, record.connection, record.row_count) == ("ada", "run", "shop", 3)
    assert (record.statement, record.result_digest) == (good.artifact.statement, good.artifact.digest)
    assert (record.decision, record.policy_version) == (Decision.DECISION_ALLOWED, terms.policy_version)
    assert not (await other.verify()).broken


async def test_a_pause_from_another_replica_stops_the_statement(shop):
    gate, other = await shop.gate(), await shop.gate()
    shop.configure({"limits": {"statement_seconds": 80}})
    await gate.open()
    call = asyncio.create_task(gate.call(ENDLESS, turn=1))
    await until(gate.records)
    await other.pause(epoch=2)

    assert said(await call) == "unavailable INTERRUPTED"
    assert await status(gate.call("SELECT 1", epoch=2)) == "ABORTED"
    await other.open(epoch=3)
    assert said(await gate.call("SELECT 1", epoch=3)) == "ok"


async def test_the_database_sees_a_call_once_and_loses_it_on_close_or_when_a_direct_caller_leaves(tmp_path, postgres):
    url = postgres.create_database()

    async def running():
        active = "SELECT count(*) FROM pg_stat_activity WHERE query = %s AND state = 'active' AND datname = %s"
        return execute(postgres.url(), active, [ENDLESS, url.rpartition("/")[2]])[0][0]

    async with deployed(tmp_path, postgres.create_database()) as deployment:
        deployment.configure({"limits": {"statement_seconds": 80}})
        await deployment.executor(url)
        gate, other = await deployment.gate(), await deployment.gate()
        await gate.open()
        twins = [asyncio.create_task(replica.call(ENDLESS, turn=1)) for replica in (gate, other)]
        assert await until(running) == 1
        await other.close()
        assert await running() == 0
        assert [said(await twin) for twin in twins] == ["unavailable INTERRUPTED"] * 2
        assert await gate.trail() == ["intent query.read", "outcome query.read", "seal"]

        direct = asyncio.create_task(gate.direct(ENDLESS, actor="bo"))
        await until(running)
        direct.cancel()
        assert (await until(lambda: gate.records(actor="bo", decision="DECISION_ALLOWED")))[-1].reason.endswith(
            "RUPTED"
        )
        assert await running() == 0


async def test_direct_calls_and_captures_need_no_agent_mode_and_keep_only_digests(shop):
    shop.configure({"agent": False})
    gate = await shop.gate()
    result = await gate.direct("SELECT qty FROM crate", rows=2)
    assert (len(result.artifact.result.rows), result.artifact.id) == (2, "")
    assert said(await gate.direct("DROP TABLE crate")) == "denied NOT_A_READ"
    assert said(await gate.direct(Action(schema={}))) == "denied OPERATION_NOT_GRANTED"

    [connection] = (await gate.stub.ListConnections(api.ListConnectionsRequest())).connections
    request = api.CaptureRequest(connection="shop", identity=connection.identity)
    *parts, last = [response async for response in gate.stub.Capture(request)]
    assert b"crate" in b"".join(part.part.SerializeToString() for part in parts)
    assert said(last.settlement) == "ok"
    assert await gate.trail(actor="assay-context") == ["intent db.schema.read", "outcome db.schema.read", "seal"]
    digests = [record.result_digest for record in await gate.records() if record.result_digest]
    assert digests == [result.artifact.digest, last.settlement.artifact.digest]

    shop.configure({"deny_operations": ["db.schema.read"]})
    assert [said(response.settlement) async for response in gate.stub.Capture(request)] == ["denied OPERATION_DENIED"]
    assert shop.sql("SELECT count(*) FROM gate_calls") == [(0,)]
    verified = await gate.verify()
    assert (verified.chain_count, list(verified.broken)) == (5, [])


async def test_text_that_the_store_cannot_hold_spoils_no_other_call(shop):
    gate = await shop.gate()
    await gate.open()
    nul, huge, local, fine = await asyncio.gather(
        gate.call("SELECT '\0'"),
        gate.call(f"SELECT '{'é' * 2_000_000}'"),
        gate.local("no\0such" * 999, "\0"),
        gate.call("SELECT 1"),
    )
    assert said(nul) != "ok"
    assert [said(huge), said(local), said(fine)] == ["denied TOO_LARGE", "denied OPERATION_NOT_GRANTED", "ok"]
    statements = [record.statement for record in await gate.records()]
    assert "SELECT '\0'" in statements
    assert max(statements, key=len).endswith("é… (4,000,009 bytes in all)")
    assert not (await gate.verify()).broken


async def test_a_denial_after_the_facts_costs_nothing_and_the_catalog_read_is_recorded(on_postgresql, postgres):
    await on_postgresql.executor(postgres.create_database(CRATES))
    gate = await on_postgresql.gate()
    await gate.open(statements=1)
    denied = await gate.call("SELECT pg_stat_reset() FROM crate")
    assert (said(denied), denied.spent.ListFields()) == ("denied FUNCTION", [])
    _, look_up, outcome = await gate.records()
    assert (look_up.operation, look_up.call_id) == ("db.catalog.read", outcome.call_id)
    assert "pg_stat_reset()" in look_up.statement
    assert (outcome.decision, outcome.reason) == (Decision.DECISION_DENIED, "DENIAL_REASON_FUNCTION")
    assert said(await gate.call("SELECT 1")) == "ok"


async def test_a_timeout_is_the_statements_fault_only_if_it_had_its_whole_time(small_shop):
    gate = await small_shop.gate()
    await gate.open(statement_seconds=0.3, database_seconds=0.4)
    slow = await gate.call(ENDLESS)
    assert (said(slow), slow.spent.repairs) == ("failed TOO_SLOW", 1)
    assert said(await gate.call(Action(explain=Explain(statement=ENDLESS)))) == "ok"
    clamped = await gate.call(f"{ENDLESS} LIMIT 1")
    assert (said(clamped), clamped.spent.repairs, clamped.spent.statements) == ("denied DATABASE_TIME_BUDGET", 0, 1)
    assert slow.spent.database_seconds + clamped.spent.database_seconds <= 0.4


async def test_policy_takes_hold_on_a_run_in_flight(small_shop, tmp_path):
    gate = await small_shop.gate()
    await gate.open()
    await gate.open("plan", mode=Mode.MODE_PLANNING)
    profile = Action(profile=Profile(name="crate"))
    assert said(await gate.call("SELECT 1", grant="plan")) == "denied PLANNING_MODE"
    assert said(await gate.call(profile)) == "ok"

    small_shop.configure({"deny_operations": ["profile.table"], "limits": {"rows": 1}})
    assert said(await gate.call(profile)) == "denied OPERATION_DENIED"
    assert len((await gate.call("SELECT * FROM crate")).artifact.result.rows) == 1
    small_shop.configure(agent=False)
    assert said(await gate.call("SELECT 1")) == "denied AGENT_MODE_OFF"
    [listed] = (await gate.stub.ListConnections(api.ListConnectionsRequest())).connections
    assert (listed.agent, listed.limits.rows, listed.denied_operations) == (False, 1, ["profile.table"])
    assert len({record.policy_version for record in await gate.records()}) == 3

    small_shop.configure({"url": create_sqlite(tmp_path / "other.sqlite", CRATES)}, agent=True)
    for _ in range(2):  # the executor notices first, and then the gate itself
        assert said(await gate.call(Action(privileges=Privileges()))) == "denied CONNECTION_CHANGED"
    small_shop.configure(connections={})
    assert said(await gate.local()) == "denied CONNECTION_CHANGED"


async def test_connections_are_sorted_and_an_unknown_one_is_told_the_known(small_shop, tmp_path):
    url = str(tmp_path / "shop.sqlite")
    gate = await small_shop.gate()
    await gate.open()
    small_shop.configure(connections={name: {"url": url} for name in ("shop", "zoo", "attic")})
    listed = await gate.stub.ListConnections(api.ListConnectionsRequest())
    assert [connection.name for connection in listed.connections] == ["attic", "shop", "zoo"]
    for call in (gate.direct("SELECT 1", connection="shoq"), gate.stub.Capture(api.CaptureRequest()).read()):
        with pytest.raises(grpc.aio.AioRpcError, match=r"NOT_FOUND(?s:.*)Known: attic, shop, zoo"):
            await call
