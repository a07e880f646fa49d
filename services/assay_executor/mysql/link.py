"""One call's connection: bounded, read-only, and never used again, so no variable or lock can outlive the call.

Everything here blocks. It is the only module that reaches past PyMySQL's public interface, which can neither give a
column's character set nor leave a result unread.
"""

import math
import re
import socket
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from typing import Any

import pymysql
from pymysql.constants import FIELD_TYPE

from assay_executor.engine import GO_SECONDS, ActionFailed, Target, too_slow
from assay_executor.mysql.failures import failure
from assay_executor.rows import as_text
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_TOO_BIG, FAILURE_KIND_UNREACHABLE, Column
from assay_runtime.limits import MAX_RESULT_BYTES

CONNECT_SECONDS = 5.0
_YEAR = 365 * 86400
_MAX_PACKET_BYTES = 2**24 - 1
_BINARY = 63
_TYPE_NAMES = {number: name.lower() for name, number in vars(FIELD_TYPE).items() if name.isupper()} | {
    1: "tinyint",
    2: "smallint",
    3: "int",
    8: "bigint",
    9: "mediumint",
    246: "decimal",
    247: "enum",
    15: "varchar",
    249: "text",
    250: "text",
    251: "text",
    252: "text",
    253: "varchar",
    254: "char",
}
_BINARY_NAMES = {"varchar": "varbinary", "char": "binary", "text": "blob"}
BINARY_TYPES = {*_BINARY_NAMES.values(), "bit", "geometry", "vector"}
# These change what a statement means, so the server's choice stands. The others are switched off, since some change
# how its text is read (ANSI_QUOTES, NO_BACKSLASH_ESCAPES, ORACLE, MSSQL), and the gate has read it the default way.
_KEPT_MODES = ("ONLY_FULL_GROUP_BY", "NO_UNSIGNED_SUBTRACTION", "PIPES_AS_CONCAT", "ALLOW_INVALID_DATES")
_SERVER = "SELECT @@hostname, @@port, @@server_id"


class Oversized(ActionFailed):
    """A row is larger than any result may be, and was not read."""


class _Connection(pymysql.connections.Connection):
    def _read_bytes(self, count: int) -> Any:
        if count >= _MAX_PACKET_BYTES:
            raise Oversized(FAILURE_KIND_TOO_BIG, "A row is over 16 MB.")
        return super()._read_bytes(count)  # type: ignore[misc]


