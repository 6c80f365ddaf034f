# SPDX-License-Identifier: Apache-2.0
"""A picture of the RTL's predictions: the confusion matrix, the fit, or the clusters' sizes."""

from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from sklearn.base import is_regressor

from neurocores.estimator import CoreEstimator
from neurocores_flow.reports.plot_file import save_plot

_MAX_NUMBERED = 20  # classes whose cells still have room for a count
_MAX_NAMED = 40
_LABEL_LENGTH = 24


def draw(
    path: Path,
    title: str,
    estimator: CoreEstimator[Any],
    predictions: NDArray[Any],
    targets: NDArray[Any] | None,
) -> None:
    with mpl.rc_context({"text.parse_math": False}):  # a $ in a label is a dollar
        figure = Figure(figsize=(6.4, 5.6), dpi=130, layout="constrained")
        axes, name = figure.subplots(), getattr(estimator, "target_name_", "target")
        if is_regressor(estimator) and targets is None:
            outputs = predictions.reshape(len(predictions), -1)
            axes.hist(outputs, 30, label=[f"output {at + 1}" for at in range(outputs.shape[1])])
            if outputs.shape[1] > 1:
                axes.legend()
            axes.set(xlabel=f"{name} from the RTL", ylabel="rows")
        elif targets is None:
            _sizes(axes, predictions)
        else:
            (_fit if is_regressor(estimator) else _confusion)(axes, predictions, targets)
            axes.set(xlabel=f"{name} from the RTL", ylabel=f"{name} in the table")
        axes.set_title(title)
        save_plot(figure, path)


def _fit(axes: Axes, predictions: NDArray[Any], targets: NDArray[Any]) -> None:
    axes.scatter(predictions, targets, s=14, alpha=0.6, linewidths=0, rasterized=True)
    axes.axline((targets.mean(), targets.mean()), slope=1, color="grey", linewidth=1)


def _confusion(axes: Axes, predictions: NDArray[Any], targets: NDArray[Any]) -> None:
    seen = {*predictions.tolist(), *targets.tolist()}
    labels = sorted(seen, key=lambda label: (isinstance(label, str), label))
    index = {label: at for at, label in enumerate(labels)}
    counts = np.zeros((len(labels), len(labels)), dtype=int)
    np.add.at(
        counts, tuple([index[each] for each in side.tolist()] for side in (targets, predictions)), 1
    )
    cells = axes.imshow(counts, cmap="Blues")
    axes.figure.colorbar(cells, label="rows", shrink=0.8, ticks=MaxNLocator(integer=True))
    if len(labels) <= _MAX_NAMED:
        names = [str(label)[:_LABEL_LENGTH] for label in labels]
        slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if max(map(len, names)) > 3 else {}
        axes.set_xticks(range(len(names)), names, **slant)
        axes.set_yticks(range(len(names)), names)
    for row, column in np.argwhere(counts) if len(labels) <= _MAX_NUMBERED else ():
        colour = "white" if counts[row, column] > counts.max() / 2 else "black"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour)


def _sizes(axes: Axes, predictions: NDArray[Any]) -> None:
    labels, counts = np.unique(predictions, return_counts=True)
    axes.bar(labels, counts)
    axes.locator_params(axis="y", integer=True)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="from the RTL", ylabel="rows")
