import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.text import visible
from assay_cli.terminal import styled
from assay_cli.views.tables import shown, table
from assay_proto.v1.result_pb2 import Result

REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def lines(names, *rows, width=80):
    cells = [{"cells": [{"text": text} for text in row]} for row in rows]
    return [line.plain for line in table(Result(columns=[{"name": name} for name in names], rows=cells), width)]


def test_no_character_that_acts_on_a_terminal_is_left():
    left = visible("".join(map(chr, range(0x110000))))
    acting = {c for c in left if unicodedata.category(c) in ("Cc", "Cs") or unicodedata.bidirectional(c) in REORDERING}
    assert acting == {"\t", "\n"}


def test_markup_is_text():
    text = styled("[red]a[/] :smile: \x1b[2J")
    assert (text.plain, text.spans) == (r"[red]a[/] :smile: \x1b[2J", [])


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("9007199254740993.10", "9007199254740993.10"),
        ("  -> Seq Scan", "  -> Seq Scan"),
        (r"\x00ff80", r"\x00ff80"),
        ("NULL", '"NULL"'),
        ('"NULL"', r'"\"NULL\""'),
        ("", '""'),
        ("a ", '"a "'),
        ("é\nb\x1b\u202e", r'"é\nb\u001b\u202e"'),
    ],
)
def test_a_value_is_quoted_only_where_it_could_mislead(value, expected):
    assert shown(value) == expected


@given(st.text(st.characters(max_codepoint=0x7E)))
def test_a_value_can_be_read_back(value):
    text = shown(value)
    assert (json.loads(text) if text.startswith('"') else text) == value


def test_columns_line_up_and_may_share_a_name():
    assert lines(["id", "id", "n"], ["1", "東京", None], ["200", "NULL", "x"]) == [
        " id  id      n",
        "───  ──────  ────",
        "  1  東京    NULL",
        '200  "NULL"  x',
    ]


def test_rows_too_wide_for_a_table_become_records_and_lose_nothing():
    assert lines(["id", "note"], ["1", "x" * 500]) == ["── row 1 ──", "id    1", "note  " + "x" * 500]


def test_one_long_value_does_not_pad_the_others():
    assert lines(["n"], ["9" * 100_000], ["1"])[-1] == "1"


def test_an_empty_result_keeps_its_columns():
    assert lines(["a", "b"]) == ["a  b", "─  ─"]
