"""The few shapes that every view is made of."""

import textwrap
from collections.abc import Iterable

from rich.text import Text

from assay.text import visible
from assay_cli.terminal import styled

MARKS = {"good": "✓", "warn": "!", "bad": "✗", "note": "·", "plain": "→"}


def heading(text: str) -> list[Text]:
    return [Text(), styled((text, "bold"))]


def item(mark: str, text: str, width: int, tone: str = "plain", style: str = "plain") -> list[Text]:
    """Prose that hangs beside its mark, so that no line of it can pass for a line of Assay's own."""
    room = max(width - len(mark) - 3, 20)
    lines = textwrap.wrap(visible(text), room, break_long_words=False, break_on_hyphens=False) or [""]
    return [styled("  ", (" " * len(mark) if n else mark, tone), " ", (line, style)) for n, line in enumerate(lines)]


def code(statement: str) -> list[Text]:
    """As written, line for line, so that it can be copied."""
    return indented(styled((line, "code")) for line in statement.replace("\r\n", "\n").strip("\n").split("\n"))


def indented(lines: Iterable[Text]) -> list[Text]:
    return [styled("    ", line) for line in lines]
