"""Defects of design, planted in real databases. Each fix is run, and must leave its reading empty."""

import random
import sqlite3
from contextlib import closing

import psycopg
import pytest

from assay_executor.engine import ActionFailed
from assay_executor.sqlite import readings as sqlite_readings
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_NOT_AVAILABLE
from tests.support.databases import create_sqlite
from tests.support.postgres import execute
from tests.support.programs import eventually
from tests.support.readings import as_dicts, is_postgresql, kinds, new_role, rows, run_fix, take

BOTH, POSTGRESQL, SQLITE = (True, False), (True,), (False,)

PARENT = "CREATE TABLE parent (id int PRIMARY KEY, x int, UNIQUE (id, x));"
CHILD = "CREATE TABLE @ (a int REFERENCES parent, b int);"
PAIR = "CREATE TABLE @ (a int, b int, c int, FOREIGN KEY (a, b) REFERENCES parent (id, x));"
PARTITIONED = """
CREATE TABLE @ (a int REFERENCES parent, b int) PARTITION BY LIST (b);
CREATE TABLE @_1 PARTITION OF @ FOR VALUES IN (1); CREATE TABLE @_2 PARTITION OF @ DEFAULT;
"""
# The engines, a script in which @ is the case's own table, and whether that table is listed.
FOREIGN_KEYS = [
    (BOTH, CHILD, True),
    (BOTH, CHILD + "CREATE INDEX @_i ON @ (a)", False),
    (BOTH, CHILD + "CREATE INDEX @_i ON @ (a, b)", False),
    (BOTH, CHILD + "CREATE INDEX @_i ON @ (b, a)", True),
    (BOTH, CHILD + "CREATE INDEX @_i ON @ (a) WHERE b > 0", True),
    (BOTH, CHILD + "CREATE INDEX @_i ON @ ((a + 1))", True),
    (BOTH, CHILD + "CREATE INDEX @_a_idx ON @ (b)", True),
    (BOTH, PAIR + "CREATE INDEX @_i ON @ (b, a, c)", False),
    (BOTH, PAIR + "CREATE INDEX @_i ON @ (a, c, b)", True),
    (BOTH, PAIR + "CREATE INDEX @_i ON @ (a)", True),
    (BOTH, PAIR + "CREATE UNIQUE INDEX @_i ON @ (a)", False),
    (BOTH, "CREATE TABLE @ (a integer PRIMARY KEY REFERENCES parent)", False),
    (BOTH, "CREATE TABLE @ (id integer PRIMARY KEY, a int REFERENCES parent)", True),
    (BOTH, "CREATE TABLE @ (a int REFERENCES parent, b int, PRIMARY KEY (b, a))", True),
    (POSTGRESQL, CHILD + "CREATE INDEX ON @ (a) WHERE a IS NOT NULL", False),
    (POSTGRESQL, CHILD + "CREATE INDEX ON @ (a) WHERE a IS NULL", True),
    (POSTGRESQL, CHILD + "CREATE INDEX ON @ (b) INCLUDE (a)", True),
    (POSTGRESQL, PARTITIONED + "CREATE INDEX ON @_1 (a)", True),
    (POSTGRESQL, PARTITIONED + "CREATE INDEX ON @_1 (a); CREATE INDEX ON @_2 (a)", False),
]
KEYS = [
    (BOTH, "CREATE TABLE @ (a int)", True),
    (BOTH, "CREATE TABLE @ (id int)", True),
    (BOTH, "CREATE TABLE @ (a integer PRIMARY KEY)", False),
    (BOTH, "CREATE TABLE @ (a int UNIQUE)", True),
    (BOTH, "CREATE TABLE @ (a int NOT NULL UNIQUE)", False),
    (BOTH, "CREATE TABLE @ (a int NOT NULL); CREATE UNIQUE INDEX @_i ON @ (a) WHERE a > 0", True),
    (BOTH, "CREATE VIEW @ AS SELECT 1 AS a", False),
    (SQLITE, "CREATE VIRTUAL TABLE @ USING fts5(a)", False),
    (POSTGRESQL, PARTITIONED, True),
    (POSTGRESQL, PARTITIONED + "ALTER TABLE @_1 ADD PRIMARY KEY (a); ALTER TABLE @_2 ADD PRIMARY KEY (a)", False),
]
# Indexes of a table (id, a, b), in which `id` is the primary key, and how many of them can go.
DUPLICATES = [
    (BOTH, ["(a)", "(a)"], 1),
    (BOTH, ["(a)", "(a)", "(a)"], 2),
    (BOTH, ["(a)", "(a, b)", "(a, b, id)"], 2),
    (BOTH, ["(b)", "(a, b)"], 0),
    (BOTH, ["(id)"], 1),
    (BOTH, ["UNIQUE (id)"], 1),
    (BOTH, ["(a)", "UNIQUE (a)"], 1),
    (BOTH, ["UNIQUE (a)", "(a)"], 1),
    (BOTH, ["UNIQUE (a)", "(a, b)"], 0),
    (BOTH, ["UNIQUE (a)", "UNIQUE (a, b)"], 0),
    (BOTH, ["(a, b)", "(a, b DESC)"], 0),
    (BOTH, ["(a)", "(a) WHERE a > 0"], 0),
    (BOTH, ["(lower(b))", "(upper(b))"], 0),
    (SQLITE, ["(b)", "(b COLLATE NOCASE)"], 0),
    (POSTGRESQL, ["(lower(b))", "(  lower(b))"], 1),
    (POSTGRESQL, ["(a) WHERE a > 0", "(a) WHERE a > 1"], 0),
    (POSTGRESQL, ["(b)", "(b text_pattern_ops)"], 0),
    (POSTGRESQL, ["(a)", "USING hash (a)"], 0),
    (POSTGRESQL, ["(a) INCLUDE (b)", "(a, id)"], 0),
    (POSTGRESQL, ["(a)", "(a) INCLUDE (b)"], 1),
]


