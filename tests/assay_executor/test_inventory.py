"""What each engine reads of a schema."""

import re
import subprocess
import uuid

import psycopg
import pytest

from assay_executor.inventory import whole_inventory
from assay_proto.internal.v1.inventory_pb2 import SchemaRead
from assay_proto.v1.schema_pb2 import EntityKind, Field, ForeignKey, Key
from tests.support.contexts import SERVER, captured, change, table
from tests.support.databases import create_sqlite
from tests.support.postgres import execute
from tests.support.programs import ROOT, program

SHIPPING = """
CREATE TABLE "Port" (country text, "Code" text, name text NOT NULL DEFAULT 'none', UNIQUE (name),
    PRIMARY KEY (country, "Code"));
CREATE TABLE voyage (id integer PRIMARY KEY, code text, land text, FOREIGN KEY (land, code) REFERENCES "Port");
CREATE UNIQUE INDEX late ON voyage (lower(code), land) WHERE id > 5;
CREATE VIEW trips AS SELECT id, code FROM voyage;
"""


async def test_columns_keys_and_indexes(create_database):
    entities = {entity.name: entity for entity in (await captured(create_database(SHIPPING))).entities.values()}
    port, voyage, trips = entities["Port"], entities["voyage"], entities["trips"]
    assert [(field.name, field.type.lower()) for field in port.fields] == [
        (n, "text") for n in ("country", "Code", "name")
    ]
    assert (port.fields[2].nullable, port.fields[2].default_expression[:6]) == (False, "'none'")
    assert [field.nullable for field in voyage.fields] == [False, True, True]
    assert sorted((key.primary, list(key.fields)) for key in port.keys) == [
        (False, ["name"]),
        (True, ["country", "Code"]),
    ]
    assert list(voyage.keys) == [Key(fields=["id"], primary=True)]
    assert list(voyage.foreign_keys) == [
        ForeignKey(
            fields=["land", "code"], target_schema=port.schema, target_name="Port", target_fields=["country", "Code"]
        )
    ]
    late = voyage.indexes[0]
    assert (late.name, late.parts, late.unique, late.predicate) == ("late", ["lower(code)", "land"], True, "id > 5")
    assert (EntityKind.Name(trips.kind), len(trips.fields)) == ("ENTITY_KIND_VIEW", 2)


async def test_rows_are_unknown_until_the_engine_has_counted(crates):
    follower = await captured(crates)
    assert list(follower.head.estimates.values()) == [-1]
    before = follower.head.snapshot
    change(crates, "CREATE INDEX few ON crate (qty) WHERE qty > 30; ANALYZE; DROP INDEX few")
    await follower.refresh()
    assert list(follower.head.estimates.values()) == [4]
    assert follower.head.snapshot is before


async def test_a_role_with_only_select_sees_keys_and_only_what_it_may_read(postgres):
    role = f"reader_{uuid.uuid4().hex}"
    url = postgres.create_database(f"""
        CREATE ROLE {role} LOGIN; CREATE SCHEMA a; CREATE SCHEMA b; CREATE SCHEMA closed;
        CREATE TABLE a.site (x int, y int, PRIMARY KEY (y, x)); CREATE TABLE closed.site (x int);
        CREATE TABLE a.other ();
        CREATE TABLE b.site (p int, q int, FOREIGN KEY (q, p) REFERENCES a.site (y, x));
        CREATE TABLE b.staff (id int, wage int UNIQUE REFERENCES b.staff (wage));
        CREATE TABLE b.log (day int) PARTITION BY LIST (day); CREATE TABLE b.log_1 PARTITION OF b.log DEFAULT;
        GRANT USAGE ON SCHEMA a, b TO {role}; GRANT SELECT ON a.site, b.site, closed.site, b.log_1 TO {role};
        GRANT SELECT (id) ON b.staff TO {role}""")
    entities = (await captured(url.replace("postgres@", f"{role}@"))).entities
    assert sorted(entities) == ["a.site", "b.log_1", "b.site", "b.staff"]
    assert list(entities["b.site"].foreign_keys) == [
        ForeignKey(fields=["q", "p"], target_schema="a", target_name="site", target_fields=["y", "x"])
    ]
    assert [field.name for field in entities["b.staff"].fields] == ["id"]
    assert "wage" not in str(entities["b.staff"])


