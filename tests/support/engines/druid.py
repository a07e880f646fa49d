"""A stand-in written from the documentation of Druid's SQL API. SQLite runs the statements, on tables like Druid's."""

import sqlite3
from contextlib import closing
from functools import cache

from tests.support.loopback import StandIn

CATALOG = """
ATTACH ':memory:' AS INFORMATION_SCHEMA;
ATTACH ':memory:' AS sys;
CREATE TABLE INFORMATION_SCHEMA.COLUMNS
    (TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, IS_NULLABLE, DATA_TYPE);
INSERT INTO COLUMNS VALUES
    ('druid', 'crate', 'label', 10, 'YES', 'VARCHAR'), ('druid', 'crate', '__time', 1, 'NO', 'TIMESTAMP'),
    ('druid', 'crate', 'qty', 2, 'YES', 'BIGINT'), ('druid', 'loading', '__time', 1, 'NO', 'TIMESTAMP'),
    ('lookup', 'colour', 'k', 1, 'YES', 'VARCHAR'), ('sys', 'segments', 'num_rows', 1, 'NO', 'BIGINT');
CREATE TABLE sys.segments (datasource, num_rows, is_published, is_overshadowed, is_realtime);
INSERT INTO segments VALUES
    ('crate', 3, 1, 0, 0), ('crate', 1, 0, 0, 1), ('crate', 50, 1, 1, 0),
    ('loading', 0, 1, 0, 0), ('loading', 9, 1, 0, 0);
"""


def answer(request):
    if not request.logged_in():
        return 401, b"<html>Unauthorized</html>"
    if (request.command, request.route) == ("GET", "/status"):
        return 200, {"version": "31.0.0", "modules": []}
    assert (request.command, request.route) == ("POST", "/druid/v2/sql")
    with closing(sqlite3.connect(":memory:")) as catalog:
        catalog.row_factory = sqlite3.Row
        catalog.executescript(CATALOG)
        return 200, [dict(row) for row in catalog.execute(request.body["query"])]


@cache
def server():
    return StandIn(answer)


def database(get):
    return server().url("druid")


def wrong_password(get, password):
    return server().url("druid", password)
