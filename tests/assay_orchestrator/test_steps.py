import pytest

from assay_orchestrator.endings import ending
from assay_orchestrator.fold import fold
from assay_orchestrator.steps import AwaitCaller, CheckPlan, End, Ground, Nudge, Perform, Propose, next_step
from assay_proto.v1.event_pb2 import NudgeKind
from assay_proto.v1.report_pb2 import Plan
from assay_proto.v1.run_pb2 import RunState, StopReason, Verdict
from tests.support.ledgers import (
    CLAIMED,
    COMPACTED,
    GROUNDED,
    PAUSED,
    RESUMED,
    denied,
    entries,
    folded,
    nudged,
    read,
    released,
    sent_back,
    settled,
    started,
    turn,
)


def begun(**fields):
    return [started(**fields), CLAIMED, GROUNDED]


def report(support="MATCHED", **fields):
    return {"claims": [{"text": "t", "evidence": ["E1"], "support": f"SUPPORT_{support}"}], **fields}


AGENT, PLANNING = begun(), begun(mode="MODE_PLANNING")
CALLER, PLAYBOOK = begun(proposer="PROPOSER_CALLER"), begun(proposer="PROPOSER_PLAYBOOK")
CANCEL = {"cancel_requested": {"actor": "ann"}}
BROKEN = [turn(), sent_back("BAD_ARGUMENTS")]
NO_LOGIN = settled(failure={"kind": "FAILURE_KIND_UNREACHABLE", "message": "Wrong password."})
WRAP_UP = Nudge(NudgeKind.NUDGE_KIND_WRAP_UP)

STEPS = {
    "new": ([started(), CLAIMED], Ground()),
    "grounded": (AGENT, Propose()),
    "a turn's calls": ([*AGENT, turn(2)], Perform()),
    "one call of two": ([*AGENT, turn(2), read()], Perform()),
    "resumed between two calls": ([*AGENT, turn(2), read(), PAUSED, RESUMED, CLAIMED], Perform()),
    "both calls": ([*AGENT, turn(2), read(), read()], Propose()),
    "a chart": ([*AGENT, turn(), settled(chart={"title": "t"}), COMPACTED], Propose()),
    "a report": ([*AGENT, turn(), settled(report=report())], "REPORTED"),
    "a report beside an open call": ([*AGENT, turn(2), settled(report=report())], Perform()),
    "a report on the last turn": ([*begun(limits={"turns": 1}), turn(), settled(report=report())], "REPORTED"),
    "cancelled in the queue": ([started(), CANCEL, CLAIMED], "CANCELLED"),
    "cancelled, then denied": ([*AGENT, turn(), CANCEL, denied("GRANT_CLOSED")], "CANCELLED"),
    "halted": ([*AGENT, {"halted": {"reason": "STOP_REASON_MODEL_TIMED_OUT"}}], "MODEL_TIMED_OUT"),
    "agent mode switched off": ([*AGENT, turn(), denied("AGENT_MODE_OFF")], "DENIED"),
    "a denied write": ([*AGENT, turn(), denied("NOT_A_READ")], Propose()),
    "a plan": ([*PLANNING, turn(0)], CheckPlan()),
    "a plan sent back": ([*PLANNING, turn(0), nudged("PLAN_CHECK")], Propose()),
    "a planner that calls tools": ([*PLANNING, *[turn(), denied("PLANNING_MODE")] * 3], "NO_REPORT"),
    "prose": ([*AGENT, turn(0)], Nudge(NudgeKind.NUDGE_KIND_PROSE)),
    "prose twice": ([*AGENT, turn(0), nudged("PROSE"), turn(0)], "NO_REPORT"),
    "fenced SQL": ([*AGENT, turn(0, "```sql")], Nudge(NudgeKind.NUDGE_KIND_FENCED_STATEMENT)),
    "prose that shows its SQL": ([*AGENT, turn(), read(), turn(0, "```")], Nudge(NudgeKind.NUDGE_KIND_PROSE)),
    "two broken turns": ([*AGENT, *BROKEN * 2], Propose()),
    "three broken turns": ([*AGENT, *BROKEN * 3], "NO_REPORT"),
    "broken turns, apart": ([*AGENT, *BROKEN * 2, turn(), read(), *BROKEN * 2], Propose()),
    "unreachable for two turns": ([*AGENT, *[turn(2), NO_LOGIN, NO_LOGIN] * 2], Propose()),
    "unreachable for three": ([*AGENT, *[turn(), NO_LOGIN] * 3], "DATABASE_UNREACHABLE"),
    "reached in between": ([*AGENT, *[turn(), NO_LOGIN] * 2, turn(2), read(), NO_LOGIN], Propose()),
    "a playbook that cannot log in": ([*PLAYBOOK, turn(), NO_LOGIN], "DATABASE_UNREACHABLE"),
    "a playbook that is cut off": ([*PLAYBOOK, turn(2), read(), NO_LOGIN], Propose()),
    "an outside agent that keeps trying": ([*CALLER, *[turn(), NO_LOGIN] * 3], AwaitCaller()),
    "out of time": ([*AGENT, turn(), read(run_seconds=450)], "DEADLINE"),
    "out of turns": ([*begun(limits={"turns": 1}), turn(), read()], "TURN_LIMIT"),
    "out of tokens": ([*AGENT, turn(tokens=400_000), read()], "TOKEN_LIMIT"),
    "out of money": ([*begun(limits={"cost": 1}), turn(cost=1), read()], "COST_LIMIT"),
    "few turns, none taken": (begun(limits={"turns": 2}), Propose()),
    "near the turns": ([*begun(limits={"turns": 3}), turn(), read()], WRAP_UP),
    "near the statements": ([*AGENT, turn(), read(statements=24)], WRAP_UP),
    "near the database time": ([*AGENT, turn(), read(database_seconds=80)], WRAP_UP),
    "near the deadline": ([*AGENT, turn(), read(run_seconds=400)], WRAP_UP),
    "near the tokens": ([*AGENT, turn(tokens=100_000), read()], WRAP_UP),
    "near the cost": ([*begun(limits={"cost": 1}), turn(cost=0.3), read()], WRAP_UP),
    "told once": ([*AGENT, turn(), read(statements=24), nudged("WRAP_UP"), turn(), read()], Propose()),
    "a playbook": ([*PLAYBOOK, turn(), read(statements=29)], Propose()),
    "an outside agent": ([*CALLER, released("WAITING"), turn(), CLAIMED, read()], AwaitCaller()),
    "an outside agent gone": ([*CALLER, released("WAITING"), CLAIMED], "IDLE"),
    "an outside agent resumed": ([*CALLER, released("WAITING"), PAUSED, RESUMED, CLAIMED], AwaitCaller()),
    "an outside agent handed over": ([*CALLER, released("QUEUED"), CLAIMED], AwaitCaller()),
}


