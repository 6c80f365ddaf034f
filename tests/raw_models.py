# SPDX-License-Identifier: Apache-2.0
"""Models of every core on a table of sensor readings, and raw values that try all their codes."""

from dataclasses import replace
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd

import neurocores
from neurocores.bnn.model import BnnModel
from neurocores.raw import MISSING, RawScaler
from neurocores.scaling import Scaling

STEPS = {"celsius": 0.1}
SITES = np.array(["east", "north", "west"])
SMALL = {
    "ART1": {"levels": 12, "vigilance": 0.7},
    "ARTMAPClassifier": {"levels": 6},
    "BNNClassifier": {"hidden": 6, "epochs": 1},
    "ELMClassifier": {"neurons": 7},
    "LVQClassifier": {"prototypes": 2, "epochs": 1},
    "MLPClassifier": {"hidden": 3, "epochs": 1},
    "MLPRegressor": {"hidden": 3, "epochs": 1},
    "ReSNNClassifier": {"hidden": 4, "fr": 1, "epochs": 1},
}
IMAGES = ("planes of bytes", "planes of bits")
KINDS = (*SMALL, *IMAGES)


def readings(seed=0):
    """Return a table whose ranges put many raw values on an exact tie between two codes."""
    rng, rows = np.random.default_rng(seed), 90

    def between(low, high):
        return rng.permutation([low, high, *rng.integers(low, high, rows - 2)])

    table = pd.DataFrame(
        {
            "adc": between(700, 700 + 3060 + seed),
            "celsius": between(-398, 7282 + seed) / 10,
            "site": rng.choice(SITES, rows),
            "door": between(0, 1) | rng.integers(0, 2, rows),
            "counter": between(-(2**30), 2**30 + 12345),
        }
    )
    table.loc[::9, "celsius"] = np.nan
    return table, rng.integers(0, 3, rows)


@cache
def fitted(kind):
    if kind in IMAGES:
        return _image_model(bits=kind == "planes of bits")
    X, y = readings()
    targets = np.c_[y * 1.5, X["door"]] if kind.endswith("Regressor") else y
    return getattr(neurocores, kind)(**SMALL[kind]).fit(X, targets, keep=list(X))


def steps_of(kind):
    return {} if kind in IMAGES else STEPS


@cache
def scaler_of(kind):
    return RawScaler.of(fitted(kind), steps_of(kind))


def _image_model(*, bits):
    """Return a network for 6x6 images whose three planes each have their own range."""
    rng = np.random.default_rng(0)
    estimator = neurocores.BNNClassifier(
        image=(6, 6, 3), channels_first=True, filters=2, hidden=4, epochs=1
    ).fit(rng.integers(0, 256, (20, 108)), np.arange(20) % 2)
    low, high = np.repeat([0.0, -20, 7], 36), np.repeat([510.0, 255, 7], 36)
    estimator.scaling_ = Scaling(low, high, *((0, 1) if bits else (-128, 127)))
    if bits:
        model: BnnModel = estimator.model_
        first = model.layers[0]
        first = replace(first, thresholds=np.zeros_like(first.thresholds))
        estimator.model_ = replace(model, layers=(first, *model.layers[1:]), binary_input=True)
    return estimator


def sweep(scaler, rows=30_000):
    """Return raw rows: all of each narrow range and beyond, and the codes' edges in a wide one."""
    rng, columns = np.random.default_rng(1), []
    for column in scaler.columns:
        low, high = (0, len(column.categories)) if column.categories else column.unflagged
        values = np.arange(low - 3, high + 4) if high - low < rows - 20 else _edges(scaler, column)
        ends = [MISSING, MISSING + 1, 2**31 - 1, low - 1, low, high, high + 1, low + 2**16]
        values = np.append(ends, rng.permutation(values)).clip(MISSING, 2**31 - 1)
        columns.append(rng.permutation(np.resize(values, rows)))
    return np.transpose(columns)


def _edges(scaler, column):
    (low, high), line = column.unflagged, column.entries[0].line
    unit = 1 << (16 * line.fractions)
    edges = [low + (level * unit - line.offset) // line.gain for level in range(scaler.top + 2)]
    return (np.array(edges)[:, None] + np.arange(-1, 3)).ravel().clip(low, high)


def table_of(scaler, raw):
    """Return the table that the raw values stand for, as a file of their decimals would read."""
    if not scaler.fills:
        return raw.astype(float)
    table = {}
    for column, values in zip(scaler.columns, raw.T.tolist(), strict=True):
        if column.categories:
            names = dict(enumerate(column.categories))
            cells = [names.get(each, "elsewhere") for each in values]
        else:
            cells = [float(each * Decimal(column.step_text)) for each in values]
        table[column.name] = pd.Series(cells).mask(np.equal(values, MISSING))
    return pd.DataFrame(table)
