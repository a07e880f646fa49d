"""Errors, sorted by who must act: the operator, the caller, or nobody, since it will pass."""

import grpc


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
