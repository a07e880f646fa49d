"""The executor alone, as root, on a server whose own sql_mode reads quotes another way."""

import asyncio
from contextlib import closing
from urllib.parse import quote

import pytest

from assay_proto.v1.schema_pb2 import EntityKind
from tests.support import mysql
from tests.support.databases import CRATES
from tests.support.executors import STOP, cells, executor, explain, kind
from tests.support.programs import eventually

SCRIPT = f"""{CRATES}
CREATE TABLE lid (a int, b int, id int AUTO_INCREMENT PRIMARY KEY, shade enum('red', 'it''s') NOT NULL DEFAULT 'red'
    COMMENT 'paint', note varchar(50) DEFAULT '', UNIQUE KEY pair (b, a), KEY head (note(5))) COMMENT 'Tops';
CREATE TABLE hinge (x int, y int, FOREIGN KEY (y, x) REFERENCES lid (b, a));
CREATE TABLE log (id int) PARTITION BY HASH (id) PARTITIONS 9;
CREATE TABLE gone (id int); CREATE VIEW broken AS SELECT id FROM gone; DROP TABLE gone;
CREATE FUNCTION wipe() RETURNS int MODIFIES SQL DATA BEGIN DELETE FROM crate; RETURN 1; END;
CREATE FUNCTION grab() RETURNS int NO SQL BEGIN SET @left = 1; RETURN get_lock('left', 0); END
"""
SLOW = "SELECT count(*) /* {} */ FROM " + ", ".join(f"crate c{n}" for n in range(20)) + " WHERE c0.id + c19.id > rand()"


@pytest.fixture(scope="module")
def database():
    return mysql.server().create_database(SCRIPT)


@pytest.fixture
async def db(database):
    async with executor(db=mysql.server().url(database)) as running:
        yield running


def running(mark):
    listing = "SELECT info FROM information_schema.processlist WHERE id <> connection_id() AND info LIKE '%{}%'"
    return mysql.server().execute(listing.format(mark))


async def until(condition):
    return await asyncio.to_thread(eventually, condition)


async def test_values_are_the_servers_own_text(db):
    result = await db.result(
        r"""SELECT 18446744073709551615, 1.10, x'00ff80', DATE '2024-02-29', TIME '-838:59:59', "a\"b", 'it\'s'"""
    )
    assert cells(result) == [["18446744073709551615", "1.10", "0x00FF80", "2024-02-29", "-838:59:59", 'a"b', "it's"]]
    assert [column.type for column in result.columns][:4] == ["bigint", "decimal", "varbinary", "date"]


async def test_no_answer_is_cut_short_or_coerced_in_silence(db):
    counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000) "
    joined = await db.rows(counting + "SELECT count(*), length(group_concat(repeat('x', 999))) FROM n")
    assert joined == [["2000", "1999999"]]
    coerced = await db.result("SELECT sum(concat(label, 'x') + 1) FROM crate")
    assert coerced.notes == ["The server warned: Truncated incorrect DOUBLE value: ..."]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("/*! UPDATE crate SET qty=0 */", "READ_ONLY"),
        ("/*M! UPDATE crate SET qty=0 */ SELECT 1", "READ_ONLY"),
        ("SELECT /*+ MAX_EXECUTION_TIME(0) */ 1", "READ_ONLY"),
        ("SELECT * FROM crate INTO OUTFILE '{}/copy'", "READ_ONLY"),
        ("SELECT 1e0INTO OUTFILE '{}/copy'", "SYNTAX"),
        ("SELECT * FROM crate FOR UPDATE", "READ_ONLY"),
        ("SELECT * FROM crate LOCK IN SHARE MODE", "READ_ONLY"),
        ("SET GLOBAL max_connections = 20", "READ_ONLY"),
        ("LOAD DATA LOCAL INFILE '{}/log' INTO TABLE crate", "READ_ONLY"),
        ("SELECT wipe()", "READ_ONLY"),
    ],
)
async def test_effects_are_refused(db, statement, expected):
    assert kind(await db.failure(statement.format(mysql.server().folder))) == expected
    assert await db.rows("SELECT sum(qty) FROM crate") == [["100"]]
    assert not (mysql.server().folder / "copy").exists()


async def test_no_lock_or_variable_outlives_its_call(db):
    assert await db.rows("SELECT grab()") == [["1"]]
    await until(lambda: mysql.server().execute("SELECT is_free_lock('left')") == [(1,)])
    assert await db.rows("SELECT @left") == [[None]]


@pytest.mark.parametrize("statement", ["SELECT sleep(60)", SLOW])
async def test_the_server_stops_a_statement_at_its_limit(db, statement):
    assert kind(await db.failure(statement, statement_seconds=0.2)) == "TOO_SLOW"


async def test_a_stopped_statement_is_labelled_and_leaves_the_server(db):
    stream = await db.start(SLOW.format("stopped"), statement_seconds=100)
    [(text,)] = await until(lambda: running("stopped"))
    assert text.startswith("/* assay run/1/0 */ SELECT")
    await stream.write(STOP)
    assert kind((await stream.read()).done.failure) == "INTERRUPTED"
    await until(lambda: not running("stopped"))


async def test_a_statement_is_killed_at_the_cap_though_it_sends_no_more(db):
    first = "SELECT repeat('x', 40000) FROM crate UNION ALL "
    result = await db.result(first + SLOW.format("capped"), rows=2, statement_seconds=100)
    assert (len(result.rows), result.truncated) == (2, True)
    await until(lambda: not running("capped"))


