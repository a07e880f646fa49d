"""Incidents on a live PostgreSQL server, and what a role or a server cannot see of them."""

import shutil
import subprocess
from contextlib import closing, suppress

import psycopg
import pytest

from assay_executor.engine import ActionFailed
from assay_executor.postgresql.readings import KINDS
from assay_proto.v1.result_pb2 import FAILURE_KIND_NOT_AVAILABLE
from tests.support.databases import CRATES
from tests.support.postgres import Postgres, execute
from tests.support.programs import eventually, program, unprivileged
from tests.support.readings import as_dicts, new_role, queued, rows, run_fix, take

INCIDENT = (
    "SELECT * FROM crate WHERE label = 'marker'",
    "ALTER TABLE crate ADD note text DEFAULT 'marker'",
    "SELECT count(*) FROM crate /* marker */",
)


@pytest.fixture(scope="module")
def server():
    """These readings are of a whole server, so they have their own."""
    with Postgres(max_prepared_transactions=1, max_connections=30, max_locks_per_transaction=10) as server:
        yield server


async def refusal(url, kind):
    with pytest.raises(ActionFailed) as raised:
        await take(url, kind)
    assert raised.value.failure.kind == FAILURE_KIND_NOT_AVAILABLE
    return raised.value.failure.message


async def test_a_blocking_chain_leads_to_its_head_and_the_fix_ends_it(server):
    url = server.create_database(CRATES)
    _, monitor = new_role(url, "GRANT pg_monitor TO {role}")
    with queued(url, *INCIDENT) as (holder, alter, reader):
        found = await rows(monitor, "blocking")
        head = found[0]
        assert (head["session"], head["sessions_waiting"], head["table"]) == (str(holder), "2", "public.crate")
        assert (head["state"], head["statement"]) == ("idle in transaction", "SELECT * FROM crate WHERE label = ?")
        assert {(row["session"], row["blocked_by"], row["wanted_lock"], row["fix"]) for row in found[1:]} == {
            (str(alter), str(holder), "AccessExclusiveLock", None),
            (str(reader), str(alter), "AccessShareLock", None),
        }
        assert execute(url, head["fix"]) == [(True,)]


async def test_a_wait_for_a_row_names_the_table(server):
    url = server.create_database(CRATES)
    with queued(url, *["UPDATE crate SET qty = 0"] * 3):
        head = (await rows(url, "blocking"))[0]
    assert (head["sessions_waiting"], head["table"]) == ("2", "public.crate")


@pytest.mark.parametrize("statements", [INCIDENT, ["TRUNCATE crate, item RESTART IDENTITY"]])
async def test_no_reading_waits_for_a_lock_or_shows_a_literal(server, statements):
    url = server.create_database(f"""
        {CRATES} CREATE EXTENSION pg_stat_statements; CREATE SEQUENCE unlocked;
        CREATE INDEX ON crate (lower(label)) WHERE label <> 'marker'; CREATE INDEX ON crate (id);
        CREATE TABLE item (id serial, crate int REFERENCES crate, note text);
    """)
    with queued(url, *statements):
        results = {kind: await take(url, kind) for kind in KINDS}
    assert "marker" not in str(results)
    assert "locked tables" in results["sizes"].notes[0]
    assert len(results["sizes"].rows) == 2
    assert all(results[kind].rows for kind in ("duplicate_indexes", "unindexed_foreign_keys", "sessions"))


async def test_a_role_without_pg_monitor_is_told_what_it_cannot_see(server):
    url = server.create_database(CRATES)
    _, reader = new_role(url)
    with queued(url, *INCIDENT) as pids:
        assert "pg_monitor" in await refusal(reader, "long_transactions")
        results = {kind: await take(reader, kind) for kind in ("blocking", "sessions", "connections")}
    assert all("pg_monitor" in result.notes[0] for result in results.values())
    head = as_dicts(results["blocking"])[0]
    assert (head["session"], head["state"], head["statement"], head["fix"]) == (str(pids[0]), None, None, None)
    assert int(as_dicts(results["connections"])[0]["used"]) >= 4


