# SPDX-License-Identifier: Apache-2.0
"""Checks the model file that `train` is about to write, which is not the fit that it scored."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.errors import CheckError
from neurocores.modelfile import load, save
from neurocores_flow.data import Rows
from neurocores_flow.data.cells import listed
from neurocores_flow.training.fitting import HeldOutPredictions, Trained

_UNSCORED_ROWS = 1000  # that are compared when no rows were held out
_TOLERANCE = 0.02  # of the score, beyond what chance explains
_MIN_ROWS_OF_A_LOST_CLASS = 3


@dataclass(frozen=True, eq=False)
class SavedCheck:
    """The stored model's answers for some rows of the table that it was fitted on."""

    truth: NDArray[Any] | None
    predictions: NDArray[Any]


def check_saved(trained: Trained, rows: Rows) -> SavedCheck:
    """Store the model and load it again. Raise CheckError if it is worse than its score says."""
    trial = trained.trial
    chosen = trial.holdout.rows if trial else np.arange(min(len(rows.features), _UNSCORED_ROWS))
    with TemporaryDirectory() as folder:
        save(trained.estimator, path := Path(folder, "model.npz"))
        stored = load(path)
    predictions = stored.predict(rows.features[chosen])
    if not np.array_equal(predictions, trained.estimator.predict(rows.features[chosen])):
        raise CheckError("the model predicts differently once it is stored, so it was not saved")
    if trial and (fault := _shortfall(trial, predictions)):
        raise CheckError(
            f"the model fitted on all rows {fault}, so it was not saved; try another --seed, or "
            "--set its parameters"
        )
    return SavedCheck(None if rows.target is None else rows.target[chosen], predictions)


def _shortfall(trial: HeldOutPredictions, predictions: NDArray[Any]) -> str | None:
    """Compare with the scored fits on the same rows. Having seen them, it should do no worse."""
    holdout, truth = trial.holdout, trial.holdout.truth
    if not holdout.regresses:
        classes, index, counts = np.unique(truth, return_inverse=True, return_counts=True)
        before = np.bincount(index, trial.predictions == truth)
        after = np.bincount(index, predictions == truth)
        was_found = before >= np.maximum(counts / 2, _MIN_ROWS_OF_A_LOST_CLASS)
        if lost := classes[was_found & (after == 0)].tolist():
            return f"has lost classes that the scored fit found: {listed(lost)}"
    own, scored = holdout.score(predictions), holdout.score(trial.predictions)
    if own < scored - _TOLERANCE and holdout.beats(trial.predictions, predictions):
        scores = "has a balanced accuracy of" if holdout.balanced else "scores"
        return f"{scores} {own:.3f} on rows where a fit that had not seen them scored {scored:.3f}"
    return None
