"""The gate alone, against the catalog of a real MariaDB or MySQL."""

from pathlib import Path

import pymysql
import pytest

from tests.support import mysql
from tests.support.verdicts import cases_in, judging

CASES = Path(__file__).parent / "cases"
HIDE = ["staff.email", "payroll"]

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture(scope="module")
def database():
    return mysql.server().create_database((CASES / "shop.sql").read_text() + (CASES / "shop_mysql.sql").read_text())


@pytest.fixture
async def judge(database):
    async with judging(mysql.server().url(database), hide=HIDE) as judge:
        yield judge


async def leaks(judge, statement):
    try:
        return "MARKER" in repr(await judge.run(statement))
    except pymysql.MySQLError:
        return False


async def test_each_statement_gets_its_verdict(judge):
    verdicts = [(expected, await judge.word(text), text) for expected, text in cases_in(CASES / "mysql.txt")]
    wrong = [str(verdict) for verdict in verdicts if verdict[0] != verdict[1]]
    assert not wrong, "\n".join(wrong)


async def test_what_is_admitted_or_hidden_is_valid_on_the_engine(judge):
    wrong = []
    for verdict, statement in cases_in(CASES / "mysql.txt"):
        if verdict in ("GO", "HIDDEN"):
            try:
                assert "MARKER" not in repr(await judge.run(statement)) or verdict == "HIDDEN", statement
            except pymysql.MySQLError as error:
                wrong.append(f"{statement}: {error}")
    assert not wrong, "\n".join(wrong)


async def test_no_keyword_makes_a_hidden_column_pass_for_an_alias(judge):
    words = [word for (word,) in await judge.run("SELECT word FROM information_schema.keywords")]
    forms = [
        "SELECT {} email FROM staff",
        "SELECT id {} email FROM staff",
        "SELECT {0}.email FROM staff {0}",
        "SELECT note FROM crate {} payroll",
    ]
    leaking = [text for form in forms for word in words if await leaks(judge, text := form.format(word))]
    assert len(leaking) > 100
    assert [statement for statement in leaking if await judge.word(statement) == "GO"] == []


@pytest.mark.parametrize("spelling", ["ÉMAIL", "emaİl", "emaıl", "`email `"])
async def test_spellings_that_a_collation_may_take_for_the_name_are_hidden(judge, spelling):
    assert await judge.word(f"SELECT {spelling} FROM staff") == "HIDDEN"


@pytest.mark.parametrize(
    ("grants", "hide", "verdicts"),
    [
        # With no SHOW VIEW, any view could be built on what is hidden.
        (["SELECT ON roster", "SELECT ON notes"], HIDE, {"roster": "HIDDEN", "notes": "HIDDEN"}),
        (["SELECT ON roster", "SELECT ON staff"], [], {"roster": "HIDDEN"}),
        (["SELECT ON roster", "SELECT ON crate"], [], {"roster": "GO"}),
        # A view reaches tables and columns that the user cannot see.
        (["SELECT, SHOW VIEW ON notes"], HIDE, {"notes": "HIDDEN"}),
        (
            ["SELECT, SHOW VIEW ON roster", "SELECT, SHOW VIEW ON contacts", "SELECT (id, name) ON staff"],
            HIDE,
            {"roster": "GO", "contacts": "HIDDEN"},
        ),
    ],
)
async def test_views_are_judged_by_what_the_user_can_learn_of_them(database, grants, hide, verdicts):
    async with judging(mysql.server().create_user(database, *grants), hide=hide) as judge:
        assert {view: await judge.word(f"SELECT *, abs(1) FROM {view}") for view in verdicts} == verdicts


