"""Where telemetry goes in tests: an OTLP receiver and a real Prometheus, both on loopback."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
import httpx
import yaml
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.programs import ROOT, eventually, free_port, program

FILES = ROOT / "deploy/helm/assay/files"


@dataclass
class Span:
    service: str
    name: str
    trace: str
    id: str
    parent: str
    links: list[str]
    attributes: dict
    failed: bool


def _attributes(pairs):
    return {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in pairs}


class Received:
    """The bodies of the exports so far."""

    def __init__(self):
        self.traces, self.metrics = [], []

    def take(self, path, body):
        (self.traces if "trace" in path else self.metrics).append(body)
        return b""

    def spans(self):
        return [
            Span(
                _attributes(source.resource.attributes)["service.name"],
                span.name,
                span.trace_id.hex(),
                span.span_id.hex(),
                span.parent_span_id.hex(),
                [link.span_id.hex() for link in span.links],
                _attributes(span.attributes),
                span.status.code == span.status.STATUS_CODE_ERROR,
            )
            for body in self.traces
            for source in ExportTraceServiceRequest.FromString(body).resource_spans
            for scope in source.scope_spans
            for span in scope.spans
        ]

    def points(self):
        """The latest data point of each series: its name, labels and value (of a histogram, its count)."""
        latest = {}
        for body in self.metrics:
            for source in ExportMetricsServiceRequest.FromString(body).resource_metrics:
                replica = _attributes(source.resource.attributes)["service.instance.id"]
                for metric in (metric for scope in source.scope_metrics for metric in scope.metrics):
                    kind = metric.WhichOneof("data")
                    for point in getattr(metric, kind).data_points:
                        value = point.count if kind == "histogram" else getattr(point, point.WhichOneof("value"))
                        labels = _attributes(point.attributes)
                        latest[replica, metric.name, *sorted(labels.items())] = (metric.name, labels, value)
        return list(latest.values())

    def total(self, name, **labels):
        return sum(value for each, has, value in self.points() if each == name and labels.items() <= has.items())


@contextmanager
def receiving(monkeypatch, protocol="http/protobuf"):
    """Points the OTEL_* variables at a receiver, and gives what it receives."""
    received = Received()
    with (_over_grpc if protocol == "grpc" else _over_http)(received) as port:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
        yield received


@contextmanager
def _over_http(received):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.take(self.path, self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextmanager
def _over_grpc(received):
    class Handler(grpc.GenericRpcHandler):
        def service(self, call):
            return grpc.unary_unary_rpc_method_handler(lambda body, _: received.take(call.method, body))

    server = grpc.server(ThreadPoolExecutor(2), [Handler()])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield port
    finally:
        server.stop(None).wait()


class Prometheus:
    """Scrapes the targets four times a second, with the label that Kubernetes would add."""

    def __init__(self, folder, targets):
        scrapes = {"job_name": "assay", "static_configs": [{"targets": targets, "labels": {"namespace": "test"}}]}
        settings = {
            "global": {"scrape_interval": "250ms", "evaluation_interval": "250ms"},
            "scrape_configs": [scrapes],
            "rule_files": [str(FILES / "alerts.yaml")],
        }
        (folder / "prometheus.yaml").write_text(yaml.safe_dump(settings))
        address = f"127.0.0.1:{free_port()}"
        command = [program("prometheus"), "--config.file=prometheus.yaml", f"--web.listen-address={address}"]
        with (folder / "prometheus.out").open("w") as log:
            self._process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        self._api = httpx.Client(base_url=f"http://{address}/api/v1", trust_env=False, timeout=30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._api.close()

    def values(self, query, **when):
        """Every value that a query has now, or at a `time`, or from `start` to `end` by `step`."""
        response = self._api.get("/query_range" if "step" in when else "/query", params={"query": query, **when})
        found = response.raise_for_status().json()["data"]["result"]
        return [float(value) for series in found for _, value in series.get("values") or [series["value"]]]

    def await_data(self, query):
        def answered():
            with suppress(httpx.HTTPError):  # it is starting
                return self.values(query)

        eventually(answered, 60)
