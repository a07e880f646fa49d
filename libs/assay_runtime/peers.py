"""Which service may call which. A service is known by the DNS name in its certificate."""

from collections.abc import Iterable

import grpc

from assay_runtime.errors import Refusal

# The service that people call. It knows them by their tokens, and asks for no certificate.
PUBLIC = "orchestrator"

_ALL = None
# By the service that is called: its callers, and the methods that each may use.
_ARROWS: dict[str, dict[str, set[str] | None]] = {
    "executor": {"gate": _ALL},
    "gate": {"orchestrator": _ALL, "context": {"ListConnections", "Capture"}},
    "context": {"orchestrator": _ALL},
}


def require_peer(service: str, method: str, names: Iterable[bytes]) -> None:
    shown = set(names)
    for caller, methods in _ARROWS[service].items():
        if f"assay-{caller}".encode() in shown and (methods is _ALL or method in methods):
            return
    message = f"The {service} does not answer {method} for the holder of this certificate."
    raise Refusal(grpc.StatusCode.PERMISSION_DENIED, "WRONG_PEER", message)
