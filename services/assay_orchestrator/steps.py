"""The life of a run: given its state, what comes next. Pure, so starting and resuming are the same thing."""

from dataclasses import dataclass

from assay_orchestrator.fold import State
from assay_proto.v1.event_pb2 import NudgeKind
from assay_proto.v1.run_pb2 import Mode, Proposer, StopReason

# Turns in a row of nothing but broken or invented calls, after which a model is given up on.
MALFORMED_TURNS = 3
# Turns in which the database could not be reached, after which no more tokens are spent on it.
UNREACHABLE_TURNS = 3
# The share of a budget past which the model is told to report what it has.
NEAR = 0.8


@dataclass(frozen=True)
class Ground:
    """Get the packed schema, and keep its snapshot."""


@dataclass(frozen=True)
class Propose:
    """Have the model or the playbook take a turn."""


@dataclass(frozen=True)
class AwaitCaller:
    """Give up the lease until an outside agent takes a turn."""


@dataclass(frozen=True)
class Perform:
    """Make the latest turn's unsettled calls."""


@dataclass(frozen=True)
class CheckPlan:
    """Judge what a planning run's model said: the run ends with it, or the model is nudged."""


@dataclass(frozen=True)
class Nudge:
    kind: NudgeKind.ValueType


@dataclass(frozen=True)
class End:
    reason: StopReason.ValueType
    message: str = ""


type Step = Ground | Propose | AwaitCaller | Perform | CheckPlan | Nudge | End


def next_step(state: State) -> Step:
    run = state.run
    if state.halt is not None:
        return End(state.halt.reason, state.halt.message)
    if not run.HasField("grounding"):
        return Ground()
    if state.pending:
        return Perform()
    if state.report is not None:
        return End(StopReason.STOP_REASON_REPORTED)
    if state.spoke and run.mode == Mode.MODE_PLANNING:
        return CheckPlan()
    if ceiling := ceiling_reached(state):
        return ceiling
    if _out_of_reach(state):
        return End(StopReason.STOP_REASON_DATABASE_UNREACHABLE, state.unreachable[max(state.unreachable)])
    if run.proposer == Proposer.PROPOSER_PLAYBOOK:
        return Propose()
    if run.proposer == Proposer.PROPOSER_CALLER:
        # Only the idle timeout has a waiting run claimed with no new turn.
        return End(StopReason.STOP_REASON_IDLE, "No call came in time.") if state.awaiting_caller else AwaitCaller()
    if state.malformed_turns >= MALFORMED_TURNS:
        return End(StopReason.STOP_REASON_NO_REPORT, f"The model made no usable call in {MALFORMED_TURNS} turns.")
    if state.spoke:
        fenced = "```" in state.turn.commentary and not run.evidence
        kind = NudgeKind.NUDGE_KIND_FENCED_STATEMENT if fenced else NudgeKind.NUDGE_KIND_PROSE
        if state.nudges[kind]:
            return End(StopReason.STOP_REASON_NO_REPORT, "The model answered in prose again, and made no report.")
        return Nudge(kind)
    if run.mode == Mode.MODE_AGENT and not state.nudges[NudgeKind.NUDGE_KIND_WRAP_UP] and _ceiling_near(state):
        return Nudge(NudgeKind.NUDGE_KIND_WRAP_UP)
    return Propose()


def ceiling_reached(state: State) -> End | None:
    """The limits that forbid another turn. The gate holds the others, and a run can still report at those."""
    usage, limits = state.run.usage, state.run.limits
    if usage.run_seconds >= limits.run_seconds:
        return End(StopReason.STOP_REASON_DEADLINE, f"The run used its {limits.run_seconds:g} s.")
    if usage.turns >= limits.turns:
        return End(StopReason.STOP_REASON_TURN_LIMIT, f"The run used its {limits.turns} turns.")
    if usage.tokens >= limits.tokens:
        return End(StopReason.STOP_REASON_TOKEN_LIMIT, f"The run used its {limits.tokens:,} tokens.")
    if limits.HasField("cost") and usage.cost >= limits.cost:
        return End(StopReason.STOP_REASON_COST_LIMIT, f"The run used its ${limits.cost:g}.")
    return None


def _out_of_reach(state: State) -> bool:
    """A playbook with some readings reports on those. An outside agent decides for itself when to stop."""
    if state.run.proposer == Proposer.PROPOSER_PLAYBOOK:
        return bool(state.unreachable) and not state.run.evidence
    return state.run.proposer == Proposer.PROPOSER_MODEL and len(state.unreachable) >= UNREACHABLE_TURNS


def _ceiling_near(state: State) -> bool:
    usage, limits, last = state.run.usage, state.run.limits, state.turn_cost
    return usage.turns > 0 and (
        usage.turns + 2 >= limits.turns
        or usage.statements >= NEAR * limits.statements
        or usage.database_seconds >= NEAR * limits.database_seconds
        or usage.run_seconds >= NEAR * limits.run_seconds
        or usage.repairs >= max(limits.repairs, 1)
        # Each turn resends the whole history, so the next two cost more than twice the last.
        or usage.tokens + 3 * last.tokens >= limits.tokens
        or (limits.HasField("cost") and usage.cost + 3 * last.cost >= limits.cost)
    )
