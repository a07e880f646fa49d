import asyncio
from contextlib import aclosing

import grpc
import pytest

from assay import AssayError
from assay_orchestrator.ledger import spending
from assay_proto.v1.limits_pb2 import Limits
from tests.support.investigations import ANSWERED, TOTAL, outcome
from tests.support.secured import answer_to, identity, rule, secured

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
OUTSIDE = {"proposer": "PROPOSER_CALLER"}


async def test_each_caller_has_its_own_rate(tmp_path):
    async with secured(tmp_path, identity=identity(rule("ana", requests_per_minute=1), rule("bo"))) as assay:
        await assay.of("ana").whoami()
        with pytest.raises(AssayError, match=r"1 requests a minute. Wait \d+ s") as refused:
            await assay.of("ana").connections()
        assert refused.value.code == grpc.StatusCode.RESOURCE_EXHAUSTED
        assert [await answer_to(assay.of("bo").whoami()) for _ in range(3)] == ["OK"] * 3


async def test_a_caller_has_only_so_many_runs_at_once(tmp_path, store_url):
    async with secured(tmp_path, store=store_url, identity=identity(rule("ana", concurrent_runs=2))) as assay:
        starts = [assay.start("ana", request_id=str(n), **OUTSIDE) for n in range(6)]
        answers = await asyncio.gather(*map(answer_to, starts))
        assert sorted(answers) == ["OK"] * 2 + ["TOO_MANY_RUNS"] * 4
        again = await assay.start("ana", request_id=str(answers.index("OK")), **OUTSIDE)
        await assay.of("ana").cancel(again.id)
        assert await answer_to(assay.start("ana", **OUTSIDE)) == "OK"


async def test_runs_are_charged_for_the_day_and_deleting_one_refunds_nothing(tmp_path, store_url, monkeypatch):
    rules = identity(rule("ana", daily={"tokens": 100_000}))
    async with secured(tmp_path, store=store_url, identity=rules) as assay:
        ana, first = assay.of("ana"), await assay.ask("ana")
        assert (outcome(first), first.limits.tokens) == (ANSWERED, 100_000)
        await ana.delete(first.id)
        second = await assay.ask("ana", "depot")
        assert second.limits.tokens == 100_000 - first.usage.tokens < 100_000
        await ana.query(TOTAL, connection="shop")
        assert [(each.connection, each.runs, each.statements, each.tokens) for each in await ana.usage()] == [
            ("depot", 1, 1, second.usage.tokens),
            ("shop", 1, 2, first.usage.tokens),
        ]

        assay.change(identity=identity(rule("ana", daily={"tokens": first.usage.tokens + second.usage.tokens})))
        assert await answer_to(assay.start("ana")) == "BUDGET_SPENT"
        assert outcome(await assay.ask("ana", workflow="checkup")) == ANSWERED  # which needs no tokens

        today = spending.today
        monkeypatch.setattr(spending, "today", lambda db: today(db) + 1)
        assert (await ana.usage(), len(await ana.usage(days=2))) == ([], 2)
        assert await answer_to(assay.start("ana")) == "OK"
        assert await answer_to(ana.usage(days=401)) == "INVALID_ARGUMENT"


async def test_runs_that_overlap_share_what_a_connection_has_left(tmp_path, store_url):
    budget = {"daily": {"database_seconds": 25}}
    async with secured(tmp_path, store=store_url, connection=budget, identity=identity(rule("a"), rule("b"))) as assay:
        starts = [assay.start(name, limits=Limits(database_seconds=10), **OUTSIDE) for name in "ababab"]
        started = await asyncio.gather(*starts, return_exceptions=True)
        runs = [run for run in started if not isinstance(run, AssayError)]
        assert sorted(run.limits.database_seconds for run in runs) == [5, 10, 10]
        with pytest.raises(AssayError, match=r"budget of shop, 25 s of database time.*runs hold 25 s"):
            await assay.of("a").query(TOTAL, connection="shop")
        assert await answer_to(assay.start("a", "depot", **OUTSIDE)) == "OK"
        ended = await assay.of(runs[0].actor).cancel(runs[0].id)
        assert ended.limits == runs[0].limits
        assert (await assay.start("a", **OUTSIDE)).limits.database_seconds == ended.limits.database_seconds


async def test_direct_calls_count_and_cannot_overspend_together(tmp_path, store_url):
    rules = identity(rule("ana", daily={"database_seconds": 1}), rule("bo", daily={"database_seconds": 900}))
    async with secured(tmp_path, store=store_url, identity=rules) as assay:
        ana, bo = assay.of("ana"), assay.of("bo")
        answers = await asyncio.gather(*(answer_to(ana.query(ENDLESS, connection="shop")) for _ in range(4)))
        assert sorted(answers) == ["BUDGET_SPENT"] * 3 + ["OK"]
        assert await answer_to(ana.query(TOTAL, connection="depot")) == "BUDGET_SPENT"
        assert (await bo.query(TOTAL, connection="shop")).HasField("result")
        [spent] = await bo.usage()
        assert 0 < spent.database_seconds < 9  # the advance was the statement's whole 10 s


async def test_a_caller_who_leaves_still_pays_for_its_statement(tmp_path):
    async with secured(tmp_path, identity=identity(rule("ana", roles=["admin"]))) as assay:
        ana = assay.of("ana")
        async with aclosing(ana.watch_records()) as records:
            await anext(records)
            query = asyncio.create_task(ana.query(ENDLESS, connection="shop"))
            await anext(records)  # its intent
            query.cancel()
            await anext(records)  # its outcome
        [spent] = await ana.usage()
        assert (spent.statements, spent.database_seconds > 0) == (1, True)


async def test_a_budget_of_cost_needs_a_price_and_becomes_a_limit(tmp_path):
    async with secured(tmp_path, identity=identity(rule("ana", daily={"cost": 50}))) as assay:
        assert await answer_to(assay.start("ana")) == "MODEL_UNPRICED"
        assay.change(model={**assay.settings["model"], "price": {"input": 1, "output": 2}})
        first, second = await assay.ask("ana"), await assay.ask("ana")
        assert second.limits.cost == 50 - first.usage.cost < 50


async def test_an_outside_agent_has_the_limits_of_a_sitting_as_they_stand(tmp_path):
    limits = {"limits": {"statements": 1, "rows": 7}}
    async with secured(tmp_path, connection=limits, identity=identity(rule("ana"))) as assay:
        run = await assay.start("ana", **OUTSIDE)
        assert (run.limits.statements, run.limits.rows, (await assay.start("ana")).limits.statements) == (500, 7, 1)

        async def read(n):
            reply = await assay.of("ana").call_tool(run.id, "query_read", {"statement": f"SELECT {n}"})
            return reply.call.WhichOneof("detail")

        assert [await read(1), await read(2)] == ["evidence"] * 2
        assay.settings["connections"]["shop"]["sitting"] = {"statements": 2}
        assay.change()
        assert await read(3) == "denial"
