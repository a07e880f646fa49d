"""What every engine promises to a whole run, through all four services."""

import re

import pytest

from assay import AssayError
from assay_executor.addresses import ENGINES
from assay_proto.v1.database_service_pb2 import FINDING_LEVEL_ERROR
from assay_proto.v1.report_pb2 import NAME_CHECK_NOT_APPLICABLE, STATEMENT_KIND_NOT_APPLICABLE, SUPPORT_UNSUPPORTED
from assay_proto.v1.result_pb2 import DENIAL_REASON_OPERATION_NOT_GRANTED
from assay_proto.v1.schema_pb2 import FRESHNESS_FRESH, FRESHNESS_UNGROUNDED
from tests.support.engines import address_of, applies, libredb, supported
from tests.support.investigations import call, investigating, outcome, read
from tests.support.programs import free_port

PLAN = "```\nSELECT qty FROM crate\n```\nIt lists them."
WRONG = "zqx%40qzv%2Fxzq%23vzq+%25qxz"
PIECES = ("zqx", "qzv", "xzq", "vzq", "qxz")
QUESTION = "What is the qty of each crate?"


def engines(condition=lambda traits, module: True):
    def mark(test):
        chosen = [
            pytest.param(module, row.traits(), id=row.schemes[0])
            for row, module in supported()
            if applies(module, test) and condition(row.traits(), module)
        ]
        return pytest.mark.parametrize(("engine", "traits"), chosen)(test)

    return mark


async def assert_alive_and_ungrounded(url, reason, tmp_path, capfd):
    async with investigating(url, [PLAN]) as assay:
        run = await assay.ask(QUESTION, mode="MODE_PLANNING")
        records = [record async for record in assay.client.records()]
        told = [run, await assay.events(run), records, await assay.client.connections()]
        findings = (await assay.client.check_connection()).findings
    prompt = assay.model.requests[0].messages[-1]["content"]
    assert (outcome(run)[0], run.grounding.freshness) == ("COMPLETED", FRESHNESS_UNGROUNDED)
    assert re.search(reason, run.grounding.reason)
    assert run.grounding.reason in prompt
    assert findings[0].level == FINDING_LEVEL_ERROR
    everything = str([told, findings, prompt, capfd.readouterr()])
    everything += str([file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()])
    assert not [piece for piece in PIECES if piece in everything]


@pytest.mark.parametrize("row", ENGINES, ids=lambda row: row.schemes[0])
async def test_an_unreachable_database_leaves_a_planning_run_alive(row, tmp_path, capfd, monkeypatch):
    monkeypatch.setattr("assay_executor.mongodb.engine.CONNECT_SECONDS", 0.3)  # its driver keeps trying that long
    scheme = row.schemes[0]
    if scheme in ("sqlite", "duckdb", "libredb"):
        await assert_alive_and_ungrounded(f"{tmp_path}/gone.{scheme}", "no database file", tmp_path, capfd)
    else:
        url = f"{scheme}://reader:{WRONG}@127.0.0.1:{free_port()}/1"
        await assert_alive_and_ungrounded(url, "(?i)reached|connect", tmp_path, capfd)


@engines(lambda traits, module: hasattr(module, "wrong_password"))
async def test_a_wrong_password_leaves_a_planning_run_alive(engine, traits, request, tmp_path, capfd):
    url = engine.wrong_password(request.getfixturevalue, WRONG)
    await assert_alive_and_ungrounded(url, "(?i)password|denied|login", tmp_path, capfd)


@engines(lambda traits, module: not traits.dialect)
async def test_an_engine_for_plans_opens_what_its_traits_allow(engine, traits, request):
    def script(asked):
        return call("report_compose", claims=[], unanswerable="Nothing was read.") if asked.tools else PLAN

    async with investigating(address_of(engine, request), script, connection={"hide": ["crate*.label"]}) as assay:
        planned = await assay.ask(QUESTION, mode="MODE_PLANNING")
        with pytest.raises(AssayError, match=r"only operations and checkup.*plan"):
            await assay.start(workflow="analysis")
        operations = await assay.ask("Is the crate store healthy?", workflow="operations")
        checkup = await assay.ask("Check it.", workflow="checkup")
        readings = (await assay.client.connections())[0].traits.readings
        findings = (await assay.client.check_connection()).findings

    planning, operating = (
        "\n".join(message["content"] for message in asked.messages) for asked in assay.model.requests[:2]
    )
    assert planned.grounding.freshness == operations.grounding.freshness == FRESHNESS_FRESH
    assert (planned.plan.kind, planned.plan.names) == (STATEMENT_KIND_NOT_APPLICABLE, NAME_CHECK_NOT_APPLICABLE)
    assert not planned.plan.problems
    for prompt in (planning, operating):
        assert traits.inventory_method in prompt
        assert re.search(rf"\d {traits.entity_noun}", prompt)
        assert ("This engine has no foreign keys" in prompt) != traits.declares_foreign_keys
        assert "label HIDDEN" in prompt
        assert "drop zone" not in prompt
    assert traits.language in planning

    assert outcome(operations)[0] == outcome(checkup)[0] == "COMPLETED"
    assert re.search("cannot give these readings: .*wraparound", operating)
    tools = assay.model.requests[1].tools
    assert ("monitor_snapshot" in tools, "query_read" in tools) == (bool(readings), False)
    assert (bool(checkup.report.claims), bool(checkup.report.unanswerable)) == (bool(readings), not readings)
    assert SUPPORT_UNSUPPORTED not in [claim.support for claim in checkup.report.claims]
    assert FINDING_LEVEL_ERROR not in [finding.level for finding in findings]


@pytest.mark.parametrize(
    "proposed", [call("profile_table", table="crate"), read("SELECT 1"), call("query_explain", statement="SELECT 1")]
)
async def test_a_statement_tool_is_denied_on_an_engine_with_no_dialect(proposed, request):
    script = [proposed, call("report_compose", claims=[], unanswerable="Nothing was read.")]
    async with investigating(address_of(libredb, request), script, runs={"takeovers": 1}) as assay:
        run = await assay.ask("Is the crate store healthy?", workflow="operations")
        assert outcome(run) == ("COMPLETED", "REPORTED", "UNANSWERABLE")
        assert (await assay.events(run, "call_settled"))[0].denial.reason == DENIAL_REASON_OPERATION_NOT_GRANTED


@pytest.mark.parametrize(
    ("scheme", "entry", "expected"),
    [
        ("mongodb", "crate.size", {"size": True}),
        ("mongodb", "shop.crate.size.width", {"size": False, "size.width": True}),
        ("couchbase", "crate.size.*", {"size": False, "size.width": True}),
        ("couchbase", "my.shop.stock.crate", None),
        ("couchbase", "my.shop.stock", None),
        ("redis", "crate:*", None),
    ],
)
async def test_hide_takes_paths_and_patterns(scheme, entry, expected, request):
    engine = next(module for row, module in supported() if scheme in row.schemes)
    async with investigating(address_of(engine, request), [], connection={"hide": [entry]}) as assay:
        crate = [entity async for entity in assay.client.entities() if entity.name.startswith("crate")]
        findings = (await assay.client.check_connection()).findings
    shown = [{field.name: field.hidden for field in each.fields if "size" in field.name} for each in crate]
    assert shown == ([expected] if expected else [])
    assert entry not in str(findings)  # as an entry that hides nothing would be
