"""Lends connections, each inside a bounded, read-only transaction that is always rolled back.

Every setting is local to that transaction, so it works behind PgBouncer and leaks to no other client. psycopg's own
pool connects in the background, where a wrong password shows only as a timeout; this one connects for the caller.
"""

import asyncio
import json
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg import pq
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.json import set_json_loads

from assay_executor.engine import GO_SECONDS, Target
from assay_executor.postgresql import wire
from assay_executor.rows import as_text
from assay_proto.v1.limits_pb2 import Limits

# Shorter than any firewall's patience with a silent connection.
IDLE_SECONDS = 60.0
ROLLBACK_SECONDS = 2.0
_MAX_MILLISECONDS = 2**31 - 1
# Whatever a function prepares is from SQL, so it cannot pass for the query that the session keeps.
_RESET = """ROLLBACK;
SELECT pg_catalog.array_agg(from_sql), pg_catalog.pg_advisory_unlock_all() FROM pg_catalog.pg_prepared_statement()"""
_DEFAULTS = {"connect_timeout": "5", "keepalives_idle": "5", "keepalives_interval": "2", "tcp_user_timeout": "10000"}


@dataclass(eq=False)
class _Link:
    connection: wire.Connection
    # What this server needs besides the settings that every transaction has.
    settings: dict[str, str]


class Pool:
    """The connection's slots bound how many are lent at once."""

    def __init__(self, target: Target) -> None:
        self._options: dict[str, Any] = {
            **_DEFAULTS,
            **target.options,
            "password": target.password,
            "application_name": "assay",
            "client_encoding": "UTF8",
        }
        self._idle: dict[_Link, asyncio.TimerHandle] = {}
        self._closed = False

    @asynccontextmanager
    async def transaction(self, call_id: str, limits: Limits) -> AsyncIterator[wire.Connection]:
        link = await self._begin(_settings(call_id, limits))
        try:
            yield link.connection
        finally:
            await self._end(link)

    def close(self) -> None:
        self._closed = True
        for link in list(self._idle):
            self._drop(link)

    async def _begin(self, settings: dict[str, str]) -> _Link:
        """Beginning is also the test of an idle connection, and the only step that is ever tried again."""
        while self._idle:
            link, timer = self._idle.popitem()
            timer.cancel()
            with suppress(psycopg.Error):
                return await _begun(link, settings)
        return await _begun(await self._connect(), settings)

    async def _connect(self) -> _Link:
        connection = await wire.Connection.connect(autocommit=True, prepare_threshold=None, **self._options)
        try:
            cursor = await connection.execute("SELECT pg_catalog.version(), pg_catalog.pg_backend_pid()")
            [(version, pid)] = await cursor.fetchall()
        except BaseException:
            await connection.close()
            raise
        connection.private = pid == connection.info.backend_pid  # a pooler makes up process ids
        link = _Link(connection, {})
        if connection.info.server_version >= 140000 and "linux" in version:  # other systems may refuse the setting
            link.settings["client_connection_check_interval"] = "250"
        if connection.info.parameter_status("server_encoding") == "SQL_ASCII":
            _take_any_bytes(link)
        return link

    async def _end(self, link: _Link) -> None:
        try:
            # libpq refuses to send on a connection that is busy or broken, and that one is hung up.
            with suppress(psycopg.Error, TimeoutError):
                async with asyncio.timeout(ROLLBACK_SECONDS):
                    await _reset(link.connection)
                if not self._closed:
                    self._idle[link] = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._drop, link)
        finally:
            if link not in self._idle:
                await wire.hang_up(link.connection)

    def _drop(self, link: _Link) -> None:
        self._idle.pop(link).cancel()
        link.connection.pgconn.finish()


def _settings(call_id: str, limits: Limits) -> dict[str, str]:
    patience = _milliseconds(limits.statement_seconds + GO_SECONDS)
    return {
        "application_name": f"assay {call_id}",
        "statement_timeout": _milliseconds(limits.statement_seconds),
        # Below the statement's limit, or waiting for a lock would be blamed on the statement.
        "lock_timeout": _milliseconds(min(limits.lock_seconds, limits.statement_seconds * 0.9)),
        # These two end the session of an executor that has frozen, between statements or while rows are being sent.
        "idle_in_transaction_session_timeout": patience,
        "tcp_user_timeout": patience,
        # The gate parsed the statement this way. Otherwise '\' would not end where the gate saw it end.
        "standard_conforming_strings": "on",
        "extra_float_digits": "1",
        "DateStyle": "ISO",
    }


def _milliseconds(seconds: float) -> str:
    return str(max(1, math.ceil(min(seconds * 1000, _MAX_MILLISECONDS))))  # 0 would mean no limit


async def _reset(connection: wire.Connection) -> None:
    """Session locks and prepared statements outlive a rollback. A pooler's session may hold other clients' too."""
    prepared = await wire.run_script(connection, _RESET)
    if connection.private and prepared != (b"{f}" if connection.keeps_query else None):
        await wire.run_script(connection, "DEALLOCATE ALL")
        connection.keeps_query = False


async def _begun(link: _Link, settings: dict[str, str]) -> _Link:
    connection = link.connection
    try:
        quote = pq.Escaping(connection.pgconn).escape_literal
        # Unlike SET LOCAL, set_config makes one entry in pg_stat_statements whatever its values are.
        calls = ", ".join(
            f"pg_catalog.set_config('{name}', {quote(value.encode()).decode()}, true)"
            for name, value in (settings | link.settings).items()
        )
        script = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT {calls}; SAVEPOINT {wire.SAVEPOINT}"
        await wire.run_script(connection, script)
    except BaseException:
        await connection.close()
        raise
    return link


class _AnyBytes(Loader):
    def load(self, data: Buffer) -> str:
        return as_text(bytes(data))


def _take_any_bytes(link: _Link) -> None:
    """A SQL_ASCII database holds bytes of any encoding, and refuses to send a UTF8 client those that are not UTF-8."""
    link.settings["client_encoding"] = "SQL_ASCII"
    for type_name in ("text", "varchar", "bpchar", "name", '"char"', 0):
        link.connection.adapters.register_loader(type_name, _AnyBytes)
    set_json_loads(_load_json, link.connection)


def _load_json(data: Any) -> Any:
    return json.loads(str(data, errors="replace"))
