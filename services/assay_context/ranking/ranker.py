"""Ranks entities."""

from collections.abc import Mapping, Sequence

import numpy as np

from assay_context.ranking.joins import Join
from assay_context.ranking.terms import Document, Scores, Terms
from assay_context.snapshot import Name

R = dict(own=1.0, near=1.0, d=0.7, sch=1.0, ppr=0.3, pw=3.0, emb=1.0, es=1.0, en=0.5, bridge=0.0)


class Ranker:
    def __init__(
        self, documents: Mapping[Name, Document], joins: Mapping[Name, Sequence[Join]], minor: set[Name]
    ) -> None:
        self.names = list(documents)
        self._terms = Terms(list(documents.values()))
        number = {name: place for place, name in enumerate(self.names)}
        pairs = {
            (number[name], number[join.target]) for name, own in joins.items() for join in own if join.target != name
        }
        edges = np.array(sorted(pairs | {(b, a) for a, b in pairs}), np.intp).reshape(-1, 2)
        self._from, self._to = edges.T.copy()
        self._degree = np.bincount(self._from, minlength=len(number))
        self._schema = np.unique([schema for schema, _ in self.names], return_inverse=True)[1]
        self._minor = np.array([name in minor for name in self.names], bool)

    def _near(self, s):
        out = np.zeros_like(s)
        np.maximum.at(out, self._to, s[self._from])
        return out

    def _sch(self, s):
        out = np.zeros_like(s)
        np.maximum.at(out, self._schema, s)
        return out[self._schema]

    def rank(self, question, most, likeness=None, only_matching=False):
        n = len(self.names)
        own, near, sch = np.zeros((3, n))
        for m in self._terms.matches(question):
            own += m
            one = np.maximum(m, R["d"] * self._near(m))
            near += np.maximum(one, R["d"] * self._near(one))
            sch += self._sch(m)
        s = R["own"] * own + R["near"] * near + R["sch"] * sch
        s /= s.max(initial=1e-9)
        order = np.lexsort((-self._degree, self._minor, -s))
        return [self.names[i] for i in order[:most] if s[i] > 0 or not only_matching]
