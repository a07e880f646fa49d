import asyncio
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import sqlalchemy as sa
from google.protobuf.timestamp_pb2 import Timestamp

from assay_gate.audit.key import Key
from assay_gate.tables import grants, records
from assay_proto.internal.v1 import gate_service_pb2 as api
from assay_proto.internal.v1.grant_pb2 import ChainHead
from assay_proto.v1.audit_service_pb2 import ListRecordsRequest, Record, WatchRecordsRequest
from assay_runtime.errors import SetupError
from assay_runtime.settings import data_folder
from assay_runtime.settings.audit import AuditSettings
from tests.support.gates import status, until


def edit_body(connection, chain):
    third = (records.c.grant_id == chain) & (records.c.sequence == 3)
    record = Record.FromString(connection.scalar(sa.select(records.c.body).where(third)))
    record.statement = "something else"
    connection.execute(records.update().where(third).values(body=record.SerializeToString()))


def cut_tail_and_mend_head(connection, chain):
    own = records.c.grant_id == chain
    connection.execute(records.delete().where(own, records.c.sequence > 2))
    head = ChainHead.FromString(connection.scalar(sa.select(grants.c.head).where(grants.c.id == chain)))
    head.length, head.mac = 2, connection.scalar(sa.select(records.c.mac).where(own, records.c.sequence == 2))
    connection.execute(grants.update().where(grants.c.id == chain).values(head=head.SerializeToString()))


def sql(*statements):
    return lambda connection, chain: [connection.execute(sa.text(each), {"chain": chain}) for each in statements]


def update(change, sequence):
    return f"UPDATE gate_records SET {change} WHERE grant_id = :chain AND sequence = {sequence}"


def remove(condition):
    return f"DELETE FROM gate_records WHERE grant_id = :chain AND {condition}"


# Each is done to a chain of four records, once with a seal after them and once without.
TAMPERING = {
    "edited": (edit_body, 3, "edited or moved"),
    "garbled": (sql(update("body = 'x'", 2)), 2, "cannot be read"),
    "removed": (sql(remove("sequence = 2")), 2, "is missing"),
    "beheaded": (sql(remove("sequence = 1")), 1, "is missing"),
    "swapped": (sql(update("sequence = 9", 2), update("sequence = 2", 3), update("sequence = 3", 9)), 2, "moved"),
    "cut": (sql(remove("sequence > 3")), 4, "from here on"),
    "cut-grantless": (
        sql(remove("sequence > 3"), "UPDATE gate_grants SET head = NULL WHERE id = :chain"),
        4,
        "here on",
    ),
    "cut-mended": (cut_tail_and_mend_head, 3, "from here on"),
    "emptied": (sql(remove("true")), 1, "Every record"),
    "actor": (sql(update("actor = 'bo'", 4)), 4, "column actor"),
    "decision": (sql(update("decision = 2", 1)), 1, "column decision"),
    "time": (sql(update("micros = 5", 2)), 2, "column micros"),
}


async def chain(gate, name, length=4, sealed=False, **terms):
    await gate.open(name, **terms)
    await asyncio.gather(*(gate.local(grant=name) for _ in range(length)))
    if sealed:
        await gate.close(grant=name)


async def test_verify_finds_each_kind_of_tampering_and_nothing_else(deployment, monkeypatch):
    monkeypatch.setattr("assay_gate.audit.verify.PAGE_SIZE", 7)
    await deployment.scripted()
    gate = await deployment.gate()
    chains = [(kind, sealed) for kind in [*TAMPERING, "whole"] for sealed in (False, True)]
    await asyncio.gather(*(chain(gate, f"{kind}/{sealed}", sealed=sealed) for kind, sealed in chains))
    whole = await gate.verify()
    assert (whole.chain_count, whole.record_count, list(whole.broken)) == (len(chains), len(chains) * 4.5, [])

    with deployment.engine().begin() as connection:
        for kind, sealed in chains[:-2]:
            TAMPERING[kind][0](connection, f"{kind}/{sealed}")
    broken = {each.grant_id: each for each in (await gate.verify()).broken}
    assert broken.keys() == {f"{kind}/{sealed}" for kind, sealed in chains[:-2]}
    for name, found in broken.items():
        _, sequence, problem = TAMPERING[name.partition("/")[0]]
        assert (name, found.sequence, problem in found.problem) == (name, sequence, True)

    await gate.local(grant="cut-mended/False")  # going on with a chain does not mend it
    assert [each.sequence for each in (await gate.verify("cut-mended/False")).broken] == [3]
    assert not (await gate.verify("whole/True")).broken
    assert await status(gate.verify("unknown")) == "NOT_FOUND"
    monkeypatch.setattr("assay_gate.audit.verify.MAX_BROKEN", 3)
    assert len((await gate.verify()).broken) == 3


async def test_chains_that_grow_while_they_are_verified_are_whole(deployment, monkeypatch):
    monkeypatch.setattr("assay_gate.audit.verify.PAGE_SIZE", 4)
    await deployment.scripted()
    gate = await deployment.gate()
    await gate.open()

    async def write():
        for _ in range(30):
            await gate.local()

    writing = asyncio.create_task(write())
    while not writing.done():
        assert not (await gate.verify()).broken
    assert (await gate.verify()).record_count == 30


async def test_another_key_is_told_from_an_edit(on_sqlite, tmp_path):
    await on_sqlite.scripted()
    await chain(await on_sqlite.gate(), "run")
    (tmp_path / "key").write_text("k" * 32)
    on_sqlite.configure(audit={"key_file": "key"})
    [broken] = (await (await on_sqlite.gate()).verify()).broken
    assert "another key" in broken.problem


