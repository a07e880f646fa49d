"""Sorts PostgreSQL's errors by SQLSTATE, since their text depends on the server's language."""

import psycopg

from assay_executor.engine import ActionFailed, too_slow
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits

_QUERY_CANCELED = "57014"
# A whole code is looked for first, then its two-character class.
_CODES = {
    # 08P01 is what a statement with $1 and no value gets.
    kinds.FAILURE_KIND_SYNTAX: "42 08P01",
    kinds.FAILURE_KIND_IDENTIFIER: "42P01 42702 42703 42704 42712 42883 42P09 3D 3F",
    kinds.FAILURE_KIND_TYPE: "22 42725 42804 42809 42846 42P08 42P18 42P21 42P22",
    kinds.FAILURE_KIND_TOO_BIG: "53100 53200 53400 54",
    kinds.FAILURE_KIND_PERMISSION: "42501",
    kinds.FAILURE_KIND_READ_ONLY: "25 2D",
    kinds.FAILURE_KIND_UNREACHABLE: "08 28 58",
    kinds.FAILURE_KIND_LOCKED: "55P03 40P01",
    kinds.FAILURE_KIND_BUSY: "53",
    # 40001 is how a standby cancels a statement that holds up recovery.
    kinds.FAILURE_KIND_INTERRUPTED: "40 57 25P03 72",
}
_KINDS = {code: kind for kind, codes in _CODES.items() for code in codes.split()}


def failure(error: psycopg.Error, limits: Limits, seconds: float) -> ActionFailed:
    """What an error means, in a session that has been open for so many seconds."""
    code, said = error.sqlstate or "", error.diag
    # A timeout and a DBA's pg_cancel_backend have the same code.
    if code == _QUERY_CANCELED and seconds >= limits.statement_seconds:
        return too_slow(limits, code)
    kind = _KINDS.get(code) or _KINDS.get(code[:2], kinds.FAILURE_KIND_OTHER)
    ended = (said.severity_nonlocalized or said.severity) in ("FATAL", "PANIC")
    lost = not code and isinstance(error, psycopg.OperationalError)
    if lost or (ended and kind != kinds.FAILURE_KIND_INTERRUPTED):
        kind = kinds.FAILURE_KIND_UNREACHABLE
    # DETAIL and CONTEXT are left out: they can quote rows and function bodies that the statement did not select.
    message = said.message_primary or " ".join(str(error).split())
    return ActionFailed(kind, f"{message}\nHint: {said.message_hint}" if said.message_hint else message, code)
