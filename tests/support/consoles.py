"""Assay and its console in the test's process, which can be stopped and started again on the same store and port."""

import importlib
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import httpx
import pytest

from assay import Client
from assay.testing import ScriptedModel
from assay_console import service
from assay_runtime.settings import Config
from assay_runtime.site import Site
from tests.support.databases import create_sqlite
from tests.support.investigations import Hold, call, read, settings_for
from tests.support.programs import free_port
from tests.support.sites import SERVICES

MARKUP = "<img src=x onerror=alert(1)>"
SHOP = f"""
CREATE TABLE depot (id INTEGER PRIMARY KEY, town TEXT);
CREATE TABLE crate (id INTEGER PRIMARY KEY, depot_id INTEGER REFERENCES depot, label TEXT, qty INTEGER);
CREATE TABLE "{MARKUP}" ("<b>bold</b>" TEXT);
INSERT INTO crate VALUES (1, NULL, 'pears', 1250), (2, NULL, '{MARKUP}', 740), (3, NULL, '=1+1', NULL);
"""
STOCK = "SELECT label, qty FROM crate ORDER BY id"
QUESTION = "What is in the crates?"
_CLAIMS = ["Pears number 1,250.", "Next is <b>this</b>, with 740.", "There are 99 plums."]
_REPORT = call(
    "report_compose",
    claims=[{"text": text, "evidence": ["E1"]} for text in _CLAIMS],
    caveats=[MARKUP],
    recommendations=[{"text": "Fill the gap.", "statement": "UPDATE crate SET qty = 0 WHERE qty IS NULL"}],
)
_CHART = call("artifact_chart", evidence="E1", title=f"Stock {MARKUP}", mark="bar", x="label", y="qty")


class Console:
    """It has two connections to the same crates. On `vault`, agent mode is off."""

    def __init__(self, folder):
        self.folder, self.hold, self.model = folder, None, ScriptedModel(self._answer)
        self.listen = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.listen}"
        self.api, self.web = AsyncExitStack(), AsyncExitStack()

    async def _answer(self, request):
        if not request.tools:
            return (
                f"```sql\n{'DELETE FROM crate' if 'Empty' in request.messages[1]['content'] else STOCK}\n```\nAs asked."
            )
        if request.turn == 2 and self.hold:
            return await self.hold(request)
        return {1: read(STOCK), 2: _CHART}.get(request.turn, _REPORT)

    def hold_the_model(self):
        """After its first read."""
        self.hold = Hold(_CHART)
        return self.hold

    def configure(self, **more):
        url = create_sqlite(self.folder / "shop.sqlite", SHOP)
        addresses = {name: f"unix:{self.folder}/{name[:4]}" for name in SERVICES}
        self.settings = settings_for(
            url, self.model, addresses=addresses, store=f"sqlite:///{self.folder}/store", **more
        )
        self.settings["connections"]["vault"] = {"url": url}
        self.config = Config(overrides=self.settings)

    async def start_api(self):
        for name in SERVICES:
            site = Site(name, self.config, self.settings["addresses"][name])
            await self.api.enter_async_context(importlib.import_module(f"assay_{name}.service").serve(site))

    async def start_web(self):
        await self.web.enter_async_context(service.serve(Site("console", self.config, self.listen)))

    async def start(self, objective=QUESTION, **options):
        return await self.client.start(objective, **{"connection": "shop", "mode": "MODE_AGENT", **options})

    async def ask(self, *objective, **options):
        return await self.client.wait((await self.start(*objective, **options)).id)


@asynccontextmanager
async def console_running(**settings):
    async with AsyncExitStack() as stack:
        console = Console(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("ASSAY_HOME", str(console.folder))
        stack.enter_context(console.model)
        console.configure(**settings)
        stack.push_async_exit(console.api)
        stack.push_async_exit(console.web)
        await console.start_api()
        await console.start_web()
        console.client = await stack.enter_async_context(Client(console.settings["addresses"]["orchestrator"]))
        yield console


class Visitor(httpx.AsyncClient):
    """Plain HTTP, with the cookies, Origin and CSRF token that a browser would send."""

    def __init__(self, url, **options):
        super().__init__(base_url=url, timeout=60, trust_env=False, **options)
        self.origin = url

    async def token(self):
        await self.get("/sign-in")
        return next(value for name, value in self.cookies.items() if name.endswith("csrf"))

    async def submit(self, path, /, **fields):
        return await self.post(path, data={"csrf": await self.token(), **fields}, headers={"origin": self.origin})

    async def open(self, path):
        return await self.get(path, headers={"accept": "text/html"})
