"""All four services in the test's process, with a scripted model and a client."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass

from assay import Client
from assay.testing import ScriptedModel
from assay_proto.v1.run_pb2 import RunState, StopReason, Verdict
from assay_runtime.site import Site
from tests.support.sites import running

TOTAL = "SELECT sum(qty) AS total FROM crate"


def call(tool, /, **arguments):
    return [(tool, arguments)]


def read(statement):
    return call("query_read", statement=statement)


def claim(text, *evidence):
    return call("report_compose", claims=[{"text": text, "evidence": list(evidence)}])


def report_total(request):
    name, rows = next(reversed(request.evidence.items()))
    return claim(f"The crates hold {rows[0]['total']} items.", name)


def outcome(run):
    """State, stop reason and verdict, without their prefixes."""
    names = RunState.Name(run.state), StopReason.Name(run.stop_reason), Verdict.Name(run.verdict)
    return tuple(
        name.removeprefix("RUN_STATE_").removeprefix("STOP_REASON_").removeprefix("VERDICT_") for name in names
    )


ANSWERED = ("COMPLETED", "REPORTED", "ANSWERED")


class Hold:
    """A step of a script that keeps the model thinking until the test lets it answer."""

    def __init__(self, answer):
        self.reached, self.release = asyncio.Event(), asyncio.Event()
        self._answer = answer

    async def __call__(self, request):
        self.reached.set()
        await self.release.wait()
        return self._answer(request) if callable(self._answer) else self._answer


@dataclass
class Assay:
    client: Client
    model: ScriptedModel
    site: Site

    async def start(self, objective="How many items are in crates?", **options):
        return await self.client.start(objective, **{"mode": "MODE_AGENT", **options})

    async def ask(self, *objective, **options):
        return await self.client.wait((await self.start(*objective, **options)).id)

    async def events(self, run, kind=None):
        """A finished run's events, or the bodies of those of one kind."""
        events = [event async for event in self.client.watch(run.id)]
        return [getattr(event, kind) for event in events if event.HasField(kind)] if kind else events


async def until(client, run, kind):
    """The run's first event of a kind, once there is one."""
    async for event in client.watch(run.id):
        if event.HasField(kind):
            return event
    raise AssertionError(f"the run ended with no {kind} event")


def settings_for(url, endpoint, connection=None, model=None, **settings):
    return {
        "model": {**endpoint.settings, "probe": False, **(model or {})},
        "connections": {"shop": {"url": url, "agent": True, **(connection or {})}},
        "grace": 0.2,
        **settings,
    }


@asynccontextmanager
async def investigating(url, script, **settings):
    with ScriptedModel(script) as model:
        async with running(settings_for(url, model, **settings)) as site, Client(site.listen) as client:
            yield Assay(client, model, site)
