"""What a statement refers to, or why it is rejected. These cross from the worker to the gate, without sqlglot."""

from dataclasses import dataclass

from assay_proto.internal.v1.catalog_pb2 import CatalogNames, RelationName
from assay_proto.v1.result_pb2 import DenialReason


class Malformed(Exception):
    """The statement is wrong as SQL. The message says where."""


class Denied(Exception):
    """The statement is not allowed, or not understood."""

    def __init__(self, reason: DenialReason.ValueType, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message


@dataclass(frozen=True)
class References:
    # Names as written, folded as the engine folds them: sqlglot would turn `random` into RAND.
    called: frozenset[str] = frozenset()
    # `f` in `x.f`, which may be a column or a call.
    attributes: frozenset[str] = frozenset()
    # Operators and types, which have functions behind them.
    implied: frozenset[str] = frozenset()
    # Schema, or "", and name.
    relations: frozenset[tuple[str, str]] = frozenset()
    # Tables whose statistics are asked for by name.
    analyzed: frozenset[str] = frozenset()
    # Settings read by name: "all" for SHOW ALL, and "" for a name that is computed.
    settings: frozenset[str] = frozenset()

    def __or__(self, other: References) -> References:
        return References(**{field: names | getattr(other, field) for field, names in vars(self).items()})

    def names(self) -> CatalogNames | None:
        """What to look up, if anything."""
        names = CatalogNames(
            functions=sorted(self.called | self.attributes | self.implied),
            relations=[RelationName(schema=schema, name=name) for schema, name in sorted(self.relations)],
            analyzed=sorted(self.analyzed),
            settings=bool(self.settings),
        )
        return names if names.ByteSize() else None