async def test_a_transactions_fix_spares_the_sessions_next_one(server):
    url = server.create_database()
    with closing(psycopg.connect(url)) as session:
        session.execute("SELECT 1")
        (found,) = await rows(url, "long_transactions")
        assert (found["session"], found["state"]) == (str(session.info.backend_pid), "idle in transaction")
        session.commit()
        session.execute("SELECT 2")
        assert execute(url, found["fix"]) == []
        assert execute(url, (await rows(url, "long_transactions"))[0]["fix"]) == [(True,)]


async def test_a_prepared_transaction_is_seen_though_it_has_no_session(server):
    url = server.create_database(CRATES)
    execute(url, "BEGIN; LOCK crate; PREPARE TRANSACTION 'marker'")
    with queued(url, "SELECT 1", "TABLE crate"):
        found = [(await rows(url, kind))[0] for kind in ("blocking", "long_transactions")]
    execute(url, "ROLLBACK PREPARED 'marker'")
    assert {(row["session"], row["state"], row["fix"]) for row in found} == {(None, "prepared transaction", None)}


async def test_an_index_that_is_being_built_is_not_called_invalid(server):
    url = server.create_database(CRATES)
    with queued(url, "UPDATE crate SET qty = 0", "CREATE INDEX CONCURRENTLY i ON crate (qty)"):
        assert execute(url, "SELECT indisvalid FROM pg_index WHERE indexrelid = 'i'::regclass") == [(False,)]
        assert await rows(new_role(url)[1], "invalid_indexes") == []
    assert len(await rows(url, "invalid_indexes")) == 1


async def test_connections_against_a_roles_own_limit(server):
    url = server.create_database()
    role, limited = new_role(url, "ALTER ROLE {role} CONNECTION LIMIT 2")
    with closing(psycopg.connect(limited)), closing(psycopg.connect(limited)):
        fullest, whole = await rows(url, "connections")
    assert (fullest["scope"], fullest["used"], fullest["percent_used"]) == (f"role {role}", "2", "100.0")
    assert (whole["scope"], whole["allowed"]) == ("the server", "27")


async def test_slow_statements_lose_the_literals_of_utility_statements(server):
    url = server.create_database()
    assert "CREATE EXTENSION" in await refusal(url, "slow_statements")
    execute(url, 'CREATE SCHEMA "Odd one"; CREATE EXTENSION pg_stat_statements SCHEMA "Odd one"')
    execute(url, "DO $$ BEGIN PERFORM pg_sleep(0.01), 'marker'; END $$")
    execute(url, f"CREATE ROLE long_secret PASSWORD '{'marker' * 1000}'")
    found = await rows(url, "slow_statements")
    assert {"DO ?", "CREATE ROLE long_secret PASSWORD ?"} <= {row["statement"] for row in found}
    assert "marker" not in str(found)
    totals = [int(row["total_ms"]) for row in found]
    assert totals == sorted(totals, reverse=True)


@pytest.mark.parametrize(
    ("setting", "kind"),
    [
        ("track_counts=off", "vacuum"),
        ("track_counts=off", "unused_indexes"),
        ("track_activities=off", "long_transactions"),
        ("pg_stat_statements.track=none", "slow_statements"),
    ],
)
async def test_a_server_that_keeps_no_statistics_gives_no_all_clear(server, setting, kind):
    url = f"{server.url()}?options=-c{setting.replace('=', '%3D')}"
    assert setting.partition("=")[0] in await refusal(url, kind)


