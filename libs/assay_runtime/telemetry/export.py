"""Sets the SDK up. Its providers are not made the global ones, so no library's own spans leave through them."""

import importlib
import logging
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from importlib.metadata import version
from typing import Any

import structlog
from opentelemetry.exporter.prometheus import PrometheusMetricReader
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import MetricReader, PeriodicExportingMetricReader
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server

from assay_runtime.errors import SetupError
from assay_runtime.telemetry import metrics, spans
from assay_runtime.telemetry.tracing import Tracing

log = structlog.get_logger()

_TRANSPORTS = {"http/protobuf": "http", "grpc": "grpc"}


@contextmanager
def exporting(service: str, trace_protocol: str, metric_protocol: str, metrics_address: str) -> Iterator[None]:
    resource = _resource(service)
    with ExitStack() as stack:
        sdk_log, complaints = logging.getLogger("opentelemetry"), _Complaints(logging.WARNING)
        sdk_log.addHandler(complaints)
        stack.callback(sdk_log.removeHandler, complaints)
        if trace_protocol:
            tracers = TracerProvider(resource=resource, shutdown_on_exit=False)
            tracers.add_span_processor(BatchSpanProcessor(_otlp(trace_protocol, "trace").OTLPSpanExporter()))
            stack.callback(tracers.shutdown)
            spans.use(Tracing(tracers.get_tracer("assay")))
            stack.callback(spans.use, None)
        if metric_protocol or metrics_address:
            stack.enter_context(_measuring(resource, metric_protocol, metrics_address))
        yield


@contextmanager
def _measuring(resource: Resource, protocol: str, address: str) -> Iterator[None]:
    readers: list[MetricReader] = []
    registry = CollectorRegistry()
    if protocol:
        readers.append(PeriodicExportingMetricReader(_otlp(protocol, "metric").OTLPMetricExporter()))
    if address:
        readers.append(PrometheusMetricReader(scope_info_enabled=False, registry=registry))
        ProcessCollector(registry=registry)
    meters = MeterProvider(readers, resource, shutdown_on_exit=False)
    metrics.use(meters.get_meter("assay"))
    try:
        with _scraped(address, registry) if address else nullcontext():
            yield
    finally:
        metrics.use(None)
        meters.shutdown()


def _resource(service: str) -> Resource:
    # A command line may hold a database's URL.
    found = {key: value for key, value in Resource.create().attributes.items() if not key.startswith("process.command")}
    own = {
        "service.name": f"assay-{service}" if service else "assay",
        "service.version": version("assay"),
        "service.instance.id": str(uuid.uuid4()),
    }
    return Resource(found | own).merge(OTELResourceDetector().detect())


def _otlp(protocol: str, signal: str) -> Any:
    if protocol not in _TRANSPORTS:
        raise SetupError(f"The OTLP protocol must be {' or '.join(_TRANSPORTS)}, not {protocol!r}.")
    return importlib.import_module(f"opentelemetry.exporter.otlp.proto.{_TRANSPORTS[protocol]}.{signal}_exporter")


@contextmanager
def _scraped(address: str, registry: CollectorRegistry) -> Iterator[None]:
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise SetupError(f"Cannot serve metrics on {address}: expected HOST:PORT.")
    try:
        server, _ = start_http_server(int(port), host.strip("[]"), registry)
    except OSError as error:
        raise SetupError(f"Cannot serve metrics on {address}: {error.strerror}.") from None
    with server:
        try:
            yield
        finally:
            server.shutdown()


class _Complaints(logging.Handler):
    """Says that the SDK has a problem, and where. Its own words may quote an endpoint's credentials."""

    def emit(self, record: logging.LogRecord) -> None:
        log.warning("telemetry problem", source=record.name)
