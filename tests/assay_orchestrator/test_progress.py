import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay_orchestrator.fold import State, fold
from assay_orchestrator.journal import Journal
from assay_orchestrator.progress import aged
from assay_proto.v1.event_pb2 import Event
from assay_proto.v1.run_pb2 import MaterialKind, ProgressState
from assay_runtime.settings.runs import ProgressSettings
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
    settled,
    started,
    turn,
)

SETTINGS = ProgressSettings()
BEGUN = [started(), CLAIMED, GROUNDED]
AGAIN = [turn(), read("same")]
DESCRIBED = [turn(), settled(schema={"entities": ["s.a"]})]
BUSY = [turn(0, "thinking"), {"model_retried": {}}, nudged("PROSE"), denied("NOT_A_READ"), settled(failure={})]


def assessed(ledger, seconds_later=0):
    state = folded(*ledger)
    return state.stretch.assess(SETTINGS, state.entries[-1].event.time.seconds + seconds_later)


CASES = {
    "nothing yet": ([], 0, "NONE", "UNSPECIFIED"),
    "a result": (AGAIN, 0, "PROGRESSING", "RESULT"),
    "a schema fact": (DESCRIBED, 0, "PROGRESSING", "SCHEMA_FACT"),
    "a chart": ([turn(), settled(chart={"spec": "{}"})], 0, "PROGRESSING", "DELIVERABLE"),
    "a report": ([turn(), settled(report={})], 0, "PROGRESSING", "DELIVERABLE"),
    "a decision": ([turn(), settled(report={"unanswerable": "no"})], 0, "PROGRESSING", "DECISION"),
    "a plan": ([turn(0), {"ended": {"plan": {"statement": "s"}}}], 0, "PROGRESSING", "DELIVERABLE"),
    "the same result": (AGAIN * 5, 0, "WARNING", "RESULT"),
    "the same result, on and on": (AGAIN * 9, 0, "STALLED", "RESULT"),
    "the same table": (DESCRIBED * 5, 0, "WARNING", "SCHEMA_FACT"),
    "a new result after a stall": ([*AGAIN * 9, turn(), read("new")], 0, "PROGRESSING", "RESULT"),
    "mere activity": (BUSY * 4, 0, "WARNING", "UNSPECIFIED"),
    "one compaction": ([*AGAIN, COMPACTED], 0, "WARNING", "RESULT"),
    "two compactions": ([*AGAIN, COMPACTED, COMPACTED], 0, "STALLED", "RESULT"),
    "quiet": (AGAIN, 90, "WARNING", "RESULT"),
    "long quiet": (AGAIN, 240, "STALLED", "RESULT"),
    "a takeover is no fresh start": ([*AGAIN, CLAIMED | {"later": 300}], 0, "STALLED", "RESULT"),
    "paused": ([*AGAIN, PAUSED], 9999, "PROGRESSING", "RESULT"),
    "queued": ([*AGAIN, released("QUEUED"), CLAIMED | {"later": 9999}], 0, "PROGRESSING", "RESULT"),
    "finished": ([*AGAIN, {"ended": {}}], 9999, "PROGRESSING", "RESULT"),
    "a user continues it": ([*AGAIN * 9, PAUSED, RESUMED], 9999, "NONE", "UNSPECIFIED"),
}


@pytest.mark.parametrize(("ledger", "seconds_later", "state", "kind"), CASES.values(), ids=CASES)
def test_what_counts_as_progress(ledger, seconds_later, state, kind):
    progress = assessed([*BEGUN, *ledger], seconds_later)
    assert ProgressState.Name(progress.state) == f"PROGRESS_STATE_{state}"
    assert MaterialKind.Name(progress.last_material_kind) == f"MATERIAL_KIND_{kind}"
    assert progress.reason


def test_it_says_when_and_how_many_compactions_since():
    progress = assessed([*BEGUN, COMPACTED, turn(), read() | {"later": 7}, COMPACTED | {"later": 1}])
    assert (progress.last_material_time.seconds, progress.compactions_since_material) == (1007, 1)


HAPPENINGS = st.lists(
    st.builds(
        lambda happening, later: happening | {"later": later},
        st.sampled_from([*BUSY, *AGAIN, *DESCRIBED, read("new"), CLAIMED, COMPACTED, PAUSED, RESUMED]),
        st.sampled_from([0, 1, 100]),
    ),
    max_size=25,
)


@given(HAPPENINGS, st.integers(0, 400))
def test_a_stored_value_ages_to_what_a_live_driver_would_say(happenings, later):
    state = folded(*BEGUN, *happenings)
    then, since = state.entries[-1].event.time.seconds, state.stretch.quiet_since()
    stored = state.stretch.assess(SETTINGS, then)
    read_later = stored if since is None else aged(stored, then + later - since, SETTINGS)
    assert read_later.state == state.stretch.assess(SETTINGS, then + later).state


@given(HAPPENINGS, HAPPENINGS)
def test_nothing_before_a_user_continues_the_run_matters(before, after):
    def gist(ledger):
        progress = assessed(ledger)
        return progress.state, progress.last_material_kind, progress.compactions_since_material

    assert gist([*BEGUN, *before, RESUMED, *after]) == gist([*BEGUN, RESUMED, *after])


@given(HAPPENINGS)
def test_a_journal_announces_each_change_and_replays_to_the_same_run(happenings):
    journal = Journal(State(), SETTINGS)
    for entry in entries(*BEGUN, *happenings, {"ended": {"plan": {"statement": "s"}}}):
        journal.record(entry)
    announced = [entry.event.progress_changed for entry in journal.unsaved if entry.event.HasField("progress_changed")]
    assert journal.unsaved[-1].event.HasField("ended")
    assert announced[-1].state == journal.state.run.material_progress.state
    replayed = fold(journal.unsaved)
    assert replayed.stretch.assess(SETTINGS, 0).last_material_kind == announced[-1].last_material_kind
    for run in (replayed.run, journal.state.run):
        run.ClearField("material_progress")
    assert replayed.run == journal.state.run


def test_a_state_without_its_history_leaves_progress_alone():
    run = folded(*BEGUN, {"progress_changed": {"state": "PROGRESS_STATE_STALLED", "reason": "kept"}}).run
    journal = Journal(State(run=run), SETTINGS)
    journal.record(Event(ended={}))
    assert (run.material_progress.reason, len(journal.unsaved)) == ("kept", 1)
