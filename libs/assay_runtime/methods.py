"""Serves a service's methods, each behind the door and under observation, whether a call comes alone or in a convoy.

A service is a plain object with one method per RPC. It takes the request (or an async iterator of them) and returns
the response (or yields them). A `Refusal` becomes its status; so does the status of a call that it made in turn.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, aclosing
from functools import partial
from typing import Any

import grpc
import structlog
from google.protobuf import any_pb2, message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.rpc import error_details_pb2, status_pb2

from assay_proto.internal.v1.convoy_service_pb2 import CarryRequest, CarryResponse
from assay_runtime import telemetry
from assay_runtime.convoy.carrying import Send, carry
from assay_runtime.errors import Refusal, failed_call

log = structlog.get_logger()

Context = grpc.aio.ServicerContext[Any, Any]
# Stands around each call, and raises a `Refusal` to keep it out or to end it.
type Door = Callable[[MethodDescriptor, Context], AbstractAsyncContextManager[None]]

_HANDLER_KINDS: dict[tuple[bool, bool], Callable[..., Any]] = {
    (False, False): grpc.unary_unary_rpc_method_handler,
    (False, True): grpc.unary_stream_rpc_method_handler,
    (True, True): grpc.stream_stream_rpc_method_handler,
}


def handlers(services: Mapping[ServiceDescriptor, object], door: Door, *, convoys: bool) -> list[Any]:
    methods = {
        descriptor.full_name: {
            each.name: _Method(each, getattr(service, each.name), door) for each in descriptor.methods
        }
        for descriptor, service in services.items()
    }
    found = {service: {name: method.handler() for name, method in each.items()} for service, each in methods.items()}
    if convoys:
        paths = {f"/{service}/{name}": method for service, each in methods.items() for name, method in each.items()}
        found["assay.internal.v1.ConvoyService"] = {"Carry": _convoy_handler(paths)}
    return [grpc.method_handlers_generic_handler(service, each) for service, each in found.items()]


class _Method:
    def __init__(self, descriptor: MethodDescriptor, perform: Callable[[Any], Any], door: Door) -> None:
        self._descriptor = descriptor
        self._perform = perform
        self._door = door
        self._parse = message_factory.GetMessageClass(descriptor.input_type).FromString
        self._serialize = message_factory.GetMessageClass(descriptor.output_type).SerializeToString

    def handler(self) -> Any:
        kind = _HANDLER_KINDS[self._descriptor.client_streaming, self._descriptor.server_streaming]
        return kind(self._alone, self._parse, self._serialize)

    async def carried(
        self, context: Context, headers: Mapping[str, str], inbox: asyncio.Queue[bytes], send: Send
    ) -> bytes | None:
        async def requests() -> AsyncIterator[Any]:
            while True:
                yield self._parse(await inbox.get())

        request = requests() if self._descriptor.client_streaming else self._parse(await inbox.get())
        response = await self._serve(request, context, headers, lambda each: send(self._serialize(each)))
        return None if response is None else self._serialize(response)

    async def _alone(self, request: Any, context: Context) -> Any:
        try:
            return await self._serve(request, context, dict(context.invocation_metadata() or ()), context.write)
        except grpc.aio.AioRpcError as error:
            await context.abort(error.code(), error.details() or "", tuple(error.trailing_metadata() or ()))

    async def _serve(
        self, request: Any, context: Context, headers: Mapping[str, Any], write: Callable[[Any], Awaitable[None]]
    ) -> Any:
        """Gives the response, or writes a stream of them. Whatever goes wrong is raised as the call's status."""
        with telemetry.served(self._descriptor.full_name, headers):
            try:
                async with self._door(self._descriptor, context):
                    if not self._descriptor.server_streaming:
                        return await self._perform(request)
                    async with aclosing(self._perform(request)) as responses:
                        async for response in responses:
                            await write(response)
            except grpc.aio.InternalError:
                pass  # the caller left while a response was being written
            except Exception as error:
                raise self._status(error) from None
        return None

    def _status(self, error: Exception) -> grpc.aio.AioRpcError:
        if isinstance(error, grpc.aio.AioRpcError):
            return error
        if not isinstance(error, Refusal):
            log.error("call failed", method=self._descriptor.full_name, exc_info=error)
            message = f"{self._descriptor.name} failed; the service's log has the cause."
            error = Refusal(grpc.StatusCode.INTERNAL, "INTERNAL", message)
        detail = any_pb2.Any()
        detail.Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain="assay"))
        # A status travels in a header, twice, and clients drop headers past 8 KB.
        message = str(error).encode()[:1500].decode(errors="ignore")
        status = status_pb2.Status(code=error.code.value[0], message=message, details=[detail])
        return failed_call(error.code, message, status.SerializeToString())


def _convoy_handler(methods: Mapping[str, _Method]) -> Any:
    async def serve(context: Context, path: str, *call: Any) -> bytes | None:
        if path not in methods:
            raise failed_call(grpc.StatusCode.UNIMPLEMENTED, "There is no such method.")
        return await methods[path].carried(context, *call)

    async def handle(requests: AsyncIterator[CarryRequest], context: Context) -> None:
        await carry(requests, context.write, partial(serve, context))

    return grpc.stream_stream_rpc_method_handler(handle, CarryRequest.FromString, CarryResponse.SerializeToString)
