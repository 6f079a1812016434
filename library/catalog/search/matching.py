"""Which books have a query's words, and how well."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from library.catalog.search.index import NAMES, Words
from library.catalog.search.postings import Mask, Rows, Scores
from library.catalog.search.words import SMALL_WORDS, is_unspaced

FIELD_WEIGHTS = {"title": 1.0, "authors": 1.0, "series": 0.95, "subjects": 0.6, "description": 0.3}
SMALL_WORD_WEIGHT = 0.3
# How much each way of reading a typed word counts, beside 1 for the word itself.
RESPACED, PLURAL, UNFINISHED, COMPOUND = 0.92, 0.85, 0.85, 0.8
MISSPELT = {1: 0.75, 2: 0.6}
# Shorter beginnings are completed from names only: in descriptions they would match everything.
MIN_UNFINISHED_IN_DESCRIPTIONS = 4
MIN_HALF_OF_COMPOUND = 4


class Reading(NamedTuple):
    """One thing that a typed word may stand for. A book must have all its terms."""

    terms: tuple[str, ...]
    closeness: float = 1
    unfinished: bool = False
    # Made of this typed word and the one before.
    continues: bool = False


class WordMatch:
    """For one typed word: its best score in each book, and whether it is in a title or a name."""

    def __init__(self, words: Words, typed: str) -> None:
        self.typed = typed
        self.readings: list[Reading] = []
        self.scores: Scores = np.zeros(len(words), np.float32)
        self.in_title: Mask = np.zeros(len(words), bool)
        self.in_names: Mask = np.zeros(len(words), bool)
        self._words = words

    def add(self, reading: Reading) -> None:
        self.readings.append(reading)
        if len(reading.terms) > 1:
            self._add_several(reading)
            return
        term = reading.terms[0]
        is_short = len(term) < MIN_UNFINISHED_IN_DESCRIPTIONS
        for name, weight in FIELD_WEIGHTS.items():
            if name == "description" and reading.unfinished and is_short:
                continue
            rows = self._words.fields[name].rows(term, as_prefix=reading.unfinished)
            if len(rows):
                rows = rows.astype(np.intp)
                self.scores[rows] = np.maximum(self.scores[rows], weight * reading.closeness)
                if name in NAMES:
                    self.in_names[rows] = True
                if name == "title":
                    self.in_title[rows] = True

    def _add_several(self, reading: Reading) -> None:
        found = np.ones(len(self._words), bool)
        for term in reading.terms:
            has_term = np.zeros_like(found)
            for name in (*NAMES, "subjects"):
                has_term[self._words.fields[name].rows(term)] = True
            found &= has_term
        rows = np.flatnonzero(found)
        self.scores[rows] = np.maximum(self.scores[rows], reading.closeness)
        self.in_names[rows] = self.in_title[rows] = True

    def meant_in(self, row: int) -> str:
        """This word as that book spells it, or nothing if it only ends the word before."""
        readings = sorted(self.readings, key=lambda reading: -reading.closeness)
        for names in (NAMES, FIELD_WEIGHTS):
            fields = [self._words.fields[name] for name in names]
            for reading in readings:
                if all(
                    any(row in field.rows(term, as_prefix=reading.unfinished) for field in fields)
                    for term in reading.terms
                ):
                    return "" if reading.continues else " ".join(reading.terms)
        return self.typed


class Match:
    """All the words of a query. It starts strict, and forgives slips when asked to."""

    def __init__(self, words: Words, terms: list[str]) -> None:
        self.words = words
        self.typed = [WordMatch(words, term) for term in terms]
        self.needed = [word for word in self.typed if word.typed not in SMALL_WORDS] or self.typed
        for word in self.typed:
            for reading in self._plain_readings(word.typed, is_last=word is self.typed[-1]):
                word.add(reading)
        for before, word in pairwise(self.typed):
            if (joined := before.typed + word.typed) in words.lexicon.names:
                before.add(Reading((joined,), RESPACED))
                word.add(Reading((joined,), RESPACED, continues=True))

    def _plain_readings(self, term: str, *, is_last: bool) -> Iterator[Reading]:
        yield Reading((term,))
        if is_unspaced(term):
            return
        if is_last:
            yield Reading((term,), UNFINISHED, unfinished=True)
        if len(term) > 3 and term.isalpha() and term not in SMALL_WORDS:
            yield Reading((term[:-1] if term.endswith("s") else f"{term}s",), PLURAL)
        for pieces in self.words.lexicon.splits(term):
            if len(pieces) == 2 and min(map(len, pieces)) >= MIN_HALF_OF_COMPOUND:
                yield Reading(pieces, COMPOUND)

    def forgive_slips(self) -> None:
        """Words that no name has are the likely slips. Failing that, any word may be one."""
        unknown = [word for word in self.needed if not word.in_names.any()]
        for suspects in (unknown, [word for word in self.needed if word not in unknown]):
            for word in suspects:
                for pieces in self.words.lexicon.splits(word.typed):
                    word.add(Reading(pieces, COMPOUND))
                for spelling, slips in self.words.lexicon.near(word.typed).items():
                    word.add(Reading((spelling,), MISSPELT[slips]))
            if self.named().any():
                return

    def found(self, *, missing: int = 0) -> Mask:
        have = sum((word.scores > 0 for word in self.needed), np.zeros(len(self.words), np.int8))
        return np.asarray(have >= len(self.needed) - missing)

    def named(self) -> Mask:
        """The books that have every word in their title, authors or series."""
        return np.asarray(np.logical_and.reduce([word.in_names for word in self.needed]))

    def has_whole_words(self, row: int) -> bool:
        return all(word.scores[row] >= np.float32(RESPACED) for word in self.needed)

    def meant_in(self, row: int) -> str:
        return " ".join(filter(None, (word.meant_in(row) for word in self.typed)))

    def scores(self, rows: Rows) -> tuple[Scores, Scores]:
        """For those books, from 0 to 1: how much of the query each has, and of its title."""
        weights = [SMALL_WORD_WEIGHT if word.typed in SMALL_WORDS else 1 for word in self.typed]
        of_query, in_title = np.zeros((2, len(rows)), np.float32)
        for word, weight in zip(self.typed, weights, strict=True):
            of_query += word.scores[rows] * (weight / sum(weights))
            in_title += word.in_title[rows]
        title_lengths = np.maximum(self.words.fields["title"].terms_per_row[rows], 1)
        return of_query, np.minimum(in_title / title_lengths, 1)
