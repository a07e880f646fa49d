import time

import pytest
import sqlalchemy as sa

from assay_orchestrator import census
from assay_orchestrator.ledger.tables import MIGRATIONS, runs
from assay_proto.v1.run_pb2 import ProgressState, RunState
from assay_runtime.settings import Config
from assay_runtime.settings.runs import ProgressSettings
from assay_runtime.site import Site
from assay_runtime.store import Store
from assay_runtime.telemetry import label

# Stored state and progress, seconds of quiet, and seconds of lease left.
STORED = [
    ("QUEUED", "NONE", None, None),
    ("QUEUED", "NONE", None, None),
    ("RUNNING", "PROGRESSING", 1, 100),
    ("RUNNING", "PROGRESSING", 100, 100),
    ("RUNNING", "PROGRESSING", 1000, -990),  # its driver died long ago
    ("PAUSED", "STALLED", None, None),
    ("WAITING", "PROGRESSING", None, None),
    *[("COMPLETED", "STALLED", None, None)] * 3000,
]


def row(number, state, progress, quiet, lease):
    return dict.fromkeys(("actor", "connection", "snapshot_id", "route"), "") | {
        "id": str(number),
        "body": b"",
        **dict.fromkeys(("sequence", "verdict", "round", "epoch"), 0),
        "state": RunState.Value(f"RUN_STATE_{state}"),
        "progress": ProgressState.Value(f"PROGRESS_STATE_{progress}"),
        "quiet_since": quiet and time.time() - quiet,
        "holder": lease and "replica",
        "due": time.time() + lease if lease else 0,
    }


@pytest.fixture
async def store(store_url):
    async with Store.open(Site("orchestrator", Config(overrides={"store": store_url}), ""), MIGRATIONS) as store:
        await store.write(lambda db: db.execute(runs.insert(), [row(n, *each) for n, each in enumerate(STORED)]))
        yield store


async def test_counts_unfinished_runs_as_they_stand_now(store):
    found = await store.read(lambda db: census.count(db, ProgressSettings()))
    assert {(label(RunState, s), label(ProgressState, p)): n for (s, p), n in found.runs.items() if n} == {
        ("queued", "none"): 2,
        ("running", "progressing"): 1,
        ("running", "warning"): 1,
        ("running", "stalled"): 1,
        ("paused", "stalled"): 1,
        ("waiting", "progressing"): 1,
    }
    assert found.driverless == 1


async def test_finished_runs_are_not_read(store):
    await store.write(lambda db: db.execute(sa.text("ANALYZE")))
    query = census.QUERY.compile(store.engine, compile_kwargs={"literal_binds": True})
    explain = f"EXPLAIN {'' if store.is_postgresql else 'QUERY PLAN'} {query}"
    assert "orchestrator_runs_by_state" in str(await store.read(lambda db: db.exec_driver_sql(explain).all()))
