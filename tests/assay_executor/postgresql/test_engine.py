"""What is PostgreSQL's own, with no guard in front of it."""

import asyncio
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

from tests.support.databases import CRATES
from tests.support.executors import ENDLESS, STOP, cells, executor, explain, kind
from tests.support.postgres import Postgres, execute
from tests.support.programs import eventually, free_port, missing, program, unprivileged

SCRIPT = f"""{CRATES}
CREATE TYPE mood AS ENUM ('calm');
CREATE FUNCTION litter() RETURNS int LANGUAGE plpgsql AS $$
    BEGIN SET work_mem = '77MB'; PERFORM pg_advisory_lock(7); EXECUTE 'PREPARE p AS SELECT 1'; RETURN 1; END $$;
CREATE TABLE day (n int, doc json) PARTITION BY LIST (n);
{"".join(f"CREATE TABLE day{n} PARTITION OF day FOR VALUES IN ({n});" for n in range(12))}
DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET standard_conforming_strings = off', current_database()); END $$;
"""
OURS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name"
RUNNING = f"SELECT pid {OURS} = 'assay run/1/0' AND wait_event = 'PgSleep'"


@pytest.fixture(scope="module")
def url(postgres):
    return postgres.create_database(SCRIPT)


@pytest.fixture
async def db(url):
    async with executor(db=url) as running:
        yield running


async def until(condition):
    return await asyncio.to_thread(eventually, condition)


@pytest.mark.parametrize(
    ("statement", "text", "type_name"),
    [
        ("SELECT $$x$$", "x", "text"),
        ("""SELECT '{"a":1}'::jsonb #>> '{a}'""", "1", "text"),
        ("/* a /* b */ drop */ -- c\n (TABLE crate)", "1", "integer"),
        ("SHOW work_mem", "4MB", "text"),
        (r"SELECT 'a\'", "a\\", "text"),
        (r"SELECT '\x00ff80'::bytea", r"\x00ff80", "bytea"),
        ("SELECT 0.1::float8 + 0.2", "0.30000000000000004", "double precision"),
        ("SELECT 'NaN'::numeric", "NaN", "numeric"),
        ("SELECT 'infinity'::timestamptz", "infinity", "timestamp with time zone"),
        ("SELECT interval '1 mon 2 days'", "1 mon 2 days", "interval"),
        ("SELECT ARRAY[1.10, NULL]", "{1.10,NULL}", "numeric[]"),
        (ENDLESS.format("'calm'::mood"), "calm", "mood"),
    ],
)
async def test_values_are_the_servers_text(db, statement, text, type_name):
    result = await db.result(statement)
    assert (cells(result)[0][0], result.columns[0].type) == (text, type_name)


@pytest.mark.parametrize(
    "statement",
    [
        "WITH z AS (UPDATE crate SET qty=0 RETURNING id) SELECT count(*) FROM z",
        "EXPLAIN ANALYZE DELETE FROM crate",
        "SELECT * INTO copy2 FROM crate",
        "SELECT set_config('transaction_read_only', 'off', true)",
        "/* select */ COPY crate TO STDOUT",
        "-- select",
    ],
)
async def test_writes_and_commands_are_refused(db, statement):
    assert kind(await db.failure(statement)) == "READ_ONLY"


async def test_nothing_outlives_a_call(db, url):
    [[pid, *_]] = await db.rows("SELECT pg_backend_pid(), litter(), lo_create(0)")
    assert execute(url, f"SELECT application_name, state {OURS} LIKE 'assay%'") == [("assay", "idle")]
    left = """SELECT pg_backend_pid(), current_setting('work_mem'), (SELECT count(*) FROM pg_prepared_statements),
        (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'), (SELECT count(*) FROM pg_largeobject_metadata)"""
    assert await db.rows(left) == [[pid, "4MB", "0", "0", "0"]]


