from tests.support import mysql
from tests.support.databases import CRATES
from tests.support.executors import ENDLESS

_SCRIPT = f"""{CRATES}
CREATE TABLE `Odd "100%` (secret text, n int);
INSERT INTO `Odd "100%` VALUES ('s', 1), ('t', 1), ('u', NULL);
CREATE TABLE n (i int PRIMARY KEY)
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900) SELECT i FROM n
"""
# A recursive query is stored whole before its first row is sent.
JOINED = "SELECT {} FROM n a STRAIGHT_JOIN n b STRAIGHT_JOIN n c STRAIGHT_JOIN n d"

INSTEAD = {
    ENDLESS.format("i"): "SELECT i FROM n UNION ALL " + JOINED.format("a.i"),
    ENDLESS.format("count(*)"): JOINED.format("sum(a.i + b.i + c.i + d.i)"),
    'SELECT "nope" FROM crate': "SELECT `nope` FROM crate",
    "WITH z AS (SELECT 1) DELETE FROM crate": None if mysql.MARIADB else "WITH z AS (SELECT 1) DELETE FROM crate",
    "CREATE TEMP TABLE t (a int)": "CREATE TEMPORARY TABLE t (a int)",
}
WITHOUT = {
    "test_explain_runs_nothing_unless_it_measures": "plans keep each product's own columns; see mysql/test_engine.py",
    "test_explain_takes_pasted_parameters": "there are no generic plans",
    "test_a_large_table_is_sampled_from_end_to_end_and_says_so": "there is no TABLESAMPLE",
}


def database(get):
    return mysql.server().url(mysql.server().create_database(_SCRIPT))


def wrong_password(get, password):
    return mysql.server().url("mysql", f"root:{password}")
