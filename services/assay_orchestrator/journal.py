"""Turns what happens to a run into ledger entries: numbered, timed, with the usage so far, and its progress."""

import time

from assay_orchestrator.fold import State, apply
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.event_pb2 import Event
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.run_pb2 import MaterialProgress
from assay_runtime.settings.runs import ProgressSettings


class Journal:
    """A run's state, and the entries added to it that the store does not have yet."""

    def __init__(self, state: State, thresholds: ProgressSettings) -> None:
        self.state = state
        self.unsaved: list[Entry] = []
        self._thresholds = thresholds
        # A state that was not folded from the whole ledger must leave the stored progress alone.
        self._whole = len(state.entries) == state.run.last_sequence

    def record(self, what: Event | Entry, spent: Usage | None = None) -> None:
        entry = what if isinstance(what, Entry) else Entry(event=what)
        now = time.time()
        self._stamp(entry.event, now, spent)
        if entry.event.HasField("ended"):
            # Nothing may follow it, so the progress that it makes is announced first.
            self.state.stretch = self.state.stretch.after(entry.event)
            self.review(now)
            self._add(entry)
        else:
            self._add(entry)
            self.review(now)

    def review(self, now: float) -> None:
        """Assess the run's progress, and announce it if it has changed by more than its time and wording."""
        if not self._whole:
            return
        run = self.state.run
        progress = self.state.stretch.assess(self._thresholds, now)
        if _gist(progress) != _gist(run.material_progress):
            entry = Entry(event=Event(progress_changed=progress))
            self._stamp(entry.event, now)
            self._add(entry)
        run.material_progress.CopyFrom(progress)

    def _stamp(self, event: Event, now: float, spent: Usage | None = None) -> None:
        event.time.FromNanoseconds(round(now * 1e9))
        event.usage.CopyFrom(self.state.run.usage)
        for field, amount in spent.ListFields() if spent else ():
            setattr(event.usage, field.name, getattr(event.usage, field.name) + amount)

    def _add(self, entry: Entry) -> None:
        entry.event.sequence = self.state.run.last_sequence + 1
        apply(self.state, entry)
        self.unsaved.append(entry)


def _gist(progress: MaterialProgress) -> tuple[int, ...]:
    return progress.state, progress.compactions_since_material, progress.last_material_kind
