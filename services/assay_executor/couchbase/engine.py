"""Lists collections and their indexes, and infers their fields from their first documents."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from assay_executor.engine import ActionFailed, Engine, Session
from assay_executor.http_api import Api, connect
from assay_executor.sampling import infer_fields, sample_note
from assay_executor.survey import Survey
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.schema_pb2 import ENTITY_KIND_TABLE, Entity, Server

SAMPLED = 100
VERSION = "SELECT RAW DS_VERSION()"
KEYSPACES = "SELECT RAW k FROM system:keyspaces AS k"
INDEXES = "SELECT RAW i FROM system:indexes AS i"
_AUTHENTICATION_FAILED = (2120, 10000)

# A bucket, a scope and a collection.
type Path = tuple[str, str, str]


class CouchbaseSession(Survey):
    def __init__(self, api: Api, bucket: str, limits: Limits) -> None:
        super().__init__(limits)
        self._api = api
        self._bucket = bucket

    async def server(self) -> Server:
        return Server(version="".join(map(str, await self._results(VERSION))))

    async def entities(self) -> list[Entity]:
        paths = {_path(row.get("bucket"), row.get("scope"), row["name"]) for row in await self._results(KEYSPACES)}
        entities = {
            (bucket, scope, name): Entity(schema=f"{bucket}.{scope}", name=name, kind=ENTITY_KIND_TABLE)
            for bucket, scope, name in sorted(paths)
            if self._bucket in ("", bucket) and scope != "_system"
        }
        if self._bucket and not entities:
            message = f"There is no bucket {self._bucket} that this role can see."
            raise ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, message)
        with suppress(ActionFailed):  # the catalog of indexes takes a role of its own
            for index in sorted(await self._results(INDEXES), key=lambda index: index["name"]):
                if entity := entities.get(_path(index.get("bucket_id"), index.get("scope_id"), index["keyspace_id"])):
                    parts = ["META().id"] if index.get("is_primary") else index.get("index_key")
                    entity.indexes.add(name=index["name"], parts=parts, predicate=index.get("condition"))
        await self.fill_in(entities.values(), self._sample)
        return list(entities.values())

    async def _sample(self, entity: Entity, seconds: float) -> None:
        # Only a bucket's name can hold a dot. A bucket alone means its default collection, on any version.
        bucket, _, scope = entity.schema.rpartition(".")
        path = [bucket] if scope == entity.name == "_default" else [bucket, scope, entity.name]
        keyspace = ".".join("`" + part.replace("`", "``") + "`" for part in path)
        found = await self._results(f"SELECT RAW d FROM {keyspace} AS d LIMIT {SAMPLED}", seconds)
        entity.fields.extend(infer_fields([document for document in found if isinstance(document, dict)]))
        entity.note = sample_note("its documents")

    async def _results(self, statement: str, seconds: float | None = None) -> list[Any]:
        timeout = f"{max(1, round((seconds or self.limits.statement_seconds) * 1000))}ms"
        request = {"statement": statement, "readonly": True, "timeout": timeout}
        answer = await self._api.request("/query/service", body=request)
        reply = answer.json(dict) or {}
        if reply.get("status") == "success":
            return list(reply["results"])
        if not reply.get("errors"):
            raise self._api.unexpected(answer)
        error = reply["errors"][0]
        if error["code"] in _AUTHENTICATION_FAILED:
            raise self._api.refused()
        raise ActionFailed(kinds.FAILURE_KIND_OTHER, f"Couchbase refused: {error['msg']}", f"error {error['code']}")


def _path(bucket: str | None, scope: str | None, name: str) -> Path:
    """The catalogs list a default collection under its bucket's name."""
    return (bucket, scope, name) if bucket and scope else (name, "_default", "_default")


class Couchbase(Engine):
    @asynccontextmanager
    async def session(self, call_id: str, limits: Limits) -> AsyncIterator[Session]:
        async with connect(self.target) as api:
            yield CouchbaseSession(api, self.target.options["path"], limits)


ENGINE = Couchbase
