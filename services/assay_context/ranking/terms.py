"""Which entities use a word, and how prominently: BM25F, with allowance for how names run together and abbreviate."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from assay_context.ranking.words import content_words, name_terms, prose_terms, stem
from assay_proto.v1.schema_pb2 import Entity

Scores = NDArray[np.float64]
P = dict(
    name=3.0, namelen=0.5, col=1.0, com=0.7, sch=0.7, b=0.3, k=1.0, inside=0.6, abbr=0.5, typo=0.5, rep=0.5, num=0.5
)
_MOST_WORDS = 64
_MOST_VARIANTS = 50


class Document(NamedTuple):
    terms: tuple[str, ...]
    weights: NDArray[np.float32]


def document(entity: Entity) -> Document:
    fields = entity.fields
    columns = Counter(chain.from_iterable([name_terms(field.name) for field in fields]))
    prose = [field.comment for field in fields if field.comment]
    prose += [label for field in fields for label in field.enum_labels]
    dilution = 1 - P["b"] + P["b"] * len(fields) / 10
    weights = {term: P["com"] * n ** P["rep"] / dilution for term, n in Counter(prose_terms(" ".join(prose))).items()}
    for term, count in columns.items():
        weights[term] = max(weights.get(term, 0), P["col"] * count ** P["rep"] / dilution)
    name = name_terms(entity.name)
    for terms, weight in [
        (name, P["name"] / max(len(name), 1) ** P["namelen"]),
        (prose_terms(entity.comment), P["col"]),
        (name_terms(entity.schema), P["sch"]),
    ]:
        for term in dict.fromkeys(terms):
            weights[term] = weights.get(term, 0) + weight
    return Document(tuple(weights), np.fromiter(weights.values(), np.float32))


class Terms:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._count = len(documents)
        occurrences = list(chain.from_iterable(each.terms for each in documents))
        self._vocabulary = list(dict.fromkeys(occurrences))
        self._ids = {term: number for number, term in enumerate(self._vocabulary)}
        ids = np.fromiter(map(self._ids.__getitem__, occurrences), np.int32)
        order = np.argsort(ids, kind="stable")
        weights = np.concatenate([np.empty(0, np.float32), *(each.weights for each in documents)])[order]
        self._strengths = weights / (weights + P["k"])
        self._entities = np.repeat(np.arange(self._count, dtype=np.int32), [len(each.terms) for each in documents])[
            order
        ]
        self._starts = np.searchsorted(ids[order], np.arange(len(self._ids) + 1))
        self._text = "\n".join(self._vocabulary)
        self._offsets = list(accumulate((len(term) + 1 for term in self._vocabulary), initial=0))

    def matches(self, question: str) -> Iterator[Scores]:
        words = content_words(question)
        variants = {stem(word): self._variants(word) for word in list(dict.fromkeys(words))[:_MOST_WORDS]}
        for first, second in pairwise(words):
            if (joined := stem(first + second)) in self._ids:
                for word in (first, second):
                    variants.get(stem(word), {})[self._ids[joined]] = 1
        for term, likeness in variants.items():
            if not likeness:
                continue
            strengths = np.zeros(self._count)
            share = np.zeros(self._count)
            for number, factor in likeness.items():
                span = slice(self._starts[number], self._starts[number + 1])
                entities = self._entities[span]
                strengths[entities] = np.maximum(strengths[entities], factor * self._strengths[span])
                share[entities] = np.maximum(share[entities], factor)
            used = share.sum()
            yield (
                strengths * np.log(1 + (self._count - used + 0.5) / (used + 0.5)) * (P["num"] if term.isdigit() else 1)
            )

    def _variants(self, word: str) -> dict[int, float]:
        term = stem(word)
        found: dict[int, float] = {}
        if len(term) >= 4 and not term.isdigit():
            for _, match in zip(range(_MOST_VARIANTS), re.finditer(re.escape(term), self._text), strict=False):
                found[bisect_right(self._offsets, match.start()) - 1] = P["inside"]
        for length in range(3, min(len(word), 20)):
            if word[:length] in self._ids and not term.isdigit():
                found[self._ids[word[:length]]] = P["abbr"] * (length / len(term)) ** P.get("al", 1)
        if term in self._ids:
            found[self._ids[term]] = 1
        elif len(term) >= 5 and not term.isdigit():
            for _, _, number in process.extract(term, self._vocabulary, scorer=OSA.distance, score_cutoff=1):
                found.setdefault(number, P["typo"])
        return found
