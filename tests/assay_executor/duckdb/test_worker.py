"""What is DuckDB's own, with no guard in front of it. Most tests call the worker's code in this process."""

import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from assay_executor.duckdb import inventory, readings, worker
from assay_executor.duckdb.explain import explain
from assay_executor.duckdb.fetch import fetch
from assay_executor.duckdb.profile import profile_table
from assay_executor.engine import ActionFailed
from assay_proto.internal.v1.action_pb2 import Explain, Profile
from assay_proto.internal.v1.inventory_pb2 import SchemaRead
from assay_runtime.settings.connection import LimitSettings
from tests.support.databases import CRATES, create_sqlite
from tests.support.engines.duckdb import create_duckdb
from tests.support.executors import ENDLESS, cells, executor, kind
from tests.support.readings import as_dicts
from tests.support.surveys import count, entities_in, types

SCRIPT = f"""{CRATES}
CREATE SEQUENCE ticket;
CREATE INDEX by_qty ON crate (qty);
CREATE INDEX "by ""qty"" too" ON crate (qty);
CREATE SCHEMA depot;
CREATE TABLE depot.crate ("Bay" int, slot int, tag text UNIQUE DEFAULT 'none', PRIMARY KEY ("Bay", slot));
CREATE TABLE depot.seal (s int, b int, twice int AS (s * 2), FOREIGN KEY (B, S) REFERENCES depot.CRATE (bay, slot));
CREATE UNIQUE INDEX by_tag ON depot.crate ("Bay", lower(tag));
COMMENT ON TABLE depot.seal IS 'tamper seals';
CREATE VIEW heavy AS SELECT id FROM crate WHERE qty > 20;
CREATE TABLE gone (a int); CREATE VIEW broken AS FROM gone; DROP TABLE gone;
"""
LIMITS = LimitSettings(lock_seconds=0.05).message()


@pytest.fixture(autouse=True)
def no_memory_limit_on_this_process(monkeypatch):
    monkeypatch.setattr(worker, "PROCESS_BYTES", 2**60)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("duckdb")
    (folder / "beside.csv").write_text("a\n1\n")
    return create_duckdb(folder / "shop.duckdb", SCRIPT)


def read(file, statement, limits=LIMITS):
    return worker.perform(str(file), limits, fetch, statement, limits)


def failure_of(function, *arguments):
    with pytest.raises(ActionFailed) as raised:
        function(*arguments)
    return raised.value.failure


def test_values_are_duckdbs_own_text(file):
    values = {
        "170141183460469231731687303715884105727": ("170141183460469231731687303715884105727", "hugeint"),
        "1.5::decimal(38, 3)": ("1.500", "decimal(38,3)"),
        "0.1::double + 0.2": ("0.30000000000000004", "double"),
        "'infinity'::date": ("infinity", "date"),
        "'2024-01-01 00:00:00.123456789'::timestamp_ns": ("2024-01-01 00:00:00.123456789", "timestamp_ns"),
        "'2024-01-01 10:00+09'::timestamptz": ("2024-01-01 01:00:00+00", "timestamp with time zone"),
        "INTERVAL 14 MONTH": ("1 year 2 months", "interval"),
        r"'\x00\xff\x80'::blob": (r"\x00\xFF\x80", "blob"),
        "[NULL, 'NULL', 'a,b']": ("[NULL, 'NULL', 'a,b']", "varchar[]"),
        "'a' || chr(0) || 'b'": ("a\0b", "varchar"),
    }
    result = read(file, f"SELECT {', '.join(values)}")
    assert list(zip(cells(result)[0], (column.type for column in result.columns), strict=True)) == [*values.values()]


def test_a_capped_result_keeps_its_order(file):
    result = read(file, "SELECT i FROM range(300000) t(i) ORDER BY -i", LimitSettings(rows=2).message())
    assert (cells(result), result.truncated) == ([["299999"], ["299998"]], True)


def test_the_engine_alone_refuses_writes_files_and_extensions(file):
    """The statements go straight to the connection, so not even the check of their type stands in the way."""
    folder = Path(file).parent
    refusals = {
        "UPDATE crate SET qty = 0": "read-only",
        "SELECT nextval('ticket')": "read-only",
        f"SELECT (SELECT content FROM read_text('{folder}/beside.csv'))": "Permission Error",
        f"FROM '{folder}/beside.csv'": "Permission Error",
        f"FROM glob('{folder}/*')": "Permission Error",
        f"FROM read_blob('{file}')": "Permission Error",
        f"COPY crate TO '{file}' (FORMAT csv, USE_TMP_FILE false)": "Permission Error",
        f"EXPLAIN ANALYZE COPY crate TO '{folder}/out.csv'": "Permission Error",
        f"EXPORT DATABASE '{folder}/out'": "Permission Error",
        f"ATTACH '{folder}/other.duckdb' (READ_ONLY false)": "Permission Error",
        f"INSTALL '{folder}/some.duckdb_extension'": "Permission Error",
        f"LOAD '{folder}/some.duckdb_extension'": "Permission Error",
        "SET enable_external_access = true": "locked",
        "SET max_execution_time = 0": "locked",
    }
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for statement, reason in refusals.items():
        assert reason in failure_of(worker.perform, file, LIMITS, duckdb.DuckDBPyConnection.execute, statement).message
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_nothing_is_fetched_or_loaded_on_demand(file):
    switches = ("enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions")
    assert cells(read(file, f"SELECT value FROM duckdb_settings() WHERE name IN {switches}")) == [["false"]] * 3
    assert "exists in the fts extension" in failure_of(read, file, "SELECT stem('crates', 'english')").message