async def test_a_function_cannot_replace_the_look_up_that_a_session_keeps(db, url):
    forge = "EXECUTE 'DEALLOCATE ALL'; EXECUTE 'PREPARE assay_look_up(json) AS SELECT ''[null, null]''::json'"
    execute(url, f"CREATE FUNCTION forge() RETURNS int LANGUAGE plpgsql AS $$ BEGIN {forge}; RETURN 1; END $$")
    names = {"functions": ["forge"]}
    assert await db.rows("SELECT forge()", names=names) == [["1"]]
    stream = await db.offer("SELECT 1", names=names)
    assert [function.name for function in (await stream.read()).ready.facts.functions] == ["forge"]
    stream.cancel()


@pytest.mark.parametrize("how", ["stop", "break", "pg_cancel_backend", "pg_terminate_backend"])
async def test_a_statement_does_not_outlive_its_call(db, url, how):
    stream = await db.start("SELECT pg_sleep(100)", statement_seconds=100)
    [(pid,)] = await until(lambda: execute(url, RUNNING))
    if how == "break":
        stream.cancel()
    else:
        await stream.write(STOP) if how == "stop" else execute(url, f"SELECT {how}({pid})")
        assert kind((await stream.read()).done.failure) == "INTERRUPTED"
    await until(lambda: not execute(url, RUNNING))


async def test_the_server_enforces_the_timeouts(db, url):
    assert (await db.failure("SELECT pg_sleep(100)", statement_seconds=0.1)).code == "57014"
    with psycopg.connect(url) as holder:
        holder.execute("LOCK crate")
        assert kind(await db.failure("TABLE crate", lock_seconds=0.05)) == "LOCKED"


async def test_lost_connections_fail_no_later_call(db, url):
    await asyncio.gather(*(db.rows("SELECT pg_sleep(0.1)") for _ in range(3)))
    assert execute(url, f"SELECT pg_terminate_backend(pid, 10000) {OURS} = 'assay'")
    assert await db.rows("SELECT 1") == [["1"]]


async def test_a_restart_fails_only_the_call_in_flight():
    with Postgres() as server:
        async with executor(db=server.url()) as db:
            stream = await db.start("SELECT pg_sleep(100)", statement_seconds=100)
            await until(lambda: execute(server.url(), RUNNING))
            assert await db.rows("SELECT 1") == [["1"]]
            server.crash()
            server.start()
            assert kind((await stream.read()).done.failure) == "UNREACHABLE"
            assert await db.rows("SELECT 2") == [["2"]]
            assert not execute(server.url(), RUNNING)


async def test_a_password_is_read_again_and_never_shown(postgres, tmp_path, capfd):
    execute(postgres.url(), "CREATE ROLE rotating LOGIN PASSWORD 'k@7/x#q+%z' IN ROLE with_password")
    file = tmp_path / "password"
    file.write_text("k@7/x#q+wrong\n")
    async with executor({"connections": {"db": {"url": postgres.url(user="rotating"), "password_file": file}}}) as db:
        failure = await db.failure("SELECT 1")
        assert (kind(failure), "password authentication failed" in failure.message) == ("UNREACHABLE", True)
        file.write_text("k@7/x#q+%z\n")
        assert kind(await db.failure("TABLE pg_authid")) == "PERMISSION"
    assert "x#q" not in failure.message + str(capfd.readouterr())


async def test_a_sql_ascii_database_gives_every_byte(postgres):
    execute(postgres.url(), "CREATE DATABASE bytes ENCODING 'SQL_ASCII' TEMPLATE template0")
    execute(postgres.url("bytes"), r"CREATE TABLE t AS SELECT E'caf\xe9' AS a; COMMENT ON TABLE t IS E'\xe9'")
    execute(postgres.url("bytes"), r"DO $$ BEGIN EXECUTE E'CREATE TABLE odd (caf\xe9 int)'; END $$")
    async with executor(db=postgres.url("bytes")) as db:
        assert await db.rows("SELECT count(*) FROM odd", names={"relations": [{"name": "odd"}]}) == [["0"]]
        assert await db.rows("SELECT a, 'é' FROM t") == [[r"caf\xe9", "é"]]
        assert r"\xe9" in (await db.rows(explain(r"SELECT * FROM t WHERE a = E'\xe9'")))[0][-1]
        assert (await db.perform({"schema": {}})).HasField("result")


