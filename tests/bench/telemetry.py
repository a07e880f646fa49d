"""What telemetry costs: CPU for each run with it off and on, and the gauges' query beside a million finished runs.

python -m tests.bench.telemetry
"""

import asyncio
import logging
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from assay_orchestrator import census
from assay_orchestrator.ledger.tables import MIGRATIONS
from assay_runtime import logs, telemetry
from assay_runtime.settings import Config
from assay_runtime.settings.runs import ProgressSettings
from assay_runtime.site import Site
from assay_runtime.store import Store
from tests.support.databases import CRATES
from tests.support.investigations import ANSWERED, TOTAL, investigating, outcome, read, report_total
from tests.support.observers import receiving
from tests.support.postgres import Postgres
from tests.support.programs import free_port

RUNS, ROUNDS = 30, 3
# A thousand are queued, and the rest have completed.
FILL = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1001000)
INSERT INTO orchestrator_runs
  (id, actor, connection, body, sequence, state, verdict, progress, snapshot_id, route, round, epoch)
SELECT CAST(i AS text), '', '', '', 1, CASE WHEN i > 1000000 THEN 1 ELSE 5 END, 1, 1, '', '', 0, 1 FROM n
"""


async def cpu_per_run(url, mode):
    """In milliseconds, for all four services, the client and the scripted model."""
    with ExitStack() as stack:
        if mode == "metrics and traces":
            stack.enter_context(receiving(stack.enter_context(pytest.MonkeyPatch.context())))
        stack.enter_context(telemetry.configured("", "" if mode == "off" else f"127.0.0.1:{free_port()}"))
        async with investigating(url, [read(TOTAL), report_total]) as assay:
            await assay.ask()
            start = time.process_time()
            for _ in range(RUNS):
                assert outcome(await assay.ask()) == ANSWERED
            stack.close()  # which sends the last spans
            return (time.process_time() - start) / RUNS * 1000


async def census_milliseconds(url):
    async with Store.open(Site("orchestrator", Config(overrides={"store": url}), ""), MIGRATIONS) as store:
        for statement in (FILL, "ANALYZE"):
            await store.write(lambda db, statement=statement: db.exec_driver_sql(statement))
        times = []
        for _ in range(21):
            start = time.perf_counter()
            await store.read(lambda db: census.count(db, ProgressSettings()))
            times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


async def main(folder, postgres):
    url, modes = postgres.create_database(CRATES), ("off", "metrics", "metrics and traces")
    rounds = [[await cpu_per_run(url, mode) for mode in modes] for _ in range(ROUNDS)]
    for mode, times in zip(modes, zip(*rounds, strict=True), strict=True):
        print(f"{mode}: {statistics.median(times):.1f} ms of CPU a run ({min(times):.1f} to {max(times):.1f})")
    for name, store in {"SQLite": f"sqlite:///{folder}/many.sqlite", "PostgreSQL": postgres.create_database()}.items():
        print(f"gauges on {name}: {await census_milliseconds(store):.1f} ms")


if __name__ == "__main__":
    logs.configure(logging.ERROR)
    with tempfile.TemporaryDirectory() as home, Postgres() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASSAY_HOME", home)
        asyncio.run(main(Path(home), server))