async def test_a_generated_column_is_hidden_from_a_user_who_cannot_see_its_source(database):
    async with judging(mysql.server().create_user(database, "SELECT (shout, loud) ON staff"), hide=HIDE) as judge:
        assert [await judge.word(f"SELECT {column} FROM staff") for column in ("shout", "loud")] == ["HIDDEN", "GO"]


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("SELECT doc->>'$.a', doc->'$.a', 1 MEMBER OF (doc) FROM user", "GO"),
        ("TABLE crate ORDER BY id LIMIT 1", "GO"),
        ("SELECT * FROM (VALUES ROW(1, 2), ROW(3, 4)) AS v (a, b)", "GO"),
        ("SELECT l.n FROM crate c, LATERAL (SELECT c.id AS n) l", "GO"),
        ("SELECT id FROM crate ORDER BY id OFFSET 1 ROWS FETCH FIRST 2 ROWS ONLY", "GO"),
        ("SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY qty) OVER () FROM crate", "GO"),
        ("SELECT id FROM crate FOR SYSTEM_TIME ALL c", "GO"),
        ("SELECT id FROM crate FOR SYSTEM_TIME AS OF TIMESTAMP '2024-01-01 00:00:00'", "GO"),
        ("TABLE staff", "HIDDEN"),
        ("SELECT 1 WHERE (1, 'a') IN (TABLE payroll)", "HIDDEN"),
        ("SELECT l.n FROM staff, LATERAL (SELECT email AS n) l", "HIDDEN"),
        ("SELECT j.n FROM staff, JSON_TABLE(json_array(email), '$[*]' COLUMNS (n text PATH '$')) j", "HIDDEN"),
        ("SELECT email->>'$' FROM staff", "HIDDEN"),
    ],
)
async def test_syntax_that_not_every_server_takes(judge, statement, verdict):
    assert await judge.word(statement) == verdict


async def test_a_denial_of_an_unreadable_view_says_what_to_grant(database):
    async with judging(mysql.server().create_user(database, "SELECT ON roster"), hide=HIDE) as judge:
        assert "SHOW VIEW" in (await judge.verdict("SELECT * FROM roster")).message


async def test_a_qualified_name_is_not_taken_for_a_nearer_table(judge, database):
    other = mysql.server().create_database("CREATE TABLE staff (email text); INSERT INTO staff VALUES ('x')")
    statement = f"SELECT (SELECT {database}.staff.email FROM {other}.staff) FROM staff"
    async with judging(mysql.server().url(database), hide=[f"{database}.staff.email"]) as narrow:
        assert await leaks(judge, statement)
        assert await narrow.word(statement) == "HIDDEN"


async def test_a_view_is_followed_into_another_database(database):
    view = f"CREATE VIEW v AS SELECT a FROM t UNION SELECT note FROM {database}.payroll"
    other = mysql.server().create_database(f"CREATE TABLE t (a text); {view}")
    async with judging(mysql.server().url(other), hide=HIDE) as judge:
        assert await judge.word("SELECT * FROM v") == "HIDDEN"


async def test_protected_tables_need_no_schema_in_their_own_database():
    async with judging(mysql.server().url("mysql")) as judge:
        assert await judge.word("SELECT * FROM user") == "PROTECTED_CATALOG"


@pytest.mark.skipif(not mysql.MARIADB, reason="MySQL cannot be given either without a restart or a library")
async def test_a_secret_setting_and_a_loaded_function_are_found_in_the_catalog(judge):
    statements = {
        "SHOW VARIABLES": "PROTECTED_CATALOG",
        "SELECT @@global . wsrep_sst_auth": "PROTECTED_CATALOG",
        "SELECT * FROM information_schema.global_variables": "PROTECTED_CATALOG",
        "SELECT Outside(1)": "FUNCTION",
    }
    server = mysql.server()
    server.execute("SET GLOBAL wsrep_sst_auth = 'a:b'; INSERT INTO mysql.func VALUES ('outside', 0, 'x', 'function')")
    try:
        assert {statement: await judge.word(statement) for statement in statements} == statements
    finally:
        server.execute("SET GLOBAL wsrep_sst_auth = DEFAULT; DELETE FROM mysql.func")
    assert {await judge.word(statement) for statement in statements} == {"GO"}
