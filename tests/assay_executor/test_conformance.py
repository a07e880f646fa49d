"""What every engine promises, with no guard in front of it. See tests/support/engines; traits select the tests."""

import asyncio
import os
from functools import partial

import pytest
import pytest_asyncio

from assay_proto.v1.result_pb2 import OUTCOME_FAILED, OUTCOME_UNAVAILABLE
from assay_runtime.isolation import WorkerDied, isolated
from tests.support.engines import address_of, applies, supported
from tests.support.executors import ENDLESS, STOP, cells, executor, explain, kind

pytestmark = pytest.mark.asyncio(loop_scope="module")

# The cases of a test, each led by a statement that an engine may put in its own words.
CASES = {
    "exact": [
        ("SELECT replace(label,' ','_') AS \"update\" FROM crate WHERE label LIKE '%drop%'", [["drop_zone"]]),
        ("SELECT 'a;b', ':name %s ?';", [["a;b", ":name %s ?"]]),
        ("SELECT 9007199254740993, NULL, '', 'é😀'", [["9007199254740993", None, "", "é😀"]]),
        ("SELECT a.id, b.id FROM crate a JOIN crate b ON b.id=a.id+1 WHERE a.id=1", [["1", "2"]]),
    ],
    "mistake": [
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
    "write": [
        ("UPDATE crate SET qty=0", "READ_ONLY"),
        ("WITH z AS (SELECT 1) DELETE FROM crate", "READ_ONLY"),
        ("DROP TABLE crate", "READ_ONLY"),
        ("CREATE TEMP TABLE t (a int)", "READ_ONLY"),
        ("COMMIT", "READ_ONLY"),
        ("SELECT 1; END; UPDATE crate SET qty=0", "SYNTAX"),
    ],
}
# A test asks for one of these fixtures, and runs on the engines that it admits.
ADMITS = {
    "db": lambda traits: traits.runs_statements,
    "plans_only": lambda traits: not traits.runs_statements,
    "any_db": lambda traits: True,
}


def own(module, statement):
    return getattr(module, "INSTEAD", {}).get(statement, statement)


def pytest_generate_tests(metafunc):
    admits = next(admits for fixture, admits in ADMITS.items() if fixture in metafunc.fixturenames)
    table = next((name for name in CASES if name in metafunc.fixturenames), None)
    runs = []
    for row, module in supported():
        if not admits(row.traits()) or not applies(module, metafunc.function):
            continue
        if not table:
            runs.append(pytest.param(module, id=row.schemes[0]))
        for number, (statement, *rest) in enumerate(CASES.get(table, ())):
            if worded := own(module, statement):
                runs.append(pytest.param(module, (worded, *rest), id=f"{row.schemes[0]}-{number}"))
    metafunc.parametrize(["engine", table] if table else ["engine"], runs)


@pytest_asyncio.fixture(scope="module", loop_scope="module", autouse=True)
async def lasting_workers():
    """anyio kills a loop's workers when the first task to use one ends, and the next test might be handed one."""
    with pytest.raises(WorkerDied):
        await isolated(os._exit, 0, cpu_seconds=5)


@pytest.fixture
def address(engine, request):
    return address_of(engine, request)


@pytest_asyncio.fixture(loop_scope="module")
async def any_db(engine, address):
    async with executor(db=address) as running:
        running.traits = (await running.describe())["db"].traits
        running.own = partial(own, engine)
        yield running


@pytest.fixture
def db(any_db):
    return any_db


@pytest.fixture
def plans_only(any_db):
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
    for reading in any_db.traits.readings[-1:]:
        assert (await any_db.result({"monitor": {"kind": reading}})).columns
    for action in ({"monitor": {"kind": "weather"}}, {}):
        failure = await any_db.failure(action)
        assert (kind(failure), failure.outcome) == ("NOT_AVAILABLE", OUTCOME_UNAVAILABLE)


async def test_an_engine_for_plans_runs_nothing_that_it_is_given(plans_only):
    for action in ("SELECT 1", explain("SELECT 1"), {"profile": {"name": "crate"}}):
        assert kind(await plans_only.failure(action)) == "NOT_AVAILABLE"


async def test_privileges_are_listed(any_db):
    assert (await any_db.result({"privileges": {}})).columns


async def test_facts_come_with_ready(db):
    stream = await db.offer("SELECT 1", names={"relations": [{"name": "crate"}]})
    assert "crate" in str((await stream.read()).ready.facts)
    stream.cancel()


async def test_reads_give_exact_text(db, exact):
    statement, rows = exact
    assert await db.rows(statement) == rows


async def test_an_empty_result_keeps_its_columns(db):
    result = await db.result(db.own("SELECT id, id, label FROM crate WHERE id < 0"))
    assert ([column.name for column in result.columns], cells(result)) == (["id", "id", "label"], [])


@pytest.mark.parametrize("cap", [3, 4])
async def test_a_cap_is_never_silent(db, cap):
    result = await db.result(db.own("/* n */ WITH c AS (SELECT * FROM crate LIMIT 4) SELECT * FROM c -- end"), rows=cap)
    assert (len(result.rows), result.truncated) == (cap, cap == 3)


async def test_an_endless_result_stops_at_either_cap(db):
    by_rows = await db.result(db.own(ENDLESS.format("i")), rows=5)
    assert (cells(by_rows), by_rows.truncated) == ([[str(n)] for n in range(1, 6)], True)
    by_bytes = await db.result(db.own(ENDLESS.format("i")), result_bytes=100)
    assert by_bytes.truncated
    assert 90 < sum(row.ByteSize() for row in by_bytes.rows) <= 100


async def test_mistakes_are_sorted(db, mistake):
    statement, limits, expected = mistake
    failure = await db.failure(statement, **limits)
    assert (kind(failure), failure.outcome) == (expected, OUTCOME_FAILED)


async def test_writes_fail(db, write):
    statement, expected = write
    assert kind(await db.failure(statement)) == expected
    await db.failure(explain(statement, analyze=True))
    assert await db.rows("SELECT sum(qty) FROM crate") == [["100"]]


async def test_a_slow_statement_holds_up_no_other_and_can_be_stopped(db):
    slow = await db.start(db.own(ENDLESS.format("count(*)")), statement_seconds=100)
    assert await db.rows("SELECT 1") == [["1"]]
    await slow.write(STOP)
    assert kind((await asyncio.wait_for(slow.read(), 20)).done.failure) == "INTERRUPTED"


async def test_explain_runs_nothing_unless_it_measures(db):
    assert (await db.result(explain(db.own(ENDLESS.format("count(*)"))))).rows
    measured = await db.result(explain(db.own("SELECT * FROM crate WHERE qty > 15;"), analyze=True))
    position = [column.name for column in measured.columns].index("actual_rows")
    assert [float(row[position]) for row in cells(measured) if row[position]] == [3]
    slow = explain(db.own(ENDLESS.format("count(*)")), analyze=True)
    assert kind(await db.failure(slow, statement_seconds=0.2)) == "TOO_SLOW"


async def test_explain_takes_pasted_parameters(db):
    statement = db.own("SELECT * FROM crate WHERE id = $1 AND qty > $2 AND label <> '$3'")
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
