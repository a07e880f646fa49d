"""Runs one statement exactly as it is written, and keeps the server's own text for as many rows as fit."""

import re
from contextlib import suppress

from psycopg import errors, postgres, pq
from psycopg.pq.abc import PGresult

from assay_executor.engine import ActionFailed
from assay_executor.postgresql import wire
from assay_executor.rows import Page, as_text
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_READ_ONLY, FAILURE_KIND_SYNTAX, Column, Result

_TYPE_NAMES = {
    oid: name
    for info in postgres.types
    for oid, name in ((info.oid, info.regtype), (info.array_oid, f"{info.regtype}[]"))
}
_READS = ("select", "with", "values", "table", "show", "explain")
_OPENING = re.compile(r"--[^\n\r]*|/\*|\w+")
_COMMENT_EDGE = re.compile(r"/\*|\*/")


async def fetch(connection: wire.Connection, statement: str, limits: Limits) -> Result:
    """Rows arrive one at a time, and at the cap the statement is cancelled. Needs the session's savepoint."""
    if "\0" in statement:  # libpq would send only what comes before it
        raise ActionFailed(FAILURE_KIND_SYNTAX, "The statement holds a NUL character.")
    pgconn = connection.pgconn
    pgconn.send_query_params(statement.encode(), None)  # the extended protocol, which refuses a second statement
    pgconn.set_single_row_mode()
    await wire.flush(pgconn)

    page = Page(limits)
    first = row = await wire.next_result(pgconn)
    assert first is not None
    positions = range(first.nfields)
    too_long = limits.result_bytes + 1  # a longer value cannot be kept, so the rest of it is not worth decoding
    while row and row.status == pq.ExecStatus.SINGLE_TUPLE:
        values = [row.get_value(0, position) for position in positions]
        if not page.add([None if value is None else as_text(value[:too_long]) for value in values]):
            await _abandon(connection)
            break
        row = await wire.next_result(pgconn)
    else:
        await wire.finish(pgconn, row)
    return page.result(await _columns(connection, first))


def require_read(statement: str) -> None:
    """Refuse commands, since READ ONLY allows some that have effects: COPY ... TO PROGRAM, DO, LOCK, CHECKPOINT."""
    position = depth = 0
    while token := (_COMMENT_EDGE if depth else _OPENING).search(statement, position):
        position = token.end()
        depth += {"/*": 1, "*/": -1}.get(token[0], 0)
        if token[0].lower() in _READS:
            return
        if token[0][0] not in "-/*":
            break
    raise ActionFailed(FAILURE_KIND_READ_ONLY, f"Only reads are run: {', '.join(_READS).upper()}.")


async def _abandon(connection: wire.Connection) -> None:
    """Be rid of the rows past the cap. What has already arrived may be all of them, which saves a cancel request."""
    pgconn = connection.pgconn
    while not pgconn.is_busy() and pgconn.get_result():
        pass
    if pgconn.transaction_status == pq.TransactionStatus.ACTIVE:
        await connection.cancel_safe(timeout=wire.CANCEL_SECONDS)
        with suppress(errors.DatabaseError):  # whatever became of the later rows, the earlier ones stand
            await wire.finish(pgconn, await wire.next_result(pgconn))
    if pgconn.transaction_status == pq.TransactionStatus.INERROR:
        await wire.run_script(connection, f"ROLLBACK TO {wire.SAVEPOINT}")


async def _columns(connection: wire.Connection, header: PGresult) -> list[Column]:
    oids = [header.ftype(position) for position in range(header.nfields)]
    names = _TYPE_NAMES
    if unknown := [oid for oid in oids if oid not in names]:
        query = "SELECT oid, pg_catalog.format_type(oid, NULL) FROM pg_catalog.unnest(%s::pg_catalog.oid[]) AS oid"
        names = names | dict(await (await connection.execute(query, [unknown])).fetchall())
    return [Column(name=as_text(header.fname(n) or b""), type=names[oid]) for n, oid in enumerate(oids)]
