"""Page sizes and page tokens, as Google's API guidelines describe them."""

import base64

from pydantic import TypeAdapter

from assay_runtime.errors import invalid

_POSITION = TypeAdapter(tuple[int, ...])


def page_size(asked: int, default: int, most: int) -> int:
    if asked < 0:
        raise invalid(f"page_size must not be negative, and is {asked}.")
    return min(asked or default, most)


def page_token(*position: int) -> str:
    return base64.urlsafe_b64encode(_POSITION.dump_json(position)).decode()


def page_position(token: str, length: int = 1) -> tuple[int, ...]:
    """The numbers that `page_token` was given."""
    try:
        position = _POSITION.validate_json(base64.urlsafe_b64decode(token))
    except ValueError:
        position = ()
    if len(position) != length or not all(0 <= number < 2**63 for number in position):
        raise invalid("The page token is not one that this method gave out.")
    return position
