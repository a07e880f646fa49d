"""The main job, from question to cited report."""

import json
import shutil
import subprocess

import pytest

from assay import Client
from assay.testing import ScriptedModel
from assay_cli.embedded import embedded
from assay_proto.v1.report_pb2 import Support
from assay_proto.v1.result_pb2 import Outcome
from assay_runtime.settings import Config
from tests.support.databases import CRATES, create_sqlite
from tests.support.deployment import Deployment
from tests.support.investigations import ANSWERED, TOTAL, call, claim, outcome, read, report_total, settings_for
from tests.support.programs import ROOT, program

REPAIR = [
    read("SELECT sum(qtty) AS total FROM crate"),
    call("schema_describe", names=["crate"]),
    read(TOTAL),
    report_total,
]
CHINOOK = ROOT.parent / "shared/data/chinook"


async def check_the_repair(client, model, connection):
    started = await client.start("How many items are in crates?", connection=connection, mode="MODE_AGENT")
    events = [event async for event in client.watch(started.id)]
    run = await client.get(started.id)

    assert [event.sequence for event in events] == list(range(1, run.last_sequence + 1))
    calls = [event.call_settled for event in events if event.HasField("call_settled")]
    assert [(each.tool, each.outcome) for each in calls] == [
        ("query_read", Outcome.OUTCOME_FAILED),
        ("schema_describe", Outcome.OUTCOME_OK),
        ("query_read", Outcome.OUTCOME_OK),
        ("report_compose", Outcome.OUTCOME_OK),
    ]
    assert "qty" in calls[0].failure.suggestions[0]
    assert calls[0].failure.suggestions[0] in model.requests[-1].replies[0]
    assert outcome(run) == ANSWERED
    [only] = run.report.claims
    assert (only.text, only.evidence, only.support) == ("The crates hold 100 items.", ["E1"], Support.SUPPORT_MATCHED)
    assert (run.usage.statements, run.usage.repairs, run.usage.turns) == (2, 1, 4)
    artifact = await client.artifact(run.id, "E1")
    assert (artifact.statement, artifact.result.rows[0].cells[0].text) == (TOTAL, "100")
    verified = await client.verify_records(run.id)
    assert (verified.chain_count, list(verified.broken)) == (1, [])


async def test_embedded(crates):
    with ScriptedModel(REPAIR) as model:
        async with embedded(Config(overrides=settings_for(crates, model))) as client:
            await check_the_repair(client, model, "shop")


async def test_as_four_processes(tmp_path, store_url, postgres):
    connections = {
        "lite": {"url": create_sqlite(tmp_path / "shop.sqlite", CRATES), "agent": True},
        "pg": {"url": postgres.create_database(CRATES), "agent": True},
    }
    with (
        ScriptedModel(REPAIR) as model,
        Deployment(tmp_path, {"store": store_url, "model": model.settings, "connections": connections}) as deployment,
    ):
        async with Client(deployment.address) as client:
            for connection in connections:
                await check_the_repair(client, model, connection)

        def grpcurl(method, **request):
            address = deployment.replicas["orchestrator"][0].address
            command = [program("grpcurl"), "-plaintext", "-d", json.dumps(request), address, method]
            return subprocess.run(command, check=True, capture_output=True, text=True).stdout

        started = grpcurl("assay.v1.RunService/StartRun", connection="pg", objective="Items?", mode="MODE_AGENT")
        assert "VERDICT_ANSWERED" in grpcurl("assay.v1.RunService/WatchRun", run_id=json.loads(started)["run"]["id"])
        assert "SERVING" in grpcurl("grpc.health.v1.Health/Check")
        assert [replica.stop() for replica in reversed(deployment.all)] == [0, 0, 0, 0]
        assert deployment.problems() == []


@pytest.mark.skipif(not CHINOOK.exists(), reason="the public Chinook data is not beside the checkout")
@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
async def test_on_chinook(engine, tmp_path, request):
    if engine == "sqlite":
        url, country = str(shutil.copy(CHINOOK / "Chinook_Sqlite.sqlite", tmp_path)), "BillingCountry"
    else:
        script = (CHINOOK / "Chinook_PostgreSql.sql").read_text().partition("\\c chinook;")[2]
        url, country = request.getfixturevalue("postgres").create_database(script), "billing_country"
    revenue = "SELECT {} AS country, round(sum(total), 2) AS revenue FROM invoice GROUP BY 1 ORDER BY 2 DESC"
    script = [
        read(revenue.format("bill_country")),
        call("schema_search", text="invoice country"),
        read(revenue.format(country)),
        lambda seen: claim("{country} brings in the most, {revenue}.".format(**seen.evidence["E1"][0]), "E1"),
    ]
    with ScriptedModel(script) as model:
        async with embedded(Config(overrides=settings_for(url, model))) as client:
            started = await client.start("Which country brings in the most revenue?", mode="MODE_AGENT")
            run = await client.wait(started.id)
    assert all(country in reply for reply in model.requests[-1].replies[:2])
    assert (outcome(run), run.report.claims[0].text) == (ANSWERED, "USA brings in the most, 523.06.")
