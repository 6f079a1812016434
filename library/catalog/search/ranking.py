"""From what was typed to books in order of relevance."""

from typing import NamedTuple

import numpy as np

from library.catalog.search.headings import Heading, Likeness
from library.catalog.search.index import Index
from library.catalog.search.matching import Match
from library.catalog.search.postings import Mask, Rows, Scores
from library.catalog.search.words import is_unspaced, query_terms, trigrams, words

MAX_TERMS = 20
# So many of the best matches are then compared with the query as whole phrases.
SHORTLIST = 60
TITLE_SHARE_WEIGHT, LIKENESS_WEIGHT, POPULARITY_WEIGHT = 0.2, 0.6, 0.06
# A query this like a whole title or name is taken for it, whatever its words.
NEARLY_A_NAME = 0.78
# Near names that are this much less like the query than the nearest are left out.
RUNNER_UP_GAP = 0.08
# One word found as typed yields to a name only where the name has so many times its books.
OUTNUMBERED = 4


class Ranking(NamedTuple):
    rows: Rows
    # The query as the first book spells it, where that book was not found as typed.
    correction: str = ""
    # No book has every word: these lack one.
    is_partial: bool = False


def rank(index: Index, text: str) -> Ranking:
    terms = query_terms(text)[:MAX_TERMS]
    if not terms:
        return Ranking(np.empty(0, np.intp))
    match = Match(index.words, terms)
    ranker = _Ranker(index, match, "".join(words(text)))
    as_typed = match.found()
    typed_rows = ranker.in_order(as_typed)
    if match.named().any() and (len(terms) == 1 or ranker.is_convincing(typed_rows[0])):
        return Ranking(typed_rows)

    match.forgive_slips()
    near = ranker.near_names()
    named = ranker.in_order(match.named())
    if len(typed_rows):
        is_meant = len(terms) == 1 and len(near) < OUTNUMBERED * len(typed_rows)
        # Other books of a near name follow it; a mere respelling does not displace what was typed.
        respelt = [near, named] if len(near) else []
        rows = _first_seen(typed_rows, near) if is_meant else _first_seen(*respelt, typed_rows)
    elif len(near):
        rows = _first_seen(near, named)
    else:
        rows = ranker.in_order(match.found())
    if not len(rows):
        rows = ranker.in_order(match.found(missing=1)) if len(match.needed) > 2 else rows
        return Ranking(rows, is_partial=len(rows) > 0)
    if as_typed[rows[0]] or any(map(is_unspaced, terms)):
        return Ranking(rows)
    is_by_phrase = rows[0] in near and rows[0] not in named
    meant = ranker.likeness(rows[0]).phrase if is_by_phrase else match.meant_in(rows[0])
    return Ranking(rows, "" if meant == " ".join(terms) else meant)


class _Ranker:
    def __init__(self, index: Index, match: Match, letters: str) -> None:
        self._index, self._match, self._letters = index, match, letters
        self._likenesses: dict[int, Likeness] = {}

    def likeness(self, row: int) -> Likeness:
        if row not in self._likenesses:
            heading = Heading.unpack(self._index.words.headings[row])
            self._likenesses[row] = heading.likeness(self._letters)
        return self._likenesses[row]

    def is_convincing(self, row: int) -> bool:
        """Not so for "steven king" in a book by Steven Hopp and Barbara Kingsolver."""
        return self._match.has_whole_words(row) or self.likeness(row).score >= NEARLY_A_NAME

    def in_order(self, found: Mask) -> Rows:
        rows = self._index.by_popularity[found[self._index.by_popularity]]
        of_query, of_title = self._match.scores(rows)
        scores = of_query + POPULARITY_WEIGHT * self._index.popularity[rows]
        order = _best_first(scores + TITLE_SHARE_WEIGHT * of_title * of_query)
        best = np.sort(order[:SHORTLIST])
        # Half alike is what any two phrases may be by chance.
        bonus = LIKENESS_WEIGHT * np.maximum(2 * self._scores(rows[best]) - 1, 0) ** 2
        order[:SHORTLIST] = best[_best_first(scores[best] + bonus)]
        return rows[order]

    def near_names(self) -> Rows:
        """Books whose names are nearly the query, even where slips run across its words."""
        if self._letters.isdecimal():
            return np.empty(0, np.intp)
        by_words = self.in_order(self._match.named())[:SHORTLIST]
        rows = self._index.by_popularity
        rows = rows[np.isin(rows, _first_seen(by_words, self._sharing_trigrams()), kind="table")]
        likeness = self._scores(rows)
        wanted = likeness >= max(NEARLY_A_NAME, likeness.max(initial=0) - RUNNER_UP_GAP)
        # Letters in common count for more where the words agree too.
        scores = likeness + POPULARITY_WEIGHT * (
            self._index.popularity[rows] + np.isin(rows, by_words)
        )
        return rows[wanted][_best_first(scores[wanted])]

    def _sharing_trigrams(self) -> Rows:
        postings = self._index.words.fields["trigrams"]
        shared = np.zeros(len(self._index.words), np.int16)
        for trigram in trigrams(self._letters):
            shared[postings.rows(trigram)] += 1
        rows = self._index.by_popularity
        rows = rows[shared[rows] > shared.max(initial=0) // 2]
        # Among equals, short names first: more of them is accounted for.
        scores = shared[rows] - postings.terms_per_row[rows] / 50
        return np.take(rows, _best_first(scores.astype(np.float32))[:SHORTLIST])

    def _scores(self, rows: Rows) -> Scores:
        return np.array([self.likeness(row).score for row in rows.tolist()], np.float32)


def _best_first(scores: Scores) -> Rows:
    return np.argsort(-scores, kind="stable")


def _first_seen(*lists: Rows) -> Rows:
    rows = np.concatenate(lists)
    return rows[np.sort(np.unique(rows, return_index=True)[1])]
