"""Readings from INFO and CLIENT LIST, which hold no key and no argument. The slow log holds both, and is not read."""

from collections.abc import Callable, Mapping
from typing import Any

from redis.asyncio import Redis

from assay_executor.figures import percent, size
from assay_executor.survey import Row, Table

type Info = Mapping[str, Any]


def connections(info: Info) -> Table:
    used, allowed = info["connected_clients"], info.get("maxclients", 0)
    row = {"scope": "the server", "used": used, "allowed": allowed or None, "percent_used": percent(used, allowed)}
    return Table(list(row), [row], [] if allowed else ["This server does not report its limit."])


def replication(info: Info) -> Table:
    rows: list[Row] = []
    if info["role"] == "slave":
        state = "connected" if info["master_link_status"] == "up" else "disconnected"
        rows.append({"kind": "source", "name": f"{info['master_host']}:{info['master_port']}", "state": state})
    for replica in (info[f"slave{number}"] for number in range(info["connected_slaves"]) if f"slave{number}" in info):
        row = {"kind": "replica", "name": f"{replica['ip']}:{replica['port']}", "state": replica["state"]}
        if replica["state"] == "online":  # until then its offset is zero
            behind = max(0, info["master_repl_offset"] - replica["offset"])
            row |= {"lag_bytes": behind, "lag_size": size(behind), "lag_seconds": replica["lag"]}
        rows.append(row)
    return Table(["kind", "name", "state", "lag_bytes", "lag_size", "lag_seconds"], rows)


def capacity(info: Info) -> Table:
    used, limit = info["used_memory"], info.get("maxmemory", 0)
    allowed = limit or info.get("total_system_memory", 0)
    policy = info.get("maxmemory_policy", "noeviction")
    row = {
        "resource": "memory",
        "used": size(used),
        "allowed": size(allowed) if allowed else None,
        "percent_used": percent(used, allowed),
        "evicts": policy if limit and policy != "noeviction" else None,
        "evicted_keys": info.get("evicted_keys"),
    }
    return Table(list(row), [row])


def persistence(info: Info) -> Table:
    statuses = {
        "snapshot": "rdb_last_bgsave_status",
        "append-only file": "aof_last_write_status",
        "append-only file's rewrite": "aof_last_bgrewrite_status",
    }
    rows = [
        {"store": store, "state": "ok" if info[status] == "ok" else "failing"}
        for store, status in statuses.items()
        if status in info and (store == "snapshot" or info["aof_enabled"])
    ]
    return Table(["store", "state"], rows)


def slow_statements(info: Info) -> Table:
    commands = {name.removeprefix("cmdstat_"): stats for name, stats in info.items() if name.startswith("cmdstat_")}
    rows = [
        {
            "statement_id": name.upper(),
            "calls": stats["calls"],
            "total_ms": round(stats["usec"] / 1000, 3),
            "mean_ms": round(stats["usec_per_call"] / 1000, 3),
        }
        for name, stats in sorted(commands.items(), key=lambda command: -command[1]["usec"])
    ]
    return Table(["statement_id", "calls", "total_ms", "mean_ms"], rows)


def sessions(clients: list[dict[str, str]]) -> Table:
    names = {"id": "session", "user": "role", "db": "database", "name": "application", "cmd": "statement"}
    rows = [
        {column: client.get(name) for name, column in names.items()}
        | {"state": "blocked" if "b" in client["flags"] else "idle", "idle_seconds": client["idle"]}
        for client in sorted(clients, key=lambda client: ("b" not in client["flags"], -int(client["idle"])))
    ]
    return Table([*names.values(), "state", "idle_seconds"], rows)


# Each kind, and the section of INFO that it is made from.
_FROM_INFO: dict[str, tuple[Callable[[Info], Table], str]] = {
    "connections": (connections, "clients"),
    "replication": (replication, "replication"),
    "capacity": (capacity, "default"),
    "persistence": (persistence, "persistence"),
    "slow_statements": (slow_statements, "commandstats"),
}
KINDS = ("sessions", *_FROM_INFO)


async def take(client: Redis, kind: str) -> Table:
    if kind == "sessions":
        return sessions(await client.client_list())
    reading, section = _FROM_INFO[kind]
    return reading(await client.info(section))