def plant(create_database, cases):
    """All of the engine's cases in one database. Gives its URL, and what each case's table expects."""
    url = create_database(PARENT)
    own = {f"t{number}": case for number, case in enumerate(cases) if is_postgresql(url) in case[0]}
    script = ";".join(script.replace("@", table) for table, (_, script, _) in own.items())
    (execute if is_postgresql(url) else create_sqlite)(url, script)
    return url, {table: expected for table, (_, _, expected) in own.items() if expected}


def tables(found):
    return sorted(row["table"].removeprefix("public.") for row in found)


async def mend(url, kind):
    """Run every fix, and give the rows that are left."""
    for row in await rows(url, kind):
        if row.get("fix"):
            run_fix(url, row["fix"])
    return await rows(url, kind)


async def test_unindexed_foreign_keys(create_database):
    url, expected = plant(create_database, FOREIGN_KEYS)
    assert tables(await rows(url, "unindexed_foreign_keys")) == sorted(expected)
    assert await mend(url, "unindexed_foreign_keys") == []


async def test_tables_without_key(create_database):
    url, expected = plant(create_database, KEYS)
    assert tables(await rows(url, "tables_without_key")) == sorted(expected)
    assert all(row["caution"] and not row.get("fix") for row in await mend(url, "tables_without_key"))


async def test_duplicate_indexes(create_database):
    def script(indexes):
        return "CREATE TABLE @ (id int PRIMARY KEY, a int, b text);" + ";".join(
            f"CREATE {'UNIQUE' * ('UNIQUE' in index)} INDEX @_{number} ON @ {index.removeprefix('UNIQUE')}"
            for number, index in enumerate(indexes)
        )

    url, expected = plant(create_database, [(engines, script(indexes), n) for engines, indexes, n in DUPLICATES])
    found = await rows(url, "duplicate_indexes")
    assert tables(found) == sorted(table for table, count in expected.items() for _ in range(count))
    assert not {row["index"] for row in found} & {row["covered_by"] for row in found}
    assert await mend(url, "duplicate_indexes") == []


async def test_dropping_every_duplicate_keeps_each_order_and_each_uniqueness(create_database):
    chance = random.Random(1)
    indexes = {
        f"i{number}": (f"t{number % 40}", tuple(chance.sample("abc", chance.randint(1, 3))), chance.random() < 0.3)
        for number in range(240)
    }
    url = create_database(
        "".join(f"CREATE TABLE t{number} (a int, b int, c int);" for number in range(40))
        + "".join(
            f"CREATE {'UNIQUE' * unique} INDEX {name} ON {table} ({', '.join(keys)});"
            for name, (table, keys, unique) in indexes.items()
        )
    )
    dropped = {row["index"].removeprefix("public.") for row in await rows(url, "duplicate_indexes")}
    kept = {name: index for name, index in indexes.items() if name not in dropped}
    for name, (table, keys, unique) in indexes.items():
        covered = any(
            index == (table, keys, True) if unique else (index[0], index[1][: len(keys)]) == (table, keys)
            for other, index in kept.items()
            if other != name
        )
        assert covered == (name in dropped), name


