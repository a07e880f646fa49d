"""The gate's verdict on a statement, from a real catalog, with no services in between."""

import sqlite3
from contextlib import asynccontextmanager, closing

import psycopg

from assay_executor.postgresql import catalog as postgresql_catalog
from assay_executor.sqlite import catalog as sqlite_catalog
from assay_gate import guard
from assay_proto.internal.v1.action_pb2 import Action, Read
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts
from assay_proto.v1.result_pb2 import Denial, DenialReason, Failure
from assay_runtime.settings.connection import ConnectionSettings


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
            sqlite = self.dialect == "sqlite"
            facts = (sqlite_catalog if sqlite else postgresql_catalog).look_up(self.connection, names)
            facts = facts if sqlite else await facts
        return await guard.judge(action, inspection, facts, self.dialect, "shop", self.settings)

    async def word(self, action):
        """GO, SYNTAX, or the reason for the denial."""
        verdict = await self.verdict(action)
        if isinstance(verdict, Denial):
            return DenialReason.Name(verdict.reason).removeprefix("DENIAL_REASON_")
        return "SYNTAX" if isinstance(verdict, Failure) else "GO"

    async def run(self, statement):
        """The rows as the engine gives them, with no gate."""
        if self.dialect == "sqlite":
            return self.connection.execute(statement).fetchall()
        async with self.connection.transaction(force_rollback=True):
            return await (await self.connection.execute(statement)).fetchall()


@asynccontextmanager
async def judging(url, **settings):
    settings = ConnectionSettings(url=url, **settings)
    if url.startswith("postgresql:"):
        async with await psycopg.AsyncConnection.connect(url, autocommit=True) as connection:
            yield Judge(connection, "postgres", settings)
    else:
        with closing(sqlite3.connect(url)) as connection:
            yield Judge(connection, "sqlite", settings)
