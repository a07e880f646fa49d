"""Rows of any engine, and the report that they give."""

import re

import pytest

from assay_executor.addresses import ENGINES
from assay_executor.rows import collect
from assay_orchestrator.checkup import READINGS, Reading, report
from assay_orchestrator.checkup.rules import GB, HIGH, INFO, LOW, MB, MEDIUM, RULES
from assay_proto.v1.result_pb2 import Column
from assay_runtime.settings.connection import LimitSettings
from tests.support.checkups import checked
from tests.support.programs import ROOT

INDEX = {"index": "public.i_2024", "table": 'public."Order 66"', "bytes": 8192, "size": "8192 bytes", "fix": "DROP"}
UNUSED = {**INDEX, "statistics_days": 45, "table_scans": 5000}
BLOCKER = {"session": 4711, "sessions_waiting": 12, "role": "app_2", "state": "idle in transaction", "table": "t_1"}
OPEN = {"session": 4711, "role": "app", "state": "idle in transaction (aborted)"}
SLOT = {"kind": "slot", "name": "cdc_1", "state": "active", "lag_size": "11 GB"}
SERVER = {"scope": "the server", "used": 90, "allowed": 97, "idle": 0}
MEMORY = {"resource": "memory", "used": "93 MB", "allowed": "100 MB"}
SEQUENCE = {"sequence": "s", "column": "t.id", "ends_at": 2147483647}
KEY = {"table": "t", "columns": "a_1, b", "referenced_table": "p", "size": "10 MB"}

CASES = [
    ("blocking", {**BLOCKER, "wait_seconds": 31}, HIGH),
    ("blocking", {**BLOCKER, "wait_seconds": 0}, MEDIUM),
    ("blocking", {"sessions_waiting": 1, "state": "prepared transaction"}, MEDIUM),
    ("blocking", {"session": 1, "blocked_by": "2", "wait_seconds": 31}, None),
    ("long_transactions", {**OPEN, "transaction_seconds": 59}, None),
    ("long_transactions", {**OPEN, "transaction_seconds": 400}, MEDIUM),
    ("long_transactions", {**OPEN, "transaction_seconds": 400, "state": "active"}, LOW),
    ("long_transactions", {**OPEN, "transaction_seconds": 90000}, HIGH),
    ("connections", {**SERVER, "percent_used": "92.8"}, HIGH),
    ("connections", {**SERVER, "percent_used": "79.9"}, None),
    ("replication", {**SLOT, "lag_bytes": MB}, None),
    ("replication", {**SLOT, "lag_bytes": 11 * GB}, HIGH),
    ("replication", {**SLOT, "state": "inactive"}, MEDIUM),
    ("replication", {"kind": "slot", "name": "s", "state": "lost"}, HIGH),
    ("replication", {"kind": "replica", "name": "r", "state": "streaming", "lag_seconds": 75}, MEDIUM),
    ("capacity", {**MEMORY, "percent_used": "93.0"}, HIGH),
    ("capacity", {**MEMORY, "percent_used": "93.0", "evicts": "allkeys-lru"}, None),
    ("capacity", {"resource": "disk s3", "used": "1.70 TiB", "allowed": "2.00 TiB", "percent_used": 85}, MEDIUM),
    ("persistence", {"store": "snapshot", "state": "failing"}, HIGH),
    ("persistence", {"store": "snapshot", "state": "ok"}, None),
    ("parts", {"table": "d.t", "most_parts": 299}, None),
    ("parts", {"table": "d.t", "most_parts": 1200}, HIGH),
    ("mutations", {"table": "d.t", "mutation": "mutation_12.txt", "age_seconds": 4000, "parts_to_do": 3}, MEDIUM),
    ("replication", {"kind": "source", "name": "127.0.0.1:6379", "state": "disconnected"}, MEDIUM),
    ("wraparound", {"object": "table t", "percent_used": "9.4"}, None),
    ("wraparound", {"object": "table t", "percent_used": "61.0"}, HIGH),
    ("sequences", {**SEQUENCE, "percent_used": "49.9"}, None),
    ("sequences", {**SEQUENCE, "percent_used": "93.1"}, HIGH),
    ("sequences", {**SEQUENCE, "percent_used": "80.0", "ends_at": -2147483648}, MEDIUM),
    ("slow_statements", {"statement_id": -6012345678901234567, "mean_ms": "1200.5", "calls": 10}, LOW),
    ("slow_statements", {"statement_id": 1, "mean_ms": "90000.0", "calls": 1}, None),
    ("vacuum", {"table": "t", "dead_rows": 3000, "dead_percent": "75.0"}, LOW),
    ("vacuum", {"table": "t", "dead_rows": 900, "dead_percent": "99.0"}, None),
    ("vacuum", {"table": "t", "dead_rows": 10**8, "dead_percent": "5.0"}, None),
    ("vacuum", {"table": "t", "autovacuum_off": "table t", "autovacuum_fix": "ALTER"}, LOW),
    ("vacuum", {"autovacuum_off": "the whole server", "autovacuum_fix": "ALTER"}, HIGH),
    ("vacuum", {"free_bytes": 2 * GB, "free_percent": "40.0"}, MEDIUM),
    ("vacuum", {"free_bytes": 8192, "free_percent": "40.0"}, None),
    ("invalid_indexes", INDEX, MEDIUM),
    ("duplicate_indexes", {**INDEX, "covered_by": "j"}, LOW),
    ("unused_indexes", UNUSED, LOW),
    ("unused_indexes", {**INDEX, "statistics_days": 45, "bytes": GB}, MEDIUM),
    ("unused_indexes", {**UNUSED, "statistics_days": 3}, INFO),
    ("unused_indexes", {**UNUSED, "table_scans": 2}, INFO),
    ("unused_indexes", INDEX, INFO),
    ("unused_indexes", {**UNUSED, "needed_for": "a foreign key"}, None),
    ("unused_indexes", {**UNUSED, "covered_by": "j"}, None),
    ("unindexed_foreign_keys", {**KEY, "bytes": 10 * MB}, MEDIUM),
    ("tables_without_key", {"table": "{caution}", "caution": "Take care."}, LOW),
]


