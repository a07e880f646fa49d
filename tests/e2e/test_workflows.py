"""Each workflow, each tool, follow-ups and outside agents, on both engines."""

import asyncio
import json

import pytest

from assay import AssayError
from assay_proto.v1.report_pb2 import Support
from assay_proto.v1.result_pb2 import DenialReason, FailureKind, Outcome
from assay_proto.v1.run_pb2 import RunState
from tests.support.databases import CRATES, create_sqlite
from tests.support.investigations import ANSWERED, TOTAL, call, claim, investigating, outcome, read, report_total, until
from tests.support.postgres import execute

BY_LABEL = "SELECT label, qty FROM crate ORDER BY qty DESC"
BASICS = {"schema_search", "schema_describe", "report_compose"}
ADVICE = [{"text": "Index the label.", "statement": "CREATE INDEX ON crate (label)"}]
WORKFLOWS = {
    "investigation": (
        {"query_read", "query_explain", "profile_table", "monitor_snapshot", "artifact_chart"},
        [call("schema_search", text="crates") + read(TOTAL), report_total],
    ),
    "analysis": (
        {"query_read", "profile_table", "artifact_chart"},
        [
            read(BY_LABEL),
            call("artifact_chart", evidence="E1", title="Items", mark="bar", x="label", y="qty")
            + claim("The drop zone holds 20 items.", "E1"),
        ],
    ),
    "optimization": (
        {"query_read", "query_explain", "profile_table", "monitor_snapshot"},
        [
            call("query_explain", statement="SELECT * FROM crate WHERE label = 'c'")
            + call("query_explain", statement="SELECT * FROM crate WHERE id = 3", analyze=True),
            call("report_compose", claims=[{"text": "It scans.", "evidence": ["E1", "E2"]}], recommendations=ADVICE),
        ],
    ),
    "assessment": (
        {"query_read", "profile_table", "monitor_snapshot"},
        [call("profile_table", table="CRATE"), claim("Every crate has a label.", "E1")],
    ),
    "operations": (
        {"monitor_snapshot", "artifact_chart"},
        [call("monitor_snapshot", kind="sizes") + read(TOTAL), claim("The table crate is the largest.", "E1")],
    ),
}


@pytest.fixture
def shop(tmp_path):
    return create_sqlite(tmp_path / "shop.sqlite", CRATES)


async def test_each_workflow_has_its_tools_and_answers(crates):
    def script(request):
        step = WORKFLOWS[request.messages[1]["content"].split()[-1]][1][request.turn - 1]
        return step(request) if callable(step) else step

    async with investigating(crates, script) as assay:
        runs = {}
        for name, (tools, _) in WORKFLOWS.items():
            runs[name] = await assay.ask(name, workflow=name)
            assert set(assay.model.requests[-1].tools) == BASICS | tools
            assert (name, outcome(runs[name]), runs[name].usage.turns) == (name, ANSWERED, 2)
        _, statement, _ = await assay.events(runs["operations"], "call_settled")
    assert statement.denial.reason == DenialReason.DENIAL_REASON_OPERATION_NOT_GRANTED
    assert json.loads(runs["analysis"].charts[0].spec)["encoding"]
    assert [evidence.operation for evidence in runs["optimization"].evidence] == ["query.explain", "query.analyze"]
    assert runs["optimization"].report.recommendations[0].statement == ADVICE[0]["statement"]


async def test_a_checkup_needs_no_model(create_database):
    url = create_database(f"{CRATES} CREATE TABLE lid (id int PRIMARY KEY, crate_id int REFERENCES crate);")
    async with investigating(url, [], model={"name": None}) as assay:
        run = await assay.ask("", workflow="checkup")
    assert outcome(run) == ANSWERED
    assert any("crate_id" in finding.fix and finding.severity for finding in run.report.claims)


