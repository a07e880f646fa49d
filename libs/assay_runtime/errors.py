"""Errors, sorted by who must act: the operator, the caller, or nobody, since it will pass."""

import grpc

CODES = {code.value[0]: code for code in grpc.StatusCode}
_STATUS = "grpc-status-details-bin"


class SetupError(Exception):
    """The operator must change the configuration or the machine. The message says how."""


class Refusal(Exception):
    """A request that will not be served. It reaches the caller as a status with a stable reason."""

    def __init__(self, code: grpc.StatusCode, reason: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason


class StoreUnavailable(Refusal):
    """The store could not be reached. A write that raised this may or may not have committed."""

    def __init__(self, cause: str) -> None:
        super().__init__(grpc.StatusCode.UNAVAILABLE, "STORE_UNAVAILABLE", f"The store is unavailable: {cause}")


def failed_call(code: grpc.StatusCode, details: str, status: bytes = b"") -> grpc.aio.AioRpcError:
    """As gRPC raises it. `status` is a google.rpc.Status."""
    trailers = grpc.aio.Metadata((_STATUS, status)) if status else grpc.aio.Metadata()
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), trailers, details, None)


def status_of(error: grpc.aio.AioRpcError) -> bytes:
    status = (error.trailing_metadata() or grpc.aio.Metadata()).get(_STATUS)
    return status if isinstance(status, bytes) else b""


def invalid(message: str) -> Refusal:
    return Refusal(grpc.StatusCode.INVALID_ARGUMENT, "INVALID_ARGUMENT", message)


def not_found(message: str) -> Refusal:
    return Refusal(grpc.StatusCode.NOT_FOUND, "NOT_FOUND", message)


def precondition(reason: str, message: str) -> Refusal:
    return Refusal(grpc.StatusCode.FAILED_PRECONDITION, reason, message)


def exhausted(reason: str, message: str) -> Refusal:
    return Refusal(grpc.StatusCode.RESOURCE_EXHAUSTED, reason, message)


def stopping() -> Refusal:
    return Refusal(grpc.StatusCode.UNAVAILABLE, "STOPPING", "This replica is stopping. Ask again.")
