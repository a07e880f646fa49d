"""Estimates tokens on the high side, with no tokenizer."""

import re

_CONSONANT = "[b-df-hj-np-tv-z]"
_PIECE = re.compile(
    rf"""
      _?(?:[A-Z]|{_CONSONANT})?[hlrt]?[aeiouy]{{1,2}}{_CONSONANT}?  # a syllable
    | [a-z]{{1,2}} | [A-Z]{{1,2}}
    | [^ ]                                                          # a digit, a sign or a line break
    | [ ](?=[ \d])                                                  # any other space joins the next token
    """,
    re.VERBOSE,
)


def estimate(text: str) -> int:
    """Outside ASCII each byte counts, since a tokenizer may know no more of the script than its bytes."""
    return max(len(_PIECE.findall(text)) + len(text.encode()) - len(text), -(-len(text) // 4))
