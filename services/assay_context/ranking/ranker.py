"""Scores an entity by how much of a question it could answer: alone, with what it joins to, and with its schema.

Each word counts once in each of those, at its best match. So a table that links two wanted ones scores well with no
word of its own, and a hundred tables that share one word do not outvote a few that cover the whole question.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from assay_context.ranking.joins import Join
from assay_context.ranking.terms import Document, Scores, Terms
from assay_context.snapshot import Name

# Chosen on the tuning half of tests/bench/retrieval.py.
_OWN = 0.7
_ONE_JOIN, _TWO_JOINS = 0.75, 0.5
_SCHEMA_SIZE = 0.3
_LINKING = 0.15
_MEANING_OWN, _MEANING_JOINED, _MEANING_SCHEMA = 0.4, 0.5, 0.4
# The cosine from which an entity matches a search by meaning alone.
_ALIKE = 0.25
_LONGEST_PATH = 5
_LEADERS = 4


class Ranker:
    """`minor` entities come after all others, unless a question gives their name."""

    def __init__(
        self, documents: Mapping[Name, Document], joins: Mapping[Name, Sequence[Join]], minor: Collection[Name]
    ) -> None:
        self._names = list(documents)
        self._terms = Terms(list(documents.values()))
        number = {name: place for place, name in enumerate(self._names)}
        pairs = [(number[name], number[join.target]) for name, own in joins.items() for join in own]
        edges = {edge for a, b in pairs if a != b for edge in ((a, b), (b, a))}
        self._from, self._to = np.array(sorted(edges), np.intp).reshape(-1, 2).T.copy()
        self._degree = np.bincount(self._from, minlength=len(number))
        self._schema = np.unique([schema for schema, _ in self._names], return_inverse=True)[1]
        # A large schema has more words by chance.
        self._schema_worth = 1 / (1 + _SCHEMA_SIZE * np.log(np.bincount(self._schema)[self._schema]))
        self._minor = {number[name]: name[1].casefold() for name in minor}

    def rank(
        self, question: str, most: int, likeness: NDArray[np.float32] | None = None, only_matching: bool = False
    ) -> list[Name]:
        """Best first, and the most joined first among equals. `likeness` is by an embedding model."""
        scores = np.zeros(len(self._names))
        matching = np.zeros(len(self._names), bool)
        for match in self._terms.matches(question):
            near = self._best_neighbour(match)
            scores += np.maximum.reduce([match, _ONE_JOIN * near, _TWO_JOINS * self._best_neighbour(near)])
            scores += _OWN * match + self._schema_worth * self._best_in_schema(match)
            matching |= (match > 0) | (near > 0)
        scores = _scaled(scores)
        if likeness is not None:
            alike = _scaled(likeness.astype(float) - likeness.mean())
            scores += _MEANING_OWN * alike + _MEANING_SCHEMA * self._best_in_schema(alike)
            scores = _scaled((scores + _MEANING_JOINED * np.maximum(alike, self._best_neighbour(alike))).clip(0))
            matching |= likeness >= _ALIKE
        # Unlike the best neighbour, this adds up: it favours what lies between several good entities.
        given = scores**4 / np.sqrt(self._degree.clip(1))
        scores += _LINKING * _scaled(np.bincount(self._to, given[self._from], len(scores)).astype(float))

        last = np.zeros(len(scores), bool)
        folded = question.casefold()
        last[[place for place, name in self._minor.items() if name not in folded]] = True
        order = np.lexsort((-self._degree, -scores, last))
        ranked = (order[matching[order]] if only_matching else order)[: max(most, _LEADERS)].tolist()
        return [self._names[place] for place in self._connected(ranked, scores)[:most]]

    def _connected(self, ranked: list[int], scores: Scores) -> list[int]:
        """After the leaders come the entities on the shortest way from each of them to the best."""
        leaders = ranked[:_LEADERS]
        if not leaders:
            return []
        distance = np.full(len(scores), -1)
        distance[leaders[0]] = 0
        for step in range(_LONGEST_PATH):
            reached = self._to[distance[self._from] == step]
            distance[reached[distance[reached] < 0]] = step + 1
        between = []
        for place in leaders:
            while distance[place] > 1:
                neighbours = self._to[self._from == place]
                nearer = neighbours[distance[neighbours] == distance[place] - 1]
                place = int(nearer[scores[nearer].argmax()])
                between.append(place)
        return list(dict.fromkeys([*leaders, *between, *ranked]))

    def _best_neighbour(self, scores: Scores) -> Scores:
        best = np.zeros_like(scores)
        np.maximum.at(best, self._to, scores[self._from])
        return best

    def _best_in_schema(self, scores: Scores) -> Scores:
        best = np.zeros_like(scores)
        np.maximum.at(best, self._schema, scores)
        return best[self._schema]


def _scaled(scores: Scores) -> Scores:
    return scores / float(scores.max(initial=1e-9))
