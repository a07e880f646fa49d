from dataclasses import astuple

import pytest

from assay.phrases import word
from assay.timeline import budget, line
from assay_proto.v1.event_pb2 import Event
from assay_proto.v1.limits_pb2 import Limits, Usage
from assay_proto.v1.run_pb2 import StopReason


def turn(*arguments, **fields):
    return {"turn_taken": {"turn": 2, "calls": [{"tool": "t", "arguments": each} for each in arguments], **fields}}


def grounded(freshness, *entities):
    grounding = {"freshness": f"FRESHNESS_{freshness}", "reason": "locked", "entity_count": 1200}
    return {"grounded": {"grounding": grounding, "entities": entities}}


def settled(outcome, **detail):
    return {"call_settled": {"outcome": f"OUTCOME_{outcome}", "summary": "so", **detail}}


def evidence(operation, *warnings):
    return settled("OK", evidence={"id": "E1", "operation": operation, "statement": "sizes", "warnings": warnings})


CASES = [
    ({"started": {}}, None),
    ({"claimed": {"epoch": 1}}, None),
    ({"claimed": {"takeover": True}}, ("warn", "taken over", "the process that drove this run was lost")),
    (grounded("FRESH", "a.b", "a.c"), ("note", "schema", "2 of 1,200: a.b, a.c")),
    (grounded("STALE"), ("warn", "stale schema", "locked (0 of 1,200)")),
    (grounded("UNGROUNDED"), ("warn", "no schema", "locked")),
    (turn('{"statement": "SELECT\\n  1"}', '{"names": ["a", "b"]}'), ("plain", "turn 2", "t SELECT 1; t a, b")),
    (turn('{"statem', "[1]", "{}", '{"claims": [{}]}', "[" * 100_000), ("plain", "turn 2", "t; t; t; t; t")),
    (turn(commentary="x" * 500), ("plain", "turn 2", "x" * 239 + "…")),
    (evidence("query.read"), ("good", "E1", "so")),
    (evidence("monitor.snapshot"), ("good", "E1", "sizes: so")),
    (evidence("query.read", "Rows repeat."), ("warn", "E1", "so. Rows repeat.")),
    (settled("OK", chart={}), ("good", "chart", "so")),
    (settled("FAILED", failure={}), ("bad", "failed", "so")),
    (settled("FAILED", nudge={}), ("warn", "sent back", "so")),
    (settled("DENIED", denial={}), ("warn", "denied", "so")),
    ({"nudged": {"text": "Report."}}, ("warn", "reminded", "Report.")),
    (
        {"model_retried": {"reason": "STOP_REASON_MODEL_RATE_LIMITED", "wait_seconds": 2}},
        ("warn", "retrying", "model rate limited; waiting 2.0 s"),
    ),
    ({"compacted": {"through_turn": 3}}, ("note", "compacted", "results up to turn 3 are now summaries")),
    ({"progress_changed": {"state": "PROGRESS_STATE_PROGRESSING"}}, None),
    ({"progress_changed": {"state": "PROGRESS_STATE_STALLED", "reason": "8 turns"}}, ("warn", "stalled", "8 turns")),
    ({"released": {"state": "RUN_STATE_WAITING"}}, None),
    (
        {"released": {"state": "RUN_STATE_QUEUED"}},
        ("note", "handed over", "the process that drove this run is stopping"),
    ),
    ({"paused": {"actor": "ann"}}, ("warn", "paused", "by ann")),
    ({"resumed": {"actor": "ann", "note": "in euros"}}, ("note", "resumed", "by ann: in euros")),
    ({"cancel_requested": {"actor": "ann"}}, ("warn", "cancelling", "asked by ann")),
    ({"ended": {"state": "RUN_STATE_FAILED", "stop_reason": "STOP_REASON_CRASH_LOOP"}}, ("bad", "ended", "crash loop")),
]


@pytest.mark.parametrize(("kind", "expected"), CASES)
def test_an_event_as_a_line(kind, expected):
    found = line(Event(**kind))
    assert (found and astuple(found)) == expected


def test_words_for_no_value_and_for_one_of_a_newer_server():
    assert (word(StopReason, 0), word(StopReason, 99)) == ("", "99")


def test_the_budget_names_only_what_is_in_use():
    limits = Limits(statements=30, database_seconds=90, repairs=3, turns=36, tokens=400_000, run_seconds=450, cost=2)
    assert budget(Usage(), limits) == ["0/30 statements", "0.0/90 s database", "0/450 s"]
    spent = budget(Usage(repairs=1, turns=2, tokens=1500, cost=0.5), limits)
    assert spent[2:-1] == ["1/3 repairs", "2/36 turns", "1,500/400,000 tokens", "$0.5000/$2"]
