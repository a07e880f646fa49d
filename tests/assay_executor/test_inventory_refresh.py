"""An incremental refresh must equal a full capture, and read no more than it must."""

import random
import sqlite3
import uuid
from contextlib import closing, suppress
from itertools import islice

import psycopg
import pytest

from tests.support.contexts import captured, change
from tests.support.databases import create_sqlite
from tests.support.postgres import execute

# Letters stand for a random one of two or three names, so that statements collide, fail and undo each other.
EITHER_ENGINE = [
    "CREATE TABLE {t} (id int PRIMARY KEY, {c} text)",
    "CREATE TABLE {t} (id int PRIMARY KEY, {c} int REFERENCES {u})",
    "CREATE VIEW {v} AS SELECT * FROM {t}",
    "CREATE VIEW {v} AS SELECT * FROM {w}",
    "DROP VIEW {v}",
    "ALTER TABLE {t} RENAME TO {u}",
    "ALTER TABLE {t} ADD {c} int REFERENCES {u} (id)",
    "ALTER TABLE {t} RENAME {c} TO {d}",
    "ALTER TABLE {t} RENAME id TO {d}",
    "ALTER TABLE {t} RENAME {c} TO id",
    "ALTER TABLE {t} DROP {c}",
    "CREATE INDEX {i} ON {t} ({c}) WHERE {d} IS NULL",
    "DROP INDEX {i}",
    "DROP TABLE {t}",
    "ANALYZE",
]
POSTGRESQL_START = """
CREATE ROLE {reader} LOGIN; CREATE ROLE {group}; CREATE SCHEMA s0; GRANT USAGE ON SCHEMA s0 TO {reader};
CREATE TYPE e0 AS ENUM ('l0', 'l1'); CREATE DOMAIN dom AS e0; CREATE SEQUENCE q0;
CREATE FUNCTION f0(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1';
CREATE TABLE t0 (id int PRIMARY KEY, c0 e0 DEFAULT 'l0'); CREATE TABLE t1 (id int PRIMARY KEY, c1 int REFERENCES t0);
CREATE TABLE s0.far (id int PRIMARY KEY DEFAULT nextval('q0'), many dom[], n int DEFAULT f0(1));
CREATE TABLE fixed (id int REFERENCES s0.far, label text, open int);
CREATE INDEX ON fixed (f0(id)) WHERE label::text > '';
CREATE TABLE p (id int) PARTITION BY LIST (id); CREATE TABLE p0 PARTITION OF p FOR VALUES IN (0);
CREATE TABLE half (a int, b int); GRANT SELECT (a) ON half TO {reader}; GRANT SELECT (b) ON half TO {group};
GRANT SELECT ON t0, t1, s0.far, fixed, p TO {reader}; ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO {reader}
"""
POSTGRESQL = [
    "DROP TABLE {t} CASCADE",
    "COMMENT ON TABLE {t} IS '{c}'",
    "COMMENT ON TABLE {t} IS NULL",
    "COMMENT ON COLUMN {t}.id IS '{c}'",
    "ALTER TABLE {t} ALTER {c} SET NOT NULL",
    "ALTER TABLE {t} ALTER {c} TYPE bigint",
    "ALTER TABLE {t} ALTER id SET DEFAULT {n}",
    "ALTER TABLE {t} ALTER id DROP DEFAULT",
    "ALTER TABLE {t} ADD {c} e{n}",
    "ALTER TABLE {t} ADD CONSTRAINT {i} UNIQUE ({c})",
    "ALTER TABLE {t} DROP CONSTRAINT {i}",
    "ALTER TABLE {t} SET SCHEMA s{n}",
    "ALTER INDEX {i} RENAME TO i{n}",
    "ALTER SCHEMA s{n} RENAME TO s{m}",
    "ALTER TYPE e{n} RENAME TO e{m}",
    "ALTER TYPE e{n} RENAME VALUE 'l{n}' TO '{c}'",
    "ALTER TYPE e{n} ADD VALUE '{c}'",
    "ALTER SEQUENCE q{n} RENAME TO q{m}",
    "ALTER FUNCTION f{n} RENAME TO f{m}",
    "CREATE TABLE p{n} PARTITION OF p FOR VALUES IN ({n})",
    "ALTER TABLE p DETACH PARTITION p{n}",
    "ALTER TABLE p ATTACH PARTITION p{n} FOR VALUES IN ({n})",
    "ALTER TABLE p{n} ADD FOREIGN KEY (id) REFERENCES {t}",
    "ALTER EXTENSION plpgsql ADD TABLE fixed",
    "ALTER EXTENSION plpgsql DROP TABLE fixed",
    "GRANT SELECT ON {t} TO {group}",
    "GRANT SELECT ({c}) ON {t} TO {reader}",
    "REVOKE SELECT ON {t} FROM {reader}",
    "GRANT USAGE ON SCHEMA s{n} TO {group}",
    "REVOKE USAGE ON SCHEMA s{n} FROM {reader}",
    "GRANT {group} TO {reader}",
    "REVOKE {group} FROM {reader}",
    "ALTER ROLE {reader} NOINHERIT",
    "ALTER ROLE {reader} INHERIT",
]


