"""Kills services and the store at random under load, and counts what went wrong. `make chaos` runs it."""

import argparse
import asyncio
import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from rich.progress import track

from tests.chaos.workload import workload
from tests.support.sites import SERVICES


async def storm(folder, kills, seed, *, show_progress=False):
    """Two replicas of each service, with default timings. A kill waits only for its own victim to be back."""
    chance, killed = random.Random(seed), Counter()
    async with workload(folder, dict.fromkeys(SERVICES, 2)) as work:
        async with work.load(at_once=8):
            for _ in track(range(kills), "Killing", disable=not show_progress):
                await asyncio.sleep(chance.uniform(0.2, 1.5))
                victim = chance.choice([*work.deployment.all, work.store])
                if victim is work.store:
                    for replica in work.deployment.all:  # one that starts without a store exits, for its supervisor
                        await asyncio.to_thread(replica.wait_ready)
                    killed["store"] += 1
                    await asyncio.to_thread(victim.crash)
                    await asyncio.to_thread(victim.start)
                else:
                    await asyncio.to_thread(victim.wait_ready)
                    killed[victim.service] += 1
                    victim.kill()
                    victim.start()
        counts, broken = await work.tally()
    return {"kills": dict(killed), "counts": dict(counts), "broken": broken}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logs = Path(tempfile.mkdtemp(prefix="assay-chaos-"))
    print(f"The services' logs are in {logs}", flush=True)
    began = time.monotonic()
    report = asyncio.run(storm(logs, options.kills, options.seed, show_progress=True))
    print(json.dumps({**report, "seconds": round(time.monotonic() - began)}, indent=2))
    sys.exit(bool(report["broken"]))
