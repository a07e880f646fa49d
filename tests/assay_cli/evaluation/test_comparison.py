import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay_cli.evaluation.comparison import compare
from assay_proto.v1.result_pb2 import Cell, Result, Row


def result(rows, truncated=False):
    """From lists, or from text in which ; parts rows, a comma parts cells, and ~ is NULL."""
    if isinstance(rows, str):
        rows = [[None if cell == "~" else cell for cell in row.split(",")] for row in rows.split(";") if rows]
    return Result(rows=[Row(cells=[Cell(text=cell) for cell in row]) for row in rows], truncated=truncated)


@pytest.mark.parametrize(
    ("reference", "answer", "grade"),
    [
        ("a,1;b,2", "2,b;1,a", "right"),
        ("a,1;b,2", "a,x,1;b,y,2", "right"),
        ("a,1;b,2", "a,2;b,1", "wrong"),
        ("a,1;b,2", "a,2,1;b,1,2", "right"),
        ("a;a;b", "a;b;b", "wrong"),
        ("a;a;b", "a;b", "wrong"),
        ("a", "", "wrong"),
        ("a", "A", "wrong"),
        ("~,a", ",a", "wrong"),
        ("~", "0", "wrong"),
        ("5", "5.000", "right"),
        ("1500", "1.5e+03", "right"),
        ("0.3333333333333333", "0.33", "right"),
        ("0.3333333333333333", "0.3", "wrong"),
        ("0.3333", "0.3312", "wrong"),
        ("2.675", "2.68", "right"),
        ("4.4", "4", "wrong"),
        ("523.0600000000003", "523.0599999999997", "right"),
        ("0.25", "25", "wrong"),
        ("9007199254740993", "9007199254740992", "wrong"),
        ("12345678901234567.89", "12345678901234567.88", "wrong"),
        ("1e999", "1e-999", "wrong"),
        ("007", "7", "wrong"),
        ("NaN;Infinity", "Infinity;NaN", "right"),
        ("2024-03-01", "2024-03-01 00:00:00+00", "right"),
        ("2024-03-01", "2024-03-01 00:00:01", "wrong"),
        ("a,1;b,2", "b;a", "near"),
        ("a,a", "a", "near"),
        ("a,9", "a,9;b,2", "near"),
        ("b,2", "a,9;b,2", "wrong"),
        ("a,9", "a;b", "wrong"),
    ],
)
def test_grades(reference, answer, grade):
    assert compare(result(reference), result(answer)) == grade


def test_a_cut_off_answer_is_never_right():
    assert compare(result("a;b"), result("a;b", truncated=True)) == "near"


def test_a_wide_result_of_equal_columns_is_not_searched_in_every_order():
    assert compare(result([["0"] * 1200 + ["1"]]), result([["0"] * 1200 + ["2"]])) == "wrong"


CELLS = st.sampled_from([None, "", "a", "0", "1", "1.5", "0.125"])


@given(st.lists(st.lists(CELLS, min_size=4, max_size=4), min_size=1), st.permutations(range(4)), st.randoms())
def test_order_and_extra_columns_do_not_matter_and_a_changed_cell_does(rows, order, random):
    reference = result([row[:3] for row in rows])
    shuffled = [[row[column] for column in order] for row in random.sample(rows, len(rows))]
    assert compare(reference, result(shuffled)) == "right"
    rows[0][0] = "changed"
    assert compare(result([row[:3] for row in rows]), result(shuffled)) == "wrong"
