"""Estimates tokens on the high side, with no tokenizer."""

import re

# A syllable, two other letters, or any one digit, sign or line break. A single space costs nothing.
_PIECE = re.compile(
    r"[A-Zb-df-hj-np-tv-z]?[hlrt]?[aeiouy]{1,2}[b-df-hj-np-tv-z]?|[a-z]{1,2}|[A-Z]{1,2}|[^ ]| (?=[ \d])"
)


def estimate(text: str) -> int:
    """Outside ASCII each byte counts, since a tokenizer may know no more of the script than its bytes."""
    return max(len(_PIECE.findall(text)) + len(text.encode()) - len(text), -(-len(text) // 4))
