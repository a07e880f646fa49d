from pathlib import Path

import pytest

from assay_gate import guard
from tests.support.databases import create_sqlite
from tests.support.verdicts import judging

CASES = Path(__file__).parent / "cases"


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def shop(request, tmp_path_factory):
    """The settings of a connection. Every hidden value in its database starts with MARKER."""
    script = (CASES / "shop.sql").read_text() + (CASES / f"shop_{request.param}.sql").read_text()
    if request.param == "sqlite":
        url = create_sqlite(tmp_path_factory.mktemp("guard") / "shop.sqlite", script)
        return {"url": url, "hide": ["staff.email", "payroll"]}
    url = request.getfixturevalue("postgres").create_database(script)
    return {"url": url, "hide": ["staff.email", "payroll", "vault", "visit.ip", "dog.chip"], "show": ["visit.token"]}


@pytest.fixture
async def judge(shop):
    async with judging(**shop) as judge:
        yield judge


@pytest.fixture
def in_process(monkeypatch):
    """Parse in the test's own process, which is quicker and can be measured."""

    async def call(function, *arguments, cpu_seconds):
        return function(*arguments)

    monkeypatch.setattr(guard, "isolated", call)
    monkeypatch.setattr(guard, "parsed", call)
    monkeypatch.setattr(guard, "_inspections", {})
    monkeypatch.setattr(guard, "_verdicts", {})
