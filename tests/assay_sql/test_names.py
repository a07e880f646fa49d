import pytest

from assay_proto.v1.report_pb2 import StatementKind
from assay_proto.v1.schema_pb2 import Entity, Field
from assay_sql.hiding import Hiding, is_credential
from assay_sql.identifiers import quote, split_name
from assay_sql.literals import strip_literals
from assay_sql.mentions import Mentions, mentions
from assay_sql.parsing import Unparsed, parse
from assay_sql.plans import check_plan

CRATE = Entity(schema="public", name="crate", fields=[Field(name="id"), Field(name="qty")])


def test_credentials_are_known_by_name():
    plain = "password passwordHash PASSWD encrypted_password api_key APIKey client_secret access_token token otp_secret"
    other = "token_count password_changed_at has_password secretary passenger input_tokens key sort_key api_key_id"
    assert [name for name in f"{plain} {other}".split() if is_credential(name)] == plain.split()


def test_entries_hide_whatever_they_fit():
    hiding = Hiding(["payroll.*", "Staff.E*", '"a.b"', "s.t.c", "crate.qty"], ["token", "staff.email"])
    assert hiding.entity("payroll", "x")
    assert hiding.entity("public", "a.b")
    assert not hiding.entity("public", "staff")
    assert hiding.column("public", "staff", "email")
    assert [hiding.column("s", "t", column) for column in ("c", "d", "token", "secret")] == [True, False, False, True]
    assert hiding.unmatched([CRATE]) == ["payroll.*", "Staff.E*", '"a.b"', "s.t.c"]


def test_names_are_quoted_and_split_as_the_engine_does():
    assert [quote(name, "postgres") for name in ("a", "A", "user", 'a"b')] == ["a", '"A"', '"user"', '"a""b"']
    assert quote("Album", "sqlite") == "Album"
    assert split_name('Sales."A.b"', "postgres") == ("sales", "A.b")
    assert split_name("x" * 70, "postgres") == ("", "x" * 63)
    assert split_name("Order Details", "sqlite") == ("", "Order Details")


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("SELECT a1,  -2.5, $1 /* a /* b */ c */ FROM t -- x", "SELECT a1, -?, $1 FROM t"),
        ("SELECT E'a\\'b', $x$ $$ $x$, 'it''s'", "SELECT ?, ?, ?"),
        ("ALTER ROLE a PASSWORD 'cut of", "ALTER ROLE a PASSWORD ?"),
        ("DO $$ cut of", "DO ?"),
        ("SELECT 'it\\'s secret'", "SELECT ?"),
    ],
)
def test_literals_are_stripped(text, stripped):
    assert strip_literals(text, "postgres") == stripped


def test_mentions():
    assert mentions('WITH w AS (SELECT A FROM s."T") SELECT * FROM w', "postgres") == Mentions(('s."T"',), ("a",))
    with pytest.raises(Unparsed):
        parse("SELECT 1; SELECT 2", "postgres")


@pytest.mark.parametrize(
    ("statement", "kind", "unknown"),
    [
        ("SELECT c.id, sum(qty) AS total, user FROM crate c GROUP BY 1 ORDER BY total", "READ", ()),
        ("SELECT c.nope, nada FROM crate c", "READ", ("c.nope", "nada")),
        ("SELECT x FROM crates", "READ", ("crates",)),
        ("SELECT pid, g FROM pg_stat_activity, generate_series(1, 2) g", "READ", ()),
        ("WITH w(n) AS (SELECT id FROM crate) SELECT w.n FROM w", "READ", ()),
        ("UPDATE Crate SET nope = 1", "WRITE", ("nope",)),
        ("CREATE TABLE box (id int)", "WRITE", ()),
        ("SELECT FROM FROM (", "NOT_UNDERSTOOD", ()),
    ],
)
def test_plans(statement, kind, unknown):
    assert check_plan(statement, "postgres", [CRATE]) == (StatementKind.Value(f"STATEMENT_KIND_{kind}"), unknown)
