"""What every engine promises, with no guard in front of it. A new engine adds a row; its traits select the tests."""

import asyncio

import pytest
import pytest_asyncio

from assay_executor.addresses import ENGINES
from assay_proto.v1.result_pb2 import OUTCOME_FAILED, OUTCOME_UNAVAILABLE
from tests.support.databases import CRATES, create_sqlite
from tests.support.executors import ENDLESS, STOP, cells, executor, explain, kind

SCRIPT = f"""{CRATES}
CREATE TABLE "Odd ""100%" (secret text, n int);
INSERT INTO "Odd ""100%" VALUES ('s', 1), ('t', 1), ('u', NULL);
CREATE TABLE big AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 150000)
    SELECT i, CASE WHEN i <= 110000 THEN 1 END AS early FROM n;
CREATE VIEW big_view AS SELECT i FROM big;
"""
# By scheme: makes the database, given a way to get fixtures, and gives its address.
DATABASES = {
    "postgresql": lambda get: get("postgres").create_database(SCRIPT + "ANALYZE big"),
    "sqlite": lambda get: create_sqlite(get("tmp_path_factory").mktemp("conformance") / "data.sqlite", SCRIPT),
}

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=ENGINES, ids=lambda row: row.schemes[0])
async def any_db(request):
    async with executor(db=DATABASES[request.param.schemes[0]](request.getfixturevalue)) as running:
        running.traits = (await running.describe())["db"].traits
        yield running


@pytest.fixture
def db(any_db):
    if not any_db.traits.runs_statements:
        pytest.skip("this engine runs no statements")
    return any_db


async def test_a_schema_read_sends_parts_and_then_an_empty_result(any_db):
    stream = await any_db.start({"schema": {}})
    responses = [await stream.read()]
    while responses[-1].HasField("part"):
        responses.append(await stream.read())
    assert "crate" in str([response.part for response in responses[:-1]])
    assert responses[-1].done.HasField("result")
    assert responses[-1].done.database_seconds > 0


async def test_declared_readings_are_given_and_others_are_not_available(any_db):
    assert (await any_db.result({"monitor": {"kind": any_db.traits.readings[-1]}})).columns
    assert (await any_db.result({"privileges": {}})).columns
    for action in ({"monitor": {"kind": "weather"}}, {}):
        failure = await any_db.failure(action)
        assert (kind(failure), failure.outcome) == ("NOT_AVAILABLE", OUTCOME_UNAVAILABLE)


async def test_facts_come_with_ready(db):
    stream = await db.offer("SELECT 1", names={"relations": [{"name": "crate"}]})
    assert "crate" in str((await stream.read()).ready.facts)
    stream.cancel()


@pytest.mark.parametrize(
    ("statement", "rows"),
    [
        ("SELECT replace(label,' ','_') AS \"update\" FROM crate WHERE label LIKE '%drop%'", [["drop_zone"]]),
        ("SELECT 'a;b', ':name %s ?';", [["a;b", ":name %s ?"]]),
        ("SELECT 9007199254740993, NULL, '', 'é😀'", [["9007199254740993", None, "", "é😀"]]),
        ("SELECT a.id, b.id FROM crate a JOIN crate b ON b.id=a.id+1 WHERE a.id=1", [["1", "2"]]),
    ],
)
async def test_reads_give_exact_text(db, statement, rows):
    assert await db.rows(statement) == rows


async def test_an_empty_result_keeps_its_columns(db):
    result = await db.result("SELECT id, id, label FROM crate WHERE id < 0")
    assert ([column.name for column in result.columns], cells(result)) == (["id", "id", "label"], [])


@pytest.mark.parametrize("cap", [3, 4])
async def test_a_cap_is_never_silent(db, cap):
    result = await db.result("/* n */ WITH c AS (SELECT * FROM crate LIMIT 4) SELECT * FROM c -- end", rows=cap)
    assert (len(result.rows), result.truncated) == (cap, cap == 3)


async def test_an_endless_result_stops_at_either_cap(db):
    by_rows = await db.result(ENDLESS.format("i"), rows=5)
    assert (cells(by_rows), by_rows.truncated) == ([[str(n)] for n in range(1, 6)], True)
    by_bytes = await db.result(ENDLESS.format("i"), result_bytes=100)
    assert by_bytes.truncated
    assert 90 < sum(row.ByteSize() for row in by_bytes.rows) <= 100


