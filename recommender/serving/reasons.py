"""Evidence in plain words. Every number here is the evidence's own."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from library.catalog.models import Book
from recommender.engine import context, hybrid, popular, rules, slope_one
from recommender.serving.live import Seen
from recommender.serving.strategies import Pick
from recommender.serving.wording import Wording

SIGNAL_NAMES = {
    "books": gettext_lazy("Readers of your books"),
    "series": gettext_lazy("Your series"),
    "author": gettext_lazy("Your authors"),
    "genre": gettext_lazy("Your genres"),
    "description": gettext_lazy("Similar descriptions"),
    "era": gettext_lazy("When it was written"),
    "readers": gettext_lazy("Readers with your taste"),
    "context": gettext_lazy("Your profile and searches"),
    "trending": gettext_lazy("Trending"),
    "popular": gettext_lazy("Popularity and ratings"),
    "": gettext_lazy("Something different"),
}
# The evidence's fields that are the engine's own numbering, and mean nothing outside it.
INTERNAL = {"antecedent", "book", "books", "like_book", "series", "author", "genre"}
INTERNAL |= {"stem", "stems", "trait"}


@dataclass(frozen=True)
class Reason:
    signal: str
    # One line, for the card, and the sentences behind "Why this?".
    text: str
    details: list[str]
    # The reader's own books that it rests on.
    books: list[Book] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    is_simulated: bool = False


def rests_on_readers(evidence: hybrid.Evidence) -> bool:
    if isinstance(evidence, context.GenreEvidence):
        return evidence.readers > 0
    return isinstance(
        evidence,
        rules.Evidence
        | hybrid.ReadTogether
        | hybrid.Trending
        | slope_one.Evidence
        | popular.Evidence
        | context.CircleEvidence
        | context.ReviewEvidence
        | context.PurchaseEvidence,
    )


def explain(picks: list[Pick], seen: Seen) -> Iterator[tuple[Pick, Book, Reason]]:
    """A pick whose book was deleted since the night is left out."""
    ids = seen.index.books.id
    numbers = {number for pick in picks for number in (pick.book, *_cited(pick.evidence))}
    stored = Book.objects.select_related("series").in_bulk([ids(number) for number in numbers])
    books = {number: stored[ids(number)] for number in numbers if ids(number) in stored}
    wording = Wording(seen, books)
    for pick in picks:
        cited = _cited(pick.evidence)
        if not books.keys() >= {pick.book, *cited}:
            continue
        text, *details = wording.sentences(pick.evidence, books[pick.book])
        is_simulated = pick.is_simulated and rests_on_readers(pick.evidence)
        text = labelled(text, is_simulated)
        figures = {key: value for key, value in vars(pick.evidence).items() if key not in INTERNAL}
        mine = [books[number] for number in cited]
        yield (
            pick,
            books[pick.book],
            Reason(pick.signal, text, details, mine, figures, is_simulated),
        )


def labelled(text: str, is_simulated: bool) -> str:
    return _("%(reason)s (simulated readers)") % {"reason": text} if is_simulated else text


def from_the_shelves() -> Reason:
    return Reason(
        "",
        _("From the shelves: we have no evidence on this one yet"),
        [_("The library learns about its books overnight, and has not yet studied this one.")],
    )


def _cited(evidence: hybrid.Evidence) -> tuple[int, ...]:
    if isinstance(evidence, context.SimilarEvidence):
        return (evidence.book,)
    return hybrid.cited_books(evidence)
