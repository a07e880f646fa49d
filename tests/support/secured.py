"""All four services in the test's process, on loopback ports, with mutual TLS and identity."""

import hashlib
import importlib
from contextlib import AsyncExitStack, asynccontextmanager

from assay import AssayError, Client
from assay.testing import ScriptedModel
from assay_runtime.settings import Config
from assay_runtime.site import Site
from tests.support.certificates import Authority
from tests.support.databases import CRATES, create_sqlite
from tests.support.investigations import TOTAL, read, report_total, settings_for
from tests.support.programs import free_port
from tests.support.sites import SERVICES, write_config


def token(subject, *groups):
    """An entry of `identity.tokens`. The token itself is "token-of-SUBJECT"."""
    digest = hashlib.sha256(f"token-of-{subject}".encode()).hexdigest()
    return {"subject": subject, "groups": list(groups), "sha256": digest}


def rule(subject, *connections, **more):
    return {"subjects": [subject], "connections": list(connections or ["*"]), "modes": ["planning", "agent"], **more}


def identity(*rules, **more):
    """These rules, and a token for each of their subjects."""
    subjects = sorted({subject for each in rules for subject in each.get("subjects", [])})
    return {"tokens": [token(subject) for subject in subjects], "rules": list(rules), **more}


async def answer_to(call):
    """ "OK", or the reason of the refusal."""
    try:
        await call
    except AssayError as error:
        return error.reason
    return "OK"


class Secured:
    """It has two connections, shop and depot, to the same crates."""

    def __init__(self, folder, model, settings):
        self.folder, self.model = folder, model
        self.authority = Authority(folder / "tls")
        self.tls = {name: self.authority.issue(name) for name in SERVICES}
        self.addresses = {name: f"127.0.0.1:{free_port()}" for name in SERVICES}
        url = create_sqlite(folder / "shop.sqlite", CRATES)
        self.settings = settings_for(url, model, addresses=self.addresses, **settings)
        self.settings["connections"]["depot"] = {"url": url, "agent": True}
        self.change()
        self.client = None

    def change(self, **settings):
        self.settings |= settings
        for name in SERVICES:
            write_config(self.folder / f"{name}.yaml", **self.settings, tls=self.tls[name])

    def of(self, subject):
        return self.client.with_token(f"token-of-{subject}")

    async def start(self, subject, connection="shop", **options):
        return await self.of(subject).start("How many?", **{"connection": connection, "mode": "MODE_AGENT", **options})

    async def ask(self, subject, connection="shop", **options):
        return await self.of(subject).wait((await self.start(subject, connection, **options)).id)


@asynccontextmanager
async def secured(folder, **settings):
    async with AsyncExitStack() as stack:
        assay = Secured(folder, stack.enter_context(ScriptedModel([read(TOTAL), report_total])), settings)
        for name, address in assay.addresses.items():
            site = Site(name, Config(folder / f"{name}.yaml"), address)
            await stack.enter_async_context(importlib.import_module(f"assay_{name}.service").serve(site))
        assay.client = await stack.enter_async_context(Client(address, authority=assay.authority.path, patience=10))
        yield assay
