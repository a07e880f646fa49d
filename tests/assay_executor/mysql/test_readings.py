import asyncio
from contextlib import closing

import pytest

from assay_executor.mysql.readings import KINDS
from tests.support import mysql
from tests.support.databases import CRATES
from tests.support.executors import cells, executor, kind

SCRIPT = f"""{CRATES}
CREATE TABLE `odd ``one` (a int, b int, c text, KEY a1 (a), KEY a2 (a), KEY ab (a, b), KEY b1 (b), KEY bd (b DESC));
CREATE TABLE lid (id tinyint AUTO_INCREMENT PRIMARY KEY, crate_id int, n int, UNIQUE KEY u (n), KEY n1 (n),
    FOREIGN KEY (crate_id) REFERENCES crate (id)) AUTO_INCREMENT = 121;
CREATE TABLE tag (code int unsigned NOT NULL AUTO_INCREMENT UNIQUE);
CREATE TABLE heap (id int PRIMARY KEY, body longtext) ENGINE = MyISAM;
INSERT INTO heap VALUES (1, repeat('x', 9000000)), (2, 'y'); DELETE FROM heap WHERE id = 1;
SELECT * FROM lid; SELECT * FROM `odd ``one`
"""


@pytest.fixture(scope="module")
def database():
    return mysql.server().create_database(SCRIPT)


@pytest.fixture
async def db(database):
    async with executor(db=mysql.server().url(database)) as running:
        yield running


async def take(db, reading):
    result = await db.result({"monitor": {"kind": reading}})
    assert "MARKER" not in str(result)
    return [dict(zip((column.name for column in result.columns), row, strict=True)) for row in cells(result)]


async def until(db, reading, condition):
    async with asyncio.timeout(30):
        while not condition(rows := await take(db, reading)):
            await asyncio.sleep(0.15)  # InnoDB refreshes its list of transactions only after 0.1 s without a reader
    return rows


async def test_schema_readings(db, database):
    [keyless] = await take(db, "tables_without_key")
    assert (keyless["table"], keyless["size"]) == (f"`{database}`.`odd ``one`", "96 kB")
    counters = await take(db, "sequences")
    assert (counters[0]["percent_used"], counters[0]["ends_at"]) == ("94.5", "127")
    assert [row["table"] for row in await take(db, "vacuum")] == [f"`{database}`.`heap`"]
    assert len(await take(db, "sizes")) == 5
    mysql.server().execute("SELECT label FROM crate WHERE label = 'MARKER'", database)
    assert any("`label` = ?" in row["statement"] for row in await take(db, "slow_statements"))
    assert int((await take(db, "connections"))[0]["used"]) >= 1


async def test_index_fixes_can_all_be_run_together(db, database):
    duplicates, unused = await take(db, "duplicate_indexes"), await take(db, "unused_indexes")
    assert {row["index"]: row["covered_by"] for row in duplicates} == {"n1": "u", "a1": "ab", "a2": "a1"}
    assert {row["index"]: row["needed_for"] for row in unused if not row["covered_by"]} == {
        "crate_id": "a foreign key",
        "b1": None,
        "bd": None,
    }
    fixes = {row["fix"] for row in [*duplicates, *unused, *await take(db, "tables_without_key")] if row["fix"]}
    other = mysql.server().create_database(SCRIPT)
    mysql.server().execute("".join(fixes).replace(database, other))


@pytest.mark.parametrize("waiting", ["UPDATE crate SET label = 'MARKER'", "ALTER TABLE crate COMMENT 'MARKER'"])
async def test_a_lock_incident(db, database, waiting):
    server = mysql.server()
    with closing(server.connect(database)) as holder:
        holder.begin()
        holder.query("UPDATE crate SET qty = qty + 1")
        waiter = asyncio.create_task(asyncio.to_thread(server.execute, waiting, database))
        head, queued = await until(db, "blocking", lambda rows: len(rows) == 2)
        assert (head["sessions_waiting"], queued["statement"]) == ("1", waiting.replace("'MARKER'", "?"))
        assert head["session"] == (str(holder.thread_id()) if "UPDATE" in waiting else None)
        assert len(await take(db, "sizes")) == 5
        assert "active" in {row["state"] for row in await take(db, "sessions")}
        rows = await until(db, "long_transactions", lambda rows: "idle in transaction" in str(rows))
        [idle] = [row for row in rows if row["session"] == str(holder.thread_id())]
        assert 0 <= int(idle["transaction_seconds"]) < 600
        server.execute(idle["fix"])
        await waiter


async def test_a_stopped_replica(db):
    server = mysql.server()
    assert await take(db, "replication") == []
    # Replication is never started, so nothing connects to the source.
    server.execute(
        "CHANGE MASTER TO MASTER_HOST = '127.0.0.1'"
        if mysql.MARIADB
        else "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1'"
    )
    try:
        assert [(row["name"], row["state"]) for row in await take(db, "replication")] == [("127.0.0.1", "inactive")]
    finally:
        server.execute("RESET REPLICA ALL")


async def test_a_plain_reader_is_told_what_it_cannot_see(database):
    async with executor(db=mysql.server().create_user(database, "SELECT ON *")) as db:
        done = {reading: await db.perform({"monitor": {"kind": reading}}) for reading in KINDS}
    failures = {reading: it.failure for reading, it in done.items() if it.HasField("failure")}
    assert set(KINDS) - set(failures) == {"sequences", "vacuum", "duplicate_indexes", "tables_without_key", "sizes"}
    assert {kind(failure) for failure in failures.values()} == {"NOT_AVAILABLE"}
    assert "PROCESS" in failures["sessions"].message


async def test_with_no_database_named_all_are_read(database):
    async with executor(db=mysql.server().url()) as db:
        tables = [row["table"] for row in await take(db, "tables_without_key")]
    assert f"`{database}`.`odd ``one`" in tables
    assert not any(table.startswith("`mysql`") for table in tables)
