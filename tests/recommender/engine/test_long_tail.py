import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.data import best
from recommender.engine.long_tail import promote


def test_a_fifth_puts_a_tail_book_in_every_fifth_place():
    scores = promote(np.arange(20, 0, -1, dtype=np.float32), np.arange(20) >= 15, 0.2)
    assert best(scores, 10).tolist() == [0, 1, 2, 3, 15, 4, 5, 6, 7, 16]


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans())), st.sampled_from([0, 0.2, 0.5, 1]))
def test_every_top_list_has_its_share_and_each_kind_keeps_its_order(books, share):
    scores = np.array([score for score, _ in books], dtype=np.float32)
    tail = np.array([in_tail for _, in_tail in books], dtype=bool)
    before, after = best(scores, len(books)), best(promote(scores, tail, share), len(books))
    for kind in (tail, ~tail):
        assert after[kind[after]].tolist() == before[kind[before]].tolist()
    for top in range(len(after) + 1):
        owed = min(math.floor(share * top), tail[before].sum())
        assert tail[after[:top]].sum() == max(owed, tail[before[:top]].sum())
