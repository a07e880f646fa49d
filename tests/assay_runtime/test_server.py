import asyncio
import json

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from assay import AssayError, Client
from assay_proto.v1 import audit_service_pb2 as api
from assay_runtime import logs
from assay_runtime.batching import Batcher
from assay_runtime.errors import Refusal, SetupError, StoreUnavailable, invalid
from assay_runtime.isolation import WorkerDied, isolated
from assay_runtime.paging import page_position, page_size, page_token
from assay_runtime.server import serving
from assay_runtime.settings import Config
from assay_runtime.site import Site
from assay_runtime.tasks import background, repeat
from tests.support.programs import free_port


class Faulty:
    async def ListRecords(self, request):
        raise invalid("é" * 9000)

    async def VerifyRecords(self, request):
        raise KeyError("a row's value")

    async def WatchRecords(self, request):
        yield api.WatchRecordsResponse()
        raise invalid("no more")


def served(address, drain=None):
    return serving(Site("gate", Config(), address), {api.DESCRIPTOR.services_by_name["AuditService"]: Faulty()}, drain)


@pytest.mark.parametrize("address", ["0.0.0.0:0", "[::]:0", ":0", "7410"])
async def test_it_will_not_listen_beyond_loopback(address):
    with pytest.raises(SetupError, match="loopback"):
        async with served(address):
            pass


async def test_an_address_in_use_is_named():
    address = f"127.0.0.1:{free_port()}"
    async with served(address):
        with pytest.raises(SetupError, match="in use"):
            async with served(address):
                pass


async def test_refusals_reach_the_caller_and_a_bug_shows_no_value(tmp_path, capsys):
    logs.configure()
    async with served(f"unix:{tmp_path}/s"), Client(f"unix:{tmp_path}/s") as client:
        with pytest.raises(AssayError, match="ééé") as refused:
            await anext(client.records())
        with pytest.raises(AssayError, match="no more"):
            [each async for each in client.watch_records()]
        with pytest.raises(AssayError, match="VerifyRecords failed") as failed:
            await client.verify_records()
    logs.configure()
    assert (refused.value.reason, failed.value.code) == ("INVALID_ARGUMENT", grpc.StatusCode.INTERNAL)
    line = capsys.readouterr().err
    assert (json.loads(line)["error"], "a row's value" in line) == ("KeyError", False)


async def test_it_is_not_ready_while_it_drains(tmp_path):
    seen = []

    async def check():
        async with grpc.aio.insecure_channel(f"unix:{tmp_path}/s") as channel:
            seen.append((await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())).status)

    async with served(f"unix:{tmp_path}/s", drain=check):
        await check()
    assert seen == [health_pb2.HealthCheckResponse.SERVING, health_pb2.HealthCheckResponse.NOT_SERVING]


async def test_callers_share_a_batch_and_keep_their_own_results():
    batches = []

    async def halve(numbers):
        batches.append(numbers)
        if 0 in numbers:
            raise ZeroDivisionError
        return [ValueError() if number % 2 else number // 2 for number in numbers]

    batcher = Batcher(halve, most=3)
    futures = [batcher.submit(number) for number in (2, 3, 4, 6, 0)]
    futures[0].cancel()
    results = await asyncio.gather(*futures[1:], return_exceptions=True)
    assert [type(result) for result in results] == [ValueError, int, ZeroDivisionError, ZeroDivisionError]
    assert batches == [[2, 3, 4], [6, 0]]


async def test_a_chore_goes_on_after_it_fails():
    failures, done = [KeyError(), StoreUnavailable("away")], asyncio.Event()

    async def chore():
        if failures:
            raise failures.pop()
        done.set()

    async with background(repeat(chore, 0)):
        await asyncio.wait_for(done.wait(), 10)
    assert failures == []


async def test_a_worker_that_spins_is_killed_and_the_next_one_works():
    with pytest.raises(WorkerDied):
        await isolated(sum, range(10**12), cpu_seconds=0.1)
    assert await isolated(sum, range(4), cpu_seconds=5) == 6


def test_paging():
    assert page_position(page_token(4, 2), length=2) == (4, 2)
    assert [page_size(asked, default=5, most=9) for asked in (0, 7, 99)] == [5, 7, 9]
    for token in ("é", "bm8=", page_token(-1), page_token(1, 2)):
        with pytest.raises(Refusal, match="page token"):
            page_position(token)
    with pytest.raises(Refusal, match="negative"):
        page_size(-1, 5, 9)
