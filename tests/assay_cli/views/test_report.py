import pytest

from assay_cli.views import report, runs, schema
from assay_proto.v1.database_service_pb2 import GetSnapshotResponse
from assay_proto.v1.result_pb2 import Artifact
from assay_proto.v1.run_pb2 import Run
from assay_proto.v1.run_service_pb2 import VerifyRunResponse

EVIDENCE = [{"id": name, "statement": f"SELECT {name}", "row_count": 30, "warnings": ["Rows repeat."]} for name in "AB"]
ARTIFACT = Artifact(result={"columns": [{"name": "n"}], "rows": [{"cells": [{"text": f"r{n}"}]} for n in range(30)]})


def text(lines):
    return "\n".join(line.plain for line in lines)


def ending(**fields):
    return text(report.ending(Run(**fields), {"A": ARTIFACT, "B": ARTIFACT}, 80))


def test_a_matched_row_is_shown_however_far_down_it_is():
    claim = {"text": "r25", "evidence": ["A"], "matches": [{"cells": [{"evidence": "A", "row": 25}]}]}
    shown = ending(evidence=EVIDENCE, report={"claims": [claim]})
    assert "r9\n    r25\n    19 other rows: see `assay runs artifact`\n    ! Rows repeat." in shown
    assert "SELECT B" not in shown


def test_wide_rows_get_a_shorter_preview():
    wide = Artifact(result={"columns": [{}, {}], "rows": [{"cells": [{"text": "x" * 80}, {}]}] * 30})
    run = Run(evidence=EVIDENCE, report={"claims": [{"evidence": ["A"]}]})
    assert "28 other rows" in text(report.ending(run, {"A": wide}, 80))


def test_a_claim_cannot_forge_a_line_of_support():
    claim = {"text": "7.\n  ✓ So.", "evidence": ["A", "B"], "support": "SUPPORT_UNSUPPORTED", "reason": "no 7"}
    shown = ending(verdict="VERDICT_PARTIAL", evidence=EVIDENCE, report={"claims": [claim]})
    assert "Partly answered\n  ✗ 7.   ✓ So.\n    [A, B] not supported by the evidence: no 7" in shown


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"report": {"unanswerable": "No prices."}}, "! No prices."),
        ({"report": {"caveats": ["Old."]}}, "Caveats\n  - Old."),
        ({"report": {"recommendations": [{"text": "a"}, {"text": "b", "statement": "VACUUM"}]}}, "- b\n    VACUUM"),
        ({"plan": {"missing": "No prices."}}, "! No prices."),
        ({"plan": {"statement": "DROP TABLE t", "kind": "STATEMENT_KIND_WRITE"}}, "✗ It is a WRITE"),
        ({"plan": {"statement": "GET k", "kind": "STATEMENT_KIND_NOT_APPLICABLE"}}, "cannot be checked"),
        ({"stop_message": "Out of turns.", "evidence": EVIDENCE}, "! Out of turns.\n\nWhat it read\n  A 30 rows"),
    ],
)
def test_each_ending_is_told(fields, expected):
    assert expected in ending(**fields)


def test_evidence_that_cannot_be_read_again_is_not_called_unchanged():
    response = VerifyRunResponse(evidence=[{"evidence": {"id": "E1"}, "denial": {"message": "Hidden."}}])
    assert "✗ E1 could not be read: Hidden." in text(runs.verification(response, 80))


def test_a_snapshot_says_what_it_leaves_out():
    shown = text(schema.summary(GetSnapshotResponse(omitted_change_count=1200, unmatched_hide_entries=["a.b"]), 80))
    assert "and 1,200 more\n  ! The entry 'a.b' of `hide` matches nothing." in shown
