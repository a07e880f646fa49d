import pytest_asyncio

from tests.support.consoles import Visitor, console_running
from tests.support.secured import identity, rule
from tests.support.sign_ins import provider_settings, providing


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def console():
    async with console_running() as console:
        yield console


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def run(console):
    """A finished agent run."""
    return await console.ask()


@pytest_asyncio.fixture(loop_scope="module")
async def http(console):
    async with Visitor(console.url) as visitor:
        yield visitor


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def guarded(tmp_path_factory):
    """With identity on. Ben and Cai are users of shop, Ida is an auditor, and Ana signs in at the provider."""
    async with providing() as issuer:
        trusted, own = provider_settings(issuer, tmp_path_factory.mktemp("provider"))
        settings = identity(rule("ben", "shop"), rule("cai", "shop"), rule("ida", roles=["auditor"]), oidc=trusted)
        settings["rules"].append(rule("sso:ana"))
        async with console_running(identity=settings, console=own) as console:
            console.issuer = issuer
            yield console
