"""Decides whether there is anywhere to send telemetry."""

import os
from contextlib import AbstractContextManager, nullcontext


def configured(service: str, metrics_address: str = "") -> AbstractContextManager[None]:
    """Export while the block runs: by OTLP as the OTEL_* variables say, and for Prometheus on `metrics_address`.

    Enter it before any channel is opened. `service` is empty in a process that runs them all.
    """
    traces, metrics = _protocol("TRACES"), _protocol("METRICS")
    if not (traces or metrics or metrics_address):
        return nullcontext()
    from assay_runtime.telemetry.export import exporting

    return exporting(service, traces, metrics, metrics_address)


def _protocol(signal: str) -> str:
    """Empty if the signal is not to be sent. Unlike the SDK, this never falls back on an endpoint on localhost."""

    def option(name: str) -> str:
        return os.environ.get(f"OTEL_EXPORTER_OTLP_{signal}_{name}") or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")

    disabled = os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true"
    wanted = "otlp" in (os.environ.get(f"OTEL_{signal}_EXPORTER") or "otlp").lower()
    return (option("PROTOCOL") or "http/protobuf") if option("ENDPOINT") and wanted and not disabled else ""
