# SPDX-License-Identifier: Apache-2.0
"""Prepares a DataFrame for `fit`, as `neurocores train` prepares a file."""

import warnings
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.table.choice import choose
from neurocores.table.encoding import UNUSED, Encoding, has_names
from neurocores.table.units import as_amounts, unit_of
from neurocores.table.values import as_text, values_of


def training_frame(
    frame: pd.DataFrame, y: Any, keep: Collection[str]
) -> tuple[Reals, Any, Encoding]:
    """Return the features and targets of the rows that have a target, and the encoding."""
    named = has_names(frame)
    labels = list(frame.columns)
    keep = [keep] if isinstance(keep, str) else keep
    if unknown := [name for name in keep if name not in labels]:
        raise InputError(f"keep names {unknown[0]!r}, which is no column of X")
    target = None if y is None or np.shape(y)[:1] != (len(frame),) else np.asarray(y)
    if target is not None:
        cells = pd.DataFrame(np.asarray(y, dtype=object).reshape(len(frame), -1))
        known = ~np.asarray((cells.isna() | cells.isin(["", "?"])).any(axis=1))
        if known.any() and not known.all():
            frame, target = frame[known], target[known]
            is_named = isinstance(y, pd.Series | pd.DataFrame)
            y = y[known].infer_objects() if is_named else np.array(target.tolist())
    names = labels if named else [f"column {at + 1}" for at in range(len(labels))]
    columns = [series for _, series in frame.items()]
    units = [unit_of(as_text(each)) if _may_have_unit(each) else "" for each in columns]
    values = [
        as_amounts(e, unit) if unit else values_of(e)
        for e, unit in zip(columns, units, strict=True)
    ]
    kept = [labels.index(each) for each in keep]
    choice = choose(names, values, target, named=named, keep=kept, units=units)
    encoding = choice.encoding
    reasons = ", ".join(f"{labels[at]!r} as {why}" for at, why in choice.left_out.items())
    if not encoding.used:
        raise InputError(f"no feature is left: fit left out {reasons}; `keep` overrides that")
    if reasons:
        warnings.warn(f"fit left out {reasons}; `keep` overrides that", stacklevel=3)
    pairs = zip(encoding.columns, values, strict=True)
    features = encoding.encode([each for column, each in pairs if column.kind != UNUSED])
    return encoding.filled(features), y, encoding


def _may_have_unit(series: "pd.Series[Any]") -> bool:
    return bool(series.dtype.kind == "O" and series.dtype != "category")
