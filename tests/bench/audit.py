"""Times ListRecords over a million records, on each store: python -m tests.bench.audit"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from assay_proto.v1.audit_service_pb2 import ListRecordsRequest
from tests.support.gates import deployed
from tests.support.postgres import Postgres

# A record a second, ten to a run. Only the oldest run has the rare actor and connection, and a denial.
FILL = """
INSERT INTO gate_records (grant_id, sequence, micros, actor, connection, run_id, decision, body, mac)
WITH RECURSIVE n(i) AS (SELECT CAST(0 AS bigint) UNION ALL SELECT i + 1 FROM n WHERE i < 999999)
SELECT 'run' || (i / 10), i - i / 10 * 10 + 1, i * 1000000,
       CASE WHEN i < 10 THEN 'rare' ELSE 'ada' END, CASE WHEN i < 10 THEN 'rare' ELSE 'shop' END,
       'run' || (i / 10), CASE WHEN i = 0 THEN 2 ELSE 1 END, (SELECT body FROM gate_records WHERE id = 1), ''
FROM n
"""
FILTERS = [
    {},
    {"actor": "ada"},
    {"actor": "rare"},
    {"connection": "rare"},
    {"run_id": "run7"},
    {"decision": "DECISION_DENIED"},
    {"start_time": {"seconds": 1000}, "end_time": {"seconds": 500_000}},
    {"run_id": "run7", "connection": "shop", "decision": "DECISION_ALLOWED"},
    {"actor": "rare", "connection": "rare", "decision": "DECISION_ALLOWED"},
    {"actor": "ada", "decision": "DECISION_DENIED"},
]


async def measure(store=None):
    with tempfile.TemporaryDirectory() as folder:
        async with deployed(Path(folder), store) as deployment:
            (deployment.folder / "key").write_text("k" * 32)
            deployment.configure(audit={"key_file": "key"})
            await deployment.scripted()
            gate = await deployment.gate()
            await gate.open()
            await gate.local()
            deployment.sql(FILL)
            if store:
                deployment.sql("ANALYZE")  # as autovacuum would have
            for wanted in FILTERS:
                times = []
                for _ in range(15):
                    start = time.perf_counter()
                    await gate.audit.ListRecords(ListRecordsRequest(filter=wanted))
                    times.append(time.perf_counter() - start)
                print(f"{'PostgreSQL' if store else 'SQLite':10} {statistics.median(times) * 1000:7.1f} ms  {wanted}")


if __name__ == "__main__":
    asyncio.run(measure())
    with Postgres() as server:
        asyncio.run(measure(server.create_database()))
