"""The listed books as arrays, one row a book."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from library.catalog.search.postings import Mask, Postings, PostingsUpdate, Rows, Scores
from library.catalog.search.spelling import Lexicon

NAMES = ("title", "authors", "series")
LABELS = ("genre", "language", "decade")
FIELDS = (*NAMES, "subjects", "description", "trigrams", *LABELS)
# A slip may be mended to any word of a name, but only to the commoner words of descriptions.
DESCRIPTION_WORDS_SPELT = 20_000

FACTS = np.dtype([("id", "i8"), ("stamp", "i8"), ("year", "f4"), ("added", "f8")])
# What `Words.updated` takes for each book.
COLUMNS = ("book", "stamp", "book__year", "book__added_at", "heading", *FIELDS)


@dataclass(frozen=True)
class Words:
    """What changes only when a book is edited."""

    facts: NDArray[np.void] = field(default_factory=lambda: np.empty(0, FACTS))
    headings: list[str] = field(default_factory=list)
    fields: dict[str, Postings] = field(default_factory=lambda: dict.fromkeys(FIELDS, Postings()))

    def __len__(self) -> int:
        return len(self.facts)

    def updated(self, keep: Mask, entries: Iterable[tuple[Any, ...]]) -> Self:
        updates = {name: PostingsUpdate(self.fields[name]) for name in FIELDS}
        facts, headings = [], list(compress(self.headings, keep))
        for pk, stamp, year, added_at, heading, *texts in entries:
            facts.append((pk, stamp, year, added_at.timestamp()))
            headings.append(heading)
            for update, text in zip(updates.values(), texts, strict=True):
                update.add(text)
        return type(self)(
            np.concatenate([self.facts[keep], np.array(facts, FACTS)]),
            headings,
            {name: updates.pop(name).finish(keep) for name in FIELDS},
        )

    @cached_property
    def lexicon(self) -> Lexicon:
        names = {term for name in (*NAMES, "subjects") for term in self.fields[name].terms}
        return Lexicon(names, self.fields["description"].commonest(DESCRIPTION_WORDS_SPELT))

    @cached_property
    def by_title(self) -> Rows:
        by_id = np.argsort(self.facts["id"]).tolist()
        return np.array(sorted(by_id, key=self.headings.__getitem__), np.intp)


@dataclass(frozen=True)
class Index:
    """The words, with what changes as people read. Ratings too few to show are not in here."""

    words: Words
    rating_counts: NDArray[np.int64]
    rating_means: NDArray[np.float64]
    available: Mask

    @cached_property
    def ids(self) -> NDArray[np.int64]:
        return np.ascontiguousarray(self.words.facts["id"])

    @cached_property
    def popularity(self) -> Scores:
        """From 0 to 1."""
        fame = np.log1p(self.rating_counts)
        scaled: Scores = (fame / fame.max(initial=1)).astype(np.float32)
        return scaled

    @cached_property
    def shown_stars(self) -> NDArray[np.float64]:
        return np.round(self.rating_means + 1e-9, 1)

    @cached_property
    def by_popularity(self) -> Rows:
        return np.lexsort((self.ids, -self.rating_counts))

    @cached_property
    def by_rating(self) -> Rows:
        return np.lexsort((self.ids, -self.rating_counts, -self.rating_means))

    @cached_property
    def by_year(self) -> Rows:
        """Newest first, and undated last."""
        return np.lexsort((self.ids, -self.rating_counts, -self.words.facts["year"]))

    @cached_property
    def by_arrival(self) -> Rows:
        return np.lexsort((-self.ids, -self.words.facts["added"]))
