"""Material progress: whether a run is getting anywhere, as opposed to merely being busy.

A pure function of the events since a user last started or resumed the run. It knows no provider, and only observes.
"""

from dataclasses import dataclass, field

from assay_proto.v1.event_pb2 import CallSettled, Event
from assay_proto.v1.run_pb2 import MaterialKind, MaterialProgress, ProgressState, Verdict
from assay_runtime.settings.runs import ProgressSettings, Thresholds


@dataclass
class Stretch:
    """What has happened since the last material event, and what would no longer be news."""

    kind: MaterialKind.ValueType = MaterialKind.MATERIAL_KIND_UNSPECIFIED
    material_time: float = 0
    turns: int = 0
    compactions: int = 0
    # Only running time counts: a run does not stall by being queued, paused or finished.
    quiet_seconds: float = 0
    running_since: float | None = None
    known: set[str] = field(default_factory=set)

    def after(self, event: Event) -> Stretch:
        """The stretch once this event has happened. It may be this one, changed."""
        now = event.time.ToNanoseconds() / 1e9
        if self.running_since is not None:
            self.quiet_seconds += max(0, now - self.running_since)
            self.running_since = now
        match event.WhichOneof("kind"):
            case "resumed":
                return Stretch()
            case "claimed":
                self.running_since = now
            case "released" | "paused" | "ended":
                self.running_since = None
            case "turn_taken":
                self.turns += 1
            case "compacted":
                self.compactions += 1
        kind, facts = _news(event)
        if not facts <= self.known:
            return Stretch(kind, now, running_since=self.running_since, known=self.known | facts)
        return self

    def assess(self, settings: ProgressSettings, now: float) -> MaterialProgress:
        quiet = self.quiet_seconds + (0 if self.running_since is None else now - self.running_since)
        progress = MaterialProgress(compactions_since_material=self.compactions, last_material_kind=self.kind)
        if self.kind:
            progress.last_material_time.FromNanoseconds(round(self.material_time * 1e9))
        if reason := self._reached(settings.stalled, quiet):
            progress.state, progress.reason = ProgressState.PROGRESS_STATE_STALLED, reason
        elif reason := self._reached(settings.warning, quiet):
            progress.state, progress.reason = ProgressState.PROGRESS_STATE_WARNING, reason
        elif self.kind:
            progress.state, progress.reason = ProgressState.PROGRESS_STATE_PROGRESSING, _PROGRESS[self.kind]
        else:
            progress.state, progress.reason = ProgressState.PROGRESS_STATE_NONE, "nothing material yet"
        return progress

    def quiet_since(self) -> float | None:
        """The time from which a reader should count the quiet, or None while the clock stands still."""
        return None if self.running_since is None else self.running_since - self.quiet_seconds

    def _reached(self, thresholds: Thresholds, quiet: float) -> str:
        if self.compactions >= thresholds.compactions:
            return f"nothing material across {self.compactions} compaction{'s' * (self.compactions != 1)}"
        if self.turns >= thresholds.turns:
            return f"nothing material in {self.turns} turn{'s' * (self.turns != 1)}"
        return _too_quiet(thresholds) if quiet >= thresholds.time else ""


def aged(stored: MaterialProgress, quiet: float, settings: ProgressSettings) -> MaterialProgress:
    """A stored assessment as it reads after so long a quiet, with no driver alive to renew it."""
    progress = MaterialProgress()
    progress.CopyFrom(stored)
    for state, thresholds in worsening(settings):
        if progress.state < state and quiet >= thresholds.time:
            progress.state, progress.reason = state, _too_quiet(thresholds)
    return progress


def worsening(settings: ProgressSettings) -> list[tuple[ProgressState.ValueType, Thresholds]]:
    return [
        (ProgressState.PROGRESS_STATE_WARNING, settings.warning),
        (ProgressState.PROGRESS_STATE_STALLED, settings.stalled),
    ]


def _too_quiet(thresholds: Thresholds) -> str:
    return f"nothing material for over {thresholds.time:g} s"


_PROGRESS = {
    MaterialKind.MATERIAL_KIND_RESULT: "read a new result",
    MaterialKind.MATERIAL_KIND_SCHEMA_FACT: "learned more of the schema",
    MaterialKind.MATERIAL_KIND_DECISION: "decided that the database cannot answer",
    MaterialKind.MATERIAL_KIND_DELIVERABLE: "produced a deliverable",
}


def _news(event: Event) -> tuple[MaterialKind.ValueType, set[str]]:
    """The facts that an event establishes. It is material if any of them is new."""
    if event.HasField("call_settled"):
        return _news_of_call(event.call_settled)
    if event.ended.HasField("plan"):
        return _conclusion(event.ended.verdict == Verdict.VERDICT_UNANSWERABLE)
    return MaterialKind.MATERIAL_KIND_UNSPECIFIED, set()


def _news_of_call(call: CallSettled) -> tuple[MaterialKind.ValueType, set[str]]:
    match call.WhichOneof("detail"):
        case "evidence":
            return MaterialKind.MATERIAL_KIND_RESULT, {f"result {call.evidence.digest}"}
        case "schema":
            return MaterialKind.MATERIAL_KIND_SCHEMA_FACT, {f"entity {name}" for name in call.schema.entities}
        case "chart":
            return MaterialKind.MATERIAL_KIND_DELIVERABLE, {f"chart {call.chart.evidence} {call.chart.spec}"}
        case "report":
            return _conclusion(bool(call.report.unanswerable))
    return MaterialKind.MATERIAL_KIND_UNSPECIFIED, set()


def _conclusion(unanswerable: bool) -> tuple[MaterialKind.ValueType, set[str]]:
    kind = MaterialKind.MATERIAL_KIND_DECISION if unanswerable else MaterialKind.MATERIAL_KIND_DELIVERABLE
    return kind, {"conclusion"}
