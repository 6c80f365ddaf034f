"""The scores that docs/estimators.md states, against what the estimators score now."""

import re
from pathlib import Path

import pytest
from sklearn.metrics import roc_auc_score

import neurocores
from neurocores_tb.datasets import split

PAGE = (Path(__file__).parents[2] / "docs/estimators.md").read_text()
TABLES = ("iris", "wine", "breast_cancer", "digits")
# The targets in %, which hold whatever the page says.
MINIMUM = {
    ("LVQClassifier", None): {"iris": 93, "wine": 93, "breast_cancer": 93, "digits": 96},
    ("ARTMAPClassifier", None): {"digits": 96.5},
    ("MLPClassifier", None): {"iris": 94, "wine": 94, "breast_cancer": 94, "digits": 97},
    ("MLPClassifier", "relu"): {"digits": 97},
    ("ELMClassifier", None): {"digits": 96},
    ("ELMClassifier", "step"): {},
    ("ReSNNClassifier", None): {"digits": 94},
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(("name", "activation"), MINIMUM)
def test_a_classifier_scores_within_one_row_of_the_page(name, activation, table):
    heading = f'{name}(activation="{activation}")' if activation else name
    (row,) = (line for line in PAGE.splitlines() if line.startswith(f"| `{heading}` |"))
    stated = float(re.findall(r"([\d.]+)%", row)[TABLES.index(table)]) / 100
    data, options = split(table), {"activation": activation} if activation else {}
    fitted = getattr(neurocores, name)(**options).fit(data.X_train, data.y_train)
    score, rows = fitted.score(data.X_test, data.y_test), len(data.y_test)
    assert abs(round(score * rows) - round(stated * rows)) <= 1, f"it scores {score:.1%}"
    assert score >= MINIMUM[name, activation].get(table, 0) / 100
    assert not getattr(fitted, "out_of_categories_", False)
    if table == "breast_cancer":
        area = roc_auc_score(data.y_test, fitted.decision_function(data.X_test))
        assert area == pytest.approx(float(row.split("|")[-2]), abs=0.01)
        assert area > 0.95


@pytest.mark.parametrize(("activation", "group"), [("relu", 1), ("step", 2)])
def test_the_regressor_scores_as_the_page_says(activation, group):
    stated = float(re.search(r"R² of ([\d.]+), or ([\d.]+) with the step", PAGE)[group])
    data = split("diabetes")
    fitted = neurocores.ELMRegressor(activation=activation).fit(data.X_train, data.y_train)
    score = fitted.score(data.X_test, data.y_test)
    assert score == pytest.approx(stated, abs=0.005)
    assert score >= 0.35


def test_the_mlp_regresses_as_the_page_says_and_as_well_as_the_elm():
    stated = float(re.search(r"`MLPRegressor` has (\d\.\d+)", PAGE)[1])
    data = split("diabetes")
    mlp, elm = (
        kind().fit(data.X_train, data.y_train).score(data.X_test, data.y_test)
        for kind in (neurocores.MLPRegressor, neurocores.ELMRegressor)
    )
    assert mlp == pytest.approx(stated, abs=0.01)
    assert mlp >= elm - 0.02
