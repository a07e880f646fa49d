"""Keeps text from a database or a model from acting on whatever shows it."""

import re

# Control characters but tab and newline; marks that reorder, break or hide text; and what is no character at all.
_ACTIVE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff\ufeff\ufffe\uffff"
    r"\U000e0000-\U000e001f]"
)


def visible(text: str) -> str:
    r"""The text with each character that would act spelt out, as in \x1b."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)
