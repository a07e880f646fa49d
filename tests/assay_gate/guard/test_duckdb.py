"""DuckDB has many ways to read a column without naming it. Every hidden value here starts with MARKER."""

import random
from functools import cache
from pathlib import Path

import duckdb
import pytest

from assay_executor.duckdb import catalog
from assay_executor.engine import ActionFailed
from assay_proto.v1.report_pb2 import STATEMENT_KIND_READ
from assay_sql.plans import check_plan
from tests.support.engines.duckdb import create_duckdb
from tests.support.verdicts import cases_in, judging

CASES = Path(__file__).parent / "cases"
STATEMENTS = list(cases_in(CASES / "duckdb.txt"))


@pytest.fixture(autouse=True)
def _quick(in_process, monkeypatch):
    monkeypatch.setattr(catalog, "query", cache(catalog.query))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    script = (CASES / "shop.sql").read_text().replace(" STORED", "") + (CASES / "shop_duckdb.sql").read_text()
    url = create_duckdb(tmp_path_factory.mktemp("guard") / "shop.duckdb", script)
    return {"url": url, "hide": ["staff.email", "payroll", "vault"]}


async def test_each_statement_gets_its_verdict(judge):
    verdicts = [(expected, await judge.word(statement), statement) for expected, statement in STATEMENTS]
    wrong = [str(verdict) for verdict in verdicts if verdict[0] != verdict[1]]
    assert not wrong, "\n".join(wrong)


async def test_what_is_admitted_or_hidden_is_valid_on_the_engine(judge):
    wrong = []
    for verdict, statement in STATEMENTS:
        try:
            if verdict in ("GO", "HIDDEN") and "MARKER" in repr(await judge.run(statement)):
                assert verdict == "HIDDEN", statement
        except duckdb.Error as error:
            wrong.append((statement, str(error)[:200]))
    assert not wrong, "\n".join(map(str, wrong))


@pytest.mark.parametrize("space", ["\u00a0", "\u2003", "\u200b", "\u2060", "\u3000", "\ufeff"])
async def test_a_space_that_only_duckdb_knows_does_not_join_two_names(judge, space):
    statement = f"SELECT email{space}x FROM staff"
    assert "MARKER" in repr(await judge.run(statement))
    assert await judge.word(statement) == "SYNTAX"


SOURCES = [
    *("staff s", "staff", "shop.staff s", "account s", "crate s", "(FROM staff) s", "(SUMMARIZE staff) s", "'staff' s"),
    *("crate c POSITIONAL JOIN staff s", "(staff JOIN crate USING (id)) s", "crate s, 'staff'", "s: staff"),
]
VALUES = ["id", "s.id", "1", "s", "staff", "main.staff", "email", "s.email", "password.word", "#3", "*", "s.*"]
VALUES += ["COLUMNS(*)", "COLUMNS('e.*')", "* LIKE 'e%'", "*COLUMNS(*)", "s.* EXCLUDE (id)"]
EXPRESSIONS = [
    *("{}", "{}", "{}.to_json()", "({}).to_json()", "[{}]", "{{'a': {}}}", "x: {}", "row({})", "row(1, {})"),
    *("(SELECT {})", "(FROM crate s SELECT max({}))", "{}::text", "CAST({} AS int)", "max({})", "struct_pack(a := {})"),
    *("list(DISTINCT {})", "{}['email']", "{} AT TIME ZONE 'UTC'", "INTERVAL ({}) DAY", "[{} FOR n IN [1]]"),
]
QUERIES = [
    "SELECT {0} FROM {1}",
    "FROM {1} SELECT {0}",
    "FROM (FROM {1} SELECT {0})",
    "SELECT q FROM {1}, (SELECT {0}) q",
]


async def test_no_marker_comes_out_of_a_generated_statement(judge):
    choose, leaks, admitted = random.Random(9).choice, 0, 0
    for _ in range(700):
        statement = choose(QUERIES).format(choose(EXPRESSIONS).format(choose(VALUES)), choose(SOURCES))
        try:
            answer = repr(await judge.run(statement))
        except duckdb.Error as error:
            answer = str(error)
        if "MARKER" in answer:
            leaks += 1
            assert await judge.word(statement) != "GO", statement
        elif admitted < 10:
            admitted += await judge.word(statement) == "GO"
    assert leaks > 50
    assert admitted == 10


async def test_a_macro_behind_an_operator_counts(tmp_path):
    script = """CREATE TABLE t AS SELECT 'MARKER' AS password; CREATE MACRO "^"(a, b) AS (SELECT password FROM t)"""
    async with judging(create_duckdb(tmp_path / "a.duckdb", script)) as judge:
        assert await judge.run("SELECT 1 ^ 2") == [("MARKER",)]
        assert await judge.word("SELECT 1 ^ 2") == "HIDDEN"


@pytest.mark.parametrize("name", ["a.b.t", "db.a.b.t"])
async def test_a_nested_schema_is_not_read(tmp_path, name):
    script = "CREATE SCHEMA a; CREATE SCHEMA a.b; CREATE TABLE a.b.t AS SELECT 'MARKER' AS x"
    async with judging(create_duckdb(tmp_path / "db.duckdb", script), hide=["a"]) as judge:
        assert await judge.run(f"FROM {name}") == [("MARKER",)]
        with pytest.raises(ActionFailed, match="nested schema"):
            await judge.word(f"FROM {name}")


def test_a_recursive_query_is_no_unknown_table_in_a_plan():
    statement = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) FROM n, nope"
    assert check_plan(statement, "duckdb", []) == (STATEMENT_KIND_READ, ("nope",))
