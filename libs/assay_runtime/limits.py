"""Arithmetic on limits, and the fixed sizes past which input is refused."""

from assay_proto.v1.limits_pb2 import Limits
from assay_runtime.errors import invalid

MAX_STATEMENT_BYTES = 100_000
MAX_OBJECTIVE_CHARACTERS = 20_000
MAX_CALLS_PER_TURN = 16
MAX_RESULT_BYTES = 16 * 2**20
MAX_MESSAGE_BYTES = 64 * 2**20


def lowered(ceiling: Limits, asked: Limits) -> Limits:
    """The lower of the two in each field. Asking for more than the ceiling gives the ceiling."""
    limits = Limits()
    limits.CopyFrom(ceiling)
    for field, value in asked.ListFields():
        if not (value > 0 or (value == 0 and field.name == "repairs")):  # written so that NaN fails
            raise invalid(f"limits.{field.name} must be above zero, and is {value}.")
        if not ceiling.HasField(field.name) or value < getattr(ceiling, field.name):  # type: ignore[arg-type]
            setattr(limits, field.name, value)
    return limits
