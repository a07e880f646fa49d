"""Spans, as the services make them. With tracing off, each costs a few function calls."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from assay_runtime.telemetry.tracing import Tracing

type Attributes = Mapping[str, str | int | float]
Kind = Literal["INTERNAL", "SERVER", "CLIENT"]


class Span:
    """One that is not recorded."""

    def note(self, attributes: Attributes) -> None:
        """Add attributes. `error.type` among them marks the span as failed."""


UNRECORDED = nullcontext(Span())

_tracing: Tracing | None = None


def use(tracing: Tracing | None) -> None:
    global _tracing
    _tracing = tracing


def is_tracing() -> bool:
    return _tracing is not None


def span(
    name: str,
    attributes: Attributes,
    kind: Kind = "INTERNAL",
    *,
    parent: str = "",
    link: str = "",
    root: bool = False,
) -> AbstractContextManager[Span]:
    """A child of the traceparent `parent`, or else of the current span.

    With neither, only a `root` begins a trace, so that chores and polls leave none.
    """
    return _tracing.span(name, attributes, kind, parent, link, root) if _tracing else UNRECORDED


def traceparent() -> str:
    """The current span, in W3C's form. Empty if there is none."""
    return _tracing.traceparent() if _tracing else ""


def trace_ids() -> dict[str, str]:
    """The current span, as fields of a log line."""
    return dict(zip(("trace_id", "span_id"), traceparent().split("-")[1:3], strict=False))
