"""Plays the gate's side of the executor's handshake, with no guard in between."""

from contextlib import asynccontextmanager

from assay_proto.internal.v1 import executor_service_pb2 as pb
from assay_proto.internal.v1.executor_service_pb2_grpc import ExecutorServiceStub
from assay_proto.v1.result_pb2 import FailureKind
from tests.support.sites import running

GO = pb.ExecuteRequest(go=pb.Go())
STOP = pb.ExecuteRequest(stop=pb.Stop())
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


class Executor:
    def __init__(self, stub):
        self.stub = stub

    async def describe(self):
        response = await self.stub.DescribeConnections(pb.DescribeConnectionsRequest())
        return {connection.name: connection for connection in response.connections}

    async def offer(self, action, connection="db", identity=None, names=None, **limits):
        """The stream, with the offer written. A string stands for a read."""
        action = {"read": {"statement": action}} if isinstance(action, str) else action
        identity = identity or (await self.describe())[connection].identity
        offer = pb.Offer(
            connection=connection, identity=identity, call_id="run/1/0", action=action, limits=limits, names=names
        )
        stream = self.stub.Execute()
        await stream.write(pb.ExecuteRequest(offer=offer))
        return stream

    async def start(self, action, **terms):
        stream = await self.offer(action, **terms)
        assert (await stream.read()).HasField("ready")
        await stream.write(GO)
        return stream

    async def perform(self, action, hidden=(), **terms):
        stream = await self.offer(action, **terms)
        while not (response := await stream.read()).HasField("done"):
            if response.HasField("ready"):
                await stream.write(pb.ExecuteRequest(go=pb.Go(hidden_columns=hidden)))
        return response.done

    async def result(self, action, **terms):
        done = await self.perform(action, **terms)
        assert done.HasField("result"), done.failure
        return done.result

    async def rows(self, action, **terms):
        return cells(await self.result(action, **terms))

    async def failure(self, action, **terms):
        done = await self.perform(action, **terms)
        assert done.HasField("failure"), done.result
        return done.failure


@asynccontextmanager
async def executor(config=None, **urls):
    """An executor with a configuration, or with a connection for each URL."""
    config = config or {"connections": {name: {"url": url} for name, url in urls.items()}}
    async with running(config, "executor") as site, site.channel("executor") as channel:
        yield Executor(ExecutorServiceStub(channel))


def cells(result):
    return [[cell.text if cell.HasField("text") else None for cell in row.cells] for row in result.rows]


def kind(failure):
    return FailureKind.Name(failure.kind).removeprefix("FAILURE_KIND_")


def explain(statement, **options):
    return {"explain": {"statement": statement, **options}}
