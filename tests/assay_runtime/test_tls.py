from pathlib import Path

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from assay import AssayError, Client
from assay.addresses import is_local
from assay_proto.v1 import audit_service_pb2 as api
from assay_proto.v1.audit_service_pb2_grpc import AuditServiceStub
from assay_runtime.errors import SetupError
from assay_runtime.ports import require_secured
from assay_runtime.server import serving
from assay_runtime.settings import Config
from assay_runtime.site import Site
from tests.support.certificates import Authority
from tests.support.programs import free_port

LOCAL = ["127.0.0.1:1", "localhost:1", "[::1]:1", "unix:/s", "ipv4:127.0.0.1:1,127.0.0.2:2", "dns:///localhost:1"]
REMOTE = ["0.0.0.0:1", "[::]:1", ":1", "1", "localhost.invalid:1", "ipv4:127.0.0.1:1,192.0.2.1:1"]
REMOTE += ["dns://192.0.2.1/localhost:1", "dns:///gate.invalid:1", "xds:///localhost:1"]


class Empty:
    async def ListRecords(self, request):
        return api.ListRecordsResponse()

    WatchRecords = VerifyRecords = ListRecords


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def address():
    return f"127.0.0.1:{free_port()}"


def site(name, address, tls, **more):
    return Site(name, Config(overrides={"tls": tls, "grace": 0.1}), address, {"gate": address}, **more)


def gate(address, tls, drain=None, **more):
    services = {api.DESCRIPTOR.services_by_name["AuditService"]: Empty()}
    return serving(site("gate", address, tls, **more), services, drain)


async def code(channel):
    try:
        await AuditServiceStub(channel).ListRecords(api.ListRecordsRequest())
    except grpc.aio.AioRpcError as error:
        return error.code().name
    return "OK"


def test_only_loopback_and_sockets_are_local():
    assert [address for address in LOCAL + REMOTE if is_local(address)] == LOCAL


async def test_off_loopback_nothing_listens_or_calls_unsecured(authority):
    tls = authority.issue("gate")
    require_secured(site("gate", "0.0.0.0:1", tls))
    with pytest.raises(SetupError, match="without `identity:` in"):
        require_secured(site("orchestrator", "0.0.0.0:1", tls))
    with pytest.raises(SetupError, match="without `tls:` and `identity:`"):
        require_secured(site("orchestrator", "0.0.0.0:1", None))
    with pytest.raises(SetupError, match="will not call the gate"):
        site("context", "gate.invalid:1", None).channel("gate")


async def test_a_client_has_no_clear_text_for_another_machine(monkeypatch):
    monkeypatch.setattr(grpc.aio, "insecure_channel", None)
    async with Client("assay.invalid:7410", token="secret") as client:  # nothing connects until a call is made
        with pytest.raises(AssayError, match="printable ASCII"):
            client.with_token("two\nlines")


async def test_a_server_must_have_the_name_of_the_service_that_is_meant(authority, address):
    caller = site("orchestrator", address, authority.issue("orchestrator"))
    other = authority.issue("context", "127.0.0.1")
    with pytest.raises(SetupError, match="must have the DNS name assay-gate"):
        async with gate(address, other):
            pass
    async with serving(site("context", address, other), {}), caller.channel("gate") as channel:
        assert await code(channel) == "UNAVAILABLE"


async def test_an_open_channel_shows_its_new_certificate_and_keeps_the_last_good_one(authority, address):
    own = authority.issue("orchestrator")
    other = {part: Path(path).read_bytes() for part, path in authority.issue("console").items()}
    async with gate(address, authority.issue("gate")), site("", address, own).channel("gate") as channel:
        assert await code(channel) == "OK"
        Path(own["key"]).unlink()
        assert await code(channel) == "OK"
        Path(own["key"]).write_bytes(other["key"])
        assert await code(channel) == "OK"
        Path(own["certificate"]).write_bytes(other["certificate"])
        assert await code(channel) == "PERMISSION_DENIED"
    with pytest.raises(grpc.aio.UsageError):
        await code(channel)


@pytest.mark.parametrize(
    ("part", "file", "problem"),
    [("key", "absent", "Cannot read"), ("key", "context.key", "its unencrypted key"), ("authority", "gate.key", "PEM")],
)
async def test_unfit_files_are_named_at_the_start(authority, address, part, file, problem):
    authority.issue("context")
    with pytest.raises(SetupError, match=problem) as refused:
        async with gate(address, authority.issue("gate") | {part: authority.folder / file}):
            pass
    assert file in str(refused.value)
    with pytest.raises(AssayError, match="Cannot read"):
        Client(address, authority=authority.folder / "absent")


async def test_the_health_port_needs_no_certificate_and_serves_nothing_else(authority, address):
    health, seen = f"127.0.0.1:{free_port()}", []
    async with grpc.aio.insecure_channel(health) as channel:

        async def check():
            seen.append((await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())).status)

        async with gate(address, authority.issue("gate"), check, health=health):
            await check()
            assert await code(channel) == "UNIMPLEMENTED"
    assert seen == [health_pb2.HealthCheckResponse.SERVING, health_pb2.HealthCheckResponse.NOT_SERVING]
