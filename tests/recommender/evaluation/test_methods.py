from dataclasses import replace

import numpy as np
import pytest

from recommender.engine import context
from recommender.engine.data import best
from recommender.evaluation import trials, wording
from recommender.evaluation.methods import METHODS, Fitter
from recommender.evaluation.sweeps import SWEEPS
from tests.recommender.evaluation.towns import SETTINGS, parts, town, with_traces


@pytest.fixture(scope="module")
def trial():
    records = with_traces(town(), parts(town())[0])
    return trials.established(records, *parts(records), most=15)


@pytest.fixture(scope="module")
def fitter(trial):
    return Fitter(trial.data, SETTINGS, with_hybrid=True)


def answers(method, trial):
    found = map(method, trial.groups["established"].cases)
    return [(a.books.tolist(), None if a.stars is None else a.stars.tolist()) for a in found]


@pytest.mark.parametrize("name", ["rules", "slope-one", "context"])
def test_a_model_shared_with_the_hybrid_answers_as_its_own_would(name, fitter, trial):
    alone = Fitter(trial.data, SETTINGS, with_hybrid=False)
    assert answers(METHODS[name](fitter), trial) == answers(METHODS[name](alone), trial)


@pytest.mark.parametrize("step", context.STEPS)
def test_each_context_step_answers_as_a_model_fitted_for_it(step, fitter, trial):
    data, settings = trial.data, context.Settings(step)
    model = context.fit(data.interactions, data.profiles, data.catalogue, data.activity, settings)
    for case in trial.groups["established"].cases:
        expected = best(context.score(model, case.reader), 10)
        assert fitter.by_context(settings)(case).books.tolist() == expected.tolist()


def test_no_two_methods_are_the_same_under_different_names(fitter, trial):
    assert list(wording.METHODS) == list(METHODS)
    assert len({str(answers(recipe(fitter), trial)) for recipe in METHODS.values()}) == len(METHODS)


def test_no_list_holds_a_book_that_was_read_or_is_barred(fitter, trial):
    barred = list(range(0, 330, 2))
    for recipe in METHODS.values():
        method = recipe(fitter)
        for case in trial.groups["established"].cases[:3]:
            books = method(replace(case, limits=replace(case.limits, excluded=barred))).books
            assert not np.isin(books, [*barred, *case.reader.history.book]).any()


@pytest.mark.parametrize("name", SWEEPS)
def test_a_sweep_moves_its_parameter(name, fitter, trial):
    sweep = SWEEPS[name]
    for variant in sweep.variants.values():
        first, last = (answers(variant(fitter, sweep.values[end]), trial) for end in (0, -1))
        assert first != last
