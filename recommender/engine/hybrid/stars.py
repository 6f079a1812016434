"""Predicted stars: Slope-one's, moved by how this reader has rated related books."""

import numpy as np

from recommender.engine import biases, slope_one
from recommender.engine.data import Floats, History, Ints, Profiles
from recommender.engine.hybrid.model import Model
from recommender.engine.hybrid.signals import Signals

# Fitted by least squares on a validation split of goodbooks.
WEIGHTS = {
    "near_readers": 1.0,
    "author": 0.5,
    "series": 0.2,
    "author_elsewhere": 0,
    "mood": 0.4,
    "drift": 0.2,
    "genre": 0.2,
    "description": 0.2,
}


def predict(model: Model, history: History, profile: Profiles, books: Ints) -> Floats:
    near = slope_one.predict(model.signals.slope_one, history, profile, books)
    return adjusted(model.signals, history, books, near)


def adjusted(signals: Signals, history: History, books: Ints, near: Floats) -> Floats:
    """`near` is Slope-one's prediction for each of `books`."""
    expected = biases.expected(signals.slope_one.bias, history)
    stars = expected[books]
    for name, effect in effects(signals, history, books, expected, near).items():
        stars += WEIGHTS[name] * effect
    return biases.as_stars(stars)


def effects(
    signals: Signals, history: History, books: Ints, expected: Floats, near: Floats
) -> dict[str, Floats]:
    """Stars above those `expected` from reader and book biases alone, by each of `WEIGHTS`."""
    rated = history.where(~np.isnan(history.stars))
    surprise = rated.stars - expected[rated.book]

    def mean(weights: Floats, shrink: float) -> Floats:
        return np.asarray(weights @ surprise / (weights.sum(axis=-1) + shrink))

    def related(name: str) -> Floats:
        return signals.relations[name].pairs(rated.book, books).clip(min=0)

    return {
        "near_readers": near - expected[books],
        "author": mean(related("author"), shrink=1.5),
        "series": mean(related("series"), shrink=1),
        "mood": mean(rated.recency(3) * rated.ordered, shrink=2),
        "drift": mean(rated.recency(15) * rated.ordered, shrink=5),
        "genre": mean(related("genre") ** 3, shrink=5),
        "description": mean(related("description") ** 4, shrink=1),
    }
