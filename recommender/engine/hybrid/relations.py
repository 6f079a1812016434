"""Three ways to store how strongly one book leads to another.

Each can `spread` weights on a reader's books over the whole catalogue, and give its `pairs`: some
other books by the reader's books.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from recommender.engine.data import Floats, Ints


@dataclass(frozen=True)
class Links:
    # Books by the books that they lead to.
    strength: sparse.csr_array

    def spread(self, mine: Ints, weights: Floats) -> Floats:
        total: Floats = weights @ self.strength[mine]
        return total

    def pairs(self, mine: Ints, books: Ints) -> Floats:
        found: Floats = self.strength[mine][:, books].toarray().T
        return found


@dataclass(frozen=True)
class Same:
    # Per book: its author or its series.
    group: Ints

    def spread(self, mine: Ints, weights: Floats) -> Floats:
        totals = np.bincount(self.group[mine] + 1, weights, self.group.max(initial=0) + 2)
        totals[0] = 0
        return totals.astype(np.float32)[self.group + 1]

    def pairs(self, mine: Ints, books: Ints) -> Floats:
        groups = self.group[books, np.newaxis]
        return np.asarray((groups == self.group[mine]) & (groups >= 0), dtype=np.float32)


@dataclass(frozen=True)
class Alike:
    # A row per book, of unit length, or zero where nothing is known.
    vectors: Floats

    def spread(self, mine: Ints, weights: Floats) -> Floats:
        return self.vectors @ (weights @ self.vectors[mine])

    def pairs(self, mine: Ints, books: Ints) -> Floats:
        return self.vectors[books] @ self.vectors[mine].T


Relation = Links | Same | Alike
