"""Talks to libpq directly, where psycopg's cursors would convert values or lose an empty result's columns.

Cancelling leaves the connection busy. Whoever owns it then calls `hang_up`.
"""

from contextlib import suppress
from typing import Any

from psycopg import AsyncConnection, errors, generators, pq, waiting
from psycopg.pq.abc import PGconn, PGresult

# Set as each transaction begins, so that a statement that was cancelled at its cap can be recovered from.
SAVEPOINT = "assay"
CANCEL_SECONDS = 2.0
_KEPT = b"assay_look_up"


class Connection(AsyncConnection[Any]):
    # Whether the session is this connection's alone. A pooler's is shared with other clients.
    private = False
    # Whether `kept_query` has left its statement prepared.
    keeps_query = False


async def flush(pgconn: PGconn) -> None:
    if pgconn.flush():
        await waiting.wait_async(generators.send(pgconn), pgconn.socket, interval=1)


async def next_result(pgconn: PGconn) -> PGresult | None:
    if pgconn.is_busy():
        result: PGresult | None = await waiting.wait_async(generators.fetch(pgconn), pgconn.socket, interval=1)
        return result
    return pgconn.get_result()


async def finish(pgconn: PGconn, result: PGresult | None) -> bytes | None:
    """Read to the end of what was sent, starting from `result`. Raise its error, or give the last row's first value."""
    failed = value = None
    try:
        while result:
            if result.status == pq.ExecStatus.FATAL_ERROR:
                failed = failed or errors.error_from_result(result)
            elif result.ntuples:
                value = result.get_value(0, 0)
            result = await next_result(pgconn)
    except errors.OperationalError as error:  # a server that ends the session has said why just before
        failed = failed or error
    if failed:
        raise failed
    return value


async def run_script(connection: Connection, script: str) -> bytes | None:
    """Run several statements of Assay's own in one round trip."""
    connection.pgconn.send_query(script.encode())
    return await _answer(connection.pgconn)


async def kept_query(connection: Connection, query: str, parameter: str) -> str:
    """The value of the one query that a private session keeps prepared, since it costs more to plan than to run."""
    pgconn = connection.pgconn
    if connection.private and not connection.keeps_query:
        pgconn.send_prepare(_KEPT, query.encode())
        await _answer(pgconn)
        connection.keeps_query = True
    if connection.keeps_query:
        pgconn.send_query_prepared(_KEPT, [parameter.encode()])
    else:
        pgconn.send_query_params(query.encode(), [parameter.encode()])
    return (await _answer(pgconn) or b"").decode(errors="replace")


async def _answer(pgconn: PGconn) -> bytes | None:
    await flush(pgconn)
    return await finish(pgconn, await next_result(pgconn))


async def hang_up(connection: Connection) -> None:
    """End the session and any statement in it. In mid-transaction, a pooler drops its server connection too."""
    try:
        if connection.pgconn.transaction_status == pq.TransactionStatus.ACTIVE:
            with suppress(errors.Error):
                await connection.cancel_safe(timeout=CANCEL_SECONDS)
    finally:
        await connection.close()
