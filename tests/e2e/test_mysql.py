"""A run, a checkup and the doctor on MariaDB or MySQL, through all four services."""

import pymysql
import pytest

from assay_proto.v1.report_pb2 import SUPPORT_MATCHED, SUPPORT_UNSUPPORTED
from tests.support import mysql
from tests.support.databases import CRATES
from tests.support.investigations import ANSWERED, TOTAL, call, investigating, outcome, read, report_total

SCRIPT = f"""{CRATES}
CREATE TABLE `order` (id int, email text, password text, KEY a (id), KEY b (id));
INSERT INTO `order` VALUES (1, 'MARKER', 'MARKER');
CREATE VIEW contacts AS SELECT email AS address FROM `order`;
CREATE VIEW ids AS SELECT id FROM `order`;
CREATE TABLE card (id int, pin text, Copy text AS (lower(PIN)), again text AS (upper(copy)), twice int AS (id * 2));
CREATE VIEW copies AS SELECT again AS a FROM card
"""
HIDING = {"hide": ["order.email", "card.pin"]}


@pytest.fixture(scope="module")
def database():
    return mysql.server().create_database(SCRIPT)


async def test_a_run_answers_and_sees_nothing_hidden(database):
    tries = read("SELECT * FROM `order`") + read("SELECT * FROM contacts") + read("/*! UPDATE crate SET qty=0 */")
    looks = call("profile_table", table="`order`") + call("query_explain", statement=TOTAL)
    async with investigating(
        mysql.server().url(database), [tries + looks, read(TOTAL), report_total], connection=HIDING
    ) as assay:
        run = await assay.ask()
    assert (outcome(run), run.report.claims[0].support) == (ANSWERED, SUPPORT_MATCHED)
    request = assay.model.requests[-1]
    assert [row["column"] for rows in request.evidence.values() for row in rows if "nulls" in row] == ["id"]
    assert "`order`" in request.messages[1]["content"]
    assert "MARKER" not in str(request.body)


async def test_a_checkup_finds_faults_and_names_the_readings_that_it_lacks(database):
    async with investigating(mysql.server().url(database), [], model={"name": None}) as assay:
        run = await assay.ask("", workflow="checkup")
    assert outcome(run) == ANSWERED
    assert f"DROP INDEX `b` ON `{database}`.`order`;" in [finding.fix for finding in run.report.claims]
    assert SUPPORT_UNSUPPORTED not in [finding.support for finding in run.report.claims]
    assert "wraparound" in str(run.report.caveats)


async def test_the_doctors_script_makes_a_user_who_reads_only_what_is_shown(database):
    server = mysql.server()
    async with investigating(server.url(database), [], connection=HIDING) as assay:
        check = await assay.client.check_connection()
    assert "on *.*, which reading does not need" in str(check.findings)
    server.execute(check.grant_script + "ALTER USER assay_reader ACCOUNT UNLOCK")

    with pymysql.connect(host="127.0.0.1", port=server.port, user="assay_reader", database=database) as reader:
        assert reader.query("SELECT id FROM `order` UNION SELECT id FROM ids") == 1
        assert reader.query("SELECT id, twice FROM card") == 0
        hidden = ("email FROM `order`", "password FROM `order`", "* FROM contacts")
        for what in (*hidden, "Copy FROM card", "again FROM card", "* FROM copies"):
            with pytest.raises(pymysql.OperationalError, match="denied"):
                reader.query(f"SELECT {what}")
    async with investigating(server.url(database, "assay_reader"), [], connection=HIDING) as assay:
        assert "can only read" in str((await assay.client.check_connection()).findings)
        assert "This reading needs" not in str((await assay.ask("", workflow="checkup")).report.caveats)
    async with investigating(server.create_user(database, "SELECT ON *"), []) as assay:
        findings = str((await assay.client.check_connection()).findings)
    assert "lacks PROCESS" in findings
    assert "lacks SHOW VIEW" in findings
