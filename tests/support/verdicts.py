"""The gate's verdict on a statement, from a real catalog, with no services in between."""

import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path

from assay_executor.duckdb import catalog as duckdb_catalog
from assay_executor.duckdb.worker import confined
from assay_executor.mysql import address as mysql_address
from assay_executor.mysql import catalog as mysql_catalog
from assay_executor.mysql.link import Link
from assay_executor.postgresql import catalog as postgresql_catalog
from assay_executor.postgresql import wire
from assay_executor.sqlite import catalog as sqlite_catalog
from assay_gate import guard
from assay_proto.internal.v1.action_pb2 import Action, Read
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts
from assay_proto.v1.result_pb2 import Denial, DenialReason, Failure
from assay_runtime.settings.connection import ConnectionSettings

CATALOGS = {"duckdb": duckdb_catalog, "mysql": mysql_catalog, "postgres": postgresql_catalog, "sqlite": sqlite_catalog}


def cases_in(path):
    """Each line of the file is a statement, under a heading that gives its verdict."""
    for line in path.read_text().splitlines():
        if line.startswith("# "):
            verdict = line[2:]
        else:
            yield verdict, line


class Judge:
    def __init__(self, connection, dialect, settings):
        self.connection, self.dialect, self.settings = connection, dialect, settings

    async def verdict(self, action):
        action = Action(read=Read(statement=action)) if isinstance(action, str) else action
        inspection = await guard.inspect(action, self.dialect)
        if inspection.refusal:
            return inspection.refusal
        facts = CatalogFacts()
        if names := inspection.names:
            facts = CATALOGS[self.dialect].look_up(self.connection, names)
            facts = await facts if self.dialect == "postgres" else facts
        return await guard.judge(action, inspection, facts, self.dialect, "shop", self.settings)

    async def word(self, action):
        """GO, SYNTAX, or the reason for the denial."""
        verdict = await self.verdict(action)
        if isinstance(verdict, Denial):
            return DenialReason.Name(verdict.reason).removeprefix("DENIAL_REASON_")
        return "SYNTAX" if isinstance(verdict, Failure) else "GO"

    async def run(self, statement):
        """The rows as the engine gives them, with no gate."""
        if self.dialect in ("sqlite", "duckdb"):
            return self.connection.execute(statement).fetchall()
        if self.dialect == "mysql":
            return self.connection.query(statement)
        async with self.connection.transaction(force_rollback=True):
            return await (await self.connection.execute(statement)).fetchall()


@asynccontextmanager
async def judging(url, **settings):
    settings = ConnectionSettings(url=url, **settings)
    if url.startswith("postgresql:"):
        async with await wire.Connection.connect(url, autocommit=True) as connection:
            yield Judge(connection, "postgres", settings)
    elif url.endswith(".duckdb"):
        with confined(url, settings.limits.message()) as connection:
            connection.execute("COMMIT")  # or one error would abort all that follows
            yield Judge(connection, "duckdb", settings)
    elif url.startswith("mysql:"):
        with closing(Link(mysql_address.parse(url, Path()), None, "test", settings.limits.message())) as link:
            link.open()
            yield Judge(link, "mysql", settings)
    else:
        with closing(sqlite3.connect(url)) as connection:
            yield Judge(connection, "sqlite", settings)
