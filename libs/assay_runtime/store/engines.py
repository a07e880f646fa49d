"""Turns the `store` setting into a SQLAlchemy engine whose commits are durable."""

import os
import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa
import tenacity

from assay_runtime.errors import SetupError
from assay_runtime.settings import Config, data_folder
from assay_runtime.store.migrate import version_table

POOL_SIZE = 4
# A schema that the operator chose need only be free itself. Public is there in every database, so it proves nothing.
_POSTGRESQL_TABLES = """
SELECT tablename FROM pg_tables
WHERE schemaname = current_schema() OR current_schema() = 'public' AND schemaname !~ '^(pg_|information_schema$)'
"""
_SQLITE_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"


def create_engine(config: Config, service: str) -> sa.Engine:
    setting = config.current.store
    if setting is None:
        return _sqlite(data_folder() / "assay.sqlite", service)
    try:
        url = sa.make_url(setting.get_secret_value())
    except sa.exc.ArgumentError, ValueError:
        url = sa.URL.create("")
    if url.get_backend_name() in ("postgresql", "postgres"):
        if "@" in (url.host or ""):
            raise SetupError("store: write any @ in the password as %40.")
        return _postgresql(url, service)
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return _sqlite(config.folder / Path(url.database).expanduser(), service)
    raise SetupError("store: expected postgresql://user@host/database or sqlite:///path.")


def _postgresql(url: sa.URL, service: str) -> sa.Engine:
    options = {"application_name": f"assay-{service}", "connect_timeout": "5", "tcp_user_timeout": "10000"}
    url = url.set(drivername="postgresql+psycopg", query={**options, **url.query})
    engine = sa.create_engine(
        url, connect_args={"autocommit": True}, pool_size=POOL_SIZE, max_overflow=0, hide_parameters=True
    )

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: sa.engine.interfaces.DBAPIConnection, _: object) -> None:
        _require_own(connection, _POSTGRESQL_TABLES, service)
        # Or a replica frozen inside a transaction would keep its row locks from the one that takes over.
        connection.cursor().execute("SET idle_in_transaction_session_timeout = '5s'")
        # Every query has its index. A plan made while a table was small would otherwise go on scanning it.
        connection.cursor().execute("SET enable_seqscan = off; SET enable_mergejoin = off; SET enable_hashjoin = off")
        connection.cursor().execute("SET jit = off")

    return engine


def _sqlite(path: Path, service: str) -> sa.Engine:
    try:
        # Never opened once it exists: closing any descriptor of a file drops this process's locks on it.
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        pass
    except OSError as error:
        raise SetupError(f"store: cannot create {path}: {error.strerror}.") from None
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        connect_args={"timeout": 10, "isolation_level": None},
        pool_size=POOL_SIZE,
        max_overflow=0,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    @tenacity.retry(  # the first switch to WAL does not wait for another process's lock
        retry=tenacity.retry_if_exception_message(match="database is locked"),
        wait=tenacity.wait_random(0, 0.05),
        stop=tenacity.stop_after_delay(10),
        reraise=True,
    )
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        _require_own(connection, _SQLITE_TABLES, service)
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")

    return engine


def _require_own(connection: Any, tables_query: str, service: str) -> None:
    """Before anything is written, since the likely mistake is to name the database that is to be investigated."""
    tables = {name for (name,) in connection.execute(tables_query)}
    if tables and tables.isdisjoint(map(version_table, (service, "orchestrator", "gate", "context"))):
        connection.close()
        raise SetupError(
            f"store: that database has other tables, such as {min(tables)!r}. Assay writes to its store, so give it "
            "an empty one. Databases to investigate go under `connections:`."
        )