async def test_a_follow_up_knows_the_earlier_run_and_may_cite_its_evidence(shop):
    def script(request):
        if "follow-up" not in request.messages[1]["content"]:
            return read(TOTAL) if request.turn == 1 else report_total(request)
        return read(BY_LABEL) if request.turn == 1 else claim("Of 100 items, the drop zone holds 20.", "E1", "E2")

    async with investigating(shop, script) as assay:
        first = await assay.ask()
        second = await assay.ask("And the drop zone?", parent_run_id=first.id)
        assert (await assay.client.artifact(second.id, "E1")).statement == TOTAL
        assert [reread.difference.changed for reread in (await assay.client.verify(second.id)).evidence] == [False] * 2
    opening = assay.model.requests[-1].messages[1]["content"]
    assert all(text in opening for text in (first.objective, "The crates hold 100 items.", TOTAL))
    assert (outcome(second), second.report.claims[0].support) == (ANSWERED, Support.SUPPORT_MATCHED)


async def test_verifying_a_run_shows_what_has_changed(postgres):
    url = postgres.create_database(CRATES)
    async with investigating(url, [read(TOTAL), report_total]) as assay:
        run = await assay.ask()
        assert (await assay.client.verify(run.id)).claims[0].support == Support.SUPPORT_MATCHED

        execute(url, "UPDATE crate SET qty = 15 WHERE id = 1")
        verified = await assay.client.verify(run.id)
        difference = verified.evidence[0].difference
        assert [part.rows[0].cells[0].text for part in (difference.removed, difference.added)] == ["100", "105"]
        assert verified.claims[0].support == Support.SUPPORT_UNSUPPORTED

        execute(url, "DROP TABLE crate")
        verified = await assay.client.verify(run.id)
        assert verified.evidence[0].failure.kind == FailureKind.FAILURE_KIND_IDENTIFIER
        assert verified.claims[0].reason == "E1 could not be read again."


async def test_an_outside_agent_takes_the_models_place(shop, store_url):
    async with investigating(shop, [], model={"name": None}, store=store_url) as assay:
        client = assay.client
        assert "query_read" in [tool.name for tool in (await client.tools()).tools]
        run = await assay.start(proposer="PROPOSER_CALLER")

        first, again = [
            await client.call_tool(run.id, "query_read", {"statement": TOTAL}, request_id="r") for _ in "12"
        ]
        assert '["100"]' in first.text
        assert (again.text, again.run.usage.statements, again.run.state) == (first.text, 1, RunState.RUN_STATE_WAITING)

        together = [client.call_tool(run.id, "query_read", {"statement": f"SELECT {n} AS n"}) for n in range(3)]
        assert [f'["{n}"]' in reply.text for n, reply in enumerate(await asyncio.gather(*together))] == [True] * 3

        await client.pause(run.id)
        with pytest.raises(AssayError, match="paused"):
            await client.call_tool(run.id, "schema_search", {"text": "crate"})
        await client.resume(run.id)

        wrong = await client.call_tool(run.id, *claim("The crates hold 7 items.", "E1")[0])
        assert wrong.call.outcome == Outcome.OUTCOME_FAILED
        right = await client.call_tool(run.id, *claim("The crates hold 100 items.", "E1")[0])
        assert outcome(right.run) == ANSWERED
        with pytest.raises(AssayError, match="has ended"):
            await client.call_tool(run.id, "schema_search", {"text": "crate"})


async def test_waiting_for_an_outside_agent_spends_no_deadline_and_ends_when_idle(shop):
    async with investigating(shop, [], runs={"idle": 1}) as assay:
        run = await assay.start(proposer="PROPOSER_CALLER")
        waiting = await until(assay.client, run, "released")
        run = await assay.client.wait(run.id)
    assert outcome(run) == ("COMPLETED", "IDLE", "UNANSWERED")
    waited = (run.end_time.ToNanoseconds() - waiting.time.ToNanoseconds()) / 1e9
    assert run.usage.run_seconds - waiting.usage.run_seconds < waited - 0.9
