"""The gate's whole decision: the first check with something to say settles it. Nothing here does I/O."""

from collections.abc import Callable
from dataclasses import dataclass

from assay_gate.policy import Policy
from assay_gate.proposal import LOCAL, Proposal
from assay_proto.internal.v1.grant_pb2 import Grant, GrantKind, GrantPhase
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Denial, DenialReason, Failure
from assay_proto.v1.run_pb2 import Mode
from assay_runtime.limits import MAX_CALLS_PER_TURN, MAX_STATEMENT_BYTES
from assay_runtime.operations import Operation

# Less time than this counts as none: engines round timeouts to milliseconds, and take zero as no limit.
MIN_SECONDS = 0.01

CONNECTION_CHANGED = Denial(
    reason=DenialReason.DENIAL_REASON_CONNECTION_CHANGED,
    message="The connection was removed, or now leads to another database or role.",
)
OUT_OF_TIME = {
    denial.reason: denial
    for denial in (
        Denial(reason=DenialReason.DENIAL_REASON_DEADLINE, message="The run's time is up."),
        Denial(reason=DenialReason.DENIAL_REASON_DATABASE_TIME_BUDGET, message="The run's database time is used up."),
    )
}


@dataclass(frozen=True)
class Admit:
    limits: Limits
    clamp: DenialReason.ValueType = DenialReason.DENIAL_REASON_UNSPECIFIED


@dataclass(frozen=True)
class Wait:
    """What the call needs is reserved by calls in flight, which may yet give it back."""


@dataclass(frozen=True)
class Case:
    grant: Grant
    call: Proposal
    policy: Policy
    limits: Limits

    @property
    def of_run(self) -> bool:
        return self.grant.kind == GrantKind.GRANT_KIND_RUN

    @property
    def run_seconds_left(self) -> float:
        return self.limits.run_seconds - self.grant.spent.run_seconds

    @property
    def database_seconds_left(self) -> float:
        return self.limits.database_seconds - self.grant.spent.database_seconds

    @property
    def repairs_left(self) -> int:
        return max(self.limits.repairs, 1) - self.grant.spent.repairs  # a first try is no repair


type Ruling = Admit | Wait | Denial | Failure


def decide(grant: Grant, call: Proposal, policy: Policy | None) -> Ruling:
    """`policy` is None once the connection has left the settings."""
    if policy is None:
        return CONNECTION_CHANGED
    case = Case(grant, call, policy, policy.limits(grant.kind, grant.terms))
    return next(filter(None, (check(case) for check in CHECKS)), None) or _reserve(case)


def _closed(case: Case) -> Denial | None:
    closed = case.grant.phase == GrantPhase.GRANT_PHASE_CLOSED
    return _deny(closed, DenialReason.DENIAL_REASON_GRANT_CLOSED, "The run has ended.")


def _planning(case: Case) -> Denial | None:
    planning = case.of_run and case.grant.terms.mode != Mode.MODE_AGENT
    return _deny(planning, DenialReason.DENIAL_REASON_PLANNING_MODE, "A planning run can call no tool.")


def _agent_off(case: Case) -> Denial | None:
    off = case.of_run and not case.policy.agent
    return _deny(off, DenialReason.DENIAL_REASON_AGENT_MODE_OFF, "Agent mode is switched off for this connection.")


def _not_granted(case: Case) -> Denial | None:
    operation = case.call.operation
    granted = (
        operation in case.grant.terms.operations
        and case.call.local == (operation in LOCAL)
        and (operation == Operation.SCHEMA_READ) == (case.grant.kind == GrantKind.GRANT_KIND_CAPTURE)
    )
    return _deny(not granted, DenialReason.DENIAL_REASON_OPERATION_NOT_GRANTED, f"{operation} was not granted.")


def _operation_denied(case: Case) -> Denial | None:
    needed = [case.call.operation, Operation.CATALOG_READ] if case.call.needs_facts else [case.call.operation]
    denied = " and ".join(operation for operation in needed if operation in case.policy.settings.deny_operations)
    message = f"The operator has denied {denied} on this connection (deny_operations)."
    return _deny(bool(denied), DenialReason.DENIAL_REASON_OPERATION_DENIED, message)


def _too_many_calls(case: Case) -> Denial | None:
    message = f"A turn may make {MAX_CALLS_PER_TURN} calls at most."
    return _deny(case.call.position >= MAX_CALLS_PER_TURN, DenialReason.DENIAL_REASON_TOO_MANY_CALLS, message)


