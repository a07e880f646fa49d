"""Builds every gRPC server: its port, its door, health, reflection and draining."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from functools import partial

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from assay_runtime.limits import MAX_MESSAGE_BYTES
from assay_runtime.methods import Context, Door, handlers
from assay_runtime.peers import PUBLIC, require_peer
from assay_runtime.ports import open_port, require_secured, server_credentials
from assay_runtime.site import Site

_OPTIONS = [
    ("grpc.so_reuseport", 0),  # or a second server on the port would silently take half the calls
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.http2.min_ping_interval_without_data_ms", 1000),
    ("grpc.server.max_pending_requests", 20_000),
    ("grpc.server.max_pending_requests_hard_limit", 30_000),
]
# A client that has to connect again finds new replicas, and shows its certificate anew. Open calls are not cut.
_TLS_OPTIONS = [("grpc.max_connection_age_ms", 60_000)]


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
    server.add_generic_rpc_handlers(handlers(services, door, convoys=site.name != PUBLIC))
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
