"""Instruments that a module declares as it is imported, and that do nothing while metrics are off."""

import itertools
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from assay_runtime.telemetry.spans import Attributes

if TYPE_CHECKING:
    from opentelemetry.metrics import Meter

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900)

_meter: Meter | None = None
_declared: list[_Instrument] = []


def use(meter: Meter | None) -> None:
    global _meter
    _meter = meter
    for instrument in _declared:
        instrument.bind()


def measuring() -> bool:
    return _meter is not None


def label(enum: Any, value: int) -> str:
    """A proto enum's value as a label: RUN_STATE_QUEUED is "queued". One from a newer neighbour is "other"."""
    name: str = enum.Name(value) if value in enum.DESCRIPTOR.values_by_number else "other"
    return name.removeprefix(enum.Name(0).removesuffix("UNSPECIFIED")).lower()


def labels(enum: Any) -> list[str]:
    return [label(enum, value) for value in enum.values() if value]


class _Instrument:
    def __init__(self, name: str, unit: str, description: str) -> None:
        self._identity = (name, unit, description)
        _declared.append(self)
        self.bind()

    def bind(self) -> None:
        self._live: Any = self._create(_meter) if _meter else None

    def _create(self, meter: Meter) -> object:
        raise NotImplementedError


class Counter(_Instrument):
    """`labels` lists each label's values; any other is counted as "other".

    Each series starts at zero, since Prometheus sees no increase in one that first appears with a count.
    """

    def __init__(self, name: str, unit: str, description: str, **labels: Collection[str]) -> None:
        self._labels = labels
        super().__init__(name, unit, description)

    def add(self, amount: float = 1, **labels: str) -> None:
        if self._live:
            self._live.add(amount, {key: v if v in self._labels[key] else "other" for key, v in labels.items()})

    def _create(self, meter: Meter) -> object:
        counter = meter.create_counter(*self._identity)
        for values in itertools.product(*self._labels.values()):
            counter.add(0, dict(zip(self._labels, values, strict=True)))
        return counter


class Histogram(_Instrument):
    def __init__(self, name: str, unit: str, description: str, bounds: Sequence[float] = _SECONDS) -> None:
        self._bounds = bounds
        super().__init__(name, unit, description)

    def record(self, amount: float, labels: Attributes | None = None) -> None:
        if self._live:
            self._live.record(amount, labels)

    def _create(self, meter: Meter) -> object:
        return meter.create_histogram(*self._identity, explicit_bucket_boundaries_advisory=self._bounds)


class Gauge(_Instrument):
    """`read` gives each series' value and labels. An exporter's thread calls it, so it must not wait."""

    def __init__(
        self, name: str, unit: str, description: str, read: Callable[[], Iterable[tuple[float, Mapping[str, str]]]]
    ) -> None:
        self._read = read
        super().__init__(name, unit, description)

    def _create(self, meter: Meter) -> object:
        from opentelemetry.metrics import Observation

        name, unit, description = self._identity
        return meter.create_observable_gauge(
            name, [lambda _: [Observation(*series) for series in self._read()]], unit, description
        )
