"""What readers rated, finished, bought and borrowed, in order. Both night and day read it here."""

import time

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from accounts.models import Reader
from library.lending.models import Loan
from library.reading.models import Rating, Reading
from library.shop.purchases import purchases
from recommender.engine.data import Interactions, Ints
from recommender.loading.tables import SECONDS_A_DAY, Days, Table, pair_keys, table
from recommender.numbering import Numbering

READER, BOOK, DAY, STARS, POSITION = range(5)


def events(only: Reader | None = None) -> Table:
    """One row per reader and book, in no order, with the columns named above."""

    def whose(field: str) -> Q:
        return Q(**{field: only}) if only else Q()

    ratings = Rating.objects.filter(whose("reader"))
    readings = Reading.objects.filter(whose("reader"))
    rated = table(ratings, "reader", "book", Days("rated_at"), "stars", "position")
    finished = readings.filter(status=Reading.Status.READ)
    bought = purchases().filter(whose("order__reader"))
    borrowed = Loan.objects.filter(whose("reader"))
    unrated = np.concatenate(
        [
            table(finished, "reader", "book", Days("finished_on")),
            table(bought, "order__reader", "edition__book", Days("order__paid_at")),
            table(borrowed, "reader", "edition__book", Days("started_at")),
        ]
    )
    if not len(unrated):
        return rated
    # An unrated book counts as liked, unless its stars or the reader's giving up say otherwise.
    given_up = table(readings.filter(status=Reading.Status.UNFINISHED), "reader", "book")
    judged = np.concatenate([_keys(rated), _keys(given_up)])
    keys, first = np.unique(_keys(unrated), return_index=True)
    unrated = unrated[first[~np.isin(keys, judged)]]
    return np.concatenate([rated, np.pad(unrated, ((0, 0), (0, 2)), constant_values=np.nan)])


def interactions(rows: Table, readers: Numbering, books: Numbering) -> Interactions:
    """The events of those readers and books, each reader's oldest first."""
    reader, book = readers.numbers(rows[:, READER]), books.numbers(rows[:, BOOK])
    known = np.flatnonzero((reader >= 0) & (book >= 0))
    order = known[_in_order(reader[known], book[known], rows[known, DAY], rows[known, POSITION])]
    day, stars = rows[order, DAY], rows[order, STARS]
    ordered = np.zeros(len(readers), dtype=np.bool_)
    ordered[reader[order][~np.isnan(day) | ~np.isnan(rows[order, POSITION])]] = True
    age_days = (time.time() / SECONDS_A_DAY - day).astype(np.float32)
    return Interactions(
        reader[order], book[order], stars.astype(np.float32), age_days, ordered, len(books)
    )


def _keys(rows: Table) -> NDArray[np.int64]:
    return pair_keys(rows[:, READER], rows[:, BOOK])


def _in_order(reader: Ints, book: Ints, day: Table, position: Table) -> NDArray[np.intp]:
    """Ratings keep their positions. Other events go between them by date, or first if undated."""
    # Rows without a position go by book, so that every database gives the same order.
    place = np.where(np.isnan(position), book - 2.0**30, position) + 2**30
    order = np.argsort(pair_keys(reader, place), kind="stable")
    if np.isnan(day).all():
        return order
    # A span of days for each reader lets one running maximum serve them all.
    span = 1_000_000
    start = reader[order] * float(span)
    moment = start + np.nan_to_num(day[order]).clip(0, span - 1)
    placed = ~np.isnan(position[order])
    moment[placed] = np.maximum.accumulate(moment[placed])
    return order[np.argsort(moment, kind="stable")]
