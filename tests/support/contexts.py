"""Context services to test: before a real gate and executor, or before a gate that serves given entities."""

import asyncio
import itertools
import sqlite3
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path

import psycopg

from assay_cli.embedded import all_services, service
from assay_context.scene import Scene
from assay_context.snapshot import Answer, Source, advanced
from assay_context.view import Lens, View
from assay_executor.inventory import whole_inventory
from assay_executor.postgresql import inventory as postgresql
from assay_executor.sqlite import inventory as sqlite
from assay_proto.internal.v1 import context_service_pb2 as api
from assay_proto.internal.v1 import gate_service_pb2 as gate_api
from assay_proto.internal.v1.context_service_pb2_grpc import ContextServiceStub
from assay_proto.internal.v1.inventory_pb2 import SchemaRead
from assay_proto.v1.connection_pb2 import Connection, Traits
from assay_proto.v1.database_service_pb2_grpc import DatabaseServiceStub
from assay_proto.v1.schema_pb2 import Entity, Field, Server
from assay_runtime.server import serving
from assay_runtime.settings import Config
from assay_runtime.site import Site
from tests.support.databases import create_sqlite
from tests.support.postgres import execute
from tests.support.sites import write_config

TRAITS = Traits(dialect="postgres", entity_noun="table", declares_foreign_keys=True)
SERVER = Server(search_path=["public"], date="2030-01-02")
SOURCE = Source("shop", "first")


def table(name, columns="id", **facts):
    """`columns` is a list of fields, or words such as "id title owner_id>person", where > is a key to person.id."""
    schema, _, name = name.rpartition(".")
    entity = Entity(schema=schema or "public", name=name, kind="ENTITY_KIND_TABLE", **facts)
    for column in columns.split() if isinstance(columns, str) else columns:
        field, _, target = column.partition(">") if isinstance(column, str) else (column, "", "")
        entity.fields.append(Field(name=field, type="text") if isinstance(field, str) else field)
        if target:
            entity.foreign_keys.add(
                fields=[field], target_schema=entity.schema, target_name=target, target_fields=["id"]
            )
    return entity


def gathered(parts):
    answer = Answer()
    for part in parts:
        answer.add(part)
    return answer


def head_of(entities, earlier=None, traits=TRAITS, server=SERVER):
    read = earlier.next_read if earlier else SchemaRead()
    return advanced(earlier, gathered(whole_inventory(read, server, entities)), SOURCE, traits)


def scene_of(entities, traits=TRAITS, server=SERVER, **lens):
    head = head_of(entities, None, traits, server)
    return Scene(View(head.snapshot, Lens(**lens)), head)


def change(url, script):
    (execute if url.startswith("postgresql:") else create_sqlite)(url, script)


class Follower:
    """Follows a database's schema through its engine's inventory, with no service between."""

    def __init__(self, url):
        self.url = url
        self.head = None

    async def refresh(self):
        """Gives the bare names of the entities that were read."""
        read = self.head.next_read if self.head else SchemaRead()
        if self.url.startswith("postgresql:"):
            async with await psycopg.AsyncConnection.connect(self.url, prepare_threshold=None) as connection:
                await connection.execute("SET TRANSACTION READ ONLY, ISOLATION LEVEL REPEATABLE READ")
                await connection.execute("SET LOCAL lock_timeout = 200")
                answer = gathered([part async for part in postgresql.read_schema(connection, read)])
        else:
            with closing(sqlite3.connect(f"file:{self.url}?mode=ro", uri=True)) as connection:
                answer = gathered(sqlite.read_schema(connection, read))
        self.head = advanced(self.head, answer, SOURCE, TRAITS)
        return {name for _, name in answer.entries}

    @property
    def entities(self):
        return {".".join(name): entry.entity() for name, entry in self.head.snapshot.entries.items()}


async def captured(url):
    follower = Follower(url)
    await follower.refresh()
    return follower


