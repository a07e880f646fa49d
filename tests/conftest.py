import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from assay_runtime import logs
from tests.support.databases import CRATES, create_sqlite
from tests.support.postgres import Postgres

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")
logs.configure()
# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    """No test sees the developer's settings or store."""
    for variable in [name for name in os.environ if name.startswith("ASSAY_")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("ASSAY_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def store_url(request, tmp_path):
    """An empty store, of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/store.sqlite"
    return request.getfixturevalue("postgres").create_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def create_database(request, tmp_path):
    """Makes a database of each engine from a script, and gives its URL."""
    if request.param == "sqlite":
        return lambda script: create_sqlite(tmp_path / "data.sqlite", script)
    return request.getfixturevalue("postgres").create_database


@pytest.fixture
def crates(create_database):
    return create_database(CRATES)
