"""How long a takeover and a cancel take across two orchestrators: python -m tests.bench.failover"""

import asyncio
import json
import tempfile
import time
from pathlib import Path

import uvloop

from assay import Client
from assay.testing import ScriptedModel
from tests.bench.sides import environment
from tests.support.databases import CRATES
from tests.support.deployment import Deployment
from tests.support.investigations import read, settings_for
from tests.support.postgres import Postgres, execute
from tests.support.programs import eventually

SLOW = "SELECT count(*) FROM generate_series(1, 10000) a, generate_series(1, 1000000) b"
RUNNING = f"SELECT pid FROM pg_stat_activity WHERE state = 'active' AND query = '{SLOW}'"


async def reading(replica, database):
    """A run that this replica drives, once its statement is at the database."""
    async with Client(replica.address) as client:
        run = await client.start("How many?", mode="MODE_AGENT")
    await asyncio.to_thread(eventually, lambda: execute(database, RUNNING))
    return run


async def measure(deployment, database, rounds=7):
    """Seconds from the kill to the heir's claim, and from CancelRun to the statement's end at the database."""
    driver, other = deployment.replicas["orchestrator"]
    seconds = {"takeover": [], "cancel": []}

    async def cancel(run):
        await asyncio.gather(client.cancel(run.id), asyncio.to_thread(gone))

    def gone():
        eventually(lambda: not execute(database, RUNNING))

    async with Client(other.address) as client:
        for _ in range(rounds):
            run, start = await reading(driver, database), time.monotonic()
            await cancel(run)
            seconds["cancel"].append(round(time.monotonic() - start, 2))

            run, start = await reading(driver, database), time.monotonic()
            driver.kill()
            await anext(event async for event in client.watch(run.id) if event.claimed.takeover)
            seconds["takeover"].append(round(time.monotonic() - start, 2))
            await cancel(run)
            driver.start()
            await asyncio.to_thread(driver.wait_ready)
    return seconds


if __name__ == "__main__":
    with (
        Postgres(fsync="on") as server,
        ScriptedModel(lambda _: read(SLOW)) as model,
        tempfile.TemporaryDirectory() as folder,
        environment(ASSAY_HOME=folder),
    ):
        shop = server.create_database(CRATES)
        settings = settings_for(shop, model, store=server.create_database())
        with Deployment(Path(folder), settings, orchestrator=2) as replicas:
            print(json.dumps(uvloop.run(measure(replicas, shop))))
