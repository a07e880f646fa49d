import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay_sql.dialects.mysql import MYSQL
from assay_sql.identifiers import quote, split_name
from assay_sql.literals import strip_literals
from assay_sql.tokens import fold, scan


@pytest.mark.parametrize(("name", "spelt"), [("Album", "Album"), ("order", "`order`"), ('a`"b', '`a``"b`')])
def test_names_are_quoted_with_backticks(name, spelt):
    assert quote(name, "mysql") == spelt
    assert split_name(f"shop.{spelt}", "mysql") == ("shop", fold(name, MYSQL))


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        (
            "SELECT `a` FROM t WHERE b = \"x\" AND c IN (0x1f, 'y', 1e3) # z",
            "SELECT `a` FROM t WHERE b = ? AND c IN (?, ?, ?)",
        ),
        ("SELECT /*! 'x' */ 'cut of", "SELECT ?"),
    ],
)
def test_literals_are_stripped(text, stripped):
    assert strip_literals(text, "mysql") == stripped


@given(st.text("ae1.x'\"`\\/*!+-#@\n é"))
def test_every_character_is_in_one_token(text):
    assert "".join(piece for _, piece in scan(text, MYSQL)) == text
