from xml.etree import ElementTree

import pytest

from assay.export import chart_png, chart_svg
from assay_orchestrator.checking import chart_spec
from assay_proto.v1.report_pb2 import Chart
from tests.support.claims import result

ODD = "a.b['\"\\]<i>"
ROWS = result(
    [ODD, "n", "n", "day"], ["<b>", 1, -5, "2024-01-01"], [None, 2, 4, "2024-02-01 10:00:00+09"], ["c", 3, None, None]
)


@pytest.mark.parametrize(
    ("mark", "x", "y"),
    [("bar", ODD, "2"), ("bar", "3", ODD), ("line", "DAY", "2"), ("point", "2", "3"), ("pie", ODD, "2")],
)
def test_odd_names_are_drawn_as_text(mark, x, y):
    chart = Chart(spec=chart_spec(ROWS, title="<Title>", mark=mark, x=x, y=y, color=ODD))
    assert {ODD, "<b>", "<Title>", "NULL"} <= set(ElementTree.fromstring(chart_svg(chart, ROWS)).itertext())
    assert chart_png(chart, ROWS).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("rows", "mark", "x", "y", "message"),
    [
        (ROWS, "map", "1", "2", "mark must be"),
        (ROWS, "bar", "nope", "2", "no column"),
        (ROWS, "bar", "day", "n", '"2" or "3"'),
        (ROWS, "bar", "2", "2", "different"),
        (ROWS, "line", "2", "day", "plain numbers"),
        (ROWS, "pie", "day", "3", "negative"),
        (result("ab"), "bar", "a", "b", "no rows"),
        (result("ab", *([n, n] for n in range(101))), "bar", "a", "b", "101 values"),
    ],
)
def test_what_cannot_be_drawn_says_why(rows, mark, x, y, message):
    with pytest.raises(ValueError, match=message):
        chart_spec(rows, title="", mark=mark, x=x, y=y, color="")
