from recommender.engine import popular
from tests.recommender.engine.histories import UNRATED, history, library

READERS = [{0: 5, 1: 4, 2: 3.75, 3: 5}] * 4 + [{0: UNRATED, 1: 4, 2: 1}, {0: 4}]


def test_likes_are_four_stars_or_more_and_unrated_books():
    model = popular.fit(library(READERS))
    assert popular.score(model, history({})).tolist() == [6, 5, 0, 0]
    assert popular.explain(model, history({}), 1) == popular.Evidence(likes=5)


def test_a_lower_floor_ranks_a_book_without_exposing_its_readers():
    model = popular.fit(library(READERS), popular.Settings(min_readers=1))
    assert popular.score(model, history({}))[3] == 4
    assert popular.explain(model, history({}), 3) is None
