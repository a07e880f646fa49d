import asyncio
import threading

import pytest

from assay_cli.embedded import embedded
from assay_proto.v1.run_pb2 import Mode, RunState, Verdict
from assay_runtime.settings import Config
from tests.support.databases import CRATES, create_sqlite
from tests.support.providers import KEY, WIRES, endpoint

TURNS = [
    [("query_read", {"statement": "SELECT sum(qty) AS qty FROM crate"}), ("schema_describe", {"names": ["crate"]})],
    [("query_read", {"statement": "SELECT max(qty) AS qty FROM crate"})],
    [("report_compose", {"claims": [{"text": "The crates hold 100.", "evidence": ["E1"]}]})],
]


@pytest.mark.parametrize("kind", WIRES)
async def test_a_run_is_resumed_by_new_services_with_its_signatures(kind, tmp_path, monkeypatch):
    monkeypatch.setenv(kind.variable or "UNUSED", KEY)
    wire, second_turn, restarted = kind(TURNS), threading.Event(), threading.Event()

    def respond(request):
        if len(server.requests) == 2:
            second_turn.set()
            restarted.wait(60)
            return 503, {}, {}
        return wire(request)

    with endpoint(respond) as server:
        database = {"url": create_sqlite(tmp_path / "crates.sqlite", CRATES), "agent": True}
        config = Config(overrides={"model": wire.settings(server.url), "connections": {"crates": database}})
        async with embedded(config) as client:
            run = await client.start("How much do the crates hold?", mode=Mode.MODE_AGENT)
            assert await asyncio.to_thread(second_turn.wait, 60)
            assert (await client.pause(run.id)).state == RunState.RUN_STATE_PAUSED
        restarted.set()
        async with embedded(config) as client:
            await client.resume(run.id, "Go on.")
            run = await client.wait(run.id)

    assert run.verdict == Verdict.VERDICT_ANSWERED, run.stop_message
    assert (run.usage.turns, run.usage.tokens, run.usage.cached_tokens) == (3, 3150, 3 * wire.cached)
    assert "Go on." in str(server.requests[-1].body)