def _deadline(case: Case) -> Denial | None:
    late = case.run_seconds_left < MIN_SECONDS and case.call.operation != Operation.REPORT_COMPOSE
    return OUT_OF_TIME[DenialReason.DENIAL_REASON_DEADLINE] if late else None


def _local(case: Case) -> Admit | None:
    """The checks after this one are for calls that reach a database."""
    return Admit(Limits()) if case.call.local else None


def _connection(case: Case) -> Denial | None:
    connection = case.call.connection
    if connection is None or connection.identity != case.grant.terms.identity:
        return CONNECTION_CHANGED
    unsupported = case.call.drafted and not connection.traits.runs_statements
    message = f"Assay runs no statements on this connection, whose engine is {connection.traits.engine}."
    return _deny(unsupported, DenialReason.DENIAL_REASON_NOT_SUPPORTED, message)


def _repair_limit(case: Case) -> Denial | None:
    message = f"The run's {case.limits.repairs} repairs are used up."
    return _deny(case.call.drafted and case.repairs_left <= 0, DenialReason.DENIAL_REASON_REPAIR_LIMIT, message)


def _statement_budget(case: Case) -> Denial | None:
    spent = case.grant.spent.statements >= case.limits.statements
    message = f"The run's {case.limits.statements} statements are used up."
    return _deny(spent, DenialReason.DENIAL_REASON_STATEMENT_BUDGET, message)


def _database_time_budget(case: Case) -> Denial | None:
    spent = case.database_seconds_left < MIN_SECONDS
    return OUT_OF_TIME[DenialReason.DENIAL_REASON_DATABASE_TIME_BUDGET] if spent else None


def _already_failed(case: Case) -> Denial | None:
    again = case.call.fingerprint in case.grant.failed_fingerprints
    return _deny(again, DenialReason.DENIAL_REASON_ALREADY_FAILED, "This statement has already failed in this run.")


def _too_large(case: Case) -> Denial | None:
    """What cannot be recorded whole is not run."""
    cut = len(case.call.statement.encode()) > MAX_STATEMENT_BYTES
    return _deny(cut, DenialReason.DENIAL_REASON_TOO_LARGE, f"A call may hold {MAX_STATEMENT_BYTES:,} bytes at most.")


def _not_a_safe_read(case: Case) -> Denial | None:
    return case.call.refusal if isinstance(case.call.refusal, Denial) else None


def _reserved_by_others(case: Case) -> Wait | None:
    intents = case.grant.intents.values()
    seconds = sum(intent.limits.statement_seconds for intent in intents)
    short = (
        case.grant.spent.statements + len(intents) >= case.limits.statements
        or seconds + _timeout(case)[0] > case.database_seconds_left
        or (case.call.drafted and sum(bool(intent.fingerprint) for intent in intents) >= case.repairs_left)
    )
    return Wait() if short else None


def _unparsed(case: Case) -> Denial | Failure | None:
    """After the reservations, since it costs a repair."""
    return case.call.refusal


CHECKS: tuple[Callable[[Case], Ruling | None], ...] = (
    _closed,
    _planning,
    _agent_off,
    _not_granted,
    _operation_denied,
    _too_many_calls,
    _deadline,
    _local,
    _connection,
    _repair_limit,
    _statement_budget,
    _database_time_budget,
    _already_failed,
    _too_large,
    _not_a_safe_read,
    _reserved_by_others,
    _unparsed,
)


def _reserve(case: Case) -> Admit:
    seconds, clamp = _timeout(case)
    limits = Limits(
        statement_seconds=seconds,
        lock_seconds=case.limits.lock_seconds,
        rows=case.limits.rows,
        result_bytes=case.limits.result_bytes,
    )
    return Admit(limits, clamp)


def _timeout(case: Case) -> tuple[float, DenialReason.ValueType]:
    return min(
        (case.limits.statement_seconds, DenialReason.DENIAL_REASON_UNSPECIFIED),
        (case.run_seconds_left, DenialReason.DENIAL_REASON_DEADLINE),
        (case.database_seconds_left, DenialReason.DENIAL_REASON_DATABASE_TIME_BUDGET),
    )


def _deny(applies: bool, reason: DenialReason.ValueType, message: str) -> Denial | None:
    return Denial(reason=reason, message=message) if applies else None
