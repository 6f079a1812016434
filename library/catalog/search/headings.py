"""A book's names as whole phrases, to compare with a whole query and to sort by."""

import re
from typing import NamedTuple, Self

from rapidfuzz.distance import Indel

from library.catalog.search.words import trigrams, words

MAX_AUTHORS = 3
# How much each way of asking for a book counts, beside 1 for its whole title.
SHORT_TITLE, AUTHOR_OR_SERIES, START_OF_TITLE = 0.97, 0.95, 0.87

_ARTICLE = re.compile(r"^(?:the|an?) ")
_SUBTITLE = re.compile(r"[:;(]| [-–—] ")


class Likeness(NamedTuple):
    # From 0 to 1.
    score: float
    phrase: str


class Heading(NamedTuple):
    # First, so that packed headings sort as a library shelves them.
    filing_title: str
    title: str
    main_title: str
    series: str
    authors: str

    @classmethod
    def of(cls, title: str, series: str, authors: list[str]) -> Self:
        full = _phrase(title)
        main = _phrase(_SUBTITLE.split(title, maxsplit=1)[0])
        credited = ",".join(map(_phrase, authors[:MAX_AUTHORS]))
        return cls(_ARTICLE.sub("", full), full, main, _phrase(series), credited)

    @classmethod
    def unpack(cls, packed: str) -> Self:
        return cls(*packed.split("\t"))

    def pack(self) -> str:
        return "\t".join(self)

    def trigrams(self) -> set[str]:
        author = self.authors.partition(",")[0]
        return trigrams(self.main_title) | trigrams(author) | trigrams(self.series)

    def likeness(self, letters: str) -> Likeness:
        """The way to ask for this book that is nearest to a query with its spaces taken out."""
        authors = self.authors.split(",")
        names = {authors[0], authors[0].rpartition(" ")[2]} - {""}
        titles = {self.main_title, _ARTICLE.sub("", self.main_title)}
        ways = [(1.0, self.title)]
        ways += [(SHORT_TITLE, title) for title in {self.filing_title, *titles}]
        ways += [
            (SHORT_TITLE, phrase)
            for title in titles
            for name in names
            for phrase in (f"{title} {name}", f"{name} {title}")
        ]
        series = (self.series, _ARTICLE.sub("", self.series))
        ways += [(AUTHOR_OR_SERIES, name) for name in {*authors, *names, *series} if name]
        alike = Indel.normalized_similarity
        scored = [(weight * alike(letters, way.replace(" ", "")), way) for weight, way in ways]
        scored += [
            (START_OF_TITLE * alike(letters, title.replace(" ", "")[: len(letters)]), title)
            for title in (self.title, self.filing_title)
        ]
        return Likeness(*max(scored))


def _phrase(text: str) -> str:
    return " ".join(words(text))
