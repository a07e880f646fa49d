"""Tells the addresses that never leave this machine from all others."""

import ipaddress


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def is_local(address: str) -> bool:
    """Whether a gRPC target is a Unix socket, or names only loopback hosts."""
    if address.startswith("unix:"):
        return True
    scheme, _, rest = address.partition(":")
    places = rest.lstrip("/").split(",") if scheme in ("ipv4", "ipv6") else [address.removeprefix("dns:///")]
    return all(is_loopback(place.rpartition(":")[0]) for place in places)