@pytest.mark.parametrize(
    ("statement", "limits", "expected"),
    [
        ("SELECT FROM WHERE", {}, "SYNTAX"),
        ("SELECT 1 \0; x", {}, "SYNTAX"),
        ("SELECT $1", {}, "SYNTAX"),
        ("SELECT nope FROM crate", {}, "IDENTIFIER"),
        ('SELECT "nope" FROM crate', {}, "IDENTIFIER"),
        ("SELECT * FROM nope", {}, "IDENTIFIER"),
        ("SELECT abs(-9223372036854775807 - 1)", {}, "TYPE"),
        (f"SELECT '{'x' * 200}'", {"result_bytes": 100}, "TOO_BIG"),
        (ENDLESS.format("count(*)"), {"statement_seconds": 0.2}, "TOO_SLOW"),
    ],
)
async def test_mistakes_are_sorted(db, statement, limits, expected):
    failure = await db.failure(statement, **limits)
    assert (kind(failure), failure.outcome) == (expected, OUTCOME_FAILED)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE crate SET qty=0",
        "WITH z AS (SELECT 1) DELETE FROM crate",
        "DROP TABLE crate",
        "CREATE TEMP TABLE t (a int)",
        "COMMIT",
        "SELECT 1; END; UPDATE crate SET qty=0",
    ],
)
async def test_writes_fail(db, statement):
    assert kind(await db.failure(statement)) == ("SYNTAX" if ";" in statement else "READ_ONLY")
    await db.failure(explain(statement, analyze=True))
    assert await db.rows("SELECT sum(qty) FROM crate") == [["100"]]


async def test_a_slow_statement_holds_up_no_other_and_can_be_stopped(db):
    slow = await db.start(ENDLESS.format("count(*)"), statement_seconds=100)
    assert await db.rows("SELECT 1") == [["1"]]
    await slow.write(STOP)
    assert kind((await asyncio.wait_for(slow.read(), 20)).done.failure) == "INTERRUPTED"


async def test_explain_runs_nothing_unless_it_measures(db):
    assert (await db.result(explain(ENDLESS.format("count(*)")))).rows
    measured = await db.result(explain("SELECT * FROM crate WHERE qty > 15;", analyze=True))
    position = [column.name for column in measured.columns].index("actual_rows")
    assert [float(row[position]) for row in cells(measured) if row[position]] == [3]
    slow = explain(ENDLESS.format("count(*)"), analyze=True)
    assert kind(await db.failure(slow, statement_seconds=0.2)) == "TOO_SLOW"


async def test_explain_takes_pasted_parameters(db):
    statement = "SELECT * FROM crate WHERE id = $1 AND qty > $2 AND label <> '$3'"
    for _ in range(2):
        assert "index" in (await db.rows(explain(statement)))[0][0].lower()
    assert "parameters" in (await db.failure(explain(statement, analyze=True))).message
    assert await db.rows(explain("SELECT '$1'", analyze=True))
    assert kind(await db.failure(explain(statement, hypothetical_indexes=["CREATE INDEX ON crate (qty)"]))) == (
        "NOT_AVAILABLE"
    )


async def test_a_profile_counts_and_leaves_out_hidden_columns(db):
    result = await db.result({"profile": {"name": 'Odd "100%'}}, hidden=["secret"])
    assert [[row[0], *row[2:]] for row in cells(result)] == [["n", "3", "1", "1"]]
    assert result.notes[0] == "All 3 rows were counted."
    assert kind(await db.failure({"profile": {"name": "crate; --"}})) == "IDENTIFIER"
    assert kind(await db.failure({"profile": {"schema": "nope", "name": "crate"}})) == "IDENTIFIER"


async def test_a_large_table_is_sampled_from_end_to_end_and_says_so(db):
    result = await db.result({"profile": {"name": "big"}}, statement_seconds=60)
    _, _, counted, nulls, _ = cells(result)[1]
    assert int(counted) <= 100_001
    assert 0.15 < int(nulls) / int(counted) < 0.4
    assert result.notes[0].startswith("A sample of")
    assert "the first" in (await db.result({"profile": {"name": "big_view"}}, statement_seconds=60)).notes[0]
