"""What every classifier promises of its classes: scores, rare ones, and reserved ones."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.base import is_classifier
from sklearn.datasets import load_iris
from sklearn.metrics import recall_score

import neurocores
from neurocores import ARTMAPClassifier, LVQClassifier, MLPClassifier, load, save
from neurocores.balance import class_weights, crowding, row_weights
from neurocores.elm.ridge import Ridge
from neurocores.errors import InputError
from neurocores_tb.datasets import split

ESTIMATORS = [getattr(neurocores, name) for name in neurocores.ESTIMATORS]
CLASSIFIERS = [each for each in ESTIMATORS if is_classifier(each())]
classifiers = pytest.mark.parametrize("classifier", CLASSIFIERS)
learners = pytest.mark.parametrize("learner", [e for e in CLASSIFIERS if hasattr(e, "partial_fit")])
QUICK = {"LVQClassifier": {"epochs": 5}, "ReSNNClassifier": {"fr": 1, "hidden": 16, "epochs": 10}}
KEPT = Path(__file__).parents[1] / "data"


def quick(classifier, **options):
    return classifier(**QUICK.get(classifier.__name__, {}), **options)


def overlapping(rows, seed, features=3):
    """One row in 50 is of class 1, whose mean is two deviations from that of class 0."""
    y = (np.arange(rows) % 50 == 0).astype(int)
    noise = np.random.default_rng(seed).normal(size=(rows, features))
    return noise + np.outer(y, 2 * np.eye(features)[0]), y


@classifiers
def test_a_stored_model_has_scores_that_agree_with_predict_and_with_their_text(classifier):
    model = load(min(KEPT.glob(f"model_v*/{classifier.__name__}.npz")))
    X = np.random.default_rng(0).uniform(-1, 9, (500, model.n_features_in_))
    scores, results = model.decision_function(X), model.model_.answer(model.samples(X))
    assert model.classes_[scores.argmax(axis=1)].tolist() == model.predict(X).tolist()
    text, wins = model.score_text(), results["label"][:, None] == np.arange(3)
    if found := re.search(r"scores 1 - `distance` / (\d+),", text):
        expected = wins * (1 - results["distance"][:, None] / int(found[1]))
    elif found := re.search(r"scores \(1 \+ `overlap`\) / (\d+),", text):
        expected = wins * (1 + results["overlap"][:, None]) / int(found[1])
    else:
        field = re.search(r"class i is `(\w+)\[i\]`", text)[1]
        expected = results[field] + 0.5 * wins * ("plus 0.5 if i is `label`" in text)
    assert scores == pytest.approx(expected)


def test_the_mlp_scores_its_winner_highest_when_two_outputs_saturate():
    mlp = MLPClassifier(hidden=2, epochs=0).fit(np.eye(2), [0, 1])
    last = mlp.model_.layers[-1]
    last[:], last[:, 0] = 0, mlp.model_.weight.encode([6, 7], "a bias")
    assert mlp.decision_function(np.eye(2)).tolist() == [0.5, 0.5]


@classifiers
def test_a_rare_class_that_overlaps_is_found_unless_balance_is_off(classifier):
    X, y = overlapping(4000, 1)
    on, off = (
        recall_score(y, fitted.predict(X), average=None)
        for fitted in (quick(classifier, balance=b).fit(*overlapping(1500, 0)) for b in (1, 0))
    )
    assert on[1] > max(0.55, off[1] + 0.15)
    assert on[0] > 0.75


@pytest.mark.parametrize("network", [MLPClassifier(), neurocores.ReSNNClassifier(fr=1, epochs=30)])
def test_a_network_does_not_just_memorise_the_repeated_rows(network):
    X, y = overlapping(5000, 1, features=20)
    assert recall_score(y, network.fit(*overlapping(2000, 0, features=20)).predict(X)) > 0.45


@classifiers
def test_balance_leaves_the_model_of_a_table_with_no_rare_class(classifier):
    X, y = (each[30:] for each in load_iris(return_X_y=True))  # 20, 50 and 50 rows
    on, off = (quick(classifier, balance=each).fit(X, y) for each in (True, False))
    assert on.model_.image(on.build()) == off.model_.image(off.build())


def test_weights_start_at_a_third_and_have_a_limit():
    assert class_weights(np.array([900, 301, 300, 18, 1])).tolist() == [1, 1, 2, 49, 100]


def test_only_common_rows_among_rare_ones_are_left_out():
    labels = np.repeat([0, 1], [40, 3])
    apart, among = (np.r_[np.arange(40), rare][:, None] for rare in ([90, 91, 92], [5.4, 91, 92]))
    assert crowding(apart, labels, row_weights(labels)).tolist() == []
    assert crowding(among, labels, row_weights(labels)).tolist() == [5, 6, 39]


def test_weighted_ridge_and_its_leave_one_out_equal_those_of_scikit_learn():
    random = np.random.default_rng(0)
    h, y, weights = random.normal(size=(12, 3)), random.normal(size=(12, 2)), np.arange(1, 13)
    ridge = Ridge(lambda: zip(np.split(h, 3), np.split(y, 3), strict=True), weights)
    assert ridge.weights(2) == pytest.approx(linear_model.Ridge(2).fit(h, y, weights).coef_.T)
    error = 0
    for row, rest in enumerate(~np.eye(12, dtype=bool)):
        other = linear_model.Ridge(2).fit(h[rest], y[rest], weights[rest])
        error += weights[row] * ((other.predict(h[[row]]) - y[row]) ** 2).sum()
    assert ridge.leave_one_out(np.array([2.0])) == pytest.approx([error])


@learners
@pytest.mark.parametrize("new", ["a", "c"])
def test_a_reserved_class_is_never_predicted_until_it_is_learnt(learner, new, tmp_path):
    data, names = split("wine"), np.array(["a", "b", "c"])
    X, y, random = data.X_train, names[data.y_train], np.random.default_rng(0)
    save(learner(reserve=new).fit(X[y != new], y[y != new]), tmp_path / "m.npz")
    model = load(tmp_path / "m.npz")
    build, corners = model.build(), random.choice([-1e6, 1e6], (4000, X.shape[1]))
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert new not in model.predict(np.r_[X, corners])
    assert new not in model.partial_fit(X[y != new], y[y != new]).predict(X)
    order = random.permutation(len(y))
    predicted = model.partial_fit(X[order], y[order]).predict(data.X_test)
    assert recall_score(names[data.y_test], predicted, average=None).min() > 0.8
    assert model.build() == build


@learners
def test_a_first_partial_fit_reserves_too(learner):
    X, y = load_iris(return_X_y=True)
    model = learner(reserve=(0, "7")).partial_fit(X[50:], y[50:], classes=[1, 2])
    assert model.partial_fit(X[50:], y[50:], classes=[1, 2]).classes_.tolist() == [0, 1, 2, 7]
    assert set(model.predict(X)) <= {1, 2}


def test_a_full_artmap_keeps_categories_for_a_reserved_class():
    X, y = load_iris(return_X_y=True)
    model = ARTMAPClassifier(reserve=0, categories=6).fit(X[50:], y[50:])
    assert (model.n_categories_, model.build().categories) == (4, 6)
    assert model.partial_fit(X[:50], y[:50]).score(X[:50], y[:50]) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reserve": "new"}, "the other classes are whole numbers"),
        ({"reserve": 2.5}, "the other classes are whole numbers"),
        ({"reserve": 2**70}, "the other classes are whole numbers"),
        ({"reserve": {2: 3}}, "give a label, or a tuple"),
        ({"reserve": 2, "rule": "lvq1"}, "rule=margin"),
        ({"reserve": 2, "width": 4}, "a width of at least 8"),
        ({"balance": "yes"}, "balance is 'yes'"),
    ],
)
def test_a_wrong_setting_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        LVQClassifier(**options).fit(np.eye(2), [0, 1])
