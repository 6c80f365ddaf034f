"""What every estimator promises."""

import doctest
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info, threadpool_limits

import neurocores
from neurocores.scaling import Scaling
from neurocores_tb.datasets import split

ESTIMATORS = [getattr(neurocores, name) for name in neurocores.ESTIMATORS]
estimators = pytest.mark.parametrize("estimator", ESTIMATORS)
classifiers = pytest.mark.parametrize("classifier", [e for e in ESTIMATORS if is_classifier(e())])


@estimators
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")  # of the array API
def test_scikit_learn_accepts_it(estimator):
    check_estimator(estimator())


@estimators
def test_lanes_change_the_build_and_no_result(estimator):
    data = split("iris")
    one, five = (estimator(lanes=lanes).fit(data.X_train, data.y_train) for lanes in (1, 5))
    assert (one.build().lanes, five.build().lanes) == (1, 5)
    assert one.model_.image(one.build()) == five.model_.image(five.build())


@classifiers
def test_it_works_in_a_grid_search_over_a_pipeline(classifier):
    data, pipeline = split("iris"), make_pipeline(StandardScaler(), classifier())
    search = GridSearchCV(pipeline, {f"{pipeline.steps[-1][0]}__lanes": [1, 2]}, cv=2)
    assert search.fit(data.X_train, data.y_train).score(data.X_test, data.y_test) > 0.8


@classifiers
def test_few_rows_a_rare_class_and_extreme_scales(classifier):
    rng = np.random.default_rng(0)
    y = np.array(["common"] * 12 + ["usual"] * 8 + ["rare"] * 2)
    centres = {"common": [0, 0, 0], "usual": [6, 0, 0], "rare": [0, 6, 0]}
    X = (np.array([centres[each] for each in y]) + rng.normal(0, 0.5, (22, 3))) * [1e-9, 1e12, 0]
    assert classifier().fit(X, y).predict(X).tolist() == y.tolist()


@classifiers
def test_fit_saturates_outliers(classifier):
    data = split("iris")
    X = data.X_train.copy()
    X[0, 2] = X[1, 3] = -9999
    fitted = classifier().fit(X, data.y_train)
    assert fitted.saturated_.tolist() == [False, False, True, True]
    assert fitted.score(data.X_test, data.y_test) > 0.9
    assert classifier(whole_range=True).fit(X, data.y_train).scaling_.low.min() <= -9999


@estimators
def test_fit_runs_on_one_thread_whatever_the_caller_allows(estimator, monkeypatch):
    """More threads would sum in another order, which only some tables and machines show."""
    data, threads, fit = split("iris"), [], estimator._fit

    def spy(*arguments):
        threads.extend(pool["num_threads"] for pool in threadpool_info())
        fit(*arguments)

    monkeypatch.setattr(estimator, "_fit", spy)
    with threadpool_limits(2):
        estimator().fit(data.X_train, data.y_train)
    assert set(threads) == {1}


@classifiers
def test_a_series_names_the_target_until_the_next_fit(classifier):
    X, y = np.eye(2), pd.Series(["p", "q"], name="kind")
    fitted = classifier().fit(X, y)
    assert fitted.target_name_ == "kind"
    assert not hasattr(fitted.fit(X, y.to_numpy()), "target_name_")


def test_a_new_rule_reaches_partial_fit():
    lvq = neurocores.LVQClassifier().fit(np.eye(2), [0, 1]).set_params(rule="lvq1")
    other = neurocores.LVQClassifier(rule="lvq1").fit(np.eye(2), [0, 1])
    assert (lvq.model_.margin, lvq.model_.step) == (other.model_.margin, other.model_.step)


def test_standardising_centres_each_feature_and_shrinks_one_that_would_not_fit():
    rows = np.c_[[1e300, 3e300] * 13, [7] * 26, [26] + [0] * 25]
    codes = Scaling.standardising(rows, reach=4, frac=4).codes(rows)
    assert codes[:2].tolist() == [[-16, 0, 64], [16, 0, -3]]


def test_scaling_spreads_each_range_and_saturates_outside_it():
    scaling = Scaling.of(np.array([[0, 5, -1e308], [10, 5, 1e308]]), -100, 100)
    rows = np.array([[2.5, 5, 0], [-1, 9, -1e308], [99, 0, 1.7e308]])
    assert scaling.codes(rows).tolist() == [[-50, 0, 0], [-100, 0, -100], [100, 0, 100]]


@pytest.mark.parametrize(
    "module", ["modelfile", "readback", *(f"{e}.estimator" for e in neurocores.CORES)]
)
def test_the_examples_in_docstrings_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(import_module(f"neurocores.{module}"), verbose=False)
    assert attempted > failed == 0