class Link:
    def __init__(self, target: Target, tls: ssl.SSLContext | None, call_id: str, limits: Limits) -> None:
        self.limits = limits
        self.database = target.options.get("database", "")
        self.mariadb = False
        self._target, self._tls = target, tls
        self._label = "assay " + re.sub(r"[^\w/.-]", "_", call_id)
        self._connection: Any = None
        self._server: list[tuple[Any, ...]] = []
        self._at_work = False

    def open(self) -> None:
        self._connection = self._connect()
        self._connection._read_timeout = None  # from here the call's own deadline holds, through `interrupt`
        self.mariadb = "MariaDB" in self._connection.server_version
        self.query(f"SET SESSION {', '.join(f'{name} = {value}' for name, value in self._settings().items())}")
        # For the session, so that it still holds after a statement that commits.
        self.query("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        self.query("START TRANSACTION READ ONLY")
        self._server = self.query(_SERVER)

    def query(self, statement: str, *values: str) -> list[tuple[Any, ...]]:
        """All the rows of one of Assay's own statements, as text. Each `%s` takes a value."""
        _, rows = self.stream(statement % tuple(map(self._connection.escape, values)) if values else statement)
        return [tuple(None if value is None else as_text(value) for value in row) for row in rows]

    def stream(self, statement: str) -> tuple[list[Column], Iterator[tuple[bytes | None, ...]]]:
        """Rows are read as they are asked for. Leave any unread, and the link is good only for closing."""
        self._at_work, start = True, time.monotonic()
        try:
            self._connection.query(f"/* {self._label} */ {statement}", unbuffered=True)
        except pymysql.MySQLError:
            self._at_work = not self._connection.open
            raise
        result = self._connection._result
        return [_column(field) for field in getattr(result, "fields", ())], self._rows(result, start)

    def warnings(self) -> list[str]:
        """Those of the last statement, if it was read to its end."""
        if self._at_work or not self._connection._result.warning_count:
            return []
        return [message for level, _, message in self.query("SHOW WARNINGS") if level != "Note"]

    def interrupt(self) -> None:
        """Wake the thread that waits for the server, and let it send nothing more. Any thread may call this."""
        with suppress(AttributeError, OSError):
            socket.socket.shutdown(self._connection._sock, socket.SHUT_RDWR)  # beneath TLS, which is not thread-safe

    def close(self) -> None:
        if not self._connection:
            return
        if result := self._connection._result:
            result.unbuffered_active = False  # or PyMySQL would read the rest
        self._connection.close()
        if self._at_work:
            with suppress(ActionFailed, pymysql.MySQLError):  # the server's own time limit still stands
                self._kill()

    def _rows(self, result: Any, start: float) -> Iterator[tuple[bytes | None, ...]]:
        while (row := result._read_rowdata_packet_unbuffered()) is not None:
            yield row
        self._at_work = False
        # Stopped at its limit, SLEEP() or BENCHMARK() returns a value, and the statement seems to have gone well.
        if time.monotonic() - start >= self.limits.statement_seconds and self._server:
            raise too_slow(self.limits)

    def _kill(self) -> None:
        """A server need not notice that its client has gone until it next sends a row."""
        with closing(self._connect()) as other, other.cursor() as cursor:
            cursor.execute(_SERVER)
            # Behind a load balancer this may be another server, where the number is somebody else's session.
            if [tuple(map(as_text, row)) for row in cursor.fetchall()] == self._server:
                cursor.execute(f"KILL QUERY {self._connection.thread_id():d}")

    def _connect(self) -> Any:
        options = self._target.options
        connection: Any = _Connection(
            host=options["host"],
            port=int(options["port"]),
            unix_socket=options.get("socket"),
            user=options.get("user"),
            password=(self._target.password or "").encode(),
            database=self.database or None,
            program_name=self._label,
            charset="utf8mb4",
            use_unicode=False,
            conv={},
            autocommit=None,
            local_infile=False,
            connect_timeout=CONNECT_SECONDS,
            read_timeout=CONNECT_SECONDS,
            ssl=self._tls,
            ssl_disabled=not self._tls,
            defer_connect=True,
        )
        connection._ssl_required &= options["tls"] != "preferred"
        connection.client_flag &= ~pymysql.constants.CLIENT.SSL  # it is set again if the server offers TLS
        try:
            connection.connect()
        except pymysql.MySQLError as error:
            raise failure(error, self.limits, connecting=True) from None
        except Exception as error:  # what answers is no MySQL server, or wants a plugin that is not installed
            raise ActionFailed(FAILURE_KIND_UNREACHABLE, f"The MySQL handshake failed: {error}") from None
        return connection

    def _settings(self) -> dict[str, object]:
        seconds = min(max(self.limits.statement_seconds, 0.001), _YEAR / 12)  # 0 would mean no limit
        modes = ", ".join(f"IF(FIND_IN_SET('{mode}', @@sql_mode), '{mode}', NULL)" for mode in _KEPT_MODES)
        # Whole seconds. Below the statement's limit, or waiting for a lock would be blamed on the statement.
        lock = max(1, int(min(self.limits.lock_seconds, seconds * 0.9)))
        # Ends the session of an executor that has frozen, between statements or while rows are being sent.
        patience = math.ceil(seconds + GO_SECONDS)
        own = (
            {"max_statement_time": f"{seconds:.3f}", "max_recursive_iterations": 2**32 - 1}
            if self.mariadb
            else {"max_execution_time": math.ceil(seconds * 1000), "cte_max_recursion_depth": 2**32 - 1}
        )
        return {
            **own,
            "sql_mode": f"CONCAT_WS(',', {modes})",
            "sql_quote_show_create": 1,  # so that stored expressions come with their columns in backticks
            "lock_wait_timeout": lock,
            "innodb_lock_wait_timeout": lock,
            "wait_timeout": patience,
            "net_write_timeout": patience,
            # Like MariaDB's limit on recursion, each of these would cut an answer short without an error.
            "sql_select_limit": 2**64 - 1,
            "group_concat_max_len": MAX_RESULT_BYTES,
        }


def tls_context(options: Mapping[str, str]) -> ssl.SSLContext | None:
    mode = options["tls"]
    if mode == "disabled":
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = mode == "verify_identity"
    try:
        if not mode.startswith("verify"):
            context.verify_mode = ssl.CERT_NONE
        elif "ca" in options:
            context.load_verify_locations(options["ca"])
        else:
            context.load_default_certs()
        if "cert" in options:
            context.load_cert_chain(options["cert"], options.get("key"), password="")
    except OSError as error:
        raise ActionFailed(FAILURE_KIND_UNREACHABLE, f"Cannot load ssl-ca, ssl-cert or ssl-key: {error}") from None
    return context


def _column(field: Any) -> Column:
    name = _TYPE_NAMES.get(field.type_code, "")
    return Column(name=field.name, type=_BINARY_NAMES.get(name, name) if field.charsetnr == _BINARY else name)
