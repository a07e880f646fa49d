"""Certificates that follow their files, and a channel that follows its certificates."""

import ssl
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import grpc


class Pem(NamedTuple):
    authority: bytes
    key: bytes | None = None
    certificate: bytes | None = None


class Certificates:
    """An authority's file and, for a service, its key's and its certificate's. Raises ValueError if they are unfit.

    Later, files that are unfit or half replaced are passed to `complain`, and the last good ones stay in use.
    """

    def __init__(self, paths: Callable[[], Sequence[Path]], complain: Callable[[str], object] = lambda _: None) -> None:
        self._paths = paths
        self._complain = complain
        self._stamps = _stamps(paths())
        self._pem = _load(paths())

    @property
    def current(self) -> Pem:
        paths = self._paths()
        if (stamps := _stamps(paths)) != self._stamps:
            self._stamps = stamps
            try:
                self._pem = _load(paths)
            except ValueError as error:
                self._complain(str(error))
        return self._pem


def _stamps(paths: Sequence[Path]) -> list[tuple[int, ...]]:
    try:
        return [(status.st_ino, status.st_ctime_ns, status.st_size) for status in map(Path.stat, paths)]
    except OSError:
        return []


def _load(paths: Sequence[Path]) -> Pem:
    """gRPC takes any bytes and only fails each handshake, so OpenSSL is asked first."""
    authority, *own = paths
    trial, problem = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), f"{authority} holds no PEM certificate."
    try:
        pem = Pem(*(path.read_bytes() for path in paths))
        trial.load_verify_locations(authority)
        if own:
            problem = f"{own[1]} and {own[0]} are not a PEM certificate and its unencrypted key."
            trial.load_cert_chain(own[1], own[0], password="")
    except ssl.SSLError:
        raise ValueError(problem) from None
    except OSError as error:
        raise ValueError(f"Cannot read {error.filename}: {error.strerror}.") from None
    return pem


class RenewingChannel(grpc.aio.Channel):
    """A TLS channel to whoever proves to be `assay-<service>`, at any address.

    gRPC fixes a channel's credentials, so new calls go to a new channel once the certificates change.
    """

    def __init__(
        self, address: str, service: str, certificates: Certificates, options: Sequence[tuple[str, Any]], **more: Any
    ) -> None:
        named = [*options, ("grpc.ssl_target_name_override", f"assay-{service}")]
        self._open = partial(grpc.aio.secure_channel, address, options=named, **more)
        self._certificates = certificates
        # Earlier ones stay open for the calls that they carry, and gRPC disconnects them once they are idle.
        self._channels: dict[Pem, grpc.aio.Channel] = {}
        self._closed = False

    def _current(self) -> grpc.aio.Channel:
        if self._closed:
            raise grpc.aio.UsageError("Channel is closed.")
        if (pem := self._certificates.current) not in self._channels:
            self._channels[pem] = self._open(credentials=grpc.ssl_channel_credentials(*pem))
        return self._channels[pem]

    def _method(self, kind: str, *how: Any, **more: Any) -> Any:
        return lambda *request, **options: getattr(self._current(), kind)(*how, **more)(*request, **options)

    def unary_unary(self, *how: Any, **more: Any) -> Any:
        return self._method("unary_unary", *how, **more)

    def unary_stream(self, *how: Any, **more: Any) -> Any:
        return self._method("unary_stream", *how, **more)

    def stream_unary(self, *how: Any, **more: Any) -> Any:
        return self._method("stream_unary", *how, **more)

    def stream_stream(self, *how: Any, **more: Any) -> Any:
        return self._method("stream_stream", *how, **more)

    def get_state(self, try_to_connect: bool = False) -> grpc.ChannelConnectivity:
        return self._current().get_state(try_to_connect)

    async def wait_for_state_change(self, last_observed_state: grpc.ChannelConnectivity) -> None:
        await self._current().wait_for_state_change(last_observed_state)

    async def channel_ready(self) -> None:
        await self._current().channel_ready()

    async def close(self, grace: float | None = None) -> None:
        self._closed = True
        for channel in self._channels.values():
            await channel.close(grace)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
