"""Groups the keys that a bounded SCAN reaches. No command that returns a stored value is ever sent."""

import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, cast

from redis import exceptions
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from assay_executor.engine import ActionFailed, Engine, Session
from assay_executor.redis import readings
from assay_executor.rows import as_text
from assay_executor.sampling import ANY, infer_fields, key_patterns
from assay_executor.server_urls import place_of
from assay_executor.survey import Survey, Table
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.schema_pb2 import Entity, Server

MAX_KEYS = 20_000
SAMPLED_KEYS = 20
_SCAN_STEP = 1000
_HASH_FIELDS = 100


class RedisSession(Survey):
    def __init__(self, client: Redis, depth: int, limits: Limits) -> None:
        super().__init__(limits)
        self._client = client
        self._depth = depth
        self._in_cluster = False

    async def server(self) -> Server:
        try:
            info = await self._client.info("server")
        except exceptions.ResponseError:  # INFO is in the @dangerous category, which many roles lack
            return Server()
        self._in_cluster = info.get("redis_mode") == "cluster"
        return Server(version=str(info.get("redis_version", "")))

    async def entities(self) -> list[Entity]:
        keys, whole = await self._scan()
        groups = key_patterns(keys, self._depth)
        # A count is given only where every key was seen.
        counted = whole and not self._in_cluster
        entities = [Entity(name=name, estimated_rows=len(groups[name]) if counted else None) for name in groups]

        async def fill(entity: Entity, seconds: float) -> None:
            with _translated():
                await self._sample(entity, [keys[key] for key in groups[entity.name][:SAMPLED_KEYS]])
            if not counted:
                entity.note += " The scan reached only part of the keys."

        await self.fill_in(entities, fill)
        return entities

    async def reading(self, kind: str) -> Table:
        return await readings.take(self._client, kind)

    async def _scan(self) -> tuple[dict[str, bytes], bool]:
        """Keys by their text, and whether they are all that there are."""
        keys: dict[str, bytes] = {}
        cursor, end = 0, time.monotonic() + self.limits.statement_seconds / 2
        while True:
            cursor, found = await self._client.scan(cursor, count=_SCAN_STEP)
            keys |= {as_text(key): key for key in cast(list[bytes], found)}
            if not cursor or len(keys) >= MAX_KEYS or time.monotonic() > end:
                return keys, not cursor

    async def _sample(self, entity: Entity, keys: list[bytes]) -> None:
        types = [kind.decode() for kind in await self._each("TYPE", keys) if isinstance(kind, bytes)]
        held = " or ".join(sorted(set(types) - {"none"})) or "unknown"
        entity.note = f"Type in a sample of its keys: {held}."
        if entity.name == ANY:
            entity.note += " These are the keys with no prefix that can be shown."
        elif "hash" in types:
            # HRANDFIELD gives names without values. It fails on other types, and before Redis 6.2.
            found = await self._each("HRANDFIELD", keys, _HASH_FIELDS)
            hashes = [
                {name.decode(errors="replace"): "" for name in names} for names in found if isinstance(names, list)
            ]
            entity.fields.extend(infer_fields(hashes, likely_maps=True))
            entity.note += " Fields are those that most sampled hashes have; * stands for any others."

    async def _each(self, command: str, keys: list[bytes], *arguments: int) -> list[Any]:
        """The reply for each key, or its error."""
        pipeline = self._client.pipeline(transaction=False)
        for key in keys:
            pipeline.execute_command(command, key, *arguments)
        return await pipeline.execute(raise_on_error=False)


@contextmanager
def _translated(place: str = "its address") -> Iterator[None]:
    try:
        yield
    except exceptions.AuthenticationError:
        message = f"The server at {place} refused the user name or password."
        raise ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, message) from None
    except exceptions.ResponseError as error:
        # The rest may repeat the command's arguments, and so a password.
        said = str(error).partition(", with args")[0]
        raise ActionFailed(kinds.FAILURE_KIND_NOT_AVAILABLE, f"Redis refused: {said}") from None
    except (exceptions.RedisError, OSError) as error:
        message = f"The server at {place} could not be reached ({error})."
        raise ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, message) from None


class RedisEngine(Engine):
    readings = readings.KINDS

    @asynccontextmanager
    async def session(self, call_id: str, limits: Limits) -> AsyncIterator[Session]:
        options = self.target.options
        client = Redis(
            host=options["host"].strip("[]"),
            port=int(options["port"]),
            db=int(options["path"] or 0),
            username=options["user"] or None,
            password=self.target.password,
            ssl="tls" in options,
            ssl_ca_certs=options.get("authority"),
            socket_timeout=None,
            # Connects on entry, so that a refused login is not taken for a refused command.
            single_connection_client=True,
            # Version 3 lets a server send the client to another address.
            protocol=2,
            retry=Retry(NoBackoff(), 0),
        )
        with _translated(place_of(options)):
            async with client:
                yield RedisSession(client, int(options.get("depth", 1)), limits)


ENGINE = RedisEngine
