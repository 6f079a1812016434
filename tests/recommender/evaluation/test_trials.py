from dataclasses import replace

import numpy as np
import pytest

from recommender.evaluation import trials
from tests.recommender.evaluation.towns import parts, town


@pytest.mark.parametrize("ordered", [True, False])
def test_a_newcomer_tells_five_likes_and_is_judged_on_other_books(ordered):
    rows = town().data.interactions
    rows = replace(rows, ordered=np.full(rows.n_readers, ordered))
    records = replace(town(), data=replace(town().data, interactions=rows))
    group = trials.newcomers(records, parts(records)[0], most=1000).groups["five-likes"]
    assert len(group.cases) > 10
    in_order = []
    for case in group.cases:
        told, whole = case.reader.history, rows.history(case.number)
        judged = group.test.history(case.number).book.tolist()
        assert (len(told.book), told.liked.all(), told.own_row) == (5, True, -1)
        assert not set(judged) & set(told.book)
        firsts = np.flatnonzero(whole.liked)[:5]
        expected = whole.book[firsts].tolist(), whole.book[firsts[-1] + 1 :].tolist()
        in_order.append((told.book.tolist(), judged) == expected)
    assert all(in_order) == ordered


def test_a_newcomer_with_no_history_brings_only_their_answers():
    group = trials.newcomers(town(), parts(town())[0], most=7).groups["no-history"]
    assert len(group.cases) == 7
    for case in group.cases:
        assert not len(case.reader.history.book)
        assert case.reader.profile.age_group.tolist() == [case.number % 3]
        assert case.asked.tolist() == town().data.interactions.history(case.number).book.tolist()


def test_judging_fewer_readers_still_learns_from_all():
    few, everybody = (trials.established(town(), *parts(town()), most) for most in (20, 1000))
    assert len(few.groups["established"].cases) == 20
    assert few.data.interactions.book.tolist() == everybody.data.interactions.book.tolist()


def test_a_new_account_is_bounded_in_training_but_served_from_its_whole_past():
    train, test = parts(town())
    trial = trials.established(town(), train, test, most=1000)
    assert len(trial.data.interactions.book) < len(train.book)
    for case in trial.groups["established"].cases:
        assert case.reader.history.book.tolist() == train.history(case.number).book.tolist()
