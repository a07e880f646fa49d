"""Builds every gRPC server: handlers, error statuses, health, reflection and draining.

A service is a plain object with one method per RPC. It takes the request (or an async iterator of them) and returns
the response (or yields them). A `Refusal` becomes its status; so does the status of a call that it made in turn.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, asynccontextmanager, nullcontext
from functools import partial
from typing import Any, NoReturn

import grpc
import structlog
from google.protobuf import any_pb2, message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.rpc import error_details_pb2, status_pb2
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from grpc_status import rpc_status

from assay_runtime import telemetry
from assay_runtime.errors import Refusal
from assay_runtime.limits import MAX_MESSAGE_BYTES
from assay_runtime.peers import require_peer
from assay_runtime.ports import open_port, require_secured, server_credentials
from assay_runtime.site import Site

log = structlog.get_logger()

Context = grpc.aio.ServicerContext[Any, Any]
# Stands around each call, and raises a `Refusal` to keep it out or to end it.
Door = Callable[[MethodDescriptor, Context], AbstractAsyncContextManager[None]]

_OPTIONS = [
    ("grpc.so_reuseport", 0),  # or a second server on the port would silently take half the calls
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.http2.min_ping_interval_without_data_ms", 1000),
    ("grpc.server.max_pending_requests", 20_000),
    ("grpc.server.max_pending_requests_hard_limit", 30_000),
]
# A client that has to connect again finds new replicas, and shows its certificate anew. Open calls are not cut.
_TLS_OPTIONS = [("grpc.max_connection_age_ms", 60_000)]
_HANDLER_KINDS: dict[tuple[bool, bool], Callable[..., Any]] = {
    (False, False): grpc.unary_unary_rpc_method_handler,
    (False, True): grpc.unary_stream_rpc_method_handler,
    (True, True): grpc.stream_stream_rpc_method_handler,
}


@asynccontextmanager
async def serving(
    site: Site,
    services: Mapping[ServiceDescriptor, object],
    drain: Callable[[], Awaitable[None]] | None = None,
    door: Door | None = None,
) -> AsyncIterator[None]:
    """Serve while the block runs. Then turn not ready, await `drain`, and give open calls the grace period.

    `drain` is where a service hands its work over and ends the streams that would otherwise never end.
    Without a `door`, a call over TLS is let in by its peer's certificate.
    """
    require_secured(site)
    credentials = server_credentials(site)
    door = door or (partial(_peer_door, site.name) if credentials else lambda *_: nullcontext())
    server = grpc.aio.server(options=_OPTIONS + (_TLS_OPTIONS if credentials else []))
    for descriptor, service in services.items():
        handlers = {method.name: _handler(method, getattr(service, method.name), door) for method in descriptor.methods}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(descriptor.full_name, handlers)])
    names = [descriptor.full_name for descriptor in services]
    readiness = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(readiness, server)
    reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    for name in names:
        await readiness.set(name, health_pb2.HealthCheckResponse.SERVING)
    open_port(server, site.listen, credentials, site.name)
    async with AsyncExitStack() as stack:
        if site.health:
            probes = grpc.aio.server(options=_OPTIONS)
            health_pb2_grpc.add_HealthServicer_to_server(readiness, probes)
            open_port(probes, site.health, None, site.name)
            await probes.start()
            stack.push_async_callback(probes.stop, None)
        await server.start()
        stack.push_async_callback(lambda: server.stop(site.config.current.grace))
        try:
            yield
        finally:
            await readiness.enter_graceful_shutdown()
            if drain:
                await drain()


@asynccontextmanager
async def _peer_door(service: str, method: MethodDescriptor, context: Context) -> AsyncIterator[None]:
    require_peer(service, method.name, context.auth_context().get("x509_subject_alternative_name", ()))
    yield


def _handler(method: MethodDescriptor, perform: Callable[[Any], Any], door: Door) -> Any:
    async def answer(request: Any, context: Context) -> Any:
        with telemetry.served(method.full_name, context):
            try:
                async with door(method, context):
                    return await perform(request)
            except Exception as error:
                await _abort(context, method, error)

    async def stream(request: Any, context: Context) -> None:
        with telemetry.served(method.full_name, context):
            try:
                async with door(method, context), aclosing(perform(request)) as responses:
                    async for response in responses:
                        await context.write(response)
            except grpc.aio.InternalError:
                pass  # the caller left while a response was being written
            except Exception as error:
                await _abort(context, method, error)

    return _HANDLER_KINDS[method.client_streaming, method.server_streaming](
        stream if method.server_streaming else answer,
        message_factory.GetMessageClass(method.input_type).FromString,
        message_factory.GetMessageClass(method.output_type).SerializeToString,
    )


async def _abort(context: Context, method: MethodDescriptor, error: Exception) -> NoReturn:
    if isinstance(error, grpc.aio.AioRpcError):
        await context.abort(error.code(), error.details() or "", tuple(error.trailing_metadata() or ()))
    if not isinstance(error, Refusal):
        log.error("call failed", method=method.full_name, exc_info=error)
        error = Refusal(grpc.StatusCode.INTERNAL, "INTERNAL", f"{method.name} failed; the service's log has the cause.")
    detail = any_pb2.Any()
    detail.Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain="assay"))
    # A status travels in a header, twice, and clients drop headers past 8 KB.
    message = str(error).encode()[:1500].decode(errors="ignore")
    status = rpc_status.to_status(status_pb2.Status(code=error.code.value[0], message=message, details=[detail]))
    await context.abort(status.code, status.details, status.trailing_metadata)
