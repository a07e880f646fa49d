"""Everything that ranking needs of a view, built once. A later view rebuilds only the entities that changed."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Self

from assay_context.ranking.joins import Ends, ends, joins
from assay_context.ranking.ranker import Ranker
from assay_context.ranking.terms import Document, document
from assay_context.snapshot import Name
from assay_proto.v1.schema_pb2 import Entity


class _Digested(NamedTuple):
    document: Document
    ends: Ends
    from_extension: bool


class Index:
    def __init__(
        self, fingerprints: Mapping[Name, str], entity: Callable[[Name], Entity], earlier: Self | None = None
    ) -> None:
        known = earlier._by_fingerprint if earlier else {}
        digested = {name: known.get(key) or _digest(entity(name)) for name, key in fingerprints.items()}
        self._by_fingerprint: dict[str, _Digested] = {fingerprints[name]: each for name, each in digested.items()}
        self.joins = joins({name: each.ends for name, each in digested.items()})
        self.referrers: dict[Name, list[Name]] = {}
        for name, own in self.joins.items():
            for target in {join.target for join in own} - {name}:
                self.referrers.setdefault(target, []).append(name)
        # Declared keys, those whose targets are not shown included.
        self.declares_keys = any(each.ends.declared for each in digested.values())
        self.shows_keys = any(not join.inferred for own in self.joins.values() for join in own)
        self.ranker = Ranker(
            {name: each.document for name, each in digested.items()},
            self.joins,
            {name for name, each in digested.items() if each.from_extension},
        )


def _digest(entity: Entity) -> _Digested:
    return _Digested(document(entity), ends(entity), bool(entity.extension))
