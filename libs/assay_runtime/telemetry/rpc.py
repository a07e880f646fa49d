"""Carries the run and the trace from one service to the next, and observes each RPC."""

import asyncio
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import grpc
from structlog.contextvars import bind_contextvars, get_contextvars

from assay_runtime.telemetry.metrics import Histogram, measuring
from assay_runtime.telemetry.spans import is_tracing, span, traceparent

type Metadata = tuple[tuple[str, str], ...]

_DURATION = Histogram("rpc.server.call.duration", "s", "How long calls took to serve.")
_RUN_ID = "assay-run-id"
# By the conventions, any other status is the caller's doing and no error of the server's.
_SERVER_FAULTS = {"UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS"}


def metadata() -> Metadata:
    """For a call to a neighbour, so that its logs name this run and its spans join this trace."""
    pairs = ((_RUN_ID, get_contextvars().get("run_id", "")), ("traceparent", traceparent()))
    return tuple(pair for pair in pairs if pair[1])


@contextmanager
def served(method_full_name: str, headers: Mapping[str, Any]) -> Iterator[None]:
    """Goes around the whole of an RPC, which has a task of its own, so that even its failure is logged with ids."""
    public = not method_full_name.startswith("assay.internal.")
    if not public and _RUN_ID in headers:
        bind_contextvars(run_id=headers[_RUN_ID])
    if not (is_tracing() or measuring()):
        yield
        return
    method = "/".join(method_full_name.rsplit(".", 1))
    start, status = time.monotonic(), "OK"
    with span(method, _about(method), "SERVER", parent=headers.get("traceparent", ""), root=public) as current:
        try:
            yield
        except BaseException as error:
            status = _status(error).name
            raise
        finally:
            ending = _ending(status, failed=status in _SERVER_FAULTS)
            current.note(ending)
            _DURATION.record(time.monotonic() - start, _about(method) | ending)


@contextmanager
def calling(path: str) -> Iterator[None]:
    """Goes around a unary call to a neighbour."""
    if not is_tracing():
        yield
        return
    method, status = path.lstrip("/"), "OK"
    with span(method, _about(method), "CLIENT") as current:
        try:
            yield
        except BaseException as error:
            status = _status(error).name
            raise
        finally:
            current.note(_ending(status, failed=status != "OK"))


def client_interceptors() -> list[grpc.aio.ClientInterceptor]:
    """Only unary calls are intercepted, since gRPC buffers an intercepted stream's writes. Streams pass `metadata`."""
    return [_ClientSpans()] if is_tracing() else []


class _ClientSpans(grpc.aio.UnaryUnaryClientInterceptor):
    async def intercept_unary_unary(self, continuation: Any, client_call_details: Any, request: Any) -> Any:
        with calling(client_call_details.method.decode()):
            headers = dict(iter(client_call_details.metadata or ())) | dict(metadata())
            call = await continuation(client_call_details._replace(metadata=tuple(headers.items())), request)
            await call
            return call


def _about(method: str) -> dict[str, str]:
    return {"rpc.system.name": "grpc", "rpc.method": method}


def _ending(status: str, *, failed: bool) -> dict[str, str]:
    return {"rpc.status_code": status} | ({"error.type": status} if failed else {})


def _status(error: BaseException) -> grpc.StatusCode:
    if isinstance(error, asyncio.CancelledError):
        return grpc.StatusCode.CANCELLED
    return error.code() if isinstance(error, grpc.aio.AioRpcError) else grpc.StatusCode.INTERNAL
