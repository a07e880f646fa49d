"""The rules over the readings of real databases."""

from assay_executor.engine import ActionFailed
from assay_orchestrator.checkup import Reading
from assay_proto.v1.report_pb2 import SEVERITY_INFO
from tests.support.checkups import checked
from tests.support.databases import CRATES, create_sqlite
from tests.support.investigations import investigating, outcome
from tests.support.postgres import execute
from tests.support.programs import eventually
from tests.support.readings import kinds, new_role, queued, run_fix, take

HEALTHY = f"""
{CRATES} CREATE INDEX crate_label ON crate (label);
CREATE TABLE item (id int PRIMARY KEY, crate int REFERENCES crate); CREATE INDEX item_crate ON item (crate);
"""
DEFECTS = f"""
{CRATES} CREATE TABLE "log 2024" (crate int REFERENCES crate); CREATE INDEX again ON crate (id);
"""


async def checkup(url):
    """The report, and its claims above INFO by the kind of reading that each cites."""
    readings = {}
    for number, kind in enumerate(kinds(url), 1):
        try:
            readings[f"E{number}"] = Reading(kind, f"E{number}", await take(url, kind), "")
        except ActionFailed as failed:
            readings[f"E{number}"] = Reading(kind, "", None, str(failed))
    report = await checked(list(readings.values()))
    return report, {readings[c.evidence[0]].kind: c for c in report.claims if c.severity > SEVERITY_INFO}


async def test_a_healthy_database_is_quiet(create_database):
    report, findings = await checkup(create_database(HEALTHY))
    assert findings == {}
    assert not any(claim.fix for claim in report.claims)
    assert "unindexed foreign keys, tables without key" in report.claims[-2].text
    assert report.claims[-1].text.startswith("The largest table is")


async def test_defects_of_a_sqlite_file(tmp_path):
    script = f"{DEFECTS} CREATE TABLE gone AS SELECT zeroblob(2e6); DROP TABLE gone"
    url = create_sqlite(tmp_path / "data.sqlite", script)
    _, findings = await checkup(url)
    assert set(findings) == {"vacuum", "duplicate_indexes", "unindexed_foreign_keys", "tables_without_key"}
    for claim in findings.values():
        run_fix(url, claim.fix)
    assert set((await checkup(url))[1]) == {"tables_without_key"}


async def test_a_finding_too_long_for_a_report_is_cut(tmp_path):
    script = f"CREATE TABLE {'t' * 2500} (n int); CREATE TABLE {'u' * 21_000} (id int PRIMARY KEY)"
    script += f"; CREATE INDEX {'i' * 21_000} ON {'u' * 21_000} (id)"
    async with investigating(create_sqlite(tmp_path / "data.sqlite", script), [], runs={"takeovers": 1}) as assay:
        run = await assay.ask("", workflow="checkup")
    assert outcome(run)[:2] == ("COMPLETED", "REPORTED")
    findings = {claim.text[:9]: claim for claim in run.report.claims}
    assert findings["Table ttt"].text.endswith("t…")
    assert not findings["Index iii"].fix


async def test_defects_of_a_postgresql_database_are_found_during_a_lock_incident(postgres):
    url = postgres.create_database(f"""
        {DEFECTS} CREATE TABLE churn (id smallserial PRIMARY KEY) WITH (autovacuum_enabled = off);
        INSERT INTO churn SELECT FROM generate_series(1, 30000); DELETE FROM churn;
        CREATE INDEX broken ON crate (qty);
        UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'broken'::regclass;
    """)
    eventually(lambda: execute(url, "SELECT pg_stat_get_dead_tuples('churn'::regclass)") == [(30000,)])
    with queued(url, "TABLE crate", "ALTER TABLE crate ADD note text") as (holder, _):
        _, findings = await checkup(url)
        blind, _ = await checkup(new_role(url)[1])
    assert f"Session {holder} holds it" in findings.pop("blocking").text
    assert set(findings) == {
        *("vacuum", "sequences", "invalid_indexes"),
        *("duplicate_indexes", "unindexed_foreign_keys", "tables_without_key"),
    }
    assert any(c.startswith("Not checked: long transactions") and "pg_monitor" in c for c in blind.caveats)
