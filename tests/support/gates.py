"""Gates to test: real servers before a real executor, or before one that follows a script."""

import asyncio
import itertools
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager

import grpc
import sqlalchemy as sa

from assay_gate import service
from assay_proto.internal.v1 import executor_service_pb2 as executor_api
from assay_proto.internal.v1 import gate_service_pb2 as api
from assay_proto.internal.v1.action_pb2 import Action, Read
from assay_proto.internal.v1.gate_service_pb2_grpc import GateServiceStub
from assay_proto.v1 import audit_service_pb2 as audit_api
from assay_proto.v1.audit_service_pb2_grpc import AuditServiceStub
from assay_proto.v1.connection_pb2 import Connection, Traits
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Cell, Column, DenialReason, FailureKind, Outcome, Result, Row
from assay_proto.v1.run_pb2 import Mode
from assay_runtime.operations import Operation
from assay_runtime.server import serving
from assay_runtime.settings import Config
from assay_runtime.site import Site
from assay_runtime.store.engines import create_engine
from tests.support.sites import write_config

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i % 7 + 1 FROM n) SELECT count(*) FROM n"
READY = executor_api.ExecuteResponse(ready=executor_api.Ready())
DONE = executor_api.ExecuteResponse(
    done=executor_api.Done(
        result=Result(columns=[Column(name="n")], rows=[Row(cells=[Cell(text="1")])]), database_seconds=0.5
    )
)


def read(statement):
    return Action(read=Read(statement=statement))


def said(settlement):
    """A settlement in a word or two: "ok", "denied DEADLINE", "failed SYNTAX"."""
    words = [Outcome.Name(settlement.outcome).removeprefix("OUTCOME_").lower()]
    if settlement.HasField("denial"):
        words.append(DenialReason.Name(settlement.denial.reason).removeprefix("DENIAL_REASON_"))
    if settlement.HasField("failure"):
        words.append(FailureKind.Name(settlement.failure.kind).removeprefix("FAILURE_KIND_"))
    return " ".join(words)


async def status(call):
    """The name of the status that a call ends with."""
    try:
        await call
    except grpc.aio.AioRpcError as error:
        return error.code().name
    return "OK"


async def until(condition):
    """The first true value of an async `condition`, for what gives no signal."""
    async with asyncio.timeout(60):
        while not (value := await condition()):
            await asyncio.sleep(0.02)
    return value


class ScriptedExecutor:
    """Answers each offer by `script(self, requests)`. The default is ready, and done once `release` is set."""

    def __init__(self, script=None, runs_statements=True):
        self.connection = Connection(
            name="shop", identity="one", traits=Traits(engine="Stub", dialect="sqlite", runs_statements=runs_statements)
        )
        self.script = script or ScriptedExecutor.obey
        self.offers = []
        self.started = asyncio.Queue()
        self.release = asyncio.Event()
        self.release.set()

    async def DescribeConnections(self, _):
        return executor_api.DescribeConnectionsResponse(connections=[self.connection])

    async def Execute(self, requests):
        self.offers.append((await anext(requests)).offer)
        async for response in self.script(self, requests):
            yield response

    async def obey(self, requests):
        yield READY
        if go := await anext(requests, None):
            self.started.put_nowait(go)
            await self.release.wait()
            yield DONE