def test_gates_that_start_together_make_one_private_key():
    with ThreadPoolExecutor(8) as threads:
        assert len({key.id for key in threads.map(Key.load, [AuditSettings()] * 8)}) == 1
    assert [(path.name, path.stat().st_mode & 0o777) for path in data_folder().iterdir()] == [("audit.key", 0o600)]


@pytest.mark.parametrize(("text", "message"), [(None, "cannot use"), ("short\n", "expected 32"), ("k" * 5000, "4096")])
def test_a_bad_key_file_is_named(tmp_path, text, message):
    if text:
        (tmp_path / "key").write_text(text)
    with pytest.raises(SetupError, match=message):
        Key.load(AuditSettings(key_file=tmp_path / "key"))


async def test_records_are_filtered_and_paged(deployment, monkeypatch):
    await deployment.scripted()
    gate = await deployment.gate()
    await chain(gate, "first", length=5)
    await asyncio.sleep(0.002)  # SQLite tells the time in milliseconds
    await gate.open("second", actor="bo")
    await gate.local("no.such", grant="second")
    everything = await gate.records()
    denial = everything[-1]
    for wanted in ({"actor": "bo"}, {"run_id": "second"}, {"decision": "DECISION_DENIED"}, {"start_time": denial.time}):
        assert await gate.records(**wanted) == [denial]
    assert await gate.records(connection="shop", end_time=denial.time) == everything[:-1]
    assert await gate.records(connection="other") == []

    async def pages(**options):
        request, pages = ListRecordsRequest(**options), []
        while request.page_token or not pages:
            response = await gate.audit.ListRecords(request)
            pages.append(list(response.records))
            request.page_token = response.next_page_token
        return pages

    assert await pages(page_size=3, oldest_first=True) == [everything[:3], everything[3:]]
    assert await pages(page_size=4) == [everything[:1:-1], everything[1::-1]]
    monkeypatch.setattr("assay_gate.audit.service.PAGE_BYTES", 1)
    assert await pages(oldest_first=True) == [[record] for record in everything]
    for bad in ({"page_token": "x"}, {"filter": {"actor": "\0"}}, {"filter": {"end_time": Timestamp(seconds=2**62)}}):
        assert await status(pages(**bad)) == "INVALID_ARGUMENT"


async def test_a_watch_follows_resumes_elsewhere_and_ends_on_drain(deployment):
    await deployment.scripted()
    gate, other = await deployment.gate(), await deployment.gate()
    await chain(gate, "run", length=1)
    watch = gate.audit.WatchRecords(WatchRecordsRequest(filter={"actor": "ada"}))
    assert not (await watch.read()).HasField("record")
    await chain(other, "unwanted", length=1, actor="bo")
    await other.local(subject="one")
    seen = await watch.read()
    assert (seen.record.statement, bool(seen.record.mac)) == ("one", True)

    await gate.stop()
    with pytest.raises(grpc.aio.AioRpcError, match=r"UNAVAILABLE(?s:.*)stopping"):
        await watch.read()
    await other.local(subject="two", turn=1)
    watch = other.audit.WatchRecords(WatchRecordsRequest(cursor=seen.cursor))
    assert [(await watch.read()).record.statement for _ in range(2)] == ["", "two"]
    watch.cancel()


async def test_a_watch_skips_no_late_commit_and_waits_for_no_other_table(on_postgresql):
    await on_postgresql.scripted()
    gate = await on_postgresql.gate()
    await chain(gate, "run", length=1)
    watch = gate.audit.WatchRecords(WatchRecordsRequest())
    await watch.read()
    engine = on_postgresql.engine()
    with engine.connect() as late, engine.connect() as unrelated:
        for connection in (late, unrelated):
            connection.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
        unrelated.exec_driver_sql("CREATE TABLE unrelated ()")
        row = {**late.execute(records.select()).mappings().one(), "grant_id": "late"}
        del row["id"]
        late.execute(records.insert(), row | {"body": Record(statement="late").SerializeToString()})
        await gate.local(subject="early")
        first = asyncio.ensure_future(watch.read())
        await asyncio.wait([first], timeout=0.8)  # several polls, any of which could pass over it
        late.commit()
        assert [(await first).record.statement, (await watch.read()).record.statement] == ["late", "early"]
    watch.cancel()


async def test_retention_removes_whole_sealed_chains_and_spares_artifacts(deployment, monkeypatch):
    monkeypatch.setattr("assay_gate.service.RETENTION_SECONDS", 0.05)
    monkeypatch.setattr("assay_gate.audit.retention.CHAINS_AT_ONCE", 1)
    await deployment.scripted()
    gate = await deployment.gate()
    await chain(gate, "open", length=2)
    await gate.open()
    artifact = (await gate.call("SELECT 1")).artifact
    await gate.close()
    await gate.direct("SELECT 1")
    assert (await gate.verify()).chain_count == 3

    async def kept(query, expected):
        return sorted(name for (name,) in deployment.sql(query)) == expected

    deployment.configure(retention={"audit": "1ms"})
    await until(lambda: kept("SELECT grant_id FROM gate_records", ["open", "open"]))
    assert not (await gate.verify()).broken
    assert (await gate.stub.GetArtifact(api.GetArtifactRequest(artifact_id=artifact.id))).artifact == artifact
    await gate.stub.PurgeGrant(api.PurgeGrantRequest(grant_id="run"))
    await until(lambda: kept("SELECT id FROM gate_grants", ["open"]))
