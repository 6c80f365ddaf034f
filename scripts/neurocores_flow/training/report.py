# SPDX-License-Identifier: Apache-2.0
"""The report of `train`: a summary, notes on the table, and warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.balance import class_weights
from neurocores_flow.data import Rows
from neurocores_flow.data.cells import counted, listed, quoted
from neurocores_flow.data.labels import FEW_LEVELS, names_classes
from neurocores_flow.training.choice import CLASSIFIER, CLUSTERER, kind_of, settings_of
from neurocores_flow.training.fitting import HeldOutPredictions, Trained
from neurocores_flow.training.saved import SavedCheck

_RECALLS_A_LINE, _MAX_RECALLS = 6, 30
_FAR_BEHIND = 0.1  # the baseline's score
_MANY_REPEATS = 0.05  # of the rows


def summary(
    core: str, trained: Trained, saved: SavedCheck, rows: Rows
) -> Iterator[tuple[str, str]]:
    """Yield each line of the summary as a heading and its text."""
    estimator, build = trained.estimator, trained.estimator.build()
    size = f"{counted(len(rows.features), 'row')}, {counted(rows.features.shape[1], 'feature')}"
    yield "table", size
    yield "task", _task(trained, rows)
    if rows.target is not None and getattr(estimator, "reserve", None) is not None:
        reserved = np.setdiff1d(estimator.classes_, rows.target).tolist()
        if reserved:
            yield "reserved", f"{listed(reserved)}: never predicted until learnt on the chip"
    yield "estimator", " ".join([type(estimator).__name__, *settings_of(estimator)])
    left_open = [name for name, value in estimator.get_params().items() if value is None]
    if chosen := [each for each in left_open if hasattr(estimator, f"{each}_")]:
        yield "it chose", " ".join(f"{each}={getattr(estimator, f'{each}_'):g}" for each in chosen)
    if trained.trial:
        yield from _scores(trained.trial, saved)
    elif rows.target is not None:
        yield "held out", "no score: too few different rows to hold any out"
    yield "core", f"nc_{core} {build.text()}"
    yield "stored bits", f"{estimator.model_.stored_bits(build):,}"


def task_notes(rows: Rows) -> Iterator[str]:
    """Yield a note if a target of numbers could as well have been taken the other way."""
    if rows.target is None:
        return
    if rows.target.dtype.kind == "f":
        yield "the target is taken as a quantity; --task classify takes it as classes"
    is_coded = rows.target.dtype.kind == "i" and not names_classes(rows.target_name or "")
    if is_coded and len(np.unique(rows.target)) > FEW_LEVELS:
        yield "the target is taken as classes; --task regress takes it as a quantity"


def notes(trained: Trained, rows: Rows) -> Iterator[str]:
    features = rows.features
    if (constant := (features == features[0]).all(axis=0)).any():
        yield f"constant, so of no use to the model: {_features(rows, constant)}"
    repeats = trained.trial.holdout.repeats if trained.trial else 0
    if repeats > _MANY_REPEATS * len(features):
        yield f"{repeats:,} rows repeat another's features, and are only held out together with it"
    if (saturated := trained.estimator.saturated_).any():
        yield (
            f"a few outliers saturate, to leave codes for the rest, in "
            f"{_features(rows, saturated)}; --whole-range keeps them"
        )
    if rows.target is not None and kind_of(trained.estimator) == CLASSIFIER:
        classes, counts = np.unique(rows.target, return_counts=True)
        if lone := classes[counts == 1].tolist():
            yield f"classes with one row are learnt, but not scored: {listed(lone)}"
        if trained.estimator.balance and (rare := classes[class_weights(counts) > 1]).size:
            yield (
                "rare classes count for more, at some cost in plain accuracy: "
                f"{listed(rare.tolist())}; --set balance=false counts every row once"
            )


def warnings(trained: Trained, saved: SavedCheck) -> Iterator[str]:
    estimator = trained.estimator
    yield from estimator.fit_warnings()
    if saved.truth is not None and kind_of(estimator) == CLASSIFIER:
        found = saved.truth[saved.truth == saved.predictions]
        if missed := np.setdiff1d(saved.truth, found).tolist():
            yield f"the saved model gets none of the rows tried of these classes: {listed(missed)}"
    if not (trial := trained.trial):
        return
    holdout = trial.holdout
    plain = replace(holdout, balanced=False)
    if not (holdout.beats_guessing(trial.predictions) or plain.beats_guessing(trial.predictions)):
        yield (
            "the model is no better than guessing, as far as "
            f"{counted(len(holdout.truth), 'held-out row')} can tell; is the target right?"
        )
        return
    behind = holdout.score(trial.predictions) < holdout.score(trial.baseline) - _FAR_BEHIND
    # One row of a rare class can move a balanced score that far.
    if behind and (not holdout.balanced or holdout.beats(trial.baseline, trial.predictions)):
        yield "the model is far behind the baseline; try another core, or --set its parameters"
    if not holdout.regresses:
        truth = holdout.truth
        if missed := np.setdiff1d(truth, truth[truth == trial.predictions]).tolist():
            yield f"the model got no held-out row of these classes right: {listed(missed)}"


def _task(trained: Trained, rows: Rows) -> str:
    estimator = trained.estimator
    if kind_of(estimator) == CLUSTERER:
        labels = estimator.labels_
        left = f"; {counted(count, 'row')} in none" if (count := (labels < 0).sum()) else ""
        return f"clustering, into {counted(len(np.unique(labels[labels >= 0])), 'cluster')}{left}"
    assert rows.target is not None
    assert rows.target_at is not None
    name = quoted(rows.target_name) if rows.target_name else f"column {rows.target_at + 1}"
    if kind_of(estimator) == CLASSIFIER:
        classes: Sequence[Any] = estimator.classes_.tolist()
        return f"classification of {name}, {len(classes):,} classes: {listed(classes)}"
    return f"regression of {name}, from {rows.target.min():g} to {rows.target.max():g}"


def _scores(trial: HeldOutPredictions, saved: SavedCheck) -> Iterator[tuple[str, str]]:
    holdout = trial.holdout
    metric, linear = ("R2", "ridge") if holdout.regresses else ("accuracy", "logistic")
    folds = f", in {len(holdout.folds)} folds" if len(holdout.folds) > 1 else ""
    if holdout.blocks:
        folds = f", in {counted(len(holdout.folds), 'block')} {holdout.blocks}"

    def score(predictions: NDArray[Any]) -> str:
        plain = f"{metric} {replace(holdout, balanced=False).score(predictions):.3f}"
        return f"{plain}  balanced {holdout.score(predictions):.3f}" if holdout.balanced else plain

    rows = counted(len(holdout.truth), "row")
    yield "held out", f"{score(trial.predictions)}  the integer model, on {rows}{folds}"
    if not holdout.regresses:
        for at, line in enumerate(_recalls(holdout.truth, trial.predictions)):
            yield "" if at else "recall", line
    yield "baseline", f"{score(trial.baseline)}  scikit-learn's {linear} regression"
    answer = "the mean" if holdout.regresses else quoted(holdout.guess()[0])
    yield "constant", f"{score(holdout.guess())}  always {answer}"
    yield "final fit", f"{score(saved.predictions)}  the stored model, which has seen those rows"


def _recalls(truth: NDArray[Any], predictions: NDArray[Any]) -> Iterator[str]:
    """Yield lines of each class's recall. With more than a line of them, the lowest come first."""
    classes, index, counts = np.unique(truth, return_inverse=True, return_counts=True)
    recalls = np.bincount(index, predictions == truth) / counts
    order = np.arange(len(classes))
    if len(classes) > _RECALLS_A_LINE:
        order = recalls.argsort(kind="stable")
    shown = [
        f"{quoted(classes[at])} {recalls[at]:.2f} of {counts[at]:,}" for at in order[:_MAX_RECALLS]
    ]
    for start in range(0, len(shown), _RECALLS_A_LINE):
        yield ", ".join(shown[start : start + _RECALLS_A_LINE])
    if len(rest := order[_MAX_RECALLS:]):
        yield f"and {len(rest):,} more, none below {recalls[rest[0]]:.2f}"


def _features(rows: Rows, chosen: NDArray[np.bool_]) -> str:
    return listed([rows.feature_name(at) for at in chosen.nonzero()[0]])