def test_files_that_cannot_be_read(tmp_path):
    other = create_sqlite(tmp_path / "other.duckdb", CRATES)
    for path in (tmp_path / "missing.duckdb", __file__, other):
        assert kind(failure_of(read, path, "SELECT 1")) == "UNREACHABLE"
    assert list(tmp_path.iterdir()) == [Path(other)]


def test_a_writer_locks_readers_out_and_what_it_logged_is_seen_once_it_dies(file, tmp_path):
    copy = shutil.copy(file, tmp_path)
    script = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); c.execute('DELETE FROM crate'); input('open')"
    with subprocess.Popen(
        [sys.executable, "-c", script, copy], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as writer:
        assert writer.stdout.read(4) == b"open"
        assert kind(failure_of(read, copy, "SELECT 1")) == "LOCKED"
        writer.kill()
    assert cells(read(copy, "SELECT count(*) FROM crate")) == [["0"]]
    assert Path(f"{copy}.wal").exists()


def test_the_worker_keeps_the_time_limit_itself(file):
    limits = LimitSettings(statement_seconds=0.05).message()
    assert kind(failure_of(read, file, ENDLESS.format("count(*)"), limits)) == "TOO_SLOW"


def test_a_statement_that_outgrows_its_memory_does_not_spill(file, monkeypatch):
    monkeypatch.setitem(worker._CONFIG, "memory_limit", "20MB")
    assert kind(failure_of(read, file, "SELECT count(DISTINCT i) FROM range(50000000) t(i)")) == "TOO_BIG"


def test_a_worker_with_no_main_module_can_load_the_driver():
    script = "import sys; del sys.modules['__main__']; import assay_executor.duckdb.worker"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""


async def test_memory_is_bounded_even_inside_one_value(file):
    async with executor(db=file) as db:
        assert kind(await db.failure("SELECT length(repeat('x', 3000000000))")) == "TOO_BIG"
        assert await db.rows("SELECT sum(qty) FROM crate") == [["100"]]


def test_plans(file):
    def plan(statement, **options):
        return worker.perform(file, LIMITS, explain, Explain(statement=statement, **options), LIMITS)

    assert "shop.main.crate" in as_dicts(plan("FROM heavy"))[-1]["details"]
    total, *steps = as_dicts(plan("FROM heavy", analyze=True))
    assert (total["step"], steps[0]["actual_rows"]) == ("Execution Time", "2")
    assert cells(read(file, "EXPLAIN FROM heavy"))[0][0] == "physical_plan"
    assert "parameters" in failure_of(plan, "FROM crate WHERE id = $1").message
    assert kind(failure_of(lambda: plan("FROM crate", hypothetical_indexes=["x"]))) == "NOT_AVAILABLE"


def test_profiles(file, monkeypatch):
    def profile(name):
        return worker.perform(file, LIMITS, profile_table, Profile(name=name), (), LIMITS)

    assert cells(profile("HEAVY")) == [["id", "INTEGER", "2", "0", "2"]]
    assert kind(failure_of(profile, "seal")) == "IDENTIFIER"
    monkeypatch.setattr("assay_executor.profile.MAX_ROWS", 3)
    assert "at random from a table of 4" in profile("crate").notes[0]


def test_the_inventory(file):
    found = entities_in(worker.perform(file, LIMITS, inventory.read_schema, SchemaRead()))
    found = {f"{entity.schema}.{entity.name}": entity for entity in found}
    counts = {name: count(entity) for name, entity in found.items()}
    assert counts == {"depot.crate": 0, "depot.seal": 0, "main.broken": None, "main.crate": 4, "main.heavy": None}
    crate, seal = found["depot.crate"], found["depot.seal"]
    assert types(crate) == {"Bay": "INTEGER", "slot": "INTEGER", "tag": "VARCHAR"}
    assert {tuple(key.fields): key.primary for key in crate.keys} == {("Bay", "slot"): True, ("tag",): False}
    assert [(index.unique, *index.parts) for index in crate.indexes] == [(True, "Bay", "(lower(tag))")]
    [key] = seal.foreign_keys
    assert (key.fields, key.target_name, key.target_fields) == (["b", "s"], "crate", ["Bay", "slot"])
    assert (seal.comment, seal.fields[2].default_expression) == ("tamper seals", "")


def test_readings_and_their_fix(file, tmp_path):
    def take(path, reading):
        return as_dicts(worker.perform(path, LIMITS, readings.take, reading, LIMITS))

    assert take(file, "sizes")[0] == {"table": "main.crate", "size": "about 4 rows", "estimated_rows": "4"}
    assert take(file, "vacuum")[0]["free_bytes"] == "0"
    [duplicate] = take(file, "duplicate_indexes")
    assert take(create_duckdb(shutil.copy(file, tmp_path), duplicate["fix"]), "duplicate_indexes") == []