async def test_a_huge_row_is_not_read(db):
    assert kind(await db.failure("SELECT repeat('x', 9000000), repeat('x', 9000000)")) == "TOO_BIG"


async def test_a_lock_is_waited_for_no_longer_than_its_limit(db, database):
    with closing(mysql.server().connect(database)) as holder:
        holder.query("LOCK TABLES log WRITE")
        assert kind(await db.failure("SELECT * FROM log", lock_seconds=1)) == "LOCKED"


async def test_plans_are_estimated_or_measured(db):
    plan = await db.result(explain(SLOW))
    assert (len(plan.rows), "not run" in plan.notes[0]) == (20, True)
    measured = await db.result(explain("SELECT * FROM crate WHERE qty > 15;", analyze=True))
    assert ("75.00" if mysql.MARIADB else "rows=3 loops=1") in str(cells(measured))
    assert kind(await db.failure(explain(SLOW, analyze=True), statement_seconds=0.2)) == "TOO_SLOW"
    assert "parameters" in (await db.failure(explain("SELECT * FROM crate WHERE id = ?"))).message
    pricing = explain("SELECT 1", hypothetical_indexes=["CREATE INDEX i ON crate (qty)"])
    assert kind(await db.failure(pricing)) == "NOT_AVAILABLE"


async def test_a_remote_tables_login_is_not_shown(db, database):
    mysql.server().execute("CREATE TABLE far (id int) CONNECTION='mysql://ann:s3cret@db/shop/t'", database)
    [[_, definition]] = await db.rows("SHOW CREATE TABLE far")
    assert definition.endswith("CONNECTION='?'")


async def test_the_inventory_of_a_user_who_can_only_select(database):
    async with executor(db=mysql.server().create_user(database, "SELECT ON *")) as db:
        stream = await db.start({"schema": {}})
        parts = []
        while (response := await stream.read()).HasField("part"):
            parts.append(response.part)
    found = {stamped.entity.name: stamped.entity for part in parts for stamped in part.entities}
    lid, [key] = found["lid"], found["hinge"].foreign_keys
    assert (key.fields, key.target_name, key.target_fields) == (["y", "x"], "lid", ["b", "a"])
    assert [(key.fields, key.primary) for key in lid.keys] == [(["id"], True), (["b", "a"], False)]
    assert [field.default_expression.strip("'") for field in lid.fields] == ["", "", "AUTO_INCREMENT", "red", ""]
    assert (lid.comment, lid.fields[3].comment, lid.fields[3].enum_labels) == ("Tops", "paint", ["red", "it's"])
    assert lid.indexes[0].parts == ["note(5)"]
    assert (found["log"].partition_key, found["log"].partition_count) == ("HASH (`id`)", 9)
    assert (EntityKind.Name(found["broken"].kind), "not be read" in found["broken"].note) == ("ENTITY_KIND_VIEW", True)
    assert parts[-1].server.search_path == [database]


async def test_a_password_with_punctuation_connects(database):
    password, server = "k@7/x#q+%zé", mysql.server()
    server.execute(f"CREATE USER punctual IDENTIFIED BY '{password}'")
    url = server.url(user=f"punctual:{quote(password, safe='')}")
    async with executor(db=url, closed=url + database) as db:
        assert await db.rows("SELECT 1") == [["1"]]
        assert kind(await db.failure("SELECT 1", connection="closed")) == "UNREACHABLE"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "encrypted"),
        ("ssl-mode=required", "encrypted"),
        ("ssl-ca={authority}&ssl-cert={certificate}&ssl-key={key}", "encrypted"),
        ("ssl-mode=disabled&socket={folder}/socket", "plain"),
        ("ssl=true", "UNREACHABLE"),
        ("ssl-ca={folder}/absent", "UNREACHABLE"),
    ],
)
async def test_tls_is_used_and_checked_as_the_address_asks(query, expected):
    server = mysql.server()
    async with executor(db=f"{server.url()}?{query.format(folder=server.folder, **server.tls)}") as db:
        done = await db.perform("SHOW SESSION STATUS LIKE 'Ssl_cipher'")
    if done.HasField("failure"):
        assert kind(done.failure) == expected
    else:
        assert ("encrypted" if cells(done.result)[0][1] else "plain") == expected


@pytest.mark.parametrize(("mode", "said"), [("required", "SSL is required"), ("preferred", "Lost connection")])
async def test_a_server_without_tls_gets_no_login_where_tls_is_required(mode, said):
    greeting = b"\x0a8.0.0\0" + bytes(4) + b"12345678\0" + b"\xff\xf7"  # every low capability but TLS
    greeting += bytes(5) + b"\x15" + bytes(10) + b"123456789012\0"
    received = asyncio.get_running_loop().create_future()

    async def greet(reader, writer):
        writer.write(len(greeting).to_bytes(4, "little") + greeting)
        received.set_result(await reader.read(1000))
        writer.close()

    async with await asyncio.start_server(greet, "127.0.0.1") as server:
        async with executor(db=f"mysql://ann@127.0.0.1:{server.sockets[0].getsockname()[1]}?ssl-mode={mode}") as db:
            assert said in (await db.failure("SELECT 1")).message
        assert (b"ann" in await received) == (mode == "preferred")
