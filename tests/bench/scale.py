"""A deployment under a crowd, at rest, and over a long day: python -m tests.bench.scale [crowd] [endurance]"""

import asyncio
import json
import sys
from contextlib import suppress

import psutil
import uvloop

from assay_runtime.tasks import background
from tests.bench import sides, standard
from tests.support.postgres import Postgres, execute

IDLE_SECONDS = 30


def mebibytes(assay):
    """Resident, by service, with its workers."""
    sizes = dict.fromkeys(assay.processes, 0)
    for name, process in assay.processes.items():
        for each in [process, *process.children()]:
            with suppress(psutil.NoSuchProcess):
                sizes[name] += each.memory_info().rss // 2**20
    return sizes


async def crowd(store, database, count=1000):
    """All at once, each with a watcher and a model that takes 2 s a turn. A run that is not answered raises."""
    samples = []

    async def sample():
        while True:
            samples.append(mebibytes(assay))
            await asyncio.sleep(1)

    with sides.endpoint(seconds=2) as api_base:
        async with sides.assay(store, database, api_base, runs={"capacity": count}) as assay:
            await assay.timed(1)
            before = sum(map(sides.cpu_seconds, assay.processes.values()))
            await asyncio.sleep(IDLE_SECONDS)
            idle = (sum(map(sides.cpu_seconds, assay.processes.values())) - before) / IDLE_SECONDS
            async with background(sample()):
                seconds = await assay.timed(count, at_once=count)
            lost = assay.deployment.replicas["orchestrator"][0].log.read_text().count("lease lost")
    peak = max(samples, key=lambda sizes: sum(sizes.values()))
    return {"idle_percent_of_a_core": idle * 100, "seconds": seconds, "leases_lost": lost, "peak_mebibytes": peak}


async def endurance(store, database, count=20_000, stages=10):
    sizes = {}
    with sides.endpoint() as api_base:
        async with sides.assay(store, database, api_base) as assay:
            for stage in range(1, stages + 1):
                seconds = await assay.timed(count // stages, at_once=200)
                sizes[stage * count // stages] = mebibytes(assay) | {"runs_per_second": round(count / stages / seconds)}
    [(stored,)] = execute(store, "SELECT pg_database_size(current_database())")
    return {"mebibytes": sizes, "stored_bytes_per_run": stored // count}


if __name__ == "__main__":
    with Postgres(fsync="on", shared_preload_libraries="") as server:
        shop = server.create_database(standard.SHOP)
        for name in sys.argv[1:] or ("crowd", "endurance"):
            measure = {"crowd": crowd, "endurance": endurance}[name]
            print(name, json.dumps(uvloop.run(measure(server.create_database(), shop))), flush=True)
