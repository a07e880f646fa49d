"""Small databases to investigate, on either engine."""

import sqlite3
from contextlib import closing

CRATES = """
CREATE TABLE crate (id int PRIMARY KEY, label text, qty int);
INSERT INTO crate VALUES (1,'a-b',10),(2,'drop zone',20),(3,'c',30),(4,'d',40);
"""


def create_sqlite(path, script):
    """Run a script in a SQLite file, and give its path as a connection's `url` takes it."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return str(path)
