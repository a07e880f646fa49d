"""When telemetry is on, where it goes, and that it changes nothing else."""

import asyncio
import json
import os
import socket
import subprocess
import sys

import grpc
import httpx
import pytest
import structlog
from structlog.testing import capture_logs

from assay_proto.internal.v1 import gate_service_pb2 as api
from assay_proto.internal.v1.gate_service_pb2_grpc import GateServiceStub
from assay_proto.v1.result_pb2 import Outcome
from assay_runtime import telemetry
from assay_runtime.errors import SetupError, not_found
from assay_runtime.server import serving
from assay_runtime.settings import Config
from assay_runtime.site import Site
from tests.support.observers import receiving
from tests.support.programs import free_port

COLOURS = telemetry.Counter("test.colours", "1", "", colour=["red", "green"])


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)


def emit():
    with telemetry.configured("gate"), telemetry.span("work", {}, root=True):
        COLOURS.add(colour="red")
        COLOURS.add(2, colour="any text")


def test_off_it_is_not_even_imported():
    code = """
import sys, assay_context.service, assay_executor.service, assay_gate.service, assay_orchestrator.service
from assay_runtime import telemetry
with telemetry.configured("gate"), telemetry.span("work", {}, root=True):
    print([telemetry.client_interceptors(), telemetry.traceparent()])
print([name for name in sys.modules if name.startswith(("opentelemetry", "prometheus"))])
"""
    no_endpoint = os.environ | {"OTEL_TRACES_EXPORTER": "otlp", "OTEL_SERVICE_NAME": "gate"}
    assert subprocess.check_output([sys.executable, "-c", code], text=True, env=no_endpoint) == "[[], '']\n[]\n"


@pytest.mark.parametrize("protocol", ["http/protobuf", "grpc"])
def test_sends_by_either_protocol_with_bounded_labels(monkeypatch, protocol):
    with receiving(monkeypatch, protocol) as received:
        emit()
    assert [(span.service, span.name) for span in received.spans()] == [("assay-gate", "work")]
    counts = {labels["colour"]: value for name, labels, value in received.points() if name == "test.colours"}
    assert counts == {"red": 1, "green": 0, "other": 2}


@pytest.mark.parametrize(
    ("variable", "value", "services", "measured"),
    [
        ("OTEL_SDK_DISABLED", "true", [], False),
        ("OTEL_TRACES_EXPORTER", "none", [], True),
        ("OTEL_METRICS_EXPORTER", "none", ["assay-gate"], False),
        ("OTEL_TRACES_SAMPLER", "always_off", [], True),
        ("OTEL_SERVICE_NAME", "ours", ["ours"], True),
        ("OTEL_RESOURCE_ATTRIBUTES", "service.name=ours", ["ours"], True),
    ],
)
def test_follows_the_standard_variables(monkeypatch, variable, value, services, measured):
    monkeypatch.setenv(variable, value)
    with receiving(monkeypatch) as received:
        emit()
    assert ([span.service for span in received.spans()], bool(received.metrics)) == (services, measured)


def test_neither_a_command_line_nor_an_errors_message_is_sent(monkeypatch):
    monkeypatch.setenv("OTEL_EXPERIMENTAL_RESOURCE_DETECTORS", "process")
    for name in ("argv", "orig_argv"):
        monkeypatch.setattr(sys, name, ["assay", "--db", "postgresql://ada:planted@host/db"])
    with receiving(monkeypatch) as received, telemetry.configured(""):  # noqa: SIM117
        with pytest.raises(KeyError), telemetry.span("work", {}, root=True):
            raise KeyError("planted")
    assert [(span.failed, span.attributes) for span in received.spans()] == [(True, {"error.type": "KeyError"})]
    assert b"process.pid" in received.traces[0]
    assert b"planted" not in b"".join(received.traces + received.metrics)


def test_a_collector_that_is_down_is_logged_without_its_address(monkeypatch):
    with socket.socket() as closed, capture_logs() as lines:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://ada:planted@127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "0.1")
        emit()
    assert {line["event"] for line in lines} == {"telemetry problem"}
    assert "planted" not in json.dumps(lines)