async def test_partitions_are_one_entity_with_their_foreign_keys(postgres):
    days = "".join(
        f"CREATE TABLE sale_{day} PARTITION OF sale_early FOR VALUES IN ({day});"
        f"ALTER TABLE sale_{day} ADD FOREIGN KEY (shop) REFERENCES shop;"
        for day in range(90)
    )
    follower = await captured(
        postgres.create_database(f"""
        CREATE TABLE shop (id int PRIMARY KEY); CREATE TABLE sale (day int, shop int) PARTITION BY RANGE (day);
        CREATE TABLE sale_early PARTITION OF sale FOR VALUES FROM (0) TO (90) PARTITION BY LIST (day); {days}
        INSERT INTO sale SELECT n % 90 FROM generate_series(1, 180) n; ANALYZE sale""")
    )
    sale = follower.entities["public.sale"]
    assert sorted(follower.entities) == ["public.sale", "public.shop"]
    assert (sale.partition_key, sale.partition_count, follower.head.estimates["public", "sale"]) == (
        "RANGE (day)",
        90,
        180,
    )
    assert [key.target_name for key in sale.foreign_keys] == ["shop"]


async def test_postgresql_kinds_types_and_comments(postgres):
    follower = await captured(
        postgres.create_database("""
        CREATE TYPE mood AS ENUM ('sad', 'glad'); ALTER TYPE mood ADD VALUE 'calm' BEFORE 'glad';
        CREATE DOMAIN temper AS mood; CREATE EXTENSION pg_stat_statements; CREATE TABLE bare (); CREATE SEQUENCE s;
        CREATE TABLE t (gone int, id int GENERATED ALWAYS AS IDENTITY,
            twice int GENERATED ALWAYS AS (id * 2) STORED, m temper[]);
        ALTER TABLE t DROP gone; COMMENT ON TABLE t IS 'Things'; COMMENT ON COLUMN t.m IS 'Moods';
        CREATE INDEX wide ON t (id) INCLUDE (twice); CREATE MATERIALIZED VIEW kept AS SELECT 1 AS one;
        CREATE FOREIGN DATA WRAPPER w; CREATE SERVER far FOREIGN DATA WRAPPER w;
        CREATE FOREIGN TABLE away (a int) SERVER far""")
    )
    entities = follower.entities
    kinds = {name: EntityKind.Name(entities[f"public.{name}"].kind)[12:] for name in ("bare", "kept", "away")}
    assert kinds == {"bare": "TABLE", "kept": "MATERIALIZED_VIEW", "away": "FOREIGN_TABLE"}
    assert entities["public.pg_stat_statements"].extension == "pg_stat_statements"
    assert "public.s" not in entities
    thing = entities["public.t"]
    assert (thing.comment, thing.indexes[0].parts) == ("Things", ["id"])
    assert list(thing.fields) == [
        Field(name="id", type="integer", default_expression="generated as identity"),
        Field(name="twice", type="integer", nullable=True, default_expression="generated as (id * 2)"),
        Field(name="m", type="public.temper[]", nullable=True, comment="Moods", enum_labels=["sad", "calm", "glad"]),
    ]
    assert list(follower.head.server.search_path) == ["public"]


async def test_a_plain_table_is_read_behind_its_lock(postgres):
    url = postgres.create_database("CREATE TABLE t (id serial PRIMARY KEY, up int REFERENCES t)")
    with psycopg.connect(url) as holder:
        holder.execute("LOCK t")
        assert "nextval" in (await captured(url)).entities["public.t"].fields[0].default_expression


