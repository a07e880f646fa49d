"""Runs a function in a worker process that can be killed, for code that may hang or crash on its input."""

import asyncio
import os
import signal
from collections.abc import Callable
from typing import Any, cast

import anyio
import anyio.to_process
from anyio.lowlevel import RunVar

from assay_runtime.batching import Batcher

type _Job = tuple[Callable[..., Any], tuple[Any, ...], float]
# A trip to a worker, and a job's place in it.
type _Ticket = tuple[asyncio.Task[list[Any]], int]

# Longer text may take a while, and so would hold others up.
_SHORT_CHARACTERS = 2000
# How long the next trip waits for the one before it, which may have hung.
_TRIP_SECONDS = 0.05
_TRIPS: RunVar[Batcher[_Job, _Ticket]] = RunVar("trips")


class WorkerDied(Exception):
    """The function used up its processor time, or crashed its process."""


async def isolated[*Arguments, T](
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


async def parsed[*Arguments, T](
    function: Callable[[str, *Arguments], T], text: str, *arguments: *Arguments, cpu_seconds: float
) -> T:
    """As `isolated`, for a pure function of a text. Short texts that come together share one trip to a worker."""
    if len(text) <= _SHORT_CHARACTERS:
        if (trips := _TRIPS.get(None)) is None:
            _TRIPS.set(trips := Batcher(_set_off, most=32))
        trip, place = await trips.submit((function, (text, *arguments), cpu_seconds))
        result = (await asyncio.shield(trip))[place]
        if isinstance(result, Exception):
            raise result
        if result is not NotImplemented:
            return cast(T, result)
    return await isolated(function, text, *arguments, cpu_seconds=cpu_seconds)


async def _set_off(jobs: list[_Job]) -> list[_Ticket]:
    trip = asyncio.create_task(_trip(jobs))
    await asyncio.wait([trip], timeout=_TRIP_SECONDS)
    return [(trip, place) for place in range(len(jobs))]


async def _trip(jobs: list[_Job]) -> list[Any]:
    """Each job's result or exception. If one of several killed the worker, each must be tried alone."""
    try:
        return await anyio.to_process.run_sync(_each, jobs, cancellable=True)
    except anyio.BrokenWorkerProcess:
        return [WorkerDied()] if len(jobs) == 1 else [NotImplemented] * len(jobs)


def _each(jobs: list[_Job]) -> list[Any]:
    results = []
    for job in jobs:
        try:
            results.append(_bounded(*job))
        except Exception as error:
            results.append(error)
    return results


def _bounded[*Arguments, T](function: Callable[[*Arguments], T], arguments: tuple[*Arguments], cpu_seconds: float) -> T:
    if os.getpgrp() != os.getpid():
        os.setpgrp()  # Ctrl-C at a terminal is for the service to act on, not its workers
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        return function(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
