"""Times schema capture against SQLAlchemy's bulk inspector: python -m tests.bench.schema [TABLES]

Assay's times are those of the public methods, with the gate's audit and the store's commits.
"""

import asyncio
import gc
import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager

import sqlalchemy as sa

from assay_proto.v1.database_service_pb2 import GetSnapshotRequest, PackContextRequest
from assay_proto.v1.schema_pb2 import FRESHNESS_FRESH
from tests.support.contexts import database_service
from tests.support.postgres import Postgres, execute

TYPES = ("text", "integer", "numeric(10,2)", "timestamptz")


def create_tables(url, count):
    """Twenty columns each, with a primary key and a foreign key."""
    for start in range(0, count, 250):
        statements = []
        for n in range(start, min(start + 250, count)):
            columns = ", ".join(f"measure_{n % 97}_{k} {TYPES[k % 4]}" for k in range(18))
            statements.append(f"CREATE TABLE t{n} (id int PRIMARY KEY, parent_id int REFERENCES t{n // 2}, {columns})")
        execute(url, ";".join(statements))
    execute(url, "VACUUM ANALYZE")  # as autovacuum would have, and not in the middle of a round


def inspect(engine):
    inspector = sa.inspect(engine)
    for aspect in ("columns", "pk_constraint", "foreign_keys", "indexes", "unique_constraints", "table_comment"):
        found = getattr(inspector, f"get_multi_{aspect}")()
    return len(found)


async def rounds(url, tables, count):
    """Each round has a new store, and so begins with a full capture."""
    times = defaultdict(list)

    @contextmanager
    def timed(name):
        gc.collect()  # so that neither side pays for the other's garbage
        start = time.perf_counter()
        yield
        times[name].append(time.perf_counter() - start)

    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    question = PackContextRequest(objective="the total of measure 7 for each parent of t123")
    for number in range(count):
        with timed("inspector"):
            assert inspect(engine) == tables
        with tempfile.TemporaryDirectory() as folder:
            async with database_service(folder, {"big": {"url": url}}) as service:
                with timed("capture"):
                    first = await service.GetSnapshot(GetSnapshotRequest())
                assert first.entity_count == tables
                with timed("first_pack"):
                    await service.PackContext(question)
                for turn in range(3):
                    with timed("unchanged"):
                        same = await service.GetSnapshot(GetSnapshotRequest())
                    assert same.grounding.freshness == FRESHNESS_FRESH
                    with timed("warm_pack"):
                        await service.PackContext(question)
                    execute(url, f"ALTER TABLE t{tables // 3} ADD added_{number}_{turn} text")
                    with timed("one_altered"):
                        altered = await service.GetSnapshot(GetSnapshotRequest())
                    assert len(altered.changes) == 1
                    with timed("pack_after_change"):
                        await service.PackContext(question)
    engine.dispose()
    return {name: statistics.median(taken) for name, taken in times.items()}


def measure(tables=5000, count=5):
    """Median seconds, and ratios that are above 1 where Assay is faster. A pack's time includes its probe."""
    with Postgres() as server:
        url = server.create_database()
        create_tables(url, tables)
        seconds = asyncio.run(rounds(url, tables, count))
    ratios = {
        f"schema_{name}": seconds["inspector"] / seconds[name] for name in ("capture", "unchanged", "one_altered")
    }
    return {"tables": tables, "seconds": seconds, **ratios}


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:])), indent=2))
