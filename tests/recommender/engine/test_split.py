import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.split import hold_out
from tests.recommender.engine.histories import N_BOOKS, any_readers, library, loving


@pytest.mark.parametrize(("rows", "kept"), [(0, 0), (1, 0), (2, 1), (5, 4), (9, 7), (35, 28)])
def test_the_last_fifth_rounded_up_is_held_out(rows, kept):
    books = list(range(rows))[::-1]
    train, test = hold_out(library([loving(0, 1), loving(*books)]))
    assert train.history(1).book.tolist() == books[:kept]
    assert test.history(1).book.tolist() == books[kept:]


def test_a_share_that_floats_cannot_hold_is_still_exact():
    train, _ = hold_out(library([loving(*range(10))]), share=0.9)
    assert train.book.tolist() == [0]


def test_unordered_readers_lose_rows_drawn_by_the_seed():
    interactions = library([loving(*range(50))] * 2)
    interactions.ordered[1] = False
    first, again, other = (hold_out(interactions, seed=seed)[1] for seed in (1, 1, 2))
    assert first.history(0).book.tolist() == list(range(40, 50))
    drawn = first.history(1).book.tolist()
    assert len(drawn) == 10
    assert drawn == again.history(1).book.tolist() != other.history(1).book.tolist()


@given(any_readers, st.booleans(), st.floats(0, 1))
def test_every_row_lands_in_exactly_one_part(readers, ordered, share):
    train, test = hold_out(library(readers, N_BOOKS, ordered), share)
    for number, reader in enumerate(readers):
        assert sorted([*train.history(number).book, *test.history(number).book]) == sorted(reader)


def test_a_percentage_is_refused():
    with pytest.raises(ValueError, match="from 0 to 1"):
        hold_out(library([]), share=20)
