"""Waits out a neighbour or a store that is restarting. Only for what is safe to do twice."""

from collections.abc import Awaitable, Callable

import grpc
import tenacity

from assay_runtime.errors import StoreUnavailable, failed_call, status_of

# A stopping server answers CANCELLED to calls that it had not yet begun. A deadline passes while none is ready.
_OUTAGES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.DEADLINE_EXCEEDED)


def is_outage(error: BaseException) -> bool:
    if isinstance(error, grpc.aio.AioRpcError):
        return error.code() in _OUTAGES
    return isinstance(error, StoreUnavailable)


def as_outage(error: grpc.aio.AioRpcError) -> grpc.aio.AioRpcError:
    """gRPC calls it INTERNAL when a stream's peer dies during a write. A service's own INTERNAL has a status."""
    broken = error.code() == grpc.StatusCode.INTERNAL and not status_of(error)
    return failed_call(grpc.StatusCode.UNAVAILABLE, "The stream broke.") if broken else error


async def patiently[T](attempt: Callable[[], Awaitable[T]], seconds: float | None = None) -> T:
    """The result of `attempt`, tried again through outages for so many seconds, or until cancelled."""

    async def once() -> T:
        return await attempt()

    try:
        return await attempt()  # most calls need no more, and so skip the cost of setting up retries
    except Exception as error:
        if not is_outage(error):
            raise
    return await tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception(is_outage),
        wait=tenacity.wait_random_exponential(multiplier=0.05, max=1),
        stop=tenacity.stop_never if seconds is None else tenacity.stop_after_delay(seconds),
        reraise=True,
    )(once)