async def test_sqlite_oddities(tmp_path):
    script = """
        CREATE TABLE Parent (Id INTEGER PRIMARY KEY AUTOINCREMENT, a, twice AS (a * 2));
        CREATE TABLE child (p REFERENCES /* not */ [PARENT] (ID), q REFERENCES absent, r REFERENCES parent (absent));
        CREATE INDEX "odd (where" ON child (p DESC, coalesce(q, ',)') COLLATE nocase);
        CREATE VIRTUAL TABLE notes USING fts5(body);
        CREATE TABLE gone (a); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone"""
    entities = (await captured(create_sqlite(tmp_path / "odd.sqlite", script))).entities
    assert sorted(entities) == ["main.Parent", "main.broken", "main.child", "main.notes"]
    assert [field.name for field in entities["main.Parent"].fields] == ["Id", "a", "twice"]
    assert [field.name for field in entities["main.notes"].fields] == ["body"]
    assert list(entities["main.child"].foreign_keys) == [
        ForeignKey(fields=["p"], target_schema="main", target_name="Parent", target_fields=["Id"])
    ]
    assert entities["main.child"].indexes[0].parts == ["p", "coalesce(q, ',)') COLLATE nocase"]
    assert "could not be read" in entities["main.broken"].note


def test_an_engine_with_no_probe_sends_only_what_changed():
    big = [table(f"t{n}", comment="x" * 400_000, estimated_rows=0) for n in range(5)]
    *parts, last = whole_inventory(SchemaRead(), SERVER, [*big, table("unknown")])
    assert [len(part.entities) for part in parts] == [3, 3]
    assert last.listing.estimated_rows == [0, 0, 0, 0, 0, -1]

    read = SchemaRead(version=last.listing.version, known_stamps=last.listing.stamps)
    [same] = whole_inventory(read, SERVER, [*big, table("unknown")])
    assert not same.HasField("listing")
    [counted] = whole_inventory(read, SERVER, [*big, table("unknown", estimated_rows=9)])
    assert (counted.listing.estimated_rows[-1], len(counted.entities)) == (9, 0)
    altered, _ = whole_inventory(read, SERVER, [*big, table("unknown", "id more")])
    assert [each.entity.name for each in altered.entities] == ["unknown"]


async def test_pagila_agrees_with_psql(postgres):
    script = ROOT.parent / "shared/data/pagila/pagila-schema.sql"
    if not script.exists():
        pytest.skip("the Pagila schema is not here")
    url = postgres.create_database(script.read_text())
    entities = (await captured(url)).entities
    listed = """SELECT count(*) FROM pg_class
        WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'v', 'm') AND NOT relispartition"""
    assert [(len(entities),)] == execute(url, listed)
    for name, entity in entities.items():
        command = [program("psql"), url, "-XAq", "-F\t", "-c", "SET search_path = ''", "-c", rf"\d {name}"]
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        columns = [line.split("\t") for line in text.splitlines() if "\t" in line][1:]
        assert columns == [
            [f.name, f.type, "", "" if f.nullable else "not null", f.default_expression] for f in entity.fields
        ]
        indexes = re.findall(r'^    "(\w+)" [A-Z, ]*([a-z]+) \((.*)\)$', text, re.MULTILINE)
        assert sorted(indexes) == [(index.name, index.method, ", ".join(index.parts)) for index in entity.indexes]
        keys = set(
            re.findall(r'^    "\w+" FOREIGN KEY \((\w+)\) REFERENCES public\.(\w+)\((\w+)\)', text, re.MULTILINE)
        )
        if name == "public.payment":  # psql shows these only on its partitions
            keys = {(f"{target}_id", target, f"{target}_id") for target in ("customer", "rental", "staff")}
        assert keys == {(*key.fields, key.target_name, *key.target_fields) for key in entity.foreign_keys}
