import pytest

from assay_orchestrator import instruments
from assay_runtime import telemetry
from tests.support.ledgers import CLAIMED, PAUSED, RESUMED, folded, nudged, released, sent_back, started, turn
from tests.support.observers import receiving

TAKEN_OVER = {"claimed": {"takeover": True}}
PROGRESS = {"progress_changed": {}}


@pytest.mark.parametrize(
    ("happenings", "name", "labels", "total"),
    [
        ([PROGRESS, CLAIMED, PAUSED, RESUMED, CLAIMED, released("QUEUED"), CLAIMED], "assay.queue.wait", {}, 3),
        ([CLAIMED, released("WAITING"), turn(), CLAIMED, released("WAITING"), CLAIMED], "assay.queue.wait", {}, 1),
        ([CLAIMED, TAKEN_OVER], "assay.queue.wait", {}, 1),
        ([CLAIMED, TAKEN_OVER], "assay.takeovers", {}, 1),
        ([turn(tokens=100, prompt_tokens=90, cached_tokens=60)] * 2, "assay.tokens", {"type": "input"}, 60),
        ([turn(tokens=100, prompt_tokens=90, cached_tokens=60)] * 2, "assay.tokens", {}, 200),
        ([turn(cost=0.25), turn(cost=0.5)], "assay.cost", {}, 0.75),
        ([nudged("PROSE"), turn(), sent_back("UNKNOWN_TOOL")], "assay.nudges", {}, 2),
    ],
)
def test_counts_what_entries_say(monkeypatch, happenings, name, labels, total):
    state = folded(started(), *happenings)
    with receiving(monkeypatch) as received, telemetry.configured(""):
        for entry in state.entries:  # each is committed when the state has already gone on
            instruments.committed(state, [entry])
    assert received.total(name, **labels) == total
