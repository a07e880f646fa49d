"""Runs a function in a worker process that can be killed, for code that may hang or crash on its input."""

import os
import signal
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import anyio
import anyio.to_process

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class WorkerDied(Exception):
    """The function used up its processor time, or crashed its process."""


async def isolated(
    function: Callable[[*Arguments], T],
    *arguments: *Arguments,
    cpu_seconds: float,
    limiter: anyio.CapacityLimiter | None = None,
) -> T:
    """Call a module-level function in a pooled worker. Arguments, result and exceptions travel by pickle.

    Cancelling kills the worker. The limit counts processor time, so a busy machine trips it no sooner, and the
    kernel enforces it, so it holds even when this process has died. With no limiter, as many run as there are cores.
    """
    try:
        return await anyio.to_process.run_sync(
            _bounded, function, arguments, cpu_seconds, cancellable=True, limiter=limiter
        )
    except anyio.BrokenWorkerProcess:
        raise WorkerDied from None


def _bounded(function: Callable[[*Arguments], T], arguments: tuple[*Arguments], cpu_seconds: float) -> T:
    if os.getpgrp() != os.getpid():
        os.setpgrp()  # Ctrl-C at a terminal is for the service to act on, not its workers
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        return function(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