def reading(kind, rows, /, evidence="E1", notes=(), **limits):
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[str(row[name]) if name in row else None for name in names] for row in rows]
    result = collect([Column(name=name) for name in names], cells, LimitSettings(**limits).message(), notes)
    return Reading(kind, evidence, result, "")


def renamed(row, number):
    """The same defect, in another object."""
    names = {key: f"public.{key}_{number}" for key in ("table", "index", "sequence", "object", "name") if key in row}
    return row | names | {key: row[key] + number for key in ("session", "statement_id") if key in row}


@pytest.mark.parametrize(("kind", "row", "severity"), CASES)
async def test_a_row_is_graded_and_its_figures_are_in_the_evidence(kind, row, severity):
    (claim,) = (await checked([reading(kind, [row])])).claims
    assert claim.severity == (severity or INFO)
    assert claim.text.startswith("Nothing was found") == (severity is None)
    assert claim.text.endswith(row.get("caution", "."))
    assert claim.fix == ("" if claim.severity == INFO else row.get("fix", row.get("autovacuum_fix", "")))
    if kind == "unused_indexes" and severity:
        assert "Replicas are unseen" in claim.text


async def test_thousands_of_defects_make_a_short_report_with_the_worst_first():
    readings = []
    for number, kind in enumerate(dict.fromkeys(rule.kind for rule in RULES), 1):
        rows = [row for own, row, severity in CASES if own == kind and severity]
        readings.append(reading(kind, [renamed(row, n) for n, row in enumerate(rows * 1001)], f"E{number}"))
    result = await checked(readings)
    severities = [claim.severity for claim in result.claims]
    assert len(severities) == sum(rule.most for rule in RULES) <= 98  # which leaves room for the two summaries
    assert severities == sorted(severities, reverse=True)
    assert sum("than are listed: at least" in caveat for caveat in result.caveats) == len(RULES)


def test_the_worst_are_listed_wherever_they_stand_and_the_rest_are_counted():
    rows = [{"table": f"t{number}"} for number in range(7)] + [{"table": "large", "bytes": GB}]
    result = report([reading("tables_without_key", rows)], [])
    assert [claim.text.split()[1] for claim in result.claims] == ["large", "t0", "t1", "t2", "t3"]
    assert result.caveats == ["There are more tables with no key than are listed: 3 more, in E1."]


def test_what_was_not_seen_is_a_caveat_and_never_clear():
    healthy = {"table": "t", "dead_rows": 0}
    result = report(
        [
            Reading("blocking", "", None, "Grant it pg_monitor."),
            Reading("long_transactions", "", None, "Grant it pg_monitor."),
            reading("sequences", [{"percent_used": 1}], "E1", ["Some are left out."]),
            reading("vacuum", [healthy] * 2, "E2", rows=1),
            reading("invalid_indexes", [], "E3"),
            reading("sizes", [], "E4"),
        ],
        ["wraparound"],
    )
    assert [(claim.text, claim.evidence) for claim in result.claims] == [
        ("Nothing was found in these readings: invalid indexes.", ["E3"])
    ]
    assert result.caveats == [
        "Not checked: blocking, long transactions. Grant it pg_monitor.",
        "Checked in part: sequences. Some are left out.",
        "Checked in part: vacuum. Only the first rows, which are the worst, fit the limits.",
        "Not checked: wraparound. This engine has no such readings.",
    ]


def test_the_largest_entity_is_called_what_the_engine_calls_it():
    result = report([reading("sizes", [{"table": "crate", "size": "8 kB"}])], [], "collection")
    assert [claim.text for claim in result.claims] == ["The largest collection is crate, at 8 kB."]


def test_with_no_reading_the_report_says_that_it_cannot_judge():
    result = report([Reading("sizes", "", None, "Connection refused.")], [])
    assert result.unanswerable
    assert not result.claims


def test_every_kind_and_column_that_is_relied_on_is_documented():
    particular = {"capacity", "persistence", "parts", "mutations"}  # nobody misses these on other engines
    assert {kind for row in ENGINES for kind in row.engine().readings} == {*READINGS, *particular}
    lines = (ROOT / "docs/checkup.md").read_text().splitlines()
    for rule in RULES:
        documented = " ".join(line for line in lines if line.startswith(f"| `{rule.kind}`"))
        for column in re.findall(r"{(\w+)}", " ".join(rule.sentences)):
            assert f"`{column}`" in documented, (rule.kind, column)
