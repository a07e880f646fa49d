"""Takes the values out of statement text that somebody else wrote."""

from assay_sql.dialects import DIALECTS
from assay_sql.tokens import Kind, scan

_VALUES = (Kind.STRING, Kind.NUMBER, Kind.UNCLOSED, Kind.JUNK)


def strip_literals(text: str, dialect: str) -> str:
    """The text on one line, without comments, and with `?` for each literal, even one that is cut off."""
    pieces: list[str] = []
    for kind, piece in scan(text, DIALECTS[dialect]):
        if kind not in (Kind.SPACE, Kind.COMMENT, Kind.DIRECTIVE):
            pieces.append("?" if kind in _VALUES else piece)
        elif pieces[-1:] != [" "]:
            pieces.append(" ")
        if kind is Kind.STRING and piece[0] in "'nN" and "\\'" in piece:
            break  # its session may take backslashes for escapes, and then the string goes on: 'it\'s secret'
    return "".join(pieces).strip()
