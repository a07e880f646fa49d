"""What is SQLite's own, with no guard in front of it. Most tests call the worker's code in this process."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from assay_executor.engine import ActionFailed
from assay_executor.sqlite import statements, worker
from assay_executor.sqlite.profile import profile_table
from assay_proto.internal.v1.action_pb2 import Explain, Profile
from assay_runtime.settings.connection import LimitSettings
from tests.support.databases import CRATES, create_sqlite
from tests.support.executors import ENDLESS, cells, executor, kind

SCRIPT = f"""{CRATES}
CREATE VIRTUAL TABLE words USING fts5(body); INSERT INTO words VALUES ('red crate');
CREATE VIRTUAL TABLE boxes USING rtree(id, low, high); INSERT INTO boxes VALUES (1, 0, 5);
CREATE VIEW old AS SELECT "habit" AS "a`b";
"""
LIMITS = LimitSettings(lock_seconds=0.05).message()


@pytest.fixture(autouse=True)
def no_heap_limit_on_this_process(monkeypatch):
    monkeypatch.setattr(worker, "HEAP_BYTES", 0)


@pytest.fixture
def file(tmp_path):
    return create_sqlite(tmp_path / "a #1?.sqlite", SCRIPT)


def read(file, statement, limits=LIMITS):
    return worker.perform(str(file), limits, statements.read, statement, limits)


def failure_of(function, *arguments):
    with pytest.raises(ActionFailed) as raised:
        function(*arguments)
    return kind(raised.value.failure)


@pytest.mark.parametrize(
    ("statement", "text", "type_name"),
    [
        ("SELECT name FROM pragma_table_info('crate')", "id", "text"),
        ('PRAGMA table_info("crate")', "0", "integer"),
        ("PRAGMA user_version", "0", "integer"),
        ("SELECT value FROM json_each('[1, 2.5]')", "1", "numeric"),
        ("SELECT body FROM words WHERE words MATCH 'red'", "red crate", "text"),
        ("SELECT id FROM boxes WHERE low < 1", "1", "integer"),
        ("""SELECT "a`b", '"no"' FROM "old" -- "nor" """, "habit", "text"),
        ("SELECT 0.1 + 0.2", "0.30000000000000004", "real"),
        ("SELECT -9e999", "-Inf", "real"),
        ("SELECT x'00ff80'", "X'00FF80'", "blob"),
        ("SELECT CAST(x'61ff0062' AS text)", "a\\xff\0b", "text"),
        (ENDLESS.format("NULL"), None, ""),
    ],
)
def test_reads(file, statement, text, type_name):
    result = read(file, statement)
    assert (cells(result)[0][0], result.columns[0].type) == (text, type_name)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("PRAGMA user_version(7)", "READ_ONLY"),
        ("PRAGMA query_only = OFF", "READ_ONLY"),
        ("ATTACH '{}.other' AS other", "READ_ONLY"),
        ("VACUUM INTO '{}.copy'", "READ_ONLY"),
        ("INSERT INTO words(words) VALUES ('optimize')", "READ_ONLY"),
        ("SELECT fts3_tokenizer('simple')", "READ_ONLY"),
        ('SELECT 1 FROM crate WHERE "lable" = 1', "IDENTIFIER"),
        ('SELECT "id" FROM nope', "IDENTIFIER"),
        ("SELECT 1; SELECT 2", "SYNTAX"),
    ],
)
def test_refusals_change_nothing(file, tmp_path, statement, expected):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert failure_of(read, file, statement.format(file)) == expected
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_files_that_cannot_be_read(file, tmp_path):
    assert failure_of(read, tmp_path / "missing", "SELECT 1") == "UNREACHABLE"
    assert not (tmp_path / "missing").exists()
    assert failure_of(read, __file__, "SELECT 1") == "UNREACHABLE"
    with pytest.raises(ActionFailed, match="duckdb:///"):
        read(__file__, "SELECT 1")
    with closing(sqlite3.connect(file)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert failure_of(read, file, "SELECT 1") == "LOCKED"


def test_a_half_written_database_is_not_read(file, tmp_path):
    with closing(sqlite3.connect(file)) as writer:
        writer.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE crate SET label = zeroblob(100000)")
        for suffix in ("", "-journal"):
            shutil.copy(file + suffix, tmp_path / f"crashed{suffix}")
    assert failure_of(read, tmp_path / "crashed", "SELECT * FROM crate") == "UNREACHABLE"


def test_the_worker_keeps_the_time_limit_itself(file):
    limits = LimitSettings(statement_seconds=0.05).message()
    assert failure_of(read, file, ENDLESS.format("count(*)"), limits) == "TOO_SLOW"


async def test_memory_and_time_are_bounded_even_inside_one_function(file):
    stuck = "SELECT instr(printf('%.*c', 9000000, 'a'), printf('%.*c', 4000000, 'a') || 'b')"
    async with executor(db=file) as db:
        assert kind(await db.failure("SELECT length(randomblob(500000000))")) == "TOO_BIG"
        assert kind(await db.failure(stuck, statement_seconds=0.1)) == "TOO_SLOW"


async def test_a_worker_that_dies_early_is_not_called_slow(file, monkeypatch):
    monkeypatch.setattr("assay_executor.file_session.KILL_AFTER_SECONDS", -99.9)
    async with executor(db=file) as db:
        assert kind(await db.failure(ENDLESS.format("count(*)"), statement_seconds=100)) == "INTERRUPTED"


def test_plans(file):
    def plan(statement, **options):
        return cells(worker.perform(file, LIMITS, statements.explain, Explain(statement=statement, **options), LIMITS))

    assert ["  SCAN boxes_rowid"] in plan("SELECT (SELECT sum(nodeno) FROM boxes_rowid) FROM crate WHERE id = :id")
    assert plan("SELECT * FROM crate", analyze=True)[0][:2] == ["Execution Time", "4"]
    assert failure_of(lambda: plan("SELECT ?", analyze=True)) == "OTHER"
    assert failure_of(lambda: plan("SELECT 1", hypothetical_indexes=["x"])) == "NOT_AVAILABLE"


def test_profiles(file, monkeypatch):
    def profile(name):
        return worker.perform(file, LIMITS, profile_table, Profile(name=name), (), LIMITS)

    assert cells(profile("words")) == [["body", "", "1", "0", "1"]]
    assert cells(profile("crate"))[0] == ["id", "INT", "4", "0", "4"]
    assert failure_of(profile, "nope") == "IDENTIFIER"
    create_sqlite(file, f"CREATE TABLE big AS {ENDLESS.format('i')} LIMIT 1000")
    monkeypatch.setattr("assay_executor.profile.MAX_ROWS", 400)
    assert profile("big").notes[0].startswith("A sample of 400 rows: runs")


@contextmanager
def read_only_copy(*files):
    """The first file's copy, in a folder that this process may not write to, even if it is root's."""
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        copies = [shutil.copy(file, folder) for file in files]
        Path(folder).chmod(0o555)
        os.seteuid(user or 65534)
        try:
            yield copies[0]
        finally:
            os.seteuid(user)


def test_wal_databases_show_every_row(file):
    count = "SELECT count(*) FROM crate"
    with closing(sqlite3.connect(file)) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; INSERT INTO crate VALUES (5, 'e', 50)")
        assert cells(read(file, count)) == [["5"]]
        with read_only_copy(file, f"{file}-wal") as copy:
            assert cells(read(copy, count)) == [["5"]]
    with read_only_copy(file) as copy:
        assert cells(read(copy, count)) == [["5"]]


def test_a_change_during_a_read_without_locks_is_noticed(file):
    create_sqlite(file, "PRAGMA journal_mode = WAL")
    with read_only_copy(file) as copy:

        def change(_):
            os.seteuid(os.getuid())
            os.utime(copy, (0, 0))

        assert failure_of(worker.perform, copy, LIMITS, change) == "INTERRUPTED"
