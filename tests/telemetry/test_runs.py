"""What is exported when a run changes hands, or the store goes away."""

import asyncio
import time
from dataclasses import replace

import httpx
import pytest

from assay import Client
from assay_gate.audit.key import Key
from assay_gate.journal import Journal
from assay_gate.tables import MIGRATIONS
from assay_orchestrator import census
from assay_orchestrator.ledger import tables
from assay_runtime import telemetry
from assay_runtime.errors import StoreUnavailable
from assay_runtime.settings import Config
from assay_runtime.site import Site
from assay_runtime.store import Store
from assay_runtime.tasks import background
from tests.support.databases import CRATES, create_sqlite
from tests.support.gates import until
from tests.support.investigations import ANSWERED, TOTAL, Hold, investigating, outcome, read, report_total
from tests.support.observers import receiving
from tests.support.postgres import execute
from tests.support.programs import free_port
from tests.support.sites import running


async def test_each_driver_links_to_the_one_before(monkeypatch, tmp_path):
    url, holds = create_sqlite(tmp_path / "data.sqlite", CRATES), [Hold(read(TOTAL)), Hold(report_total)]
    with receiving(monkeypatch) as received, telemetry.configured(""):
        async with investigating(url, holds) as assay:
            run = await assay.start()
            for hold in holds:
                await hold.reached.wait()
                await assay.client.pause(run.id)
                hold.release.set()
                await assay.client.resume(run.id)
            run = await assay.client.wait(run.id)
    assert outcome(run) == ANSWERED
    drivers = [span for span in received.spans() if span.name.startswith("invoke_agent")]
    first, second, third = sorted(drivers, key=lambda span: span.attributes["assay.epoch"])
    assert [first.links, second.links, third.links] == [[], [first.id], [second.id]]
    assert len({(span.trace, span.parent) for span in drivers}) == 1
    assert received.total("assay.tokens") == run.usage.tokens
    assert received.total("assay.queue.wait") == 3


async def test_a_snapshot_ages_while_its_database_is_away(monkeypatch, tmp_path):
    url = create_sqlite(tmp_path / "data.sqlite", CRATES)
    with receiving(monkeypatch) as received, telemetry.configured(""):
        async with running({"connections": {"ageing": {"url": url}}}) as site, Client(site.listen) as client:
            await client.snapshot()
            confirmed = time.time()
            (tmp_path / "data.sqlite").write_text("This is no longer a database.")
            await client.snapshot()
        away = time.time() - confirmed
    assert received.total("assay.snapshot.refreshes", outcome="changed") == 1
    assert received.total("assay.snapshot.refreshes", outcome="stale") >= 1
    assert received.total("assay.snapshot.age", connection="ageing") >= away


@pytest.fixture
def site(postgres):
    return Site("gate", Config(overrides={"store": postgres.create_database()}), "")


def drop_store(postgres, site):
    name = site.config.current.store.get_secret_value().rpartition("/")[2]
    execute(postgres.url(), f"DROP DATABASE {name} WITH (FORCE)")


async def test_a_store_that_is_away_is_an_audit_write_failure(monkeypatch, postgres, site):
    with receiving(monkeypatch) as received, telemetry.configured("gate"):
        async with Store.open(site, MIGRATIONS) as store:
            journal = Journal(store, Key.load(site.config.current.audit))
            await journal.apply("run", lambda account: account.pause(1))
            drop_store(postgres, site)
            with pytest.raises(StoreUnavailable):
                await journal.apply("run", lambda account: account.close(1))
    assert received.total("assay.audit.write_failures") == 1


async def test_gauges_are_withheld_while_the_store_is_away(monkeypatch, postgres, site):
    site, address = replace(site, name="orchestrator"), f"127.0.0.1:{free_port()}"

    async def has_gauges(expected):
        page = await asyncio.to_thread(httpx.get, f"http://{address}/metrics", trust_env=False)
        return ("assay_queue_depth 0.0" in page.text) == expected

    monkeypatch.setattr(census, "_SECONDS", 0.02)
    with telemetry.configured("orchestrator", address):
        async with Store.open(site, tables.MIGRATIONS) as store, background(census.keep(site, store)):
            assert await until(lambda: has_gauges(True))
            drop_store(postgres, site)
            assert await until(lambda: has_gauges(False))
