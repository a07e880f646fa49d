"""Traces and metrics. Until `configured` finds somewhere to send them, OpenTelemetry is not even imported.

Neither holds a credential, a prompt, a statement or a row: attributes are ids, numbers, and names from closed sets or
from the operator's settings. An error is known by its type, never by its message.
"""

from assay_runtime.telemetry.metrics import Counter, Gauge, Histogram, label, labels, measuring
from assay_runtime.telemetry.rpc import Metadata, calling, client_interceptors, metadata, served
from assay_runtime.telemetry.spans import Span, span, trace_ids, traceparent
from assay_runtime.telemetry.switch import configured

__all__ = [
    "Counter",
    "Gauge",
    "Histogram",
    "Metadata",
    "Span",
    "calling",
    "client_interceptors",
    "configured",
    "label",
    "labels",
    "measuring",
    "metadata",
    "served",
    "span",
    "trace_ids",
    "traceparent",
]