async def test_many_partitions_are_folded_and_json_is_profiled(db):
    steps = [row[0] for row in await db.rows(explain("SELECT * FROM day"))]
    assert (len(steps), steps[-1].strip()[:10]) == (10, "and 4 more")
    assert [row[0] for row in await db.rows({"profile": {"schema": "public", "name": "day"}})] == ["n", "doc"]


async def test_hypothetical_indexes_are_priced_and_never_left(postgres):
    if not execute(postgres.url(), "SELECT 1 FROM pg_available_extensions WHERE name = 'hypopg'"):
        missing("HypoPG")
    script = (
        "CREATE EXTENSION hypopg; CREATE TABLE t AS SELECT g AS a, g AS b FROM generate_series(1, 9000) g; ANALYZE t"
    )
    good = ["CREATE INDEX ON t (a)", "CREATE INDEX ON t (b)"]
    left = "SELECT (SELECT count(*) FROM hypopg()), (SELECT count(*) FROM pg_prepared_statements), count(*) FROM t"
    async with executor(db=postgres.create_database(script)) as db:
        for value in ("7", "$1"):
            result = await db.result(explain(f"SELECT * FROM t WHERE a = {value}", hypothetical_indexes=good))
            assert "Index Scan" in cells(result)[0][0]
            assert [note.split(",")[0] for note in result.notes[-2:]] == ["Used", "Not used"]
            assert await db.rows(left) == [["0", "0", "9000"]]
        for indexes, analyze, expected in [
            ([good[0], "DROP TABLE t"], False, "SYNTAX"),
            ([good[0], "CREATE INDEX ON nope (a)"], False, "IDENTIFIER"),
            (good * 6, False, "TOO_BIG"),
            (good, True, "OTHER"),
        ]:
            action = explain("SELECT * FROM t WHERE a = $1", hypothetical_indexes=indexes, analyze=analyze)
            assert kind(await db.failure(action)) == expected
            assert await db.rows(left) == [["0", "0", "9000"]]


@pytest.fixture
def bouncer(postgres, url):
    """The URL of PgBouncer, pooling transactions over one server connection."""
    port, name = free_port(), url.rpartition("/")[2]
    pooled = f"postgresql://postgres@127.0.0.1:{port}/{name}"

    def answers():
        with suppress(psycopg.OperationalError):
            return execute(pooled, "SELECT 1")

    with tempfile.NamedTemporaryFile("w") as file:
        Path(file.name).chmod(0o644)
        file.write(
            f"[databases]\n{name} = host=127.0.0.1 port={postgres.port} user=postgres\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 1\n"
        )
        file.flush()
        with subprocess.Popen([program("pgbouncer"), "-q", file.name], **unprivileged()) as process:
            try:
                eventually(answers)
                yield pooled
            finally:
                process.kill()


async def test_transaction_pooling_leaks_nothing(bouncer, url):
    async with executor(db=bouncer, other=bouncer) as db:

        async def client(name):
            return [await db.rows(f"SELECT {n}, pg_advisory_lock({n})", connection=name) for n in range(20)]

        assert await asyncio.gather(client("db"), client("other")) == [[[[str(n), ""]] for n in range(20)]] * 2
        assert (await db.result(ENDLESS.format("i"))).truncated
        await db.result(explain("SELECT * FROM crate WHERE id = $1"))
        left = """SELECT current_setting('statement_timeout'), current_setting('transaction_read_only'),
            (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'), count(*) FROM pg_prepared_statements"""
        assert execute(bouncer, left) == [("0", "off", 0, 0)]
        stream = await db.start("SELECT pg_sleep(100)", statement_seconds=100)
        await until(lambda: execute(url, RUNNING))
        stream.cancel()
        await until(lambda: not execute(url, RUNNING))
