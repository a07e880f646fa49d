import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay_sql.classify import classify, classify_index, fingerprint
from assay_sql.dialects import DIALECTS
from assay_sql.naming import references
from assay_sql.references import Denied, Malformed

dialects = st.sampled_from(sorted(DIALECTS))
wrappers = st.lists(
    st.sampled_from(
        [
            "SELECT * FROM ({}) q",
            "WITH w AS ({}) SELECT 1",
            "SELECT 1 WHERE EXISTS ({})",
            "SELECT 1 UNION ALL SELECT ({})",
            "SELECT date_trunc('day', a, ({})) FROM t",
            "SELECT CASE WHEN a THEN ({}) END FROM t",
            "SELECT sum(a) OVER (ORDER BY ({})) FROM t",
            "SELECT 1 FROM t JOIN u ON a IN ({}) /* ' */",
            "SELECT '--' FROM t LIMIT ({})",
        ]
    ),
    max_size=8,
)


def bury(statement, wrappers):
    for wrapper in wrappers:
        statement = wrapper.format(statement)
    return statement


@given(wrappers, dialects)
def test_a_buried_function_and_table_are_found(wrappers, dialect):
    read = classify(bury('SELECT Set_Config(1) FROM s."pg_authid"', wrappers), dialect)
    found = references(read, DIALECTS[dialect])
    assert "set_config" in found.called
    assert ("s", "pg_authid") in found.relations


@given(
    st.sampled_from(["DELETE FROM t RETURNING 1", "UPDATE t SET a = 1", "INSERT INTO t SELECT 1", "SELECT 1 INTO t"]),
    wrappers,
    dialects,
)
def test_a_buried_write_is_denied(write, wrappers, dialect):
    with pytest.raises(Denied, match="only reads"):
        classify(bury(write, wrappers), dialect)


@given(st.lists(st.sampled_from([*"()[],.;'\"$*:1a", "select", "from", "explain", "pragma", "show", "as"])), dialects)
def test_any_text_is_a_read_or_is_rejected_in_words(pieces, dialect):
    try:
        references(classify(" ".join(pieces), dialect), DIALECTS[dialect])
    except (Denied, Malformed) as error:
        problem = error.args[-1]
    else:
        problem = None
    assert problem or {"select", "show"} & set(pieces)


@given(st.data(), dialects)
def test_a_fingerprint_survives_reformatting(data, dialect):
    words = ["select", "a", ",", "'X y'", "from", "t", "where", "b", ">=", "1"]
    gaps = st.sampled_from([" ", "\n\t", " /* c */ ", " -- c\n"])
    text = "".join(
        (word.upper() if word.isalpha() and data.draw(st.booleans()) else word) + data.draw(gaps) for word in words
    )
    assert fingerprint(text + ";", dialect) == fingerprint(" ".join(words), dialect)
    assert fingerprint(text, dialect) != fingerprint(text.replace("X y", "x y"), dialect)


def test_index_definitions():
    assert classify_index("CREATE INDEX CONCURRENTLY ON s.t USING gin (a)", "postgres")
    with pytest.raises(Denied):
        classify_index("CREATE TABLE t (a int)", "postgres")
