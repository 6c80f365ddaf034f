"""The vigilance that `ART1` chooses, for clusters and for an anomaly detector."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from neurocores import ART1
from neurocores.art1.fonts import FONTS
from neurocores.errors import InputError


@pytest.mark.parametrize(
    ("clusters", "features", "spread", "rows"),
    [(2, 2, 0.5, 100), (3, 30, 1, 600), (4, 10, 2, 300), (12, 20, 1, 400), (5, 20, 2, 4000)],
)
def test_it_finds_the_blobs(clusters, features, spread, rows):
    X, y = make_blobs(rows, features, centers=clusters, cluster_std=spread, random_state=12)
    art = ART1().fit(X)
    assert art.n_categories_ == clusters
    assert adjusted_rand_score(y, art.labels_) > 0.99
    assert art.predict(X).tolist() == art.labels_.tolist()


def test_it_keeps_repeated_glyphs_apart_and_numbers_them_as_they_come():
    glyphs = np.tile(FONTS["round"], (3, 1))
    assert ART1().fit_predict(glyphs).tolist() == list(range(10)) * 3
    assert ART1().partial_fit(glyphs).labels_.tolist() == list(range(10)) * 3


@pytest.mark.parametrize("rows", [[[1.5, 2]], [[1.5, 2]] * 4, [[0, 0]] * 2])
def test_rows_that_are_all_alike_are_one_cluster(rows):
    assert ART1().fit_predict(rows).tolist() == [0] * len(rows)


def sensors(rows, seed):
    """Two sensors that follow each other, one that does not, and one that never moves."""
    random = np.random.default_rng(seed)
    load, other = random.uniform(size=(2, rows))
    return np.c_[load, load + random.normal(0, 0.03, rows), other, np.full(rows, 7)]


def test_a_detector_flags_each_kind_of_anomaly_and_few_normal_rows():
    detector, normal = ART1(false_alarms=0.02).fit(sensors(1500, 0)), sensors(2000, 1)
    assert (detector.predict(normal) < 0).mean() <= 0.03
    apart, beyond, moved = normal.copy(), normal.copy(), normal.copy()
    apart[:, 1], beyond[:, 2], moved[:, 3] = (apart[:, 1] + 0.5) % 1, 1.5, 12
    for anomalies in (apart, beyond, moved):
        assert (detector.predict(anomalies) < 0).mean() > 0.95


@pytest.mark.parametrize("share", [0.05, 0.2])
def test_a_detector_comes_near_its_share_of_false_alarms(share):
    X = np.random.default_rng(0).normal(size=(3000, 20))
    detector = ART1(false_alarms=share, categories=100).fit(X[:900])
    assert share / 3 < (detector.predict(X[900:]) < 0).mean() < 1.4 * share
    assert (detector.build().categories, detector.fit_warnings()) == (100, [])


def test_a_detector_says_when_its_rows_are_too_few():
    (warning,) = ART1(false_alarms=0.01).fit(sensors(57, 0)).fit_warnings()
    assert warning == "57 rows are too few for false_alarms=0.01; expect up to 0.05"


@pytest.mark.parametrize(
    ("options", "method", "message"),
    [
        ({"false_alarms": 2}, "fit", "false_alarms is 2"),
        ({"false_alarms": 0.1, "vigilance": 0.5}, "fit", "only one of the two"),
        ({"false_alarms": 0.1}, "partial_fit", "call fit"),
    ],
)
def test_a_wrong_detector_is_refused(options, method, message):
    with pytest.raises(InputError, match=message):
        getattr(ART1(**options), method)(sensors(9, 0))
