"""How good lists and predicted stars are, and how sure we can be of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recommender.engine.data import Flags, Interactions, Ints

Doubles = NDArray[np.float64]
# Each reader's suggested books, best first.
Lists = Mapping[int, Ints]

TOP = 10
HEAD_SHARE = 0.2


@dataclass(frozen=True)
class Ranking:
    """One entry for each reader who liked a held-out book."""

    reader: Ints
    precision: Doubles
    recall: Doubles
    f1: Doubles
    ndcg: Doubles


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


def judged_readers(test: Interactions) -> Ints:
    """The readers whose lists can be judged."""
    return np.unique(test.reader[test.liked])


def ranking(lists: Lists, test: Interactions, top: int = TOP) -> Ranking:
    """A hit is a held-out book that the reader liked. A reader without a list scores zero."""
    liked = test.where(test.liked)
    readers = judged_readers(test)
    hits = np.zeros((len(readers), top), dtype=np.bool_)
    for row, reader in enumerate(readers.tolist()):
        wanted = set(liked.history(reader).book.tolist())
        books = list(dict.fromkeys(lists.get(reader, ())))[:top]
        hits[row, : len(books)] = [book in wanted for book in books]
    n_wanted = np.diff(liked.starts)[readers]
    n_hits = hits.sum(axis=1)
    gains = 1 / np.log2(np.arange(top) + 2)
    ideal = np.cumsum(gains)[np.minimum(n_wanted, top) - 1]
    f1 = 2 * n_hits / (top + n_wanted)
    return Ranking(readers, n_hits / top, n_hits / n_wanted, f1, hits @ gains / ideal)


def mean(values: ArrayLike) -> float:
    """NaN when there is nothing to measure."""
    values = np.asarray(values, dtype=np.float64)
    return float(values.mean()) if values.size else float("nan")


def rmse(errors: ArrayLike) -> float:
    """`errors` are predicted stars minus real stars."""
    return float(np.sqrt(mean(np.square(errors))))


def mae(errors: ArrayLike) -> float:
    return mean(np.abs(errors))


def exposure(lists: Lists, n_books: int, top: int = TOP) -> Ints:
    """How many lists show each book."""
    shown = [np.empty(0, dtype=np.int32), *(books[:top] for books in lists.values())]
    return np.bincount(np.concatenate(shown), minlength=n_books).astype(np.int32)


def coverage(shown: Ints) -> float:
    """The share of the catalogue that some list shows, given each book's `exposure`."""
    return mean(shown > 0)


def gini(shown: Ints) -> float:
    """0 when every book has the same `exposure`; near 1 when a few books have it all."""
    if not shown.any():
        return float("nan")
    balance = 2 * np.arange(len(shown)) - len(shown) + 1
    return float(balance @ np.sort(shown) / (len(shown) * shown.sum()))


def long_tail(interactions: Interactions) -> Flags:
    """Every book but the most read fifth of the catalogue."""
    readers = np.bincount(interactions.book, minlength=interactions.n_books)
    tail = np.ones(interactions.n_books, dtype=np.bool_)
    tail[np.argsort(-readers, kind="stable")[: int(np.ceil(HEAD_SHARE * len(tail)))]] = False
    return tail


def long_tail_share(shown: Ints, tail: Flags) -> float:
    """The share of all `exposure` that goes to the `long_tail`."""
    return float(shown[tail].sum() / shown.sum()) if shown.any() else float("nan")


def bootstrap(
    values: ArrayLike,
    statistic: Callable[[Doubles], float] = mean,
    groups: Ints | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> Interval:
    """A statistic with its 95% percentile interval.

    Values of one group, such as the errors on one reader's ratings, are drawn together, since
    they are not independent.
    """
    values = np.asarray(values, dtype=np.float64)
    if not len(values):
        return Interval(float("nan"), float("nan"), float("nan"))
    group = np.arange(len(values)) if groups is None else np.unique(groups, return_inverse=True)[1]
    n_groups = int(group.max()) + 1
    chance = np.random.default_rng(seed)
    estimates = []
    for _ in range(resamples):
        times_drawn = np.bincount(chance.integers(n_groups, size=n_groups), minlength=n_groups)
        estimates.append(statistic(np.repeat(values, times_drawn[group])))
    low, high = np.percentile(estimates, [2.5, 97.5])
    return Interval(statistic(values), float(low), float(high))
