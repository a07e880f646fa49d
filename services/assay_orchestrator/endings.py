"""How a run ended, and, apart from that, whether it answered."""

from assay_orchestrator.fold import State
from assay_orchestrator.steps import End
from assay_orchestrator.workflows import WORKFLOWS
from assay_proto.v1.event_pb2 import Ended
from assay_proto.v1.report_pb2 import Plan, Report, Support
from assay_proto.v1.run_pb2 import Run, RunState, StopReason, Verdict

_FAILURES = {
    StopReason.STOP_REASON_MODEL_UNAUTHORIZED,
    StopReason.STOP_REASON_MODEL_RATE_LIMITED,
    StopReason.STOP_REASON_MODEL_UNAVAILABLE,
    StopReason.STOP_REASON_MODEL_TIMED_OUT,
    StopReason.STOP_REASON_MODEL_REJECTED,
    StopReason.STOP_REASON_DENIED,
    StopReason.STOP_REASON_CRASH_LOOP,
    StopReason.STOP_REASON_DATABASE_UNREACHABLE,
}


def ending(state: State, end: End, plan: Plan | None = None) -> Ended:
    report = state.draft if state.report is None else state.report
    if state.cancelled:
        final = RunState.RUN_STATE_CANCELLED
    else:
        final = RunState.RUN_STATE_FAILED if end.reason in _FAILURES else RunState.RUN_STATE_COMPLETED
    verdict = Verdict.VERDICT_UNANSWERED
    if plan is not None:
        verdict = _verdict_on_plan(plan)
    elif report is not None:
        verdict = _verdict_on_report(report, state.run)
    return Ended(
        state=final, stop_reason=end.reason, stop_message=end.message, verdict=verdict, report=report, plan=plan
    )


def _verdict_on_plan(plan: Plan) -> Verdict.ValueType:
    if not plan.statement:
        return Verdict.VERDICT_UNANSWERABLE
    return Verdict.VERDICT_PARTIAL if plan.problems else Verdict.VERDICT_ANSWERED


def _verdict_on_report(report: Report, run: Run) -> Verdict.ValueType:
    if any(claim.support == Support.SUPPORT_UNSUPPORTED for claim in report.claims):
        return Verdict.VERDICT_PARTIAL
    if report.unanswerable:
        return Verdict.VERDICT_UNANSWERABLE
    cited = {name for claim in report.claims for name in claim.evidence}
    operations = {evidence.operation for evidence in run.evidence if evidence.id in cited}
    return Verdict.VERDICT_ANSWERED if operations & WORKFLOWS[run.workflow].rests_on else Verdict.VERDICT_PARTIAL
