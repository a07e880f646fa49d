"""Runs whose every call has a statement of its own, so that the database's log counts executions by call id."""

import asyncio
import re
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from assay import Client
from assay.testing import ScriptedModel
from assay_proto.v1.result_pb2 import Outcome
from assay_proto.v1.run_pb2 import Verdict
from tests.support.databases import CRATES
from tests.support.deployment import Deployment
from tests.support.investigations import outcome, read, report_total, settings_for
from tests.support.postgres import Postgres

TURNS, CALLS = 4, 2
_EXECUTION = re.compile(r"LOG: +(?:execute [^:]+|statement): SELECT sum.*/\* (\S+) \*/")


def script(request):
    """Some turns of two slow reads each, then a report. A model whose every result was lost reads on."""
    if request.turn > TURNS and request.evidence:
        return report_total(request)
    name = request.messages[1]["content"].split()[-1]
    statement = "SELECT sum(qty) AS total FROM crate, pg_sleep(0.15) /* {}.{}.{} */"
    return [read(statement.format(name, request.turn, position))[0] for position in range(CALLS)]


@dataclass
class Workload:
    deployment: Deployment
    client: Client
    store: Postgres
    database: Postgres
    model: ScriptedModel
    watched: dict = field(default_factory=dict)
    started: int = 0

    async def run(self):
        """Start a run, and watch it to its end through whatever happens."""
        self.started += 1
        run = await self.client.start(f"run{self.started}", mode="MODE_AGENT")
        events = self.watched[run.id] = []
        async for event in self.client.watch(run.id):
            events.append(event)
        return events

    @asynccontextmanager
    async def load(self, at_once):
        """Keep so many runs going while the block lasts, and then let them finish."""

        async def one_after_another():
            while not over.is_set():
                await self.run()

        over = asyncio.Event()
        async with asyncio.TaskGroup() as group:
            for _ in range(at_once):
                group.create_task(one_after_another())
            yield
            over.set()

    async def tally(self):
        """Counts of what happened, and of each way in which a promise could have been broken."""
        executions = Counter(_EXECUTION.findall(self.database.log.read_text()))
        counts, broken = Counter(runs=self.started, executions=executions.total()), Counter()
        broken["duplicate executions"] = sum(count - 1 for count in executions.values())
        broken["lost or extra runs"] = abs(self.started - len([run async for run in self.client.runs(page_size=500)]))
        for run_id, events in self.watched.items():
            run = await self.client.get(run_id)
            if run.verdict != Verdict.VERDICT_ANSWERED:
                broken[f"runs that ended {outcome(run)}: {run.stop_message}"] += 1
            broken["gaps in streams"] += [event.sequence for event in events] != list(range(1, run.last_sequence + 1))
            broken["streams unlike the ledger"] += events != [event async for event in self.client.watch(run_id)]
            proposed = [(e.turn_taken.turn, n) for e in events for n in range(len(e.turn_taken.calls))]
            settled = [event.call_settled for event in events if event.HasField("call_settled")]
            broken["calls without one result"] += proposed != [(call.turn, call.position) for call in settled]
            executed = 0
            for call in (call for call in settled if call.tool == "query_read"):
                times = executions[f"{run.objective}.{call.turn}.{call.position}"]
                executed += times
                counts[Outcome.Name(call.outcome).removeprefix("OUTCOME_").lower()] += 1
                broken["results never executed"] += call.outcome == Outcome.OUTCOME_OK and not times
            broken["budgets refilled"] += run.usage.statements < executed
            artifacts = await self.client.artifacts(run)
            broken["results lost"] += sum(each.result.rows[0].cells[0].text != "100" for each in artifacts.values())
            counts["takeovers"] += sum(event.claimed.takeover for event in events)
        broken["broken audit chains"] = len((await self.client.verify_records()).broken)
        broken.update(self.deployment.problems())
        return counts, dict(+broken)


@asynccontextmanager
async def workload(folder, replicas=None, denied=(), **settings):
    with (
        Postgres(fsync="on") as store,
        Postgres(log_statement="all") as database,
        ScriptedModel(script) as model,
    ):
        # Every lost call is charged its whole timeout, and the storm loses far more than any real day would.
        connection = {"deny_operations": [*denied], "limits": {"database_seconds": 300}}
        url = database.create_database(CRATES)
        settings = settings_for(url, model, connection, store=store.url(), grace=25, **settings)
        with Deployment(folder, settings, **replicas or {}) as deployment:
            async with Client(deployment.address, patience=300) as client:
                yield Workload(deployment, client, store, database, model)
