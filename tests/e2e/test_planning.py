"""A planning run drafts a statement, and nothing of the model's reaches the database."""

import re

import pytest

from assay.testing import ScriptedModel
from assay_cli.embedded import embedded
from assay_orchestrator.planning import read_plan
from assay_proto.v1.audit_service_pb2 import Decision, RecordFilter
from assay_proto.v1.report_pb2 import NameCheck, StatementKind
from assay_proto.v1.result_pb2 import DenialReason
from assay_proto.v1.schema_pb2 import Freshness
from assay_runtime.settings import Config
from tests.support.databases import CRATES, create_sqlite
from tests.support.investigations import TOTAL, investigating, outcome, read, settings_for
from tests.support.postgres import Postgres

PLANNING = {"mode": "MODE_UNSPECIFIED"}


def fenced(statement):
    return f"```sql\n{statement}\n```\nIt adds up the crates."


async def test_a_plan_is_checked_without_being_run(crates):
    drafts = {
        "read": [fenced(TOTAL)],
        "write": [fenced("UPDATE crate SET qty = 0")],
        "mended": [fenced("SELECT qtty FROM crate"), fenced(TOTAL)],
        "stubborn": [fenced("SELECT qty FROM crates")] * 2,
        "garbled": [fenced("SELECT FROM WHERE (")] * 2,
        "missing": ["MISSING: no table holds prices."],
        "chatty": ["Let me think."] * 2,
    }

    def script(request):
        return drafts[request.messages[1]["content"].split()[-1]][request.turn - 1]

    async with investigating(crates, script, connection={"agent": False}) as assay:
        runs = {name: await assay.ask(name, **PLANNING) for name in drafts}
    seen = {
        name: (*outcome(run)[1:], StatementKind.Name(run.plan.kind)[15:], NameCheck.Name(run.plan.names)[11:])
        for name, run in runs.items()
    }
    assert seen == {
        "read": ("PLANNED", "ANSWERED", "READ", "FOUND"),
        "write": ("PLANNED", "ANSWERED", "WRITE", "FOUND"),
        "mended": ("PLANNED", "ANSWERED", "READ", "FOUND"),
        "stubborn": ("PLANNED", "PARTIAL", "READ", "NOT_FOUND"),
        "garbled": ("PLANNED", "PARTIAL", "NOT_UNDERSTOOD", "NOT_APPLICABLE"),
        "missing": ("PLANNED", "UNANSWERABLE", "UNSPECIFIED", "UNSPECIFIED"),
        "chatty": ("NO_REPORT", "UNANSWERED", "UNSPECIFIED", "UNSPECIFIED"),
    }
    assert (runs["read"].plan.statement, runs["read"].plan.explanation) == (TOTAL, "It adds up the crates.")
    assert re.search(r"crates.*nearest real names: \S*crate", " ".join(runs["stubborn"].plan.problems))


async def test_no_tool_is_offered_and_the_gate_denies_a_call_made_anyway(tmp_path):
    url = create_sqlite(tmp_path / "shop.sqlite", CRATES)
    async with investigating(url, [read(TOTAL), fenced(TOTAL)]) as assay:
        run = await assay.ask(**PLANNING)
        [settled] = await assay.events(run, "call_settled")
        denials = RecordFilter(run_id=run.id, decision=Decision.DECISION_DENIED)
        assert [record.statement async for record in assay.client.records(denials)] == [TOTAL]
    assert not any("tools" in request.body for request in assay.model.requests)
    assert settled.denial.reason == DenialReason.DENIAL_REASON_PLANNING_MODE
    assert (run.usage.statements, list(run.evidence)) == (0, [])


async def test_counted_at_the_database_planning_sends_only_the_metadata_read():
    async def plan(url, **connection):
        before = len(server.log.read_text())
        async with embedded(Config(overrides=settings_for(url, model, connection))) as client:
            run = await client.wait((await client.start("How many items?")).id)
            allowed = [r.operation async for r in client.records(RecordFilter(decision=Decision.DECISION_ALLOWED))]
        return run, allowed, server.log.read_text()[before:]

    with (
        Postgres(log_statement="all", log_connections="on", autovacuum="off") as server,
        ScriptedModel([read(TOTAL), fenced(TOTAL)]) as model,
    ):
        url = server.create_database(CRATES)

        run, allowed, sent = await plan(url, deny_operations=["db.schema.read"])
        assert (sent, allowed) == ("", [])
        assert (run.grounding.freshness, run.plan.names) == (
            Freshness.FRESHNESS_UNGROUNDED,
            NameCheck.NAME_CHECK_NOT_APPLICABLE,
        )
        assert "db.schema.read" in model.requests[0].messages[1]["content"]

        run, allowed, sent = await plan(url)
        assert (allowed, run.plan.names) == (["db.schema.read"], NameCheck.NAME_CHECK_FOUND)
        assert "pg_class" in sent
        assert "crate" not in sent


@pytest.mark.parametrize(
    ("text", "statement", "missing"),
    [
        ("Here:\r\n```SQL\r\nSELECT 1;\r\n```", "SELECT 1;", ""),
        ("```\nSELECT\n1\n```", "SELECT\n1", ""),
        ("```sql SELECT 1```", "SELECT 1", ""),
        ("```SELECT\n  1```", "SELECT\n  1", ""),
        ("SELECT 1", "SELECT 1", ""),
        ("Sorry.\n**MISSING:** prices", "", "prices"),
        ("```sql\nSELECT 1\n```\nor\n```sql\nSELECT 2\n```", None, None),
        ("Select a table first.", None, None),
    ],
)
def test_a_plan_is_read_as_models_write_it(text, statement, missing):
    plan = read_plan(text)
    assert (plan and plan.statement, plan and plan.missing) == (statement, missing)
