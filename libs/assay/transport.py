"""The client's channel, and what it does when a call fails. Nothing else makes channels or credentials."""

import asyncio
import random
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, Self

import grpc

from assay.addresses import is_local
from assay.channels import channel_options
from assay.errors import AssayError
from assay.tls import Certificates, RenewingChannel

# The server bounds what it sends. Without pings, a stream from a frozen replica would look like a quiet run for ever.
_OPTIONS = channel_options(message_bytes=-1, ping_ms=5000)
# A stopping server answers CANCELLED to calls that it had not yet begun.
_OUTAGES = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)


def _open(address: str, authority: Path | None) -> grpc.aio.Channel:
    """There is no way to ask for clear text: it is used only where it cannot leave this machine."""
    if authority and not address.startswith("unix:"):
        try:
            return RenewingChannel(address, "orchestrator", Certificates(lambda: [authority]), _OPTIONS)
        except ValueError as error:
            raise AssayError(grpc.StatusCode.INVALID_ARGUMENT, "BAD_AUTHORITY", str(error)) from None
    if is_local(address):
        return grpc.aio.insecure_channel(address, _OPTIONS)
    return grpc.aio.secure_channel(address, grpc.ssl_channel_credentials(), _OPTIONS)


class Transport:
    """Stubs are made on this in place of its channel, so that each of their calls bears its token."""

    def __init__(self, address: str, authority: Path | None, patience: float) -> None:
        address = re.sub(r"^(?:http|grpc)s?://(.*?)/?$", r"\1", address)  # a scheme has no say in whether TLS is used
        self.channel = _open(address, authority)
        self._address = address
        self._patience = patience
        self._metadata: tuple[tuple[str, str], ...] = ()

    def bearing(self, token: str) -> Self:
        if not re.fullmatch(r"[!-~]{0,7000}", token := token.strip()):  # servers drop headers past 8 KB
            message = "A token is at most 7,000 printable ASCII characters, with no space."
            raise AssayError(grpc.StatusCode.UNAUTHENTICATED, "UNAUTHENTICATED", message)
        other = copy(self)
        other._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        return other

    def unary_unary(self, *how: Any, **more: Any) -> Any:
        return partial(self.channel.unary_unary(*how, **more), metadata=self._metadata)

    def unary_stream(self, *how: Any, **more: Any) -> Any:
        return partial(self.channel.unary_stream(*how, **more), metadata=self._metadata)

    async def ready(self, seconds: float) -> None:
        try:
            async with asyncio.timeout(seconds):
                await self.channel.channel_ready()
        except TimeoutError:
            raise self._unreachable() from None

    async def once[Request, Response](
        self, method: Callable[[Request], Awaitable[Response]], request: Request
    ) -> Response:
        """For what must not be done twice: wait for a server, and then ask it one time."""
        if self.channel.get_state() != grpc.ChannelConnectivity.READY:
            await self.ready(self._patience)
        try:
            return await method(request)
        except grpc.aio.AioRpcError as error:
            raise self._translated(error) from None

    async def patiently[Request, Response](
        self, method: Callable[[Request], Awaitable[Response]], request: Request
    ) -> Response:
        """For what is safe to do twice: ask again through an outage."""
        deadline = None
        while True:
            try:
                return await method(request)
            except grpc.aio.AioRpcError as error:
                deadline = deadline or time.monotonic() + self._patience
                if error.code() not in _OUTAGES or time.monotonic() >= deadline:
                    raise self._translated(error) from None
            await _pause()

    async def pages[Response](
        self, method: Callable[[Any], Awaitable[Response]], request: Any
    ) -> AsyncIterator[Response]:
        while True:
            page: Any = await self.patiently(method, request)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def stream[Request, Response](
        self, method: grpc.aio.UnaryStreamMultiCallable[Request, Response], request: Request
    ) -> AsyncGenerator[Response]:
        """Responses until the stream ends or an outage breaks it. The caller knows where to go on from."""
        call = method(request)
        try:
            async for response in call:
                yield response
        except grpc.aio.AioRpcError as error:
            if error.code() not in _OUTAGES:
                raise self._translated(error) from None
            await _pause()
        finally:
            call.cancel()

    def _translated(self, error: grpc.aio.AioRpcError) -> AssayError:
        from google.rpc import error_details_pb2, status_pb2

        trailers = error.trailing_metadata() or grpc.aio.Metadata()
        info = error_details_pb2.ErrorInfo()
        for detail in status_pb2.Status.FromString(trailers.get("grpc-status-details-bin") or b"").details:
            detail.Unpack(info)
        if error.code() in _OUTAGES and self.channel.get_state() != grpc.ChannelConnectivity.READY:
            return self._unreachable()
        return AssayError(error.code(), info.reason or error.code().name, error.details() or error.code().name)

    def _unreachable(self) -> AssayError:
        message = f"No Assay server answers at {self._address}."
        if not self._address.startswith("unix:"):
            message += " If one is there, check that the authority is that of its certificate, or unset if it has none."
        return AssayError(grpc.StatusCode.UNAVAILABLE, "UNREACHABLE", message)


async def _pause() -> None:
    await asyncio.sleep(random.uniform(0.05, 0.5))  # at random, so that clients do not all return at once
