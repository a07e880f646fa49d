"""The Python client of Assay. Messages are those of `assay_proto.v1`."""

from typing import TYPE_CHECKING

from assay.errors import AssayError

if TYPE_CHECKING:
    from assay.client import Client

__all__ = ["AssayError", "Client"]


def __getattr__(name: str) -> object:
    """Loads gRPC only for those who ask for the client."""
    if name != "Client":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from assay.client import Client

    return Client
