"""A run and a checkup on DuckDB, through all four services."""

from assay_proto.v1.report_pb2 import SUPPORT_MATCHED
from tests.support.databases import CRATES
from tests.support.engines.duckdb import create_duckdb
from tests.support.investigations import ANSWERED, TOTAL, call, investigating, outcome, read, report_total

SCRIPT = f"""{CRATES}
CREATE TABLE staff AS SELECT 1 AS id, 'MARKER' AS email, 'MARKER' AS password;
CREATE VIEW contacts AS SELECT email AS address FROM staff;
CREATE INDEX a ON crate (qty);
CREATE INDEX b ON crate (qty);
"""


async def test_a_run_answers_and_sees_nothing_hidden_and_a_checkup_finds_a_fault(tmp_path):
    url, beside = create_duckdb(tmp_path / "shop.duckdb", SCRIPT), tmp_path / "a-file"
    beside.write_text("MARKER")
    tries = ["SUMMARIZE staff", "FROM contacts", f"SELECT (SELECT content FROM read_text('{beside}'))"]
    looks = [*(each for statement in tries for each in read(statement)), *call("profile_table", table="staff")]
    script = [*([look] for look in looks), read(TOTAL), report_total]  # one at a time, so that few workers start
    async with investigating(url, script, connection={"hide": ["staff.email"]}) as assay:
        run = await assay.ask()
        checkup = await assay.ask("", workflow="checkup")
    assert (outcome(run), run.report.claims[0].support) == (ANSWERED, SUPPORT_MATCHED)
    request = assay.model.requests[-1]
    assert [row["column"] for rows in request.evidence.values() for row in rows if "nulls" in row] == ["id"]
    assert "MARKER" not in str(request.body)
    assert 'DROP INDEX "main"."b";' in [finding.fix for finding in checkup.report.claims]
    assert "wraparound" in str(checkup.report.caveats)
