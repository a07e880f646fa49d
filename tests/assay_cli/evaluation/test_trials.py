import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from assay import AssayError
from assay.testing import Reject, ScriptedModel
from assay_cli.embedded import embedded
from assay_cli.evaluation import evaluate
from assay_proto.v1.run_pb2 import RunState
from assay_runtime.errors import SetupError
from assay_runtime.settings import Config
from tests.support.databases import CRATES, create_sqlite

TOTAL = "SELECT sum(qty) FROM crate"
# The question, its reference, what the model reads (it cites all but a third), and what comes of it.
CASES = [
    ("Total?", TOTAL, ["SELECT count(*) FROM crate", "SELECT 'all', sum(qty * 1.0) FROM crate"], "right", ""),
    ("Least?", "SELECT min(qty) FROM crate", ["SELECT qty FROM crate ORDER BY 1"], "near", "more rows"),
    ("Uncited?", TOTAL, ["SELECT max(id) FROM crate", "SELECT min(id) FROM crate", TOTAL], "wrong", "No result"),
    ("Unknown?", TOTAL, [], "wrong", "No idea."),
    ("Outage?", TOTAL, Reject(503, retry_after=0), "unscored", "is unavailable"),
    ("Failing?", "SELECT nope FROM crate", None, "unscored", "nope"),
    ("Writing?", "DELETE FROM crate", None, "unscored", "gave no result"),
    ("Cut off?", "SELECT id FROM crate", None, "unscored", "cut off"),
    ("Empty?", "SELECT id FROM crate WHERE id < 0", None, "unscored", "no rows"),
    ("Long?" * 50_000, TOTAL, None, "unscored", ""),
]


def script(request):
    [reads] = [case[2] for case in CASES if case[0] in request.messages[1]["content"]]
    if isinstance(reads, Reject):
        return reads
    if request.turn <= len(reads):
        return [("query_read", {"statement": reads[request.turn - 1]})]
    claims = [{"text": "Here it is.", "evidence": [name]} for name in list(request.evidence)[:2]]
    return [("report_compose", {"claims": claims, "unanswerable": "" if claims else "No idea."})]


@pytest.fixture
def trial(tmp_path):
    """Gives a client, the model, and a function that evaluates some records."""

    @asynccontextmanager
    async def start(script=script, url=None, names=("crates",), agent=True):
        url = url or create_sqlite(tmp_path / "crates.sqlite", CRATES)
        connections = {name: {"url": url, "agent": agent, "limits": {"rows": 3}} for name in names}
        with ScriptedModel(script) as model:
            priced = {**model.settings, "price": {"input": 2, "output": 2}}
            async with embedded(Config(overrides={"model": priced, "connections": connections})) as client:

                async def run(*records, connection="", as_json=True):
                    path = tmp_path / "questions.jsonl"
                    path.write_text(
                        "\n".join(json.dumps({"question": "Total?", "statement": TOTAL} | r) for r in records)
                    )
                    return await evaluate(client, connection, path, concurrency=3, as_json=as_json)

                yield client, model, run

    return start


def output(capsys):
    *scores, last = map(json.loads, capsys.readouterr().out.splitlines())
    return sorted(scores, key=lambda score: score["line"]), last["summary"]


async def test_each_question_gets_a_grade_and_a_reason(trial, crates, capsys):
    async with trial(url=crates) as (_, _, run):
        assert await run(*({"question": case[0], "statement": case[1]} for case in CASES)) == 3
    scores, total = output(capsys)
    assert [score["grade"] for score in scores] == [case[3] for case in CASES]
    assert all(case[4] in score["reason"] for case, score in zip(CASES, scores, strict=True))
    assert scores[0]["statement"] == CASES[0][2][1]
    assert (total["accuracy"], total["scored"], total["unscored"], total["runs"], total["turns"]) == (0.25, 4, 6, 5, 10)
    assert total["cost"] == pytest.approx(total["tokens"] * 2 / 1e6)
    assert total["tokens"] > 0


async def test_people_get_a_summary_and_the_model_never_sees_the_reference(trial, capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    async with trial() as (_, model, run):
        assert await run({"question": "Total?\x1b]0;x [red]", "instructions": "In kilos."}, as_json=False) == 0
        shown = capsys.readouterr().out
        assert await run({"statement": "SELECT nope"}, as_json=False) == 3
    for words in ("Asking", "1/1", r"Total?\x1b]0;x [red]", "100.0%: 1 of 1 right", "3, 3.0 a run", "$0.0"):
        assert words in shown
    assert "no question was scored" in capsys.readouterr().out
    assert "In kilos." in str(model.requests[0].body)
    assert not any(TOTAL in str(request.body) for request in model.requests)


async def test_questions_go_to_the_connections_that_they_name(trial, capsys):
    records = [{"database": name} for name in ("a", "b", "c")]
    async with trial(names=("a", "b")) as (client, _, run):
        await run(*records)
        assert output(capsys)[1]["skipped"] == 1
        await run(*records, connection="b", as_json=False)
        assert "2, for other databases: a, c" in capsys.readouterr().out
        await run({"database": "a"})
        await run({"database": "c"}, connection="a")
        assert sorted([run.connection async for run in client.runs()]) == ["a", "a", "a", "b", "b"]
        with pytest.raises(SetupError, match=r"databases c, d, .* \(a, b\)"):
            await run({"database": "c"}, {"database": "d"})
        with pytest.raises(SetupError, match="Give --connection"):
            await run({})


@pytest.mark.parametrize(
    ("options", "error"), [({"script": [Reject(401)]}, SetupError), ({"agent": False}, AssayError)]
)
async def test_what_would_spoil_every_question_ends_it(trial, options, error):
    async with trial(**options) as (_, model, run):
        with pytest.raises(error):
            await run(*[{}] * 20)
    assert len(model.requests) <= 3


async def test_an_interruption_cancels_its_runs(trial):
    asked = asyncio.Event()

    async def forever(_):
        asked.set()
        await asyncio.Event().wait()

    async with trial(forever) as (client, _, run):
        evaluation = asyncio.create_task(run({}))
        await asked.wait()
        evaluation.cancel()
        await asyncio.wait([evaluation])
        [started] = [run async for run in client.runs()]
        assert (await client.wait(started.id)).state == RunState.RUN_STATE_CANCELLED
