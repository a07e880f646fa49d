import sqlite3
from contextlib import closing

import pytest

from assay_cli.demo import sample
from assay_cli.demo.shop import create_shop
from assay_cli.embedded import embedded
from assay_proto.v1.report_pb2 import NameCheck, Support
from assay_proto.v1.result_pb2 import FailureKind
from assay_proto.v1.run_pb2 import Mode, Verdict
from assay_runtime.settings import Config


@pytest.fixture
def demo():
    with sample() as demo:
        yield demo


@pytest.fixture
async def client(demo):
    async with embedded(Config(overrides=demo.overrides)) as client:
        yield client


async def ask(client, question, mode=Mode.MODE_AGENT, **options):
    return await client.wait((await client.start(question, mode=mode, **options)).id)


def change(demo, script):
    with closing(sqlite3.connect(demo.overrides["connections"]["shop"]["url"])) as shop:
        shop.executescript(script)


async def test_it_repairs_a_draft_and_reports_what_it_read(demo, client):
    change(demo, "UPDATE customers SET country = 'Peru' WHERE country IN ('France', 'United States')")
    run = await ask(client, demo.question)

    calls = [event.call_settled async for event in client.watch(run.id) if event.HasField("call_settled")]
    tools = ["query_read", "schema_describe", "query_read", "artifact_chart", "report_compose"]
    assert [call.tool for call in calls] == tools
    assert calls[0].failure.kind == FailureKind.FAILURE_KIND_IDENTIFIER
    assert (run.verdict, len(run.charts), list(run.evidence[0].warnings)) == (Verdict.VERDICT_ANSWERED, 1, [])
    assert run.report.claims[0].text == "Peru brings in the most revenue: 48,157.84 from 653 orders."
    assert [claim.support for claim in run.report.claims] == [Support.SUPPORT_MATCHED] * 2


async def test_it_plans(demo, client):
    run = await ask(client, demo.question.lower().rstrip("?"), Mode.MODE_PLANNING)
    assert (run.verdict, run.plan.names) == (Verdict.VERDICT_ANSWERED, NameCheck.NAME_CHECK_FOUND)


async def test_it_says_that_it_is_a_script(demo, client):
    parent = await ask(client, demo.question)
    runs = [
        await ask(client, "Who is our best customer?", Mode.MODE_PLANNING),
        await ask(client, f"{demo.question} Count only March."),
        await ask(client, "And the least?", parent_run_id=parent.id),
    ]
    change(demo, "DROP TABLE order_items")
    runs.append(await ask(client, demo.question))
    for run in runs:
        assert run.verdict == Verdict.VERDICT_UNANSWERABLE
        assert "is a script" in run.plan.missing + run.report.unanswerable


def test_the_shop_is_sound_and_the_same_every_time(tmp_path):
    dumps = []
    for path in (tmp_path / "a", tmp_path / "b"):
        create_shop(path)
        with closing(sqlite3.connect(path)) as shop:
            dumps.append(list(shop.iterdump()))
            assert shop.execute("PRAGMA foreign_key_check").fetchall() == []
    assert dumps[0] == dumps[1]
