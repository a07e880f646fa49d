"""What a record says of a call, and how a record is laid out in its row."""

from typing import Any

from assay_gate.outcomes import Ending
from assay_proto.internal.v1.gate_service_pb2 import Settlement
from assay_proto.internal.v1.grant_pb2 import Intent
from assay_proto.v1.audit_service_pb2 import Decision, Record, RecordKind
from assay_proto.v1.result_pb2 import DenialReason, FailureKind, Outcome
from assay_runtime.operations import Operation


def record_of(kind: RecordKind.ValueType, call_id: str, intent: Intent) -> Record:
    return Record(
        kind=kind,
        call_id=call_id,
        operation=intent.operation,
        statement=intent.statement,
        policy_version=intent.policy_version,
    )


def outcome_records(call_id: str, intent: Intent, ending: Ending, settlement: Settlement) -> list[Record]:
    """The record of the catalog read that the call needed, if any, and then its own."""
    record = record_of(RecordKind.RECORD_KIND_OUTCOME, call_id, intent)
    denied = settlement.HasField("denial") and not ending.started
    record.decision = Decision.DECISION_DENIED if denied else Decision.DECISION_ALLOWED
    record.outcome = settlement.outcome
    if settlement.HasField("denial"):
        record.reason = DenialReason.Name(settlement.denial.reason)
    if settlement.HasField("failure"):
        record.reason = FailureKind.Name(settlement.failure.kind)
    record.database_seconds = ending.database_seconds
    record.row_count = len(settlement.artifact.result.rows)
    record.result_digest = settlement.artifact.digest
    if ending.looked_up is None:
        return [record]
    look_up = Record(
        kind=RecordKind.RECORD_KIND_OUTCOME,
        call_id=call_id,
        operation=Operation.CATALOG_READ,
        statement=ending.looked_up,
        policy_version=intent.policy_version,
        decision=Decision.DECISION_ALLOWED,
        outcome=Outcome.OUTCOME_OK,
    )
    return [look_up, record]


def searchable(record: Record) -> dict[str, Any]:
    """The columns that repeat a part of the record."""
    return {
        "grant_id": record.grant_id,
        "sequence": record.sequence,
        "micros": record.time.ToMicroseconds(),
        "actor": record.actor,
        "connection": record.connection,
        "run_id": record.run_id,
        "decision": record.decision,
    }
