"""What every estimator promises."""

import numpy as np
import pytest
from sklearn.base import is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import neurocores
from neurocores.scaling import Scaling
from neurocores_tb.datasets import split

ESTIMATORS = [getattr(neurocores, name) for name in neurocores.ESTIMATORS]
estimators = pytest.mark.parametrize("estimator", ESTIMATORS)
classifiers = pytest.mark.parametrize("classifier", [e for e in ESTIMATORS if is_classifier(e())])


@estimators
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")  # of the array API
def test_scikit_learn_accepts_it(estimator):
    brief = {"epochs": 10} if estimator is neurocores.MLPClassifier else {}
    check_estimator(estimator(**brief))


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
def test_few_rows_a_rare_class_and_wild_scales(classifier):
    rng = np.random.default_rng(0)
    y = np.array(["common"] * 12 + ["usual"] * 8 + ["rare"] * 2)
    centres = {"common": [0, 0, 0], "usual": [6, 0, 0], "rare": [0, 6, 0]}
    X = (np.array([centres[each] for each in y]) + rng.normal(0, 0.5, (22, 3))) * [1e-9, 1e12, 0]
    assert classifier().fit(X, y).predict(X).tolist() == y.tolist()


def test_scaling_spreads_each_range_and_saturates_outside_it():
    scaling = Scaling.of(np.array([[0, 5, -1e308], [10, 5, 1e308]]), -100, 100)
    rows = np.array([[2.5, 5, 0], [-1, 9, -1e308], [99, 0, 1.7e308]])
    assert scaling.codes(rows).tolist() == [[-50, 0, 0], [-100, 0, -100], [100, 0, 100]]
