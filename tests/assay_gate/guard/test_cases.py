"""Each line of cases/*.txt is a statement, under a heading that gives its verdict."""

import json
import sqlite3
from pathlib import Path

import psycopg
import pytest

from tests.support.programs import ROOT
from tests.support.verdicts import cases_in, judging

DEFOG = ROOT.parent / "shared/data/defog"


def cases(dialect):
    for name in ("both", dialect):
        yield from cases_in(Path(__file__).parent / f"cases/{name}.txt")


async def test_each_statement_gets_its_verdict(judge, in_process):
    verdicts = [(expected, await judge.word(statement), statement) for expected, statement in cases(judge.dialect)]
    wrong = [str(verdict) for verdict in verdicts if verdict[0] != verdict[1]]
    assert not wrong, "\n".join(wrong)


async def test_what_is_admitted_or_hidden_is_valid_on_the_engine(judge):
    wrong = []
    for verdict, statement in cases(judge.dialect):
        if verdict in ("GO", "HIDDEN") and "CAST(email" not in statement:
            try:
                rows = await judge.run(statement)
            except (sqlite3.Error, psycopg.Error) as error:
                wrong.append((statement, str(error)))
            else:
                assert verdict == "HIDDEN" or "MARKER" not in repr(rows), statement
    assert not wrong, "\n".join(map(str, wrong))


@pytest.mark.skipif(not DEFOG.exists(), reason="the defog data is absent")
async def test_no_defog_statement_is_refused(postgres):
    questions = [json.loads(line) for line in (DEFOG / "questions.jsonl").read_text().splitlines()]
    verdicts = []
    for database in sorted({question["database"] for question in questions}):
        async with judging(postgres.create_database((DEFOG / f"{database}.sql").read_text())) as judge:
            statements = [question["statement"] for question in questions if question["database"] == database]
            verdicts += [(await judge.word(statement), statement) for statement in statements]
    assert len(verdicts) == 314
    wrong = [str(verdict) for verdict in verdicts if verdict[0] != "GO"]
    assert not wrong, "\n".join(wrong)