class ScriptedGate:
    """Its database is `entities`. A read waits for `open`, and ends with `settlement`, or raises it."""

    def __init__(self, entities):
        self.entities = list(entities)
        self.connection = Connection(name="shop", identity="first", traits=TRAITS)
        self.settlement = gate_api.Settlement(outcome="OUTCOME_OK")
        self.reads = []
        self.listings = 0
        self.asked, self.open = asyncio.Event(), asyncio.Event()
        self.open.set()

    async def ListConnections(self, _):
        self.listings += 1
        return gate_api.ListConnectionsResponse(connections=[self.connection])

    async def Capture(self, request):
        self.reads.append(request.read)
        parts = self.parts(request.read)
        self.asked.set()
        await self.open.wait()
        for part in parts:
            yield gate_api.CaptureResponse(part=part)
        if isinstance(self.settlement, Exception):
            raise self.settlement
        yield gate_api.CaptureResponse(settlement=self.settlement)

    def parts(self, read):
        return list(whole_inventory(read, SERVER, self.entities))

    def __getattr__(self, _):
        return None  # the gate's other methods, which context must not call


class Context:
    """A client of one replica, for the connection `shop`."""

    def __init__(self, stub):
        self.stub = stub

    async def refresh(self, connection="shop"):
        return (await self.stub.Refresh(api.RefreshRequest(request={"connection": connection}))).response

    async def pack(self, objective, **more):
        return (await self.stub.Pack(api.PackRequest(request={"objective": objective, **more}))).response

    async def browse(self, **request):
        return (await self.stub.Browse(api.BrowseRequest(request=request))).response

    async def search(self, grounding, text):
        return await self.stub.Search(api.SearchRequest(snapshot=_name(grounding), text=text))

    async def describe(self, grounding, *names):
        return await self.stub.Describe(api.DescribeRequest(snapshot=_name(grounding), names=names))

    async def suggest(self, grounding, tables, columns=()):
        request = api.SuggestRequest(snapshot=_name(grounding), tables=tables, columns=columns)
        return list((await self.stub.Suggest(request)).names)

    async def prune(self, seconds=0, keep=()):
        await self.stub.Prune(api.PruneRequest(older_than_seconds=seconds, keep_snapshot_ids=keep))


def _name(grounding):
    return {"connection": "shop", "snapshot_id": grounding.snapshot_id}


class Deployment:
    def __init__(self, folder, stack, store, url):
        self.folder, self._stack = folder, stack
        self._store, self._url = store or f"sqlite:///{folder}/store.sqlite", url
        self.configure()
        self.config = Config(folder / "assay.yaml")
        self._sockets = {name: f"unix:{folder}/{name}" for name in ("executor", "gate")}
        self._numbers = itertools.count()

    def configure(self, context=None, **connection):
        connections = {"shop": {"url": self._url, **connection}}
        write_config(self.folder / "assay.yaml", store=self._store, connections=connections, context=context)

    def site(self, name, embedded=True):
        listen = self._sockets.get(name) or f"unix:{self.folder}/{name}{next(self._numbers)}"
        return Site(name, self.config, listen, {**self._sockets, name: listen}, embedded)

    async def replica(self, embedded=True):
        """A new context service, which has nothing in memory."""
        site = self.site("context", embedded)
        await self._stack.enter_async_context(service(site))
        return Context(ContextServiceStub(await self._stack.enter_async_context(site.channel("context"))))


@asynccontextmanager
async def deployed(url="unused", gate=None, store=None):
    """With no scripted `gate`, the real one and the executor read `url`."""
    async with AsyncExitStack() as stack:
        deployment = Deployment(Path(stack.enter_context(tempfile.TemporaryDirectory())), stack, store, url)
        if gate:
            services = {gate_api.DESCRIPTOR.services_by_name["GateService"]: gate}
            await stack.enter_async_context(serving(deployment.site("gate"), services))
        else:
            for name in ("executor", "gate"):
                await stack.enter_async_context(service(deployment.site(name)))
        yield deployment


@asynccontextmanager
async def database_service(folder, connections, **settings):
    """The public API of all four services, embedded, with a store in `folder`."""
    config = Config(overrides={"store": f"sqlite:///{folder}/store.sqlite", "connections": connections, **settings})
    async with all_services(config) as addresses, Site("", config, "", addresses).channel("orchestrator") as channel:
        yield DatabaseServiceStub(channel)
