"""A run's spans, by the GenAI conventions: one for each time that it is driven, and one for each tool call."""

from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from assay_orchestrator import tools
from assay_orchestrator.fold import FINISHED, State
from assay_orchestrator.tools.call import Answer
from assay_orchestrator.tools.registry import TOOLS
from assay_proto.v1.event_pb2 import NudgeKind
from assay_proto.v1.result_pb2 import DenialReason, FailureKind, Outcome
from assay_proto.v1.run_pb2 import Run, RunState, StopReason, Verdict
from assay_runtime import telemetry
from assay_runtime.telemetry import label

log = structlog.get_logger()


@contextmanager
def driving(state: State, epoch: int) -> Iterator[None]:
    """Each driver's span hangs from the call that started the run, and links to the driver's before it."""
    run = state.run
    earlier = [entry.traceparent for entry in state.entries if entry.traceparent] or [""]
    about: dict[str, str | int] = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": run.workflow,
        "gen_ai.conversation.id": run.id,
        "gen_ai.data_source.id": run.connection,
        "assay.epoch": epoch,
    }
    link = earlier[-1] if len(earlier) > 1 else ""
    with telemetry.span(f"invoke_agent {run.workflow}", about, parent=earlier[0], link=link, root=True) as span:
        # For the rest of the driver's task, since its failure is logged once the span has ended.
        structlog.contextvars.bind_contextvars(**telemetry.trace_ids())
        yield
        standing = _standing(run)
        span.note({f"assay.run.{name}": value for name, value in standing.items()})
        if run.state == RunState.RUN_STATE_FAILED:
            span.note({"error.type": standing["stop_reason"]})
        log.info("run ended" if run.state in FINISHED else "run released", **standing)


async def perform(call: tools.Call) -> Answer:
    """`tools.perform`, in a span."""
    name = call.proposed.tool if call.proposed.tool in TOOLS else "unknown"  # an invented name may be any text
    about = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": f"{call.state.run.id}.{call.state.turn.turn}.{call.position}",
    }
    with telemetry.span(f"execute_tool {name}", about) as span:
        answer = await tools.perform(call)
        settled = answer.settled
        span.note({"assay.outcome": label(Outcome, settled.outcome)})
        if settled.denial.reason:
            span.note({"error.type": label(DenialReason, settled.denial.reason)})
        elif settled.failure.kind:
            span.note({"error.type": label(FailureKind, settled.failure.kind)})
        elif settled.nudge.kind:
            span.note({"error.type": label(NudgeKind, settled.nudge.kind)})
        return answer


def _standing(run: Run) -> dict[str, str]:
    standing = {"state": label(RunState, run.state)}
    if run.state in FINISHED:
        standing |= {"stop_reason": label(StopReason, run.stop_reason), "verdict": label(Verdict, run.verdict)}
    return standing
