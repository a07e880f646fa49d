import pytest

from tests.support.gates import deployed


@pytest.fixture
async def deployment(tmp_path, store_url):
    """On each kind of store."""
    async with deployed(tmp_path, store_url) as deployment:
        yield deployment


@pytest.fixture
async def on_sqlite(tmp_path):
    """For what does not depend on the store."""
    async with deployed(tmp_path) as deployment:
        yield deployment


@pytest.fixture
async def on_postgresql(tmp_path, postgres):
    async with deployed(tmp_path, postgres.create_database()) as deployment:
        yield deployment


@pytest.fixture
def short_leases(monkeypatch):
    monkeypatch.setattr("assay_gate.account.LEASE_SECONDS", 0.6)
    monkeypatch.setattr("assay_gate.leases.DOUBT_SECONDS", 0.4)
