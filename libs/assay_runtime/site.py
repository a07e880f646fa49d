"""Where a service stands, and how it reaches its neighbours."""

from dataclasses import dataclass, field

import grpc

from assay_runtime.limits import MAX_MESSAGE_BYTES
from assay_runtime.settings import Config

_CHANNEL_OPTIONS = [
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Pings find a frozen replica within six seconds, so that its calls go to another.
    ("grpc.keepalive_time_ms", 3000),
    ("grpc.keepalive_timeout_ms", 3000),
    ("grpc.http2.ping_timeout_ms", 3000),
    ("grpc.http2.max_pings_without_data", 0),
]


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

    def channel(self, service: str) -> grpc.aio.Channel:
        address = self.neighbours.get(service) or getattr(self.config.current.addresses, service)
        return grpc.aio.insecure_channel(address, _CHANNEL_OPTIONS)
