"""SQL Server and Oracle have no server here, so their path runs on the engines that have one."""

import socket
import sqlite3
import struct
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import psycopg
import pytest
from sqlalchemy import create_engine
from sqlalchemy.dialects.sqlite.base import SQLiteDialect
from sqlalchemy.exc import OperationalError

from assay_executor.addresses import describe, identify
from assay_executor.engine import Target
from assay_executor.inspected import engine as inspected
from assay_executor.inspected.entities import exact
from assay_proto.internal.v1.inventory_pb2 import SchemaRead
from assay_proto.v1.schema_pb2 import ENTITY_KIND_TABLE, ENTITY_KIND_VIEW
from assay_runtime.errors import SetupError
from assay_runtime.isolation import WorkerDied
from assay_runtime.settings.connection import LimitSettings
from tests.support import mysql
from tests.support.databases import CRATES, create_sqlite
from tests.support.executors import kind
from tests.support.programs import free_port
from tests.support.surveys import count, entities_in, failure, schema, types

SCRIPT = f"""{CRATES}
CREATE TABLE bay (a int, b int, code varchar(9) DEFAULT 'x' NOT NULL, PRIMARY KEY (b, a), UNIQUE (code));
CREATE TABLE seal (x int, y int, FOREIGN KEY (y, x) REFERENCES bay (b, a));
CREATE INDEX by_qty ON crate (qty, id);
CREATE VIEW heavy AS SELECT id FROM crate;
"""
BROKEN = "CREATE TABLE gone (a int); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone"


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    async def call(function, *arguments, **_):
        return function(*arguments)

    monkeypatch.setattr(inspected, "isolated", call)


class Live(inspected.Inspected):
    def __init__(self, driver, opener, *names):
        super().__init__(Target("shop", "", ()))
        self.driver, self._opener, self._names = driver, opener, names

    def connect(self, connect_seconds, statement_seconds):
        return self._opener()

    def schemas(self, connection):
        return self._names

    async def capture(self):
        """The server, and the entities by name."""
        async with self.session("call", LimitSettings(statement_seconds=50).message()) as session:
            parts = [part async for part in session.read_schema(SchemaRead())]
        return parts[-1].server, {entity.name: entity for entity in entities_in(parts)}


@pytest.fixture
def sqlite(tmp_path):
    return Live("sqlite", partial(sqlite3.connect, create_sqlite(tmp_path / "a.db", SCRIPT + BROKEN)), "main")


@pytest.fixture
def mariadb():
    name = mysql.server().create_database(SCRIPT + BROKEN)
    return Live("mysql+pymysql", partial(mysql.server().connect, name), name)


@pytest.fixture
def postgresql(postgres):
    return Live("postgresql+psycopg", partial(psycopg.connect, postgres.create_database(SCRIPT)), "public")


@pytest.mark.parametrize("name", ["sqlite", "mariadb", "postgresql"])
async def test_a_live_schema_is_read_and_a_broken_view_aborts_nothing(name, request):
    server, found = await request.getfixturevalue(name).capture()
    crate, bay, [key] = found["crate"], found["bay"], found["seal"].foreign_keys
    assert (server.search_path, server.version[0].isdigit()) == ([crate.schema], True)
    assert (crate.kind, found["heavy"].kind) == (ENTITY_KIND_TABLE, ENTITY_KIND_VIEW)
    assert ([*types(crate)], types(crate)["label"]) == (["id", "label", "qty"], "TEXT")
    assert (count(crate), crate.note) == (None, "")
    assert {index.name: index.parts for index in crate.indexes} == {"by_qty": ["qty", "id"]}
    assert [(each.fields, each.primary) for each in bay.keys] == [(["b", "a"], True), (["code"], False)]
    assert (bay.fields[2].nullable, bay.fields[2].default_expression[:3]) == (False, "'x'")
    assert (key.fields, key.target_fields) == (["y", "x"], ["b", "a"])
    assert (key.target_schema, key.target_name) == (bay.schema, "bay")
    assert name == "postgresql" or found["broken"].note.startswith("Its fields are unknown")


