from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine import measures
from recommender.evaluation import genre_fit, trials
from recommender.evaluation.intervals import Resamples
from recommender.evaluation.judging import Judge, ask
from recommender.evaluation.methods import Answer
from tests.recommender.engine.histories import ints
from tests.recommender.evaluation.towns import parts, town


def silent(case):
    return Answer(ints())


@pytest.fixture(scope="module")
def trial():
    return trials.established(town(), *parts(town()), most=1000)


def measured(trial, method, baseline=silent):
    group = trial.groups["established"]
    return Judge(group, trial.data, baseline).measure(ask(method, group))


def test_a_method_that_knows_the_answers_is_perfect(trial):
    def oracle(case):
        later = trial.groups["established"].test.history(case.number)
        return Answer(later.book[later.liked], later.stars + 0.5)

    found = measured(trial, oracle)
    planted = {"ndcg": 1, "recall": 1, "rmse": 0.5, "mae": 0.5, "srmr": 0, "rmsea": 0}
    for name, value in planted.items():
        assert astuple(found[name]) == pytest.approx((value,) * 3, abs=1e-5)
    assert astuple(measured(trial, oracle, oracle)["ndcg_over_popular"]) == (0, 0, 0)


def test_one_list_for_everybody_has_no_variety(trial):
    found = measured(trial, lambda case: Answer(ints(0, 329)))
    assert astuple(found["distinct_books"]) == (2, 2, 2)
    assert found["coverage"].value == pytest.approx(2 / 330)
    assert found["gini"].value == pytest.approx(328 / 330)
    assert found["long_tail_share"].value == 0.5
    assert found["srmr"].value > 0.3


def test_what_cannot_be_measured_is_left_out(trial):
    found = measured(trial, silent)
    assert found["ndcg"].value == found["distinct_books"].value == 0
    assert not found.keys() & {"rmse", "mae", "gini", "long_tail_share", "srmr", "rmsea"}


def test_intervals_are_the_engines_bootstrap_with_a_readers_values_drawn_together():
    chance = np.random.default_rng(2)
    reader = np.repeat(np.arange(40), chance.integers(1, 9, 40))
    values = chance.normal(size=40)[reader]
    ours = Resamples(40).mean(np.bincount(reader, values), np.bincount(reader))
    assert astuple(ours) == pytest.approx(
        astuple(measures.bootstrap(values, groups=reader)), abs=1e-5
    )


def test_the_interval_of_a_count_of_distinct_things_holds_its_value():
    found = Resamples(100).centred(lambda times: {"distinct": np.count_nonzero(times)})["distinct"]
    assert 90 < found.low < found.value == 100 < found.high < 110


def test_genre_misfit_by_hand():
    liked = np.tile([[1.0, 0], [0, 1]], (50, 1))
    # Half the spread is a quarter of the covariance, so every standardised residual is 3/4.
    found = genre_fit.misfit(0.25 + liked / 2, liked, np.ones(100))
    assert found == pytest.approx({"srmr": 0.75, "rmsea": np.sqrt(0.75**2 / 2 - 1 / 99)})


@given(st.lists(st.integers(1, 4), min_size=6, max_size=20))
def test_a_weight_counts_as_that_many_readers(times):
    listed, liked = np.random.default_rng(0).dirichlet(np.ones(3), (2, len(times)))
    repeated = (np.repeat(shares, times, axis=0) for shares in (listed, liked))
    assert genre_fit.misfit(listed, liked, np.array(times)) == pytest.approx(
        genre_fit.misfit(*repeated, np.ones(sum(times)))
    )
