"""Work that goes on beside a service's calls."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, NoReturn

import structlog

from assay_runtime.retry import is_outage

log = structlog.get_logger()


@asynccontextmanager
async def background(*work: Coroutine[Any, Any, object]) -> AsyncIterator[None]:
    """Run each coroutine for as long as the block does."""
    tasks = [asyncio.create_task(coroutine) for coroutine in work]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def repeat(
    chore: Callable[[], Awaitable[object]],
    seconds: float,
    pause: Callable[[float], Awaitable[object]] = asyncio.sleep,
) -> NoReturn:
    """Do a chore now, and again after each pause. A round that fails is logged, and the next one still comes."""
    while True:
        try:
            await chore()
        except Exception as error:
            if is_outage(error):
                log.warning("chore put off by an outage", chore=chore.__qualname__)
            else:
                log.exception("chore failed", chore=chore.__qualname__)
        await pause(seconds)