async def test_other_schemas_comments_expressions_and_unknown_types(postgres):
    url = postgres.create_database(f"""{CRATES}
        CREATE SCHEMA "My.Depot"; CREATE SCHEMA empty;
        CREATE TABLE "My.Depot"."Seal" (crate int REFERENCES crate, tag text COLLATE "C", at pg_lsn);
        CREATE UNIQUE INDEX by_tag ON "My.Depot"."Seal" (crate, lower(tag)) WHERE crate > 1;
        COMMENT ON TABLE "My.Depot"."Seal" IS 'tamper seals'; COMMENT ON COLUMN "My.Depot"."Seal".tag IS 'printed';
    """)
    _, found = await Live("postgresql+psycopg", partial(psycopg.connect, url), "My.Depot", "empty").capture()
    [seal] = found.values()
    assert (seal.schema, seal.comment, seal.fields[1].comment) == ("My.Depot", "tamper seals", "printed")
    assert types(seal) == {"crate": "INTEGER", "tag": "TEXT", "at": ""}
    assert [(key.target_schema, key.target_name) for key in seal.foreign_keys] == [("public", "crate")]
    assert [(*index.parts, index.predicate) for index in seal.indexes] == [("crate", "lower(tag)", "(crate > 1)")]


@pytest.mark.parametrize(
    ("step", "lost", "expected"), [("get_columns", True, "UNREACHABLE"), ("get_table_names", False, "OTHER")]
)
async def test_a_capture_fails_rather_than_come_back_empty(sqlite, monkeypatch, step, lost, expected):
    error = OperationalError("a statement", {}, Exception("refused"), connection_invalidated=lost)
    monkeypatch.setattr(SQLiteDialect, step, Mock(side_effect=error))
    failed = await failure(sqlite.capture())
    assert (kind(failed), failed.message) == (expected, "The schema could not be read: refused")


async def test_a_worker_that_dies_is_reported(sqlite, monkeypatch):
    monkeypatch.setattr(inspected, "isolated", Mock(side_effect=WorkerDied))
    assert kind(await failure(sqlite.capture())) == "INTERRUPTED"


@pytest.mark.parametrize(("scheme", "start"), [("mssql", "DB-Lib error"), ("oracle", "DPY-6005")])
async def test_an_unreachable_host_is_named_in_the_drivers_words_without_the_password(scheme, start):
    failed = await failure(schema(f"{scheme}://reader:refused@127.0.0.1:{free_port()}/shop"))
    assert kind(failed) == "UNREACHABLE"
    assert failed.message.startswith(f"Could not connect: {start}")
    assert "Connection ***" in failed.message


@pytest.mark.parametrize(("parameters", "sent"), [("", False), ("?encryption=off", True)])
async def test_sql_server_gets_no_login_in_the_clear_unless_the_address_allows_it(parameters, sent):
    def answer(listener):
        options = bytes([0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 255, 15, 0, 0, 0, 0, 0, 2])  # PRELOGIN: no encryption here
        with listener, listener.accept()[0] as client:
            client.recv(4096)
            client.sendall(struct.pack(">BBHHBB", 4, 1, 8 + len(options), 0, 1, 0) + options)
            return client.recv(4096)

    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(30)
    with ThreadPoolExecutor() as threads:
        url = f"mssql://reader:secret@127.0.0.1:{listener.getsockname()[1]}/shop{parameters}"
        login = threads.submit(answer, listener)
        assert kind(await failure(schema(url))) == "UNREACHABLE"
        assert ("reader".encode("utf-16-le") in login.result()) == sent


@pytest.mark.parametrize("scheme", ["mssql", "oracle"])
def test_schemas_keep_the_catalogs_spelling(scheme):
    row, url = identify(f"{scheme}://reader@127.0.0.1/shop")
    engine, names = row.engine()(row.parse(url, Path())), ["SHOP", "Mixed", "lower", "a.b"]
    connection = Mock(dialect=create_engine(f"{engine.driver}://").dialect)
    connection.exec_driver_sql().scalars.return_value = names
    assert [exact(connection, name) for name in engine.schemas(connection)] == names


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("mssql://u:zq@h/d?encrypt=zq", "encryption=require"),
        ("oracle://u:zq@h/d?protocol=zq", "protocol=tcp"),
        ("oracle://u:zq@h", "service name"),
    ],
)
def test_an_address_that_cannot_be_honoured_is_refused(text, problem):
    with pytest.raises(SetupError, match=problem) as raised:
        describe(text, Path())
    assert "zq" not in str(raised.value)
