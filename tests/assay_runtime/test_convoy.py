"""Calls in a convoy behave as calls alone do."""

import asyncio
import tempfile
from contextlib import AsyncExitStack

import grpc
import pytest

from assay_proto.internal.v1 import gate_service_pb2 as api
from assay_proto.internal.v1.gate_service_pb2_grpc import GateServiceStub
from assay_proto.v1.result_pb2 import Artifact
from assay_runtime.convoy import calling, in_convoys
from assay_runtime.errors import not_found, status_of
from assay_runtime.limits import MAX_MESSAGE_BYTES
from assay_runtime.server import serving
from assay_runtime.settings import Config
from assay_runtime.site import Site

SERVICE = api.DESCRIPTOR.services_by_name["GateService"]


class Echo:
    """Every method echoes an artifact's id, but for two ids."""

    def __init__(self):
        self.waiting, self.cancelled = asyncio.Event(), asyncio.Event()

    def __getattr__(self, _):
        return self.answer

    async def answer(self, request):
        if request.artifact_id == "absent":
            raise not_found("No such thing.")
        if request.artifact_id == "wait":
            self.waiting.set()
            try:
                await asyncio.Future()
            finally:
                self.cancelled.set()
        return api.GetArtifactResponse(artifact=Artifact(id=request.artifact_id))


@pytest.fixture
async def echo():
    async with AsyncExitStack() as stack:
        address = f"unix:{stack.enter_context(tempfile.TemporaryDirectory())}/gate"
        site, echo = Site("gate", Config(overrides={"grace": 0.05}), address, {"gate": address}), Echo()
        server = await stack.enter_async_context(AsyncExitStack())
        await server.enter_async_context(serving(site, {SERVICE: echo}))
        echo.stop, echo.channel = server.aclose, await stack.enter_async_context(site.channel("gate"))
        stub = GateServiceStub(in_convoys(echo.channel))
        echo.ask = lambda name: asyncio.create_task(stub.GetArtifact(api.GetArtifactRequest(artifact_id=name)))
        yield echo


async def test_each_call_gets_its_own_answer_however_many_and_large_they_are(echo):
    names = [f"{number}{'x' * 900_000 * (number % 5 == 0)}" for number in range(2 * calling.SEATS)]
    assert [each.artifact.id for each in await asyncio.gather(*map(echo.ask, names))] == names


async def test_a_refusal_has_the_status_that_it_has_alone_and_harms_no_other_call(echo):
    alone = GateServiceStub(echo.channel).GetArtifact(api.GetArtifactRequest(artifact_id="absent"))
    *errors, other = await asyncio.gather(alone, echo.ask("absent"), echo.ask("other"), return_exceptions=True)
    [(code, details, status)] = {(error.code().name, error.details(), status_of(error)) for error in errors}
    assert (code, details, b"NOT_FOUND" in status, other.artifact.id) == ("NOT_FOUND", "No such thing.", True, "other")


async def test_a_slow_call_holds_up_no_other_and_is_cancelled_with_its_caller(echo):
    slow = echo.ask("wait")
    await echo.waiting.wait()
    assert (await echo.ask("quick")).artifact.id == "quick"
    slow.cancel()
    await echo.cancelled.wait()


@pytest.mark.parametrize("end", ["server", "channel"])
async def test_a_broken_stream_ends_its_calls_on_both_sides(echo, end):
    slow = echo.ask("wait")
    await echo.waiting.wait()
    await (echo.stop() if end == "server" else echo.channel.close())
    with pytest.raises(grpc.aio.AioRpcError, match=r"UNAVAILABLE|CANCELLED"):
        await slow
    await echo.cancelled.wait()


async def test_a_message_that_is_too_large_or_unreadable_fails_alone(echo):
    garbled = in_convoys(echo.channel).unary_unary("/assay.internal.v1.GateService/GetArtifact", bytes, bytes)(b"\xff")
    calls = echo.ask("x" * MAX_MESSAGE_BYTES), garbled, echo.ask("other")
    *errors, other = await asyncio.gather(*calls, return_exceptions=True)
    assert ([error.code().name for error in errors], other.artifact.id) == (["RESOURCE_EXHAUSTED", "INTERNAL"], "other")


async def test_an_unknown_method_is_unimplemented(echo):
    with pytest.raises(grpc.aio.AioRpcError, match="UNIMPLEMENTED"):
        await in_convoys(echo.channel).unary_unary("/assay.internal.v1.GateService/Newer", bytes, bytes)(b"")
