"""One caller's wait for each method, command, console page and MCP tool: python -m tests.bench.latency

They are timed on a new store and two tables, and again with a million runs, a million records and 5,000 tables.
"""

import asyncio
import inspect
import os
import statistics
import subprocess
import sys
import time
from contextlib import AsyncExitStack
from functools import partial

import uvloop

from assay_proto.v1 import audit_service_pb2 as audit_api
from assay_proto.v1.run_pb2 import PROGRESS_STATE_STALLED, RUN_STATE_FAILED
from assay_proto.v1.run_service_pb2 import ListRunsRequest
from tests.bench import sides, standard
from tests.bench.schema import create_tables
from tests.support.commands import over_stdio, spawned
from tests.support.consoles import Visitor
from tests.support.postgres import Postgres, execute
from tests.support.programs import free_port

# Copies of a real run and a real record. Only the oldest have the rare actor and connection.
FILL = """
INSERT INTO orchestrator_runs
    (number, id, actor, connection, body, sequence, state, verdict, progress, snapshot_id, route, round, epoch)
SELECT 1001000 - n, n, who, who, body, sequence, state, verdict, progress, '', '', 0, 1
FROM (SELECT * FROM orchestrator_runs LIMIT 1) run, generate_series(1, 1000000) n,
    LATERAL (SELECT CASE WHEN n > 999990 THEN 'rare' ELSE 'shop' END AS who) w;
SELECT setval(pg_get_serial_sequence('orchestrator_runs', 'number'), 1001000);
INSERT INTO gate_records (grant_id, sequence, micros, actor, connection, run_id, decision, body, mac)
SELECT n / 10, n % 10 + 1, n * 1e6, who, who, n / 10, CASE WHEN n = 1 THEN 2 ELSE 1 END, body, ''
FROM (SELECT body FROM gate_records LIMIT 1) record, generate_series(1, 1000000) n,
    LATERAL (SELECT CASE WHEN n < 10 THEN 'rare' ELSE 'shop' END AS who) w;
ANALYZE
"""
ROWS = "SELECT * FROM purchase LIMIT 1000"


def methods(assay, run):
    client, question = assay.client, "what did each customer spend?"

    def runs(**wanted):
        return lambda: client.run_service.ListRuns(ListRunsRequest(**wanted))

    def records(**wanted):
        return lambda: client.audit_service.ListRecords(audit_api.ListRecordsRequest(filter=wanted))

    return {
        "a standard run": lambda: assay.timed(1),
        "GetRun": lambda: client.get(run.id),
        "WatchRun, replayed": lambda: client.wait(run.id),
        "GetArtifact": lambda: client.artifact(run.id, "E2"),
        "VerifyRun": lambda: client.verify(run.id),
        "ListRuns": runs(),
        "ListRuns, a rare actor": runs(actor="rare"),
        "ListRuns, failed": runs(state=RUN_STATE_FAILED),
        "ListRuns, stalled": runs(material_progress=PROGRESS_STATE_STALLED),
        "ListRecords": records(),
        "ListRecords, a rare actor": records(actor="rare"),
        "ListRecords, an actor's denials": records(actor="shop", decision="DECISION_DENIED"),
        "VerifyRecords, one run": lambda: client.verify_records(run.id),
        "Query, one row": lambda: client.query(standard.STATEMENTS[0].format(time.time_ns() % 10**5)),
        "Query, 1,000 rows": lambda: client.query(ROWS),
        "Explain": lambda: client.explain(ROWS),
        "GetSnapshot": client.snapshot,
        "PackContext": lambda: client.pack(question),
        "ListEntities": lambda: anext(client.entities()),
        "CheckConnection": client.check_connection,
        "ListConnections": client.connections,
        "ListTools": client.tools,
        "GetUsage": client.usage,
    }


def commands(assay, run):
    def command(*arguments):
        line, variables = [sys.executable, "-m", "assay_cli", *arguments], {"ASSAY_SERVER": assay.deployment.address}
        return lambda: subprocess.run(line, env=os.environ | variables, check=True, capture_output=True)

    lines = [["--help"], ["query", ROWS], ["schema"], ["checkup"], ["runs", "list"], ["audit", "list"], ["usage"]]
    timed = {f"assay {' '.join(line[:2]).removesuffix(ROWS)}": command(*line) for line in lines}
    return timed | {f"assay runs {verb}": command("runs", verb, run.id) for verb in ("show", "export")}


def pages(visitor, run):
    async def load(path):
        (await visitor.open(path.replace("RUN", run.id))).raise_for_status()

    async def query():
        (await visitor.submit("/query", connection="shop", statement=ROWS)).raise_for_status()

    paths = ["/", "/schema?connection=shop", "/schema?connection=shop&search=customer", "/runs", "/runs/RUN", "/audit"]
    paths += ["/runs/RUN/evidence/E2", "/runs/RUN/report.html"]
    return {f"console {path}": partial(load, path) for path in paths} | {"console /query, 1,000 rows": query}


def tools(agent):
    async def use(name, arguments):
        result = await agent.call_tool(name, arguments)
        assert not result.is_error, result

    arguments = {
        "schema_search": {"text": "what customers spent"},
        "schema_describe": {"names": ["purchase"]},
        "query_read": {"statement": ROWS},
        "query_explain": {"statement": ROWS},
        "profile_table": {"table": "purchase"},
        "monitor_snapshot": {"kind": "sizes"},
    }
    return {f"MCP {name}": partial(use, name, each) for name, each in arguments.items()}


async def milliseconds(action, times):
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        if inspect.isawaitable(pending := action()):
            await pending
        taken.append(time.perf_counter() - start)
    return statistics.median(taken) * 1000


async def main(store, database):
    listen = f"127.0.0.1:{free_port()}"
    async with AsyncExitStack() as stack:
        assay = await stack.enter_async_context(sides.assay(store, database))
        console = stack.enter_context(
            spawned("serve", "console", "--config", assay.deployment.config, "--listen", listen)
        )
        assert "is ready" in console.stdout.readline()
        visitor = await stack.enter_async_context(Visitor(f"http://{listen}"))
        agent = await stack.enter_async_context(over_stdio("--server", assay.deployment.address))
        await assay.timed(1)
        run = await anext(assay.client.runs())
        actions = [(*each, 9) for each in (methods(assay, run) | pages(visitor, run) | tools(agent)).items()]
        actions += [(*each, 3) for each in commands(assay, run).items()]
        small = [await milliseconds(action, times) for _, action, times in actions]
        await asyncio.gather(asyncio.to_thread(execute, store, FILL), asyncio.to_thread(create_tables, database, 5000))
        for (name, action, times), before in zip(actions, small, strict=True):
            print(f"| {name} | {before:,.0f} | {await milliseconds(action, times):,.0f} |", flush=True)


if __name__ == "__main__":
    with Postgres(fsync="on", shared_preload_libraries="") as server:
        uvloop.run(main(server.create_database(), server.create_database(standard.SHOP)))
