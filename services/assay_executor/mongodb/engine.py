"""Lists collections and views, and infers their fields from their first and last documents."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import pymongo
from pymongo import errors
from pymongo.asynchronous.cursor import AsyncCursor

from assay_executor.engine import ActionFailed, Engine, Session, Target
from assay_executor.mongodb import readings
from assay_executor.mongodb.server import Client, Document, collections, translated
from assay_executor.sampling import infer_fields, json_type, sample_note
from assay_executor.survey import Survey, Table
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_UNREACHABLE
from assay_proto.v1.schema_pb2 import ENTITY_KIND_TABLE, ENTITY_KIND_VIEW, Entity, Server

# From each end. A random sample would make the schema seem to change at every read.
SAMPLED = 100
CONNECT_SECONDS = 3.0
# The names that $type takes, by the class that the driver decodes to.
_TYPES = {
    "bool": "bool",
    "int": "int",
    "Int64": "long",
    "float": "double",
    "Decimal128": "decimal",
    "datetime": "date",
    "DatetimeMS": "date",
    "ObjectId": "objectId",
    "bytes": "binData",
    "Binary": "binData",
    "UUID": "binData",
    "Regex": "regex",
    "Timestamp": "timestamp",
    "Code": "javascript",
    "DBRef": "object",
    "MinKey": "minKey",
    "MaxKey": "maxKey",
}


class MongoSession(Survey):
    def __init__(self, client: Client, database: str, limits: Limits) -> None:
        super().__init__(limits)
        self._client = client
        self._database = database

    async def server(self) -> Server:
        version = (await self._client.server_info())["version"]
        return Server(version=version, search_path=filter(None, [self._database]))

    async def entities(self) -> list[Entity]:
        found = await collections(self._client, self._database)
        entities = [
            Entity(schema=database, name=name, kind=ENTITY_KIND_VIEW if kind == "view" else ENTITY_KIND_TABLE)
            for database, name, kind in found
        ]
        # Counting a view or a time series, or reading it backwards, would run through all of it.
        plain = {(database, name) for database, name, kind in found if kind == "collection"}

        async def fill(entity: Entity, seconds: float) -> None:
            with translated(self.limits), pymongo.timeout(seconds):
                await self._sample(entity, (entity.schema, entity.name) in plain)

        await self.fill_in(entities, fill)
        return entities

    async def reading(self, kind: str) -> Table:
        return await readings.KINDS[kind](self._client, self._database)

    async def _sample(self, entity: Entity, plain: bool) -> None:
        collection = self._client[entity.schema][entity.name]
        documents = await _first_batch(collection.find(limit=SAMPLED))
        if plain:
            entity.estimated_rows = await collection.estimated_document_count()
            # No document is taken twice, or its names would seem to be shared.
            if (more := min(SAMPLED, entity.estimated_rows - len(documents))) > 0:
                documents += await _first_batch(collection.find(limit=more, sort=[("$natural", -1)]))
            with suppress(errors.OperationFailure):  # a role may have find without listIndexes
                for name, index in sorted((await collection.index_information()).items()):
                    parts = [field if way == 1 else f"{field} {way}" for field, way in index["key"]]
                    partial = "a partial filter" if "partialFilterExpression" in index else ""
                    entity.indexes.add(name=name, parts=parts, unique=bool(index.get("unique")), predicate=partial)
            entity.keys.add(fields=["_id"], primary=True)
        entity.fields.extend(infer_fields(documents, _type_of))
        entity.note = sample_note("its documents")


async def _first_batch(cursor: AsyncCursor[Document]) -> list[Document]:
    """The server holds a batch to 16 MiB, however large the documents are."""
    async with cursor:
        documents = await cursor.to_list(1)
        return documents + (await cursor.to_list(cursor.retrieved - 1) if cursor.retrieved > 1 else [])


def _type_of(value: Any) -> str:
    return _TYPES.get(type(value).__name__) or json_type(value)


class Mongo(Engine):
    readings = tuple(readings.KINDS)

    @asynccontextmanager
    async def session(self, call_id: str, limits: Limits) -> AsyncIterator[Session]:
        with translated(limits):
            async with _client(self.target, limits) as client:
                with pymongo.timeout(CONNECT_SECONDS):
                    await client.admin.command("ping", read_preference=client.read_preference)
                yield MongoSession(client, self.target.options["database"], limits)


def _client(target: Target, limits: Limits) -> Client:
    login: dict[str, Any] = {"username": target.options["user"], "password": target.password}
    try:
        return Client(
            target.options["uri"],
            appname="assay",
            # A client lasts for one call, and needs no standing request for news of the servers.
            serverMonitoringMode="poll",
            # The driver passes this on as each command's maxTimeMS, so the server holds to it too.
            timeoutMS=max(1, round(limits.statement_seconds * 1000)),
            datetime_conversion="DATETIME_AUTO",
            unicode_decode_error_handler="replace",
            **(login if login["username"] else {}),
        )
    except (errors.PyMongoError, ValueError, OSError) as error:
        message = f"The driver cannot use the address's database, login or parameters ({type(error).__name__})."
        raise ActionFailed(FAILURE_KIND_UNREACHABLE, message) from None


ENGINE = Mongo
