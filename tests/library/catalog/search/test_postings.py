from itertools import compress

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from library.catalog.search.postings import Postings, PostingsUpdate

books = st.lists(st.sets(st.text("abé", min_size=1, max_size=2), max_size=4), max_size=5)


@given(st.lists(books, min_size=1, max_size=4), st.randoms())
def test_any_run_of_updates_agrees_with_a_plain_list(rounds, random):
    postings, plain = Postings(), []
    for added in rounds:
        keep = np.array([random.random() < 0.6 for _ in plain], bool)
        update = PostingsUpdate(postings)
        for terms in added:
            update.add(" ".join(terms))
        postings = update.finish(keep)
        plain = [*compress(plain, keep), *added]

    assert postings.terms == sorted(set().union(*plain))
    for term in postings.terms:
        assert postings.mask(term).tolist() == [term in terms for terms in plain]
    starting = {row for row, terms in enumerate(plain) for term in terms if term.startswith("a")}
    assert set(postings.rows("a", as_prefix=True)) == starting
