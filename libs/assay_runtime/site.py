"""Where a service stands, and how it reaches its neighbours."""

from dataclasses import dataclass, field
from pathlib import Path

import grpc
import structlog

from assay.addresses import is_local
from assay.channels import channel_options
from assay.tls import Certificates, RenewingChannel
from assay_runtime import telemetry
from assay_runtime.errors import SetupError
from assay_runtime.limits import MAX_MESSAGE_BYTES
from assay_runtime.settings import Config

log = structlog.get_logger()

# Pings find a frozen replica within six seconds, so that its calls go to another.
_CHANNEL_OPTIONS = channel_options(message_bytes=MAX_MESSAGE_BYTES, ping_ms=3000)


@dataclass(frozen=True)
class Site:
    """What a service's `serve` is given."""

    name: str
    config: Config
    listen: str
    # Addresses that stand in for the configured ones, for services that share a process.
    neighbours: dict[str, str] = field(default_factory=dict)
    # An embedded command's services work only on what that command asks for.
    embedded: bool = False
    # Where to answer health checks, and nothing else, without TLS.
    health: str = ""

    def channel(self, service: str) -> grpc.aio.Channel:
        address = self.neighbours.get(service) or getattr(self.config.current.addresses, service)
        interceptors = telemetry.client_interceptors()
        if certificates := self.certificates(address):
            return RenewingChannel(address, service, certificates, _CHANNEL_OPTIONS, interceptors=interceptors)
        if not is_local(address):
            raise SetupError(f"The {self.name} will not call the {service} at {address} without `tls:`.")
        return grpc.aio.insecure_channel(address, _CHANNEL_OPTIONS, interceptors=interceptors)

    def certificates(self, address: str) -> Certificates | None:
        """What to use at an address. A Unix socket needs none, since its folder says who may connect."""
        if (first := self.config.current.tls) is None or address.startswith("unix:"):
            return None

        def paths() -> tuple[Path, ...]:
            tls = self.config.current.tls or first
            return tls.authority, tls.key, tls.certificate

        try:
            return Certificates(paths, lambda problem: log.error("certificates not reloaded", problem=problem))
        except ValueError as error:
            raise SetupError(f"tls: {error}") from None
