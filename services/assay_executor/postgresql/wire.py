"""Talks to libpq directly, where psycopg's cursors would convert values or lose an empty result's columns.

Cancelling leaves the connection busy. Whoever owns it then calls `hang_up`.
"""

from contextlib import suppress
from typing import Any

from psycopg import AsyncConnection, errors, generators, pq, waiting
from psycopg.pq.abc import PGconn, PGresult

Connection = AsyncConnection[Any]

# Set as each transaction begins, so that a statement that was cancelled at its cap can be recovered from.
SAVEPOINT = "assay"
CANCEL_SECONDS = 2.0


async def flush(pgconn: PGconn) -> None:
    if pgconn.flush():
        await waiting.wait_async(generators.send(pgconn), pgconn.socket, interval=1)


async def next_result(pgconn: PGconn) -> PGresult | None:
    if pgconn.is_busy():
        result: PGresult | None = await waiting.wait_async(generators.fetch(pgconn), pgconn.socket, interval=1)
        return result
    return pgconn.get_result()


async def finish(pgconn: PGconn, result: PGresult | None) -> None:
    """Read to the end of what was sent, starting from `result`, and raise its error if it had one."""
    failed = None
    try:
        while result:
            if result.status == pq.ExecStatus.FATAL_ERROR:
                failed = failed or errors.error_from_result(result)
            result = await next_result(pgconn)
    except errors.OperationalError as error:  # a server that ends the session has said why just before
        failed = failed or error
    if failed:
        raise failed


async def run_script(connection: Connection, script: str) -> None:
    """Run several statements of Assay's own in one round trip."""
    pgconn = connection.pgconn
    pgconn.send_query(script.encode())
    await flush(pgconn)
    await finish(pgconn, await next_result(pgconn))


async def hang_up(connection: Connection) -> None:
    """End the session and any statement in it. In mid-transaction, a pooler drops its server connection too."""
    try:
        if connection.pgconn.transaction_status == pq.TransactionStatus.ACTIVE:
            with suppress(errors.Error):
                await connection.cancel_safe(timeout=CANCEL_SECONDS)
    finally:
        await connection.close()
