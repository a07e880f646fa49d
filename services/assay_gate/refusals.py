"""Requests that the gate turns away without a decision or a record."""

from assay_runtime.errors import invalid

MAX_NAME_CHARACTERS = 256


def require_name(field: str, text: str) -> str:
    """Text that goes into an indexed column, where PostgreSQL holds neither a NUL nor more than 2,700 bytes."""
    if not (0 < len(text) <= MAX_NAME_CHARACTERS and text.isprintable()):
        raise invalid(f"{field} must be 1 to {MAX_NAME_CHARACTERS} printable characters.")
    return text
