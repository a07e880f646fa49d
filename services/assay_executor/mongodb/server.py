"""What the schema read and the readings both ask of a server, and what its errors mean."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bson.errors import BSONError
from pymongo import AsyncMongoClient, errors

from assay_executor.engine import ActionFailed, too_slow
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits

type Document = dict[str, Any]
Client = AsyncMongoClient[Document]

_UNAUTHORIZED, _AUTHENTICATION_FAILED = 13, 18


async def collections(client: Client, database: str) -> list[tuple[str, str, str]]:
    """The database, name and type of each collection that the role may use, bar the server's own."""
    names = [database] if database else set(await client.list_database_names()) - {"admin", "config", "local"}
    return [
        (name, found["name"], found["type"])
        for name in sorted(names)
        async for found in await client[name].list_collections(nameOnly=True, authorizedCollections=True)
        if not found["name"].startswith("system.")
    ]


@contextmanager
def translated(limits: Limits) -> Iterator[None]:
    try:
        yield
    except errors.OperationFailure as error:
        # The server's message is left out: it can repeat a command, or a value that a view stumbled on.
        code = str((error.details or {}).get("codeName", error.code))
        if error.timeout:
            raise too_slow(limits, code) from None
        if error.code == _AUTHENTICATION_FAILED:
            message = "The server refused the user name or password. The address may need ?authSource=admin."
            raise ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, message, code) from None
        if error.code == _UNAUTHORIZED:
            message = "The role may not do this. A schema needs the read role, and readings need clusterMonitor."
            raise ActionFailed(kinds.FAILURE_KIND_NOT_AVAILABLE, message, code) from None
        raise ActionFailed(kinds.FAILURE_KIND_OTHER, f"MongoDB answered with the error {code}.", code) from None
    except errors.NetworkTimeout:
        raise too_slow(limits, "NetworkTimeout") from None
    except errors.ConnectionFailure as error:
        message = f"The server could not be reached ({str(error).partition(' (configured timeouts')[0][:300]})."
        raise ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, message) from None
    except (errors.PyMongoError, BSONError) as error:
        code = type(error).__name__
        raise ActionFailed(kinds.FAILURE_KIND_OTHER, f"The MongoDB driver failed with {code}.", code) from None
