"""Takes readings through the executor's engines, and plants incidents for them to find."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path

import psycopg

from assay_executor.addresses import identify
from assay_runtime.settings.connection import LimitSettings
from tests.support.databases import create_sqlite
from tests.support.postgres import execute
from tests.support.programs import eventually


def is_postgresql(url):
    return url.startswith("postgresql:")


def kinds(url):
    return identify(url)[0].engine().readings


@asynccontextmanager
async def engine_session(url, **limits):
    row, address = identify(url)
    with closing(row.engine()(row.parse(address, Path()))) as engine:
        async with engine.session("test", LimitSettings(statement_seconds=60, **limits).message()) as session:
            yield session


async def take(url, kind, **limits):
    async with engine_session(url, **limits) as session:
        return await session.monitor(kind)


def as_dicts(result):
    names = [column.name for column in result.columns]
    return [
        {name: cell.text if cell.HasField("text") else None for name, cell in zip(names, row.cells, strict=True)}
        for row in result.rows
    ]


async def rows(url, kind):
    return as_dicts(await take(url, kind))


def run_fix(url, fix):
    """Run statement by statement, as a shell would, since CONCURRENTLY and VACUUM refuse a transaction."""
    if not is_postgresql(url):
        create_sqlite(url, fix)
        return
    for statement in fix.split("; "):
        execute(url, statement)


def new_role(url, setup=""):
    """The name of a new role and its URL for this database. `setup` has `{role}` for the name."""
    role = f"role_{uuid.uuid4().hex[:12]}"
    execute(url, f"CREATE ROLE {role} LOGIN; {setup.replace('{role}', role)}")
    return role, url.replace("postgres@", f"{role}@")


@contextmanager
def queued(url, holder, *waiters):
    """Leaves `holder` idle in its transaction, with each of `waiters` queued in turn. Gives all of their pids."""
    with ExitStack() as stack:
        sessions = [stack.enter_context(closing(psycopg.connect(url, autocommit=True))) for _ in (holder, *waiters)]
        pids = [session.info.backend_pid for session in sessions]
        threads = stack.enter_context(ThreadPoolExecutor(len(sessions)))
        stack.callback(execute, url, "SELECT pg_terminate_backend(unnest(%s::int[]))", [pids[::-1]])
        sessions[0].execute("BEGIN")
        sessions[0].execute(holder)
        for session, pid, statement in zip(sessions[1:], pids[1:], waiters, strict=True):
            threads.submit(session.execute, statement)
            eventually(lambda pid=pid: execute(url, "SELECT 1 FROM pg_locks WHERE pid = %s AND NOT granted", [pid]))
        yield pids