async def test_no_fix_drops_an_index_that_something_needs(postgres):
    url = postgres.create_database("""
        CREATE TABLE twice (a int PRIMARY KEY); ALTER TABLE twice ADD UNIQUE (a);
        CREATE TABLE target (a int NOT NULL);
        CREATE UNIQUE INDEX referred_to ON target (a);
        CREATE TABLE child (a int REFERENCES target (a), b int, c int);
        ALTER TABLE target ADD PRIMARY KEY (a);
        CREATE INDEX for_the_key ON child (a);
        CREATE INDEX narrow ON child (b); CREATE INDEX wide ON child (b, c);
        CREATE INDEX idle ON child (c);
        CREATE TABLE parted (a int, b int) PARTITION BY LIST (a);
        CREATE TABLE part_1 PARTITION OF parted FOR VALUES IN (1); CREATE TABLE part_2 PARTITION OF parted DEFAULT;
        CREATE INDEX idle_parted ON parted (a); CREATE INDEX used_on_one ON parted (b);
    """)
    scan(url, "SELECT * FROM part_2 WHERE b = 1", "part_2_b_idx")
    found = await rows(url, "duplicate_indexes") + await rows(url, "unused_indexes")
    assert {row["index"]: row["needed_for"] for row in found if not row["fix"]} == {
        "public.for_the_key": "a foreign key",
        "public.wide": "the work of a duplicate",
    }
    fixes = {row["fix"] for row in found if row["fix"]}
    assert fixes == {
        "DROP INDEX CONCURRENTLY public.narrow;",
        "DROP INDEX CONCURRENTLY public.idle;",
        "DROP INDEX public.idle_parted;",
    }
    for fix in fixes:
        run_fix(url, fix)
    assert await rows(url, "unindexed_foreign_keys") == []


def scan(url, statement, index):
    execute(url, f"SET enable_seqscan = off; {statement}")
    eventually(lambda: execute(url, "SELECT pg_stat_get_numscans(%s::regclass)", [index]) != [(0,)])


async def test_invalid_indexes(postgres):
    url = postgres.create_database("""
        CREATE TABLE t (a int); INSERT INTO t VALUES (1), (1);
        CREATE TABLE parted (a int) PARTITION BY LIST (a); CREATE TABLE part PARTITION OF parted DEFAULT;
        CREATE INDEX unattached ON ONLY parted (a);
    """)
    for statement in ("CREATE UNIQUE INDEX CONCURRENTLY failed ON t (a)", "REINDEX INDEX CONCURRENTLY failed"):
        with pytest.raises(psycopg.errors.UniqueViolation):
            execute(url, statement)
    assert {row["index"]: row["fix"] for row in await rows(url, "invalid_indexes")} == {
        "public.failed": "REINDEX INDEX CONCURRENTLY public.failed;",
        "public.failed_ccnew": "DROP INDEX CONCURRENTLY public.failed_ccnew;",
        "public.unattached": None,
    }
    execute(url, "TRUNCATE t")
    assert [row["index"] for row in await mend(url, "invalid_indexes")] == ["public.unattached"]