async def test_dead_rows(server):
    url = server.create_database(f"""
        {CRATES}
        CREATE TABLE churn WITH (autovacuum_enabled = off, fillfactor = 90) AS SELECT generate_series(1, 4000) i;
        DELETE FROM churn WHERE i > 1000;
    """)
    eventually(lambda: execute(url, "SELECT pg_stat_get_dead_tuples('churn'::regclass)") == [(3000,)])
    worst, other = await rows(url, "vacuum")
    assert (worst["table"], worst["dead_rows"], worst["dead_percent"]) == ("public.churn", "3000", "75.0")
    assert other["autovacuum_fix"] is None
    run_fix(url, f"{worst['fix']} {worst['autovacuum_fix']}")
    eventually(lambda: execute(url, "SELECT pg_stat_get_vacuum_count('churn'::regclass)") == [(1,)])
    (churn,) = [row for row in await rows(url, "vacuum") if row["table"] == "public.churn"]
    assert churn["last_vacuum"]
    assert churn["autovacuum_fix"] is None


async def test_more_sequences_than_the_lock_table_holds_are_all_read(server):
    url = server.create_database()
    for batch in range(30):
        execute(url, "".join(f"CREATE SEQUENCE s_{batch}_{number};" for number in range(100)))
    execute(url, "CREATE SEQUENCE last AS smallint; ALTER SEQUENCE last RESTART WITH 32767")
    found = as_dicts(await take(url, "sequences", rows=5000))
    assert len(found) == 3001
    assert (found[0]["sequence"], found[0]["percent_used"]) == ("public.last", "100.0")


async def test_a_users_function_cannot_stand_in_for_a_built_in_one(server):
    url = server.create_database("""
        CREATE TABLE t (a int);
        CREATE FUNCTION format(text, regclass) RETURNS text LANGUAGE sql AS $$ SELECT 'marker' $$;
    """)
    assert "marker" not in str(await take(url, "tables_without_key"))


async def test_wraparound():
    with Postgres(autovacuum="off", shared_preload_libraries="") as server:
        url = server.create_database(f"""
            {CRATES} UPDATE pg_class SET relfrozenxid = (txid_current() + 3::bigint * 2 ^ 30)::text::xid
            WHERE oid = (SELECT reltoastrelid FROM pg_class WHERE relname = 'crate');
        """)
        oldest = (await rows(url, "wraparound"))[0]
        assert (oldest["object"], oldest["percent_used"]) == ("table public.crate", "50.0")
        run_fix(url, oldest["fix"])
        assert {row["percent_used"] for row in await rows(url, "wraparound")} == {"0.0"}
        assert (await rows(url, "vacuum"))[0]["autovacuum_off"] == "the whole server"
        assert "shared_preload_libraries" in await refusal(url, "slow_statements")


async def test_replication_from_both_ends(server):
    primary = server.create_database(f"{CRATES} CREATE UNLOGGED TABLE scratch (id serial)")
    assert await rows(primary, "replication") == []
    _, reader = new_role(primary)
    with Postgres(max_prepared_transactions=1) as standby:
        standby.crash()
        shutil.rmtree(standby.folder / "data")
        backup = [program("pg_basebackup"), "-d", server.url(), "-D", standby.folder / "data", "-RN", "-cfast"]
        subprocess.run(backup, check=True, **unprivileged())
        standby.start()
        replica = standby.url(primary.rpartition("/")[2])
        eventually(lambda: execute(primary, "SELECT 1 FROM pg_stat_replication WHERE state = 'streaming'"))
        execute(primary, "SELECT pg_create_physical_replication_slot('forgotten', true)")

        slot, follower = await rows(primary, "replication")
        assert (slot["name"], slot["state"], follower["state"]) == ("forgotten", "inactive", "streaming")
        assert "pg_monitor" in (await take(reader, "replication")).notes[0]
        run_fix(primary, slot["fix"])
        assert [row["kind"] for row in await rows(primary, "replication")] == ["replica"]

        assert [(row["kind"], row["state"]) for row in await rows(replica, "replication")] == [("standby", "streaming")]
        refused = set(KINDS)
        for kind in KINDS:
            with suppress(ActionFailed):
                await take(replica, kind)
                refused.remove(kind)
        assert refused == {"vacuum", "unused_indexes", "slow_statements"}
