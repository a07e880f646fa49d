"""Which entities use a word, and how prominently: BM25F, allowing for names that are run together or cut short."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from assay_context.ranking.words import content_words, name_terms, prose_terms, stem
from assay_proto.v1.schema_pb2 import Entity

# One number for each entity.
Scores = NDArray[np.float64]

# What a word weighs by where it stands, and the weight at which a match is half as good as can be.
_IN_NAME, _IN_COLUMN, _IN_COMMENT, _IN_SCHEMA = 3.0, 0.7, 0.7, 0.4
_SATURATION = 0.6
# What a match is worth that is not the word itself: `line` in `orderlines`, `cust` for `customer`, `custmer`.
_INSIDE, _ABBREVIATED, _MISSPELT = 0.9, 0.9, 0.3
# Numbers and these words mostly say what to compute, not from what. They count a little, as they may name a column.
_OPERATOR = 0.3
_OPERATORS = frozenset(
    name_terms(
        "list show find give return tell display get count number total sum average mean minimum maximum"
        " highest lowest largest smallest top distinct different unique percentage ratio"
    )
)
_MAX_WORDS = 200
_MAX_VARIANTS = 200


class Document(NamedTuple):
    terms: tuple[str, ...]
    weights: NDArray[np.float32]


def document(entity: Entity) -> Document:
    columns: list[str] = []
    prose: list[str] = []
    for field in entity.fields:
        columns += name_terms(field.name)
        if field.comment or field.enum_labels:
            prose += prose_terms(" ".join([field.comment, *field.enum_labels]))
    # A wide table has more words by chance.
    dilution = 0.8 + len(entity.fields) / 50
    weights = {term: _IN_COMMENT * count**0.5 / dilution for term, count in Counter(prose).items()}
    for term, count in Counter(columns).items():
        weights[term] = max(weights.get(term, 0), _IN_COLUMN * count**0.5 / dilution)
    name = name_terms(entity.name)
    for terms, weight in [
        (name, _IN_NAME / max(len(name), 1)),
        (prose_terms(entity.comment), _IN_COLUMN),
        (name_terms(entity.schema), _IN_SCHEMA),
    ]:
        for term in dict.fromkeys(terms):
            weights[term] = weights.get(term, 0) + weight
    return Document(tuple(weights), np.fromiter(weights.values(), np.float32))


class Terms:
    """An inverted index."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._count = len(documents)
        occurrences = list(chain.from_iterable(each.terms for each in documents))
        self._vocabulary = list(dict.fromkeys(occurrences))
        self._ids = {term: number for number, term in enumerate(self._vocabulary)}
        ids = np.fromiter(map(self._ids.__getitem__, occurrences), np.int32)
        weights = np.concatenate([np.empty(0, np.float32), *(each.weights for each in documents)])
        entities = np.arange(self._count, dtype=np.int32).repeat([len(each.terms) for each in documents])
        order = np.argsort(ids)
        self._strengths = (weights / (weights + _SATURATION))[order]
        self._entities = entities[order]
        self._starts = np.searchsorted(ids[order], np.arange(len(self._ids) + 1))
        # The vocabulary as one text, to be searched for parts of words.
        self._text = "\n".join(self._vocabulary)
        self._offsets = list(accumulate((len(term) + 1 for term in self._vocabulary), initial=0))

    def matches(self, question: str) -> Iterator[Scores]:
        """For each of the question's words that the schema has, how well each entity matches it."""
        words = content_words(question)
        # Of a very long question, the words that the schema has are the ones to keep.
        kept = sorted(dict.fromkeys(words), key=lambda word: stem(word) not in self._ids)[:_MAX_WORDS]
        variants = {stem(word): self._variants(word) for word in kept}
        for pair in pairwise(words):
            if (joined := stem("".join(pair))) in self._ids:
                for word in pair:
                    variants.get(stem(word), {})[self._ids[joined]] = 1
        for term, worths in variants.items():
            if worths:
                yield self._match(worths) * (_OPERATOR if term.isdigit() or term in _OPERATORS else 1)

    def _match(self, worths: dict[int, float]) -> Scores:
        strengths, presence = np.zeros((2, self._count))
        for number, worth in worths.items():
            span = slice(self._starts[number], self._starts[number + 1])
            entities = self._entities[span]
            strengths[entities] = np.maximum(strengths[entities], worth * self._strengths[span])
            presence[entities] = np.maximum(presence[entities], worth)
        users = presence.sum()
        return np.asarray(strengths * np.log(1 + (self._count - users + 0.5) / (users + 0.5)))

    def _variants(self, word: str) -> dict[int, float]:
        """The terms that may stand for a word, by id, and what a match on each is worth."""
        term = stem(word)
        found: dict[int, float] = {}
        if not term.isdigit():
            # The stem of `orderlines` is `orderlin`, though that of `lines` is `line`.
            inside = re.sub("e$", "(?:e|$)", re.escape(term))
            for match in islice(re.finditer(inside, self._text, re.MULTILINE), _MAX_VARIANTS if len(term) >= 4 else 0):
                found[bisect_right(self._offsets, match.start()) - 1] = _INSIDE
            for length in range(3, min(len(term), 20)):
                if word[:length] in self._ids:
                    found[self._ids[word[:length]]] = _ABBREVIATED * length / len(term)
            if len(term) >= 5 and term not in self._ids:
                for _, _, number in process.extract(term, self._vocabulary, scorer=OSA.distance, score_cutoff=1):
                    found.setdefault(number, _MISSPELT)
        if term in self._ids:
            found[self._ids[term]] = 1
        return found
