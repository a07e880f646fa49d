"""Short phrases for people: an enum's value, a count, a text on one line."""

from typing import Protocol

from google.protobuf.descriptor import EnumDescriptor


class ProtoEnum(Protocol):
    DESCRIPTOR: EnumDescriptor


def word(enum: ProtoEnum, value: int) -> str:
    """STOP_REASON_TURN_LIMIT is "turn limit". Unspecified is empty, and a newer server's value is its number."""
    known = enum.DESCRIPTOR.values_by_number
    if value not in known:
        return str(value)
    prefix = known[0].name.removesuffix("UNSPECIFIED")
    return known[value].name.removeprefix(prefix).lower().replace("_", " ") if value else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def one_line(text: str, width: int = 240) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 1]}…"
