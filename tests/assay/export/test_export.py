import json
import sys

import pytest
from markdown_it import MarkdownIt

from assay import export
from assay_orchestrator.checking import chart_spec
from assay_proto.v1.result_pb2 import Artifact
from assay_proto.v1.run_pb2 import Run
from tests.support.claims import result

ODD = "<script>x</script> ![a](b) | `c` \x1b[2J\n```\n# d"
ROWS = result([ODD, "n"], [ODD, None], *([f"r{n}", n] for n in range(30)), notes=[ODD])
ARTIFACTS = {"E1": Artifact(result=ROWS)}
MATCH = {"figure": "25", "cells": [{"evidence": "E1", "row": 26, "column": 1}]}
RUN = Run(
    objective=ODD,
    plan={"statement": ODD, "problems": [ODD]},
    report={
        "claims": [
            {"text": f"Row r25 has 25. {ODD}", "evidence": ["E1"], "support": "SUPPORT_MATCHED", "matches": [MATCH]},
            {"text": ODD, "support": "SUPPORT_UNSUPPORTED", "reason": ODD, "severity": "SEVERITY_HIGH", "fix": ODD},
        ],
        "caveats": [ODD],
        "recommendations": [{"text": ODD, "statement": ODD}],
    },
    evidence=[{"id": "E1", "statement": ODD, "warnings": [ODD]}, {"id": "E2"}],
    charts=[{"evidence": "E1", "spec": chart_spec(ROWS, title=ODD, mark="bar", x="1", y="n")}, {"evidence": "E2"}],
)


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (None, ""),
        ("", '""'),
        ("-1.5e3", "-1.5e3"),
        ("-1+2", "'-1+2"),
        (" =1", "' =1"),
        ("@a", "'@a"),
        ('a,"b"\n', '"a,""b""\n"'),
    ],
)
def test_csv(value, written):
    assert export.csv(result(["=a", "b"], [value, 1])) == f"'=a,b\r\n{written},1\r\n"


def test_markdown_keeps_text_as_text_and_shows_matched_rows():
    page = MarkdownIt().enable("table").render(export.markdown(RUN, ARTIFACTS))
    assert not [each for each in ("<script", "<img", "\x1b", "<h1>d", "verified", "r24") if each in page]
    assert "<td><strong>25</strong></td>" in page
    assert "figures found in the evidence" in page


def test_html_links_figures_to_cells_and_has_no_script():
    page = export.html(RUN, ARTIFACTS)
    assert not [each for each in ("<script", "\x1b", " src=", "verified") if each in page]
    assert 'r25 has <a class="figure" href="#E1-26-1">25</a>' in page
    assert '<mark id="E1-26-1">25</mark>' in page
    assert "<svg" in page


def test_html_says_when_charts_cannot_be_drawn(monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    assert ".[charts]" in export.html(RUN, ARTIFACTS)


def test_json_keeps_null():
    rows = json.loads(export.json(RUN, ARTIFACTS))["artifacts"]["E1"]["result"]["rows"]
    assert rows[0]["cells"] == [{"text": ODD}, {}]
