"""Standard runs a second, against LangGraph and DBOS: python -m tests.bench.throughput

The sides take turns, round after round, on one PostgreSQL server whose commits are durable.
"""

import json
import statistics
import time
from contextlib import ExitStack

import psutil
import uvloop

from tests.bench import sides, standard
from tests.support.postgres import Postgres

PEERS = ("langgraph", "dbos")


async def one_round(side, server, count):
    """Runs a second, and each part's milliseconds of CPU a run."""
    parts = side.processes | {"postgresql": psutil.Process(server.pid)}

    def spent():
        return {name: sides.cpu_seconds(part) for name, part in parts.items()} | {"caller": time.process_time()}

    before, seconds, after = spent(), await side.timed(count), spent()
    return {"runs_per_second": count / seconds} | {name: (after[name] - before[name]) / count * 1000 for name in after}


async def race(server, database, api_base, count, rounds, peers=PEERS):
    with ExitStack() as stack:
        racing = {
            name: sides.Peer(
                stack.enter_context(sides.module("peers", name, server.create_database(), database, api_base))
            )
            for name in peers
        }
        async with sides.assay(server.create_database(), database, api_base) as assay:
            racing["assay"] = assay
            for side in racing.values():
                await side.timed(4 * standard.AT_ONCE)
            taken = [
                {name: await one_round(side, server, count) for name, side in racing.items()} for _ in range(rounds)
            ]
    return {
        name: {key: round(statistics.median(each[name][key] for each in taken), 2) for key in taken[0][name]}
        for name in racing
    }


def measure(count=320, rounds=5):
    """Medians, and Assay's speed over the better peer's."""
    figures = {"throughput": {}}
    with Postgres(fsync="on", shared_preload_libraries="") as server, sides.endpoint() as local:
        database = server.create_database(standard.SHOP)
        for key, api_base in {"runs_per_second_without_model": "", "runs_per_second": local}.items():
            medians = figures["throughput"][key] = uvloop.run(race(server, database, api_base, count, rounds))
            figures[key] = medians["assay"]["runs_per_second"] / max(medians[p]["runs_per_second"] for p in PEERS)
    return figures


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
