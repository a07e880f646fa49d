"""Readings of a MongoDB server. Commands hold values, so none is asked for: a session shows its operation's kind."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any

from pymongo import errors

from assay_executor.figures import percent, size
from assay_executor.mongodb.server import Client, Document, collections
from assay_executor.survey import Table

_NO_REPLICATION = 76
_MEMBER_STATES = {"(not reachable/healthy)": "disconnected", "DOWN": "disconnected", "REMOVED": "inactive"}
_SESSION = {
    "session": {"$ifNull": ["$opid", "$connectionId"]},
    "role": {"$arrayElemAt": ["$effectiveUsers.user", 0]},
    "application": "$appName",
    "state": {"$cond": ["$active", "active", "idle"]},
    "transaction_seconds": {"$trunc": {"$divide": ["$transaction.timeOpenMicros", 1e6]}},
}


async def sessions(client: Client, database: str) -> Table:
    columns = _SESSION | {
        "waiting_for": {"$cond": ["$waitingForLock", "a lock", None]},
        "statement_seconds": "$secs_running",
        "operation": "$op",
        "table": "$ns",
        "plan": "$planSummary",
    }
    # Drivers keep a `hello` open to hear of changes.
    at_work = {"client": {"$exists": True}, "active": True, "command.maxAwaitTimeMS": {"$exists": False}}
    return await _operations(client, at_work, columns, "statement_seconds")


async def long_transactions(client: Client, database: str) -> Table:
    return await _operations(client, {"transaction.timeOpenMicros": {"$exists": True}}, _SESSION, "transaction_seconds")


async def _operations(client: Client, match: Document, columns: Document, order: str) -> Table:
    pipeline: list[Document] = [
        {"$currentOp": {"allUsers": True, "idleSessions": True}},
        {"$match": match},
        {"$project": columns},
        {"$sort": {order: -1}},
    ]
    return Table(list(columns), await (await client.admin.aggregate(pipeline)).to_list())


async def connections(client: Client, database: str) -> Table:
    counts = (await client.admin.command("serverStatus"))["connections"]
    used, allowed = counts["current"], counts["current"] + counts["available"]
    row = {"scope": "the server", "used": used, "allowed": allowed, "percent_used": percent(used, allowed)}
    return Table(list(row), [row])


async def replication(client: Client, database: str) -> Table:
    try:
        return members((await client.admin.command("replSetGetStatus"))["members"])
    except errors.OperationFailure as error:
        if error.code != _NO_REPLICATION:
            raise
        return members([])


def members(found: list[Document]) -> Table:
    newest = max((member["optimeDate"] for member in found if "optimeDate" in member), default=None)
    rows = [
        {
            "kind": "member",
            "name": member["name"],
            "state": _MEMBER_STATES.get(member["stateStr"], member["stateStr"].lower()),
            "lag_seconds": (newest - member["optimeDate"]).total_seconds()
            if member["stateStr"] == "SECONDARY"
            else None,
        }
        for member in found
    ]
    rows.sort(key=lambda row: (row["state"] not in _MEMBER_STATES.values(), -(row["lag_seconds"] or 0)))
    return Table(["kind", "name", "state", "lag_seconds"], rows)


async def capacity(client: Client, database: str) -> Table:
    stats = await client[database or "admin"].command("dbStats")
    used, allowed = stats.get("fsUsedSize", 0), stats.get("fsTotalSize", 0)
    row = {"resource": "disk", "used": size(used), "allowed": size(allowed), "percent_used": percent(used, allowed)}
    return Table(list(row), [row] if allowed else [], [] if allowed else ["The server does not report its disk."])


async def unused_indexes(client: Client, database: str) -> Table:
    found, notes = await _statistics(client, database, {"$indexStats": {}})
    now, rows = datetime.now(UTC), []
    for table, indexes in found.items():
        # A sharded collection has a document for each shard.
        for name in sorted({index["name"] for index in indexes} - {"_id_"}):
            shards = [index for index in indexes if index["name"] == name]
            if not any(shard["accesses"]["ops"] for shard in shards):
                since = max(shard["accesses"]["since"] for shard in shards).replace(tzinfo=UTC)
                needs = {"unique": "uniqueness", "expireAfterSeconds": "expiry"}
                needed_for = next((need for key, need in needs.items() if key in shards[0].get("spec", {})), None)
                row = {"index": name, "table": table, "statistics_days": max(0, (now - since).days)}
                rows.append(row | {"needed_for": needed_for})
    return Table(["index", "table", "statistics_days", "needed_for"], rows, notes)


async def sizes(client: Client, database: str) -> Table:
    found, notes = await _statistics(client, database, {"$collStats": {"storageStats": {}}})
    rows: list[dict[str, Any]] = []
    for table, shards in found.items():
        data, indexes, count = (
            sum(shard["storageStats"].get(key, 0) for shard in shards)
            for key in ("storageSize", "totalIndexSize", "count")
        )
        row = {"table": table, "bytes": data + indexes, "size": size(data + indexes), "estimated_rows": count}
        rows.append(row | {"table_size": size(data), "index_size": size(indexes)})
        if "count" not in shards[0]["storageStats"]:  # a time series has none
            del rows[-1]["estimated_rows"]
    rows.sort(key=lambda row: -row["bytes"])
    return Table(["table", "bytes", "size", "table_size", "index_size", "estimated_rows"], rows, notes)


async def _statistics(client: Client, database: str, stage: Document) -> tuple[dict[str, list[Document]], list[str]]:
    """A stage's output for each collection, and a note if some gave none. If all fail, so does the reading."""
    found, failures = {}, []
    for schema, name, kind in await collections(client, database):
        if kind != "view":
            try:
                if documents := await (await client[schema][name].aggregate([stage])).to_list():
                    found[f"{schema}.{name}"] = documents
            except errors.OperationFailure as error:
                failures.append(error)
    if failures and not found:
        raise failures[0]
    return found, ["Some collections could not be read."] if failures else []


KINDS: dict[str, Callable[[Client, str], Awaitable[Table]]] = {
    reading.__name__: reading
    for reading in (sessions, long_transactions, connections, replication, capacity, unused_indexes, sizes)
}
