"""Names, to and from the way a statement spells them."""

import re

from assay_sql.dialects import DIALECTS
from assay_sql.tokens import tokenize

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def quote(name: str, dialect: str) -> str:
    """The name as a statement must spell it: quoted only where the engine needs that."""
    rules, lower = DIALECTS[dialect], name.lower()
    if _PLAIN.fullmatch(name) and lower not in rules.keywords and (name == lower or not rules.quoted_names_keep_case):
        return name
    return rules.quote + name.replace(rules.quote, rules.quote * 2) + rules.quote


def qualified(schema: str, name: str, dialect: str) -> str:
    return ".".join(quote(part, dialect) for part in (schema, name) if part)


def split_name(text: str, dialect: str) -> tuple[str, str]:
    """The schema, or "", and the name, folded as the engine does. Text that is no SQL name is taken as it stands."""
    tokens = tokenize(text, DIALECTS[dialect])
    parts = [token.name for token in tokens[::2]]
    if len(tokens) % 2 and all(parts) and all(token.text == "." for token in tokens[1::2]):
        return ("", *parts)[-2], parts[-1]
    schema, _, name = text.strip().rpartition(".")
    return schema, name