@pytest.mark.parametrize(("ledger", "expected"), STEPS.values(), ids=STEPS)
def test_the_next_step(ledger, expected):
    step = next_step(folded(*ledger))
    if isinstance(expected, str):
        assert StopReason.Name(step.reason) == f"STOP_REASON_{expected}"
    else:
        assert step == expected


def test_the_third_repair_is_the_last_that_the_model_is_urged_to_make():
    failed = [turn(), settled({"repairs": 1}, failure={})]
    assert next_step(folded(*AGENT, *failed * 2)) == Propose()
    assert next_step(folded(*AGENT, *failed * 3)) == WRAP_UP


def test_a_ledger_with_a_gap_is_no_state():
    first, _, third = entries(*AGENT)
    with pytest.raises(ValueError, match="event 3 cannot follow event 1"):
        fold([first, third])


def test_the_run_shows_what_its_events_said():
    ended = {"state": "RUN_STATE_COMPLETED", "stop_reason": "STOP_REASON_REPORTED", "report": report()}
    progress = {"progress_changed": {"state": "PROGRESS_STATE_WARNING"}}
    run = folded(*AGENT, turn(tokens=7), {"model_retried": {}}, read(), progress, {"ended": ended, "later": 5}).run
    assert (run.state, run.last_sequence, run.end_time.seconds) == (RunState.RUN_STATE_COMPLETED, 8, 1005)
    assert (run.usage.tokens, [evidence.id for evidence in run.evidence], run.report.claims[0].text) == (7, ["E1"], "t")


READ = [turn(), read(), turn()]
ENDINGS = {
    "matched": ([*AGENT, *READ, settled(report=report())], "COMPLETED", "ANSWERED"),
    "unsupported": ([*AGENT, *READ, settled(report=report("UNSUPPORTED"))], "COMPLETED", "PARTIAL"),
    "cannot answer": ([*AGENT, turn(), settled(report={"unanswerable": "no"})], "COMPLETED", "UNANSWERABLE"),
    "advice with no plan": ([*begun(workflow="optimization"), *READ, settled(report=report())], "COMPLETED", "PARTIAL"),
    "a draft and no better": (
        [*AGENT, *READ, sent_back("UNSUPPORTED_CLAIM", draft=report("UNSUPPORTED")), turn(tokens=400_000), read()],
        "COMPLETED",
        "PARTIAL",
    ),
    "a limit": ([*AGENT, turn(tokens=400_000), read()], "COMPLETED", "UNANSWERED"),
    "denied": ([*AGENT, turn(), denied("CONNECTION_CHANGED")], "FAILED", "UNANSWERED"),
    "cancelled": ([*AGENT, CANCEL], "CANCELLED", "UNANSWERED"),
}


@pytest.mark.parametrize(("ledger", "state", "verdict"), ENDINGS.values(), ids=ENDINGS)
def test_whether_a_run_answered_is_apart_from_how_it_ended(ledger, state, verdict):
    before = folded(*ledger)
    ended = ending(before, next_step(before))
    assert (RunState.Name(ended.state), Verdict.Name(ended.verdict)) == (f"RUN_STATE_{state}", f"VERDICT_{verdict}")


@pytest.mark.parametrize(
    ("plan", "verdict"),
    [
        (Plan(statement="s"), Verdict.VERDICT_ANSWERED),
        (Plan(statement="s", problems=["p"]), Verdict.VERDICT_PARTIAL),
        (Plan(missing="m"), Verdict.VERDICT_UNANSWERABLE),
    ],
)
def test_the_verdict_on_a_plan(plan, verdict):
    assert ending(folded(*PLANNING), End(StopReason.STOP_REASON_PLANNED), plan).verdict == verdict
