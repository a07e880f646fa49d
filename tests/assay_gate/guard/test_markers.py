"""No planted value comes out, whatever the statement."""

import itertools
import logging
import random
import sqlite3
from contextlib import suppress

import psycopg
from sqlglot import Dialect

from assay_proto.internal.v1.action_pb2 import Action, Read
from assay_proto.internal.v1.gate_service_pb2 import CallDirectRequest
from assay_proto.internal.v1.gate_service_pb2_grpc import GateServiceStub
from assay_proto.v1.result_pb2 import OUTCOME_DENIED, OUTCOME_OK
from tests.support.investigations import call, investigating
from tests.support.sites import running

SOURCES = [
    *("staff s", "staff s", "customer s", "roster s", "contacts s", "payroll s", "(SELECT * FROM staff) s"),
    *("staff s JOIN customer c ON true", "customer s LEFT JOIN staff c USING (id)", "staff s NATURAL JOIN crate"),
    *("(staff JOIN crate USING (id)) s", "staff s(a, b, name)", "(SELECT id, email AS name FROM staff) s"),
]
VALUES = ["id", "s.id", "s.name", "name", "email", "s.email", "c.email", '"password_hash"', "shout", "note", "s", "s.*"]
EXPRESSIONS = ["{}", "{}", "lower({})", "CAST({} AS int)", "(SELECT {})", "max({})", "(SELECT {} FROM customer s)", "*"]
QUERIES = ["{}", "{}", "SELECT * FROM ({}) q", "WITH staff AS ({}) SELECT * FROM staff", "{} UNION ALL SELECT NULL"]


def statements(count):
    choose = random.Random(8).choice
    for _ in range(count):
        select = f"SELECT {choose(EXPRESSIONS).format(choose(VALUES))} FROM {choose(SOURCES)}"
        yield choose(QUERIES).format(choose(QUERIES).format(select))


async def leaks(judge, statement):
    try:
        return "MARKER" in repr(await judge.run(statement)).upper()
    except (sqlite3.Error, psycopg.Error) as error:
        return "MARKER" in str(error).upper()


async def test_no_marker_reaches_a_reply_a_log_or_the_store(shop, judge, tmp_path, capfd, caplog):
    caplog.set_level(logging.INFO)
    outcomes, stopped = [], 0
    async with running({"connections": {"shop": shop}}, "executor", "gate") as site:
        gate = GateServiceStub(site.channel("gate"))
        for statement in statements(250):
            request = CallDirectRequest(actor="ann", connection="shop", action=Action(read=Read(statement=statement)))
            reply = await gate.CallDirect(request, wait_for_ready=True)
            assert "MARKER" not in str(reply).upper(), statement
            outcomes.append(reply.settlement.outcome)
            stopped += outcomes[-1] == OUTCOME_DENIED and await leaks(judge, statement)
    assert outcomes.count(OUTCOME_OK) > 20
    assert stopped > 20
    stored = b"".join(path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file())
    assert b"password_hash" in stored
    assert b"MARKER" not in stored.upper()
    assert "MARKER" not in (caplog.text + "".join(capfd.readouterr())).upper()


async def test_no_marker_reaches_a_prompt_or_an_artifact_by_any_tool(shop, tmp_path):
    tables = ["staff", "customer", "roster", "contacts", "payroll"]
    calls = [("query_read", {"statement": statement}) for statement in statements(60)]
    calls += [("query_explain", {"statement": statement, "analyze": True}) for statement in statements(20)]
    calls += [("profile_table", {"table": table}) for table in tables]
    calls += [("monitor_snapshot", {"kind": kind}) for kind in ("sizes", "sessions", "slow_statements")]
    calls += [("schema_describe", {"names": tables}), ("schema_search", {"text": "payroll email password"})]
    script = [*(calls[at : at + 15] for at in range(0, len(calls), 15)), call("report_compose", unanswerable="No.")]
    limits = {"statements": 200, "repairs": 200}
    async with investigating(shop["url"], script, connection={**shop, "limits": limits}) as assay:
        run = await assay.ask("Show me the staff.")
    assert (len(assay.model.requests[-1].replies), len(run.evidence) > 5) == (len(calls), True)
    assert "MARKER" not in str(assay.model.requests[-1].body).upper()
    assert not any(b"MARKER" in path.read_bytes().upper() for path in (tmp_path / "home").iterdir())


async def test_no_keyword_used_as_an_alias_gets_past(judge, in_process):
    words = {word.lower() for word in Dialect.get_or_raise(judge.dialect).tokenizer_class.KEYWORDS if word.isalpha()}
    with suppress(sqlite3.Error):
        words |= {word for (word,) in await judge.run("SELECT word FROM pg_get_keywords()")}
    forms = [
        "SELECT {0} FROM staff {0} JOIN crate ON true",
        "SELECT {0}.email FROM (staff JOIN crate USING (id)) {0}",
        "SELECT c FROM staff {0} (a, b, c)",
    ]
    candidates = [form.format(word) for form, word in itertools.product(forms, sorted(words))]
    leaking = [statement for statement in candidates if await leaks(judge, statement)]
    assert len(leaking) > 100
    assert [statement for statement in leaking if await judge.word(statement) == "GO"] == []
