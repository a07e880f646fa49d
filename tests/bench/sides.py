"""Starts what the benchmarks of whole runs measure: Assay as four processes, a peer, and the model's endpoint."""

import asyncio
import os
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from unittest import mock

import psutil

from assay import Client
from assay_proto.v1.run_pb2 import MODE_AGENT, VERDICT_ANSWERED
from tests.bench import standard
from tests.support.deployment import Deployment
from tests.support.programs import free_port


@contextmanager
def module(name, *arguments):
    command = [sys.executable, "-m", f"tests.bench.{name}", *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def endpoint(seconds=0):
    port = free_port()
    with module("endpoint", port, seconds):
        yield f"http://127.0.0.1:{port}/v1"


class Peer:
    def __init__(self, process):
        self._process = process
        self.processes = {"peer": psutil.Process(process.pid)}

    async def timed(self, count):
        print(count, file=self._process.stdin, flush=True)
        return float(await asyncio.to_thread(self._process.stdout.readline))


class Assay:
    def __init__(self, deployment, client):
        self.deployment, self.client = deployment, client
        self.processes = {replica.service: psutil.Process(replica.process.pid) for replica in deployment.all}

    async def ask(self, question):
        """A run is watched to its end, as a caller would."""
        run = await self.client.start(question, mode=MODE_AGENT)
        async for event in self.client.watch(run.id):
            last = event
        assert (last.ended.verdict, last.usage.statements, last.usage.turns) == (VERDICT_ANSWERED, 5, 6), last

    async def timed(self, count, at_once=standard.AT_ONCE):
        return await standard.timed(self.ask, count, at_once)


@asynccontextmanager
async def assay(store, database, api_base="", **settings):
    """Without an endpoint, the model is faked inside the orchestrator."""
    model = {"name": "openai/gpt-4o", "api_base": api_base or None, "probe": False}
    settings |= {"store": store, "model": model, "connections": {"shop": {"url": database, "agent": True}}}
    with tempfile.TemporaryDirectory() as folder, environment(ASSAY_HOME=folder):
        deployment = Deployment(Path(folder), settings)
        if not api_base:
            deployment.replicas["orchestrator"][0].module = "tests.bench.faked"
        with deployment:
            async with Client(deployment.address) as client:
                yield Assay(deployment, client)
            assert deployment.problems() == []


def environment(**variables):
    return mock.patch.dict(os.environ, variables)


def cpu_seconds(process):
    """With its children's, living or not."""
    seconds = 0
    for each in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(each.cpu_times()[:4])
    return seconds