# A script, the value that its sequence has reached, and how much of its range that is.
SEQUENCES = [
    ("CREATE TABLE @ (id serial); ALTER SEQUENCE @_id_seq RENAME TO @_s", 2_000_000_000, "93.1"),
    ("CREATE TABLE @ (id bigserial); ALTER SEQUENCE @_id_seq RENAME TO @_s", 2_000_000_000, "0.0"),
    ("CREATE SEQUENCE @_s; CREATE TABLE @ (id int DEFAULT nextval('@_s'))", 2_000_000_000, "93.1"),
    ("CREATE TABLE @ (id smallint GENERATED ALWAYS AS IDENTITY (SEQUENCE NAME @_s))", 30_000, "91.6"),
    ("CREATE SEQUENCE @_s; CREATE DOMAIN @_d AS int2; CREATE TABLE @ (id @_d DEFAULT nextval('@_s'))", 30_000, "91.6"),
    (
        "CREATE SEQUENCE @_s; CREATE TABLE @ (id bigint DEFAULT nextval('@_s') PRIMARY KEY);"
        "CREATE TABLE @_child (id int REFERENCES @)",
        2_000_000_000,
        "93.1",
    ),
    ("CREATE SEQUENCE @_s AS int INCREMENT -1", -2_000_000_000, "93.1"),
    ("CREATE SEQUENCE @_s MINVALUE 1000 MAXVALUE 1100", 1010, "10.0"),
    ("CREATE SEQUENCE @_s MAXVALUE 100 CYCLE", 99, None),
]


async def test_sequences(postgres):
    cases = {f"t{number}": case for number, case in enumerate(SEQUENCES)}
    url = postgres.create_database(
        "".join(f"{script}; SELECT setval('@_s', {at});".replace("@", t) for t, (script, at, _) in cases.items())
    )
    found = await rows(url, "sequences")
    assert {row["sequence"]: row["percent_used"] for row in found} == {
        f"public.{table}_s": percent for table, (_, _, percent) in cases.items() if percent
    }
    assert (found[0]["percent_used"], found[-1]["percent_used"]) == ("93.1", "0.0")
    assert {row["percent_used"] for row in await mend(url, "sequences")} == {"0.0"}


async def test_sequences_that_the_role_cannot_read_are_no_all_clear(postgres):
    url = postgres.create_database("CREATE SEQUENCE a; CREATE SEQUENCE b")
    role, reader = new_role(url)
    with pytest.raises(ActionFailed, match="Grant it SELECT"):
        await take(reader, "sequences")
    execute(url, f"GRANT SELECT ON a TO {role}")
    result = await take(reader, "sequences")
    assert [row["sequence"] for row in as_dicts(result)] == ["public.a"]
    assert "left out" in result.notes[0]


async def test_fixes_quote_any_name(create_database):
    table, column = '"a""b;--\n%s {x} é"', '"Order"'
    url = create_database(f"""
        {PARENT} CREATE TABLE {table} ({column} int REFERENCES parent, b int);
        CREATE INDEX "i""1" ON {table} (b); CREATE INDEX "i""2" ON {table} (b);
    """)
    for kind in ("unindexed_foreign_keys", "duplicate_indexes"):
        assert len(await rows(url, kind)) == 1
        assert await mend(url, kind) == []


async def test_sizes_are_largest_first_and_hold_no_value(create_database):
    url = create_database("""
        CREATE TABLE a_small (a text); CREATE TABLE large (a text); CREATE INDEX i ON large (a);
        WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
        INSERT INTO large SELECT 'marker' || i FROM n; ANALYZE;
    """)
    result = await take(url, "sizes", rows=1)
    (largest,) = as_dicts(result)
    assert result.truncated
    assert tables([largest]) == ["large"]
    assert largest["size"] == f"{int(largest['bytes']) // 1024} kB"
    assert int(largest["bytes"]) > 2 * 5000 * len("marker1000")
    for kind in set(kinds(url)) - {"slow_statements"}:
        assert "marker" not in str(await take(url, kind))


async def test_free_space_in_a_sqlite_file(tmp_path):
    url = create_sqlite(tmp_path / "f", "CREATE TABLE t (a); INSERT INTO t VALUES (zeroblob(2e6)); DELETE FROM t")
    (before,), (after,) = await rows(url, "vacuum"), await mend(url, "vacuum")
    assert float(before["free_percent"]) > 99
    assert after["free_bytes"] == "0"


async def test_an_unknown_kind_names_the_real_ones(crates):
    with pytest.raises(ActionFailed, match="unindexed_foreign_keys") as raised:
        await take(crates, "../shared")
    assert raised.value.failure.kind == FAILURE_KIND_NOT_AVAILABLE


def test_a_build_of_sqlite_without_a_module_says_so(monkeypatch):
    monkeypatch.setitem(sqlite_readings.NEEDS, "sizes", "absent")
    with closing(sqlite3.connect(":memory:")) as connection, pytest.raises(ActionFailed, match="has no absent"):
        sqlite_readings.take(connection, "sizes", Limits())
