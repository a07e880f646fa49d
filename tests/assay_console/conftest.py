import pytest_asyncio

from tests.support.consoles import Visitor, console_running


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
