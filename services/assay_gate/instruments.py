"""What is counted of calls. It follows from records once they are committed, so a call asked for again counts once."""

import asyncio
from collections.abc import Iterable

import structlog

from assay_gate.account import Account
from assay_proto.internal.v1.gate_service_pb2 import Settlement
from assay_proto.v1.audit_service_pb2 import Record, RecordKind
from assay_proto.v1.result_pb2 import DenialReason, Outcome
from assay_runtime.operations import Operation
from assay_runtime.telemetry import Counter, Histogram, label, labels, measuring

log = structlog.get_logger()

WRITE_FAILURES = Counter("assay.audit.write_failures", "{failure}", "Attempts to commit to the audit that failed.")

_CALLS = Counter(
    "assay.calls", "{call}", "Calls settled.", operation=[each.value for each in Operation], outcome=labels(Outcome)
)
_DENIALS = Counter("assay.denials", "{call}", "Calls denied.", reason=labels(DenialReason))
_REPAIRS = Counter("assay.repairs", "{repair}", "Repairs charged to runs for statements that were wrong.")
_DATABASE_TIME = Histogram("assay.database.time", "s", "How long each call kept its database busy.")


def committed(accounts: Iterable[Account]) -> None:
    for account in accounts if measuring() else ():
        _REPAIRS.add(sum(settlement.spent.repairs for settlement in account.settlements.values()))
        for record in account.records:
            if record.kind == RecordKind.RECORD_KIND_OUTCOME:
                _count(record, account.grant.terms.connection)


def log_settlement(call: asyncio.Task[Settlement]) -> None:
    """A call that went well is in the audit alone."""
    if not call.cancelled() and not call.exception() and (settlement := call.result()).outcome != Outcome.OUTCOME_OK:
        denial = {"reason": label(DenialReason, settlement.denial.reason)} if settlement.HasField("denial") else {}
        log.info("call answered", outcome=label(Outcome, settlement.outcome), **denial)


def _count(record: Record, connection: str) -> None:
    _CALLS.add(operation=record.operation, outcome=label(Outcome, record.outcome))
    if record.outcome == Outcome.OUTCOME_DENIED:
        _DENIALS.add(reason=record.reason.removeprefix("DENIAL_REASON_").lower())
    if record.database_seconds:  # and so the connection is one that an executor has
        _DATABASE_TIME.record(record.database_seconds, {"connection": connection})
