"""The outcome table: what each way that a call can end is called, and what it costs."""

import hashlib
from dataclasses import dataclass

from assay_gate.decision import OUT_OF_TIME
from assay_proto.internal.v1.gate_service_pb2 import Settlement
from assay_proto.internal.v1.grant_pb2 import Intent
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.result_pb2 import Artifact, Denial, Failure, FailureKind, Outcome, Result

LOST = Failure(
    outcome=Outcome.OUTCOME_INDETERMINATE,
    kind=FailureKind.FAILURE_KIND_LOST,
    message="The call may have run, but its outcome was lost.",
)


@dataclass(frozen=True)
class Ending:
    """What came of a call. A local call that was admitted has no detail."""

    detail: Artifact | Denial | Failure | None
    # Whether the action may have reached the database.
    started: bool = False
    database_seconds: float = 0
    # The names that were looked up in the catalog on the way, if any were.
    looked_up: str | None = None


def lost(intent: Intent, looked_up: str | None = None) -> Ending:
    """Nobody knows how long it ran, so it is charged all that it reserved."""
    return Ending(LOST, started=True, database_seconds=intent.limits.statement_seconds, looked_up=looked_up)


def artifact_of(result: Result) -> Artifact:
    return Artifact(result=result, digest=hashlib.sha256(result.SerializeToString(deterministic=True)).hexdigest())


def settlement_of(intent: Intent, ending: Ending) -> Settlement:
    detail = ending.detail
    reserved = intent.limits.statement_seconds
    spent = Usage(statements=1, database_seconds=min(ending.database_seconds, reserved)) if ending.started else Usage()
    if isinstance(detail, Failure) and detail.kind == FailureKind.FAILURE_KIND_TOO_SLOW and intent.clamp:
        detail = OUT_OF_TIME[intent.clamp]  # with its whole timeout, it might have finished
    if isinstance(detail, Denial):
        return Settlement(outcome=Outcome.OUTCOME_DENIED, denial=detail, spent=spent)
    if isinstance(detail, Failure):
        spent.repairs = int(detail.outcome == Outcome.OUTCOME_FAILED and bool(intent.fingerprint))
        return Settlement(outcome=detail.outcome, failure=detail, spent=spent)
    settlement = Settlement(outcome=Outcome.OUTCOME_OK, artifact=detail, spent=spent)
    if detail:
        settlement.artifact.operation = intent.operation
        settlement.artifact.statement = intent.statement
    return settlement
