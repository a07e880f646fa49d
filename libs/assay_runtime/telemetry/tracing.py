"""What spans are while tracing is on."""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from assay_runtime.telemetry.spans import Attributes, Kind, Span

_W3C = TraceContextTextMapPropagator()


class Tracing:
    def __init__(self, tracer: trace.Tracer) -> None:
        self._tracer = tracer

    @contextmanager
    def span(self, name: str, attributes: Attributes, kind: Kind, parent: str, link: str, root: bool) -> Iterator[Span]:
        above = _named(parent) if parent else trace.get_current_span()
        if not (root or above.get_span_context().is_valid):
            yield Span()
            return
        links = [trace.Link(_named(link).get_span_context())] if link else []
        started = self._tracer.start_span(
            name, trace.set_span_in_context(above), trace.SpanKind[kind], attributes, links
        )
        recorded = _Recorded(started)
        # By default an exception's message would be recorded, and it may quote a row, a prompt or a password.
        with trace.use_span(started, end_on_exit=True, record_exception=False, set_status_on_exception=False):
            try:
                yield recorded
            except Exception as error:
                if not recorded.noted:
                    recorded.note({"error.type": type(error).__qualname__})
                raise

    def traceparent(self) -> str:
        carrier: dict[str, str] = {}
        _W3C.inject(carrier)
        return carrier.get("traceparent", "")


class _Recorded(Span):
    def __init__(self, span: trace.Span) -> None:
        # Whoever has noted how it ended has also decided whether that is an error.
        self.noted = False
        self._span = span

    def note(self, attributes: Attributes) -> None:
        self.noted = True
        self._span.set_attributes(attributes)
        if "error.type" in attributes:
            self._span.set_status(trace.StatusCode.ERROR)


def _named(traceparent: str) -> trace.Span:
    return trace.get_current_span(_W3C.extract({"traceparent": traceparent}))
