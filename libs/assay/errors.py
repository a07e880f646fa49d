"""The one exception that the client raises."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import grpc


class AssayError(Exception):
    """A request was refused, or the server could not be reached.

    `reason` is stable and for programs, such as NO_MODEL; `message` is for people.
    """

    def __init__(self, code: grpc.StatusCode, reason: str, message: str) -> None:
        super().__init__(code, reason, message)
        self.code = code
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message
