"""A small library that uses every kind of record. Its readers are made up for these tests."""

from dataclasses import replace
from functools import cache

import numpy as np

from recommender.engine import context, hybrid, split
from recommender.engine.data import Profiles
from recommender.evaluation.records import Records, Review, Search
from tests.recommender.engine.histories import library
from tests.recommender.engine.hybrid.libraries import N_BOOKS, data, town_catalogue, town_readers

N_READERS = 120
# Too few books to learn a sentiment classifier from, which would be slow.
REVIEWED = 25
SETTINGS = hybrid.Settings(
    trees=5, candidates=30, training_readers=30, min_training_readers=10, validation_readers=5
)


@cache
def town():
    rows = library(town_readers()[:N_READERS], N_BOOKS)
    days_to_go = rows.starts[rows.reader + 1] - np.arange(len(rows.book))
    rows = replace(rows, age_days=days_to_go.astype(np.float32))
    number = np.arange(N_READERS, dtype=np.int32)
    traits = np.random.default_rng(0).normal(size=(N_READERS, 5)).astype(np.float32)
    profiles = Profiles(number % 3, number % 2, number % 6, number % 2, traits)
    return Records(data(rows, town_catalogue(), profiles), number >= 100)


def with_traces(records, rows):
    """Each of `rows` was also wished for, viewed, bought and searched for, and some reviewed."""
    columns = (rows.reader, rows.book, rows.stars, rows.age_days)
    each = list(zip(*(column.tolist() for column in columns), strict=True))
    activity = replace(
        records.data.activity,
        wished=rows.matrix(),
        viewed=rows.matrix(),
        purchases=context.Purchases.of((r, book, f"theme{book % 7}") for r, book, *_ in each),
    )
    return replace(
        records,
        data=replace(records.data, activity=activity),
        reviews=[
            Review(r, book, "Wonderful" if stars >= 4 else "Awful")
            for r, book, stars, _ in each
            if book < REVIEWED
        ],
        searches=[Search(r, f"theme{book % 7}", age + 0.5) for r, book, _, age in each],
    )


def parts(records):
    return split.hold_out(records.data.interactions)