class Replica:
    """One gate, with short ways to ask it things about the connection `shop`."""

    def __init__(self, channel, stop):
        self.stub = GateServiceStub(channel)
        self.audit = AuditServiceStub(channel)
        self.stop = stop
        self._turns = itertools.count(100)

    async def open(self, grant="run", epoch=1, mode=Mode.MODE_AGENT, actor="ada", run_seconds=0, **limits):
        listed = await self.stub.ListConnections(api.ListConnectionsRequest(), wait_for_ready=True)
        terms = api.Terms(
            actor=actor,
            connection="shop",
            identity=next(each.identity for each in listed.connections if each.name == "shop"),
            mode=mode,
            operations=list(Operation),
            limits=Limits(**limits),
        )
        request = api.OpenGrantRequest(grant_id=grant, epoch=epoch, terms=terms, run_seconds=run_seconds)
        return (await self.stub.OpenGrant(request)).terms

    async def call(self, subject, turn=None, position=0, grant="run", epoch=1):
        subject = read(subject) if isinstance(subject, str) else subject
        request = api.CallRequest(
            grant_id=grant,
            epoch=epoch,
            turn=turn or next(self._turns),
            position=position,
            **{"action" if isinstance(subject, Action) else "local": subject},
        )
        return (await self.stub.Call(request)).settlement

    async def local(self, operation="schema.search", subject="crates", **place):
        return await self.call(api.LocalCall(operation=operation, subject=subject), **place)

    async def direct(self, statement, actor="ada", connection="shop", **limits):
        action = read(statement) if isinstance(statement, str) else statement
        request = api.CallDirectRequest(actor=actor, connection=connection, action=action, limits=Limits(**limits))
        return (await self.stub.CallDirect(request)).settlement

    async def pause(self, epoch=2, grant="run"):
        await self.stub.PauseGrant(api.PauseGrantRequest(grant_id=grant, epoch=epoch))

    async def close(self, epoch=1, grant="run"):
        await self.stub.CloseGrant(api.CloseGrantRequest(grant_id=grant, epoch=epoch))

    async def records(self, **wanted):
        request = audit_api.ListRecordsRequest(filter=wanted, oldest_first=True, page_size=1000)
        return list((await self.audit.ListRecords(request)).records)

    async def trail(self, **wanted):
        """Each record as "kind operation", leaving out the catalog reads."""
        return [
            f"{audit_api.RecordKind.Name(record.kind).removeprefix('RECORD_KIND_').lower()} {record.operation}".strip()
            for record in await self.records(**wanted)
            if record.operation != Operation.CATALOG_READ
        ]

    async def verify(self, run_id=""):
        return await self.audit.VerifyRecords(audit_api.VerifyRecordsRequest(run_id=run_id))


class Deployment:
    """A configuration file, an executor, and any number of gates on one store."""

    def __init__(self, stack, folder, store):
        self.folder = folder
        self.path = folder / "assay.yaml"
        self.sockets = stack.enter_context(tempfile.TemporaryDirectory())
        self.neighbours = {"executor": f"unix:{self.sockets}/executor"}
        self._stack = stack
        self._numbers = itertools.count()
        self._settings = {"store": store, "connections": {"shop": {"url": "unused.sqlite", "agent": True}}}
        self.configure()

    def configure(self, shop=(), **settings):
        self._settings.update(settings)
        self._settings["connections"].get("shop", {}).update(shop)
        write_config(self.path, **self._settings)

    async def executor(self, url):
        from assay_executor.service import serve

        self.configure({"url": url})
        await self._stack.enter_async_context(serve(self._site("executor")))

    async def scripted(self, *arguments, **options):
        executor = ScriptedExecutor(*arguments, **options)
        services = {executor_api.DESCRIPTOR.services_by_name["ExecutorService"]: executor}
        await self._stack.enter_async_context(serving(self._site("executor", grace=0.1), services))
        return executor

    async def gate(self):
        name = f"gate{next(self._numbers)}"
        site = Site("gate", Config(self.path), f"unix:{self.sockets}/{name}", self.neighbours)
        channel = await self._stack.enter_async_context(grpc.aio.insecure_channel(site.listen))
        own = await self._stack.enter_async_context(AsyncExitStack())
        await own.enter_async_context(service.serve(site))
        return Replica(channel, own.aclose)

    def engine(self):
        """The store, as someone with its password has it."""
        engine = create_engine(Config(self.path), "test")
        self._stack.callback(engine.dispose)
        return engine

    def sql(self, statement):
        with self.engine().begin() as connection:
            result = connection.execute(sa.text(statement) if isinstance(statement, str) else statement)
            return result.all() if result.returns_rows else None

    def _site(self, name, **overrides):
        return Site(name, Config(self.path, overrides), self.neighbours[name])


@asynccontextmanager
async def deployed(folder, store=None):
    async with AsyncExitStack() as stack:
        yield Deployment(stack, folder, store or f"sqlite:///{folder}/store.sqlite")
