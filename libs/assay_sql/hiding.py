"""Which schemas, tables and columns a connection's settings hide."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from assay_proto.v1.schema_pb2 import Entity

_PART = re.compile(r'"((?:[^"]|"")*)"|([^.]+)')
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# The credential must end the name, bar words for its form: password_hash holds one, password_changed_at does not.
_CREDENTIAL = re.compile(
    r"""
    (?!(?:is|has|have|had|can|must|needs?|requires?|uses?|show|allow|force|num|n|count|total|max|min)_)
    (?:.*_)?
    (?: [a-z]*(?:pass_?word|passwd|passphrase)s? | pwd | pw | passcode | pass(?=_?hash) | (?:user|db|smtp|admin)_?pass
      | (?<!top_)(?<!trade_)(?:client|app|api)?secrets? | credentials?
      | (?:api|secret|private|access|signing|encryption|master|auth|hmac|ssh)_?keys?
      | (?:access|refresh|auth|api|bearer|session|oauth|id|reset|secret|security|csrf|jwt|remember|confirmation
          |verification|unlock|invite|invitation|authentication|activation|login|bot)_?token
      | (?:access|refresh|auth|api)_?tokens | ^token | token(?=_(?:hash|digest)) | jwt
      | (?:recovery|backup)_codes? | (?:otp|totp|mfa)_(?:seed|key) | connection_string )
    (?:_?(?:hash|hashed|digest|salt|encrypted|enc|crypt|cipher|ciphertext|plain|plaintext|text|value|md|sha|bcrypt
          |pem|json|base|old|new))*
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=2**16)
def is_credential(name: str) -> bool:
    """Whether a column's or a setting's name plainly says that it holds a credential."""
    return bool(_CREDENTIAL.fullmatch(snake_case(name)))


def snake_case(name: str) -> str:
    """The words that end a name: `APIKey2` is `api_key`."""
    return "_".join(_WORD.findall(name[-128:])).lower()


class _Entry:
    """One line of `hide` or `show`: parts between dots, in any case, with `*` and `?` as wildcards."""

    def __init__(self, text: str) -> None:
        self.text = text
        parts = (quoted.replace('""', '"') or plain.strip() for quoted, plain in _PART.findall(text))
        self._parts = [part.casefold().replace("[", "[[]") for part in parts]

    def _is(self, *names: str) -> bool:
        # A name that is itself a path, like the nested field address.city, needs no quotes.
        return self._fits(names) or ("." in "".join(names) and self._fits(".".join(names).split(".")))

    def _fits(self, names: Sequence[str]) -> bool:
        return len(names) == len(self._parts) and all(
            map(fnmatchcase, map(str.casefold, names), self._parts, strict=True)
        )

    def entity(self, schema: str, name: str) -> bool:
        return self._is(schema) or self._is(name) or self._is(schema, name)

    def column(self, schema: str, name: str, column: str) -> bool:
        return self._is(name, column) or self._is(schema, name, column)

    def column_of_any(self, tables: Sequence[tuple[str, str]], column: str) -> bool:
        fits = len(self._parts) > 1 and ("." in column or fnmatchcase(column.casefold(), self._parts[-1]))
        return fits and any(self.column(schema, name, column) for schema, name in tables)


class Hiding:
    """An entry is a schema, a table, schema.table, table.column or schema.table.column, and hides all that it fits.

    `show` lifts only the default for credentials, never an entry of `hide`.
    """

    def __init__(self, hide: Sequence[str] = (), show: Sequence[str] = ()) -> None:
        self._hide = [_Entry(text) for text in hide]
        self._show = [_Entry(text if "." in text else f"*.{text}") for text in show]

    @property
    def hides_any(self) -> bool:
        """Whether the operator has hidden anything, beyond the credentials that are hidden by default."""
        return bool(self._hide)

    def entity(self, schema: str, name: str) -> bool:
        return any(entry.entity(schema, name) for entry in self._hide)

    def column(self, schema: str, name: str, column: str) -> bool:
        return self.shared_column([(schema, name)], column)

    def shared_column(self, tables: Sequence[tuple[str, str]], column: str) -> bool:
        """For tables that share rows, as partitions do: what is said of one of them holds for all."""
        if any(entry.entity(*tables[0]) or entry.column_of_any(tables, column) for entry in self._hide):
            return True
        return is_credential(column) and not any(entry.column_of_any(tables, column) for entry in self._show)

    def unmatched(self, entities: Iterable[Entity]) -> list[str]:
        """The entries of `hide` that hide nothing: most likely misspelt."""
        left = self._hide
        for entity in entities:
            left = [
                entry
                for entry in left
                if not entry.entity(entity.schema, entity.name)
                and not any(entry.column(entity.schema, entity.name, field.name) for field in entity.fields)
            ]
        return [entry.text for entry in left]