@pytest.mark.parametrize(("value", "label"), [(Outcome.OUTCOME_DENIED, "denied"), (99, "other")])
def test_an_enums_value_as_a_label(value, label):
    assert telemetry.label(Outcome, value) == label


def test_a_disabled_sdk_serves_none_of_our_metrics(monkeypatch):
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    address = f"127.0.0.1:{free_port()}"
    with telemetry.configured("gate", address):
        COLOURS.add(colour="red")
        assert "colours" not in httpx.get(f"http://{address}/metrics", trust_env=False).raise_for_status().text


def test_an_unknown_protocol_is_refused(monkeypatch):
    with receiving(monkeypatch, "http/json"), pytest.raises(SetupError, match="http/protobuf or grpc, not 'http/json'"):
        emit()


@pytest.mark.parametrize("address", ["9464", ":9464", "127.0.0.1:metrics", "127.0.0.1:70000"])
def test_a_malformed_metrics_address_is_refused(address):
    with pytest.raises(SetupError, match="expected HOST:PORT"), telemetry.configured("gate", address):
        pass


def test_the_metrics_port_is_held_for_the_block():
    address = f"127.0.0.1:{free_port()}"
    for _ in range(2):
        with telemetry.configured("gate", address):
            COLOURS.add(colour="red")
            assert (
                'test_colours_total{colour="red"} 1.0' in httpx.get(f"http://{address}/metrics", trust_env=False).text
            )
            with pytest.raises(SetupError, match="in use"), telemetry.configured("gate", address):
                pass


class Gate:
    """Answers GetArtifact as the id says to."""

    def __init__(self):
        self.run_ids, self.waiting, self.cancelled = [], asyncio.Event(), asyncio.Event()

    def __getattr__(self, _):
        return self._answer

    async def _answer(self, request):
        self.run_ids.append(structlog.contextvars.get_contextvars().get("run_id"))
        if request.artifact_id == "slow":
            self.waiting.set()
            try:
                await asyncio.Future()
            finally:
                self.cancelled.set()
        raise not_found("No such thing.") if request.artifact_id == "absent" else RuntimeError()


@pytest.fixture
async def neighbour():
    address, gate = f"127.0.0.1:{free_port()}", Gate()
    site = Site("gate", Config(overrides={"grace": 0.1}), address, {"gate": address})

    async def ask(artifact_id):
        async with site.channel("gate") as channel:
            with telemetry.span("work", {}, root=True), structlog.contextvars.bound_contextvars(run_id="r1"):
                request = api.GetArtifactRequest(artifact_id=artifact_id)
                await GateServiceStub(channel).GetArtifact(request, metadata=telemetry.metadata())

    async with serving(site, {api.DESCRIPTOR.services_by_name["GateService"]: gate}):
        yield gate, ask


@pytest.mark.parametrize(("artifact", "status", "fault"), [("absent", "NOT_FOUND", False), ("bug", "INTERNAL", True)])
async def test_a_status_fails_the_server_span_only_if_it_is_the_servers_fault(
    monkeypatch, neighbour, artifact, status, fault
):
    with receiving(monkeypatch) as received, telemetry.configured("gate"):
        with pytest.raises(grpc.aio.AioRpcError) as raised:
            await neighbour[1](artifact)
        await asyncio.to_thread(lambda: None)  # the server's task ends a turn of the loop after it has answered
    spans = {span.parent: span for span in received.spans()}
    client = spans[spans[""].id]
    server = spans[client.id]
    assert raised.value.code().name == client.attributes["rpc.status_code"] == server.attributes["rpc.status_code"]
    assert (raised.value.code().name, client.failed, server.failed) == (status, True, fault)


async def test_a_traced_call_can_still_be_cancelled(monkeypatch, neighbour):
    gate, ask = neighbour
    with receiving(monkeypatch) as received, telemetry.configured("gate"):
        asking = asyncio.create_task(ask("slow"))
        await gate.waiting.wait()
        asking.cancel()
        await gate.cancelled.wait()
    assert received.total("rpc.server.call.duration", **{"rpc.status_code": "CANCELLED"}) == 1


async def test_the_run_id_reaches_a_neighbour_with_telemetry_off(neighbour):
    gate, ask = neighbour
    with pytest.raises(grpc.aio.AioRpcError):
        await ask("absent")
    assert gate.run_ids == ["r1"]