def successes(run, statements, chance, **fixed):
    """Run random statements for ever, and give each that the engine accepts."""
    prefixes = {"t": "t", "u": "t", "c": "c", "d": "c", "v": "v", "w": "v", "i": "i"}
    while True:
        names = {key: f"{prefix}{chance.randrange(3)}" for key, prefix in prefixes.items()}
        statement = chance.choice(statements).format(**names, **fixed, n=chance.randrange(2), m=chance.randrange(2))
        with suppress(psycopg.Error, sqlite3.Error):
            run(statement)
            yield statement


async def assert_follows(url, statements, steps):
    follower = await captured(url)
    seen = set()
    for step in range(steps):
        done = list(islice(statements, 1 if step % 5 else 3))
        await follower.refresh()
        full = await captured(url)
        assert follower.entities == full.entities, done
        assert follower.head.estimates == full.head.estimates, done
        assert follower.head.snapshot.fingerprint == full.head.snapshot.fingerprint, done
        seen.add(full.head.snapshot.fingerprint)
    assert len(seen) > steps / 4


@pytest.mark.parametrize("seed", range(3))
async def test_random_ddl_on_postgresql(postgres, seed):
    roles = {"reader": f"reader_{uuid.uuid4().hex}", "group": f"group_{uuid.uuid4().hex}"}
    url = postgres.create_database(POSTGRESQL_START.format(**roles))
    with psycopg.connect(url, autocommit=True) as owner:
        statements = successes(owner.execute, EITHER_ENGINE + POSTGRESQL, random.Random(seed), **roles)
        await assert_follows(url.replace("postgres@", f"{roles['reader']}@"), statements, 50)


@pytest.mark.parametrize("seed", range(3))
async def test_random_ddl_on_sqlite(tmp_path, seed):
    url = create_sqlite(tmp_path / "data.sqlite", "CREATE TABLE t0 (id int PRIMARY KEY)")
    with closing(sqlite3.connect(url, isolation_level=None)) as owner:
        owner.execute("PRAGMA synchronous = OFF")
        await assert_follows(url, successes(owner.execute, EITHER_ENGINE, random.Random(seed)), 100)


async def test_only_what_changed_and_its_dependents_are_read(postgres):
    roles = {"reader": f"reader_{uuid.uuid4().hex}", "group": f"group_{uuid.uuid4().hex}"}
    url = postgres.create_database(POSTGRESQL_START.format(**roles))
    follower = await captured(url.replace("postgres@", f"{roles['reader']}@"))
    for statement, read in [
        ("ALTER TABLE t1 ADD note text", {"t1"}),
        ("ALTER TABLE t0 RENAME id TO key", {"t0", "t1"}),
        ("ALTER TYPE e0 ADD VALUE 'l2'", {"t0", "t1", "far", "fixed"}),
        ("ALTER SEQUENCE q0 RENAME TO q1", {"far", "fixed"}),
        ("ALTER FUNCTION f0 RENAME TO f1", {"far", "fixed"}),
        ("CREATE TABLE p1 PARTITION OF p DEFAULT", {"p"}),
        ("GRANT {group} TO {reader}", {"half"}),
    ]:
        before = follower.head.snapshot.fingerprint
        execute(url, statement.format(**roles))
        assert await follower.refresh() == read, statement
        assert follower.head.snapshot.fingerprint != before, statement


async def test_only_what_changed_is_read_on_sqlite(tmp_path):
    script = """CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (a REFERENCES "A"); CREATE TABLE c (a);
        CREATE VIEW v AS SELECT * FROM a; CREATE VIEW w AS SELECT * FROM v; CREATE VIEW x AS SELECT * FROM c"""
    follower = await captured(create_sqlite(tmp_path / "data.sqlite", script))
    change(follower.url, "ALTER TABLE a ADD more")
    assert await follower.refresh() == {"a", "b", "v", "w"}


async def test_data_and_maintenance_cause_no_reading(crates):
    follower = await captured(crates)
    before = follower.head.snapshot
    for statement in ["INSERT INTO crate VALUES (5, 'e', 50)", "ANALYZE", "VACUUM"]:
        change(crates, statement)
        assert await follower.refresh() == set()
    assert follower.head.snapshot is before


async def test_the_same_structure_has_the_same_fingerprint(postgres):
    url = postgres.create_database("CREATE TABLE t (gone int, id serial PRIMARY KEY); ALTER TABLE t DROP gone")
    follower = await captured(url)
    twin = await captured(postgres.create_database("CREATE TABLE t (id serial PRIMARY KEY)"))
    with psycopg.connect(url, autocommit=True) as session:
        for statement in ["CREATE TEMP TABLE scratch (a int)", "TRUNCATE t", "VACUUM FULL t", "REINDEX TABLE t"]:
            session.execute(statement)
            await follower.refresh()
            assert follower.head.snapshot.fingerprint == twin.head.snapshot.fingerprint


async def test_a_change_that_commits_late_is_seen(postgres):
    url = postgres.create_database("CREATE TABLE a (x int); CREATE TABLE b (x int)")
    with psycopg.connect(url) as early:
        early.execute("ALTER TABLE a RENAME x TO late")
        execute(url, "ALTER TABLE b RENAME x TO prompt")
        follower = await captured(url)
    assert await follower.refresh() == {"a"}
    assert follower.entities["public.a"].fields[0].name == "late"
