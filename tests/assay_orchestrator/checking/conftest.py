from importlib import import_module

import pytest


@pytest.fixture
def inline(monkeypatch):
    """Parse in the test's own process, where coverage is measured. The corpus goes through real workers."""

    async def call(function, *arguments, cpu_seconds):
        return function(*arguments)

    for module in ("claims", "traps"):
        monkeypatch.setattr(import_module(f"assay_orchestrator.checking.{module}"), "parsed", call)
