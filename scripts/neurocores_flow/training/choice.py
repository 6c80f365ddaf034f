# SPDX-License-Identifier: Apache-2.0
"""Chooses the estimator for a core and a target, and sets its parameters from the command line."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sklearn.utils import get_tags

import neurocores
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores_flow.data import Rows
from neurocores_flow.data.cells import quoted

CLASSIFIER, REGRESSOR, CLUSTERER = "classifier", "regressor", "clusterer"  # scikit-learn's tags

_VERBS = {CLASSIFIER: "classify", REGRESSOR: "regress", CLUSTERER: "cluster"}
_WORDS = {"none": None, "true": True, "false": False}
_SEED, _RESERVE = "random_state", "reserve"


def find_core(name: str) -> str:
    core, cores = name.lower().removeprefix("nc_"), sorted(set(neurocores.ESTIMATORS.values()))
    if core in cores:
        return core
    raise InputError(f"no core {quoted(name)}; choose from {', '.join(cores)}")


def kind_of(estimator: CoreEstimator[Any]) -> str:
    return str(get_tags(estimator).estimator_type)


def estimator_of(core: str, kind: str, reason: str = "", remedy: str = "") -> CoreEstimator[Any]:
    """Return a core's default estimator of this kind, or raise an error naming cores with one."""
    if estimator := find_estimator(core, kind):
        return estimator
    able = [
        each for each in sorted(set(neurocores.ESTIMATORS.values())) if find_estimator(each, kind)
    ]
    raise InputError(f"{reason}{core} does not {_VERBS[kind]}; train {' or '.join(able)}{remedy}")


def kind_for(rows: Rows) -> str:
    """Return the kind of estimator that a table's target calls for."""
    if rows.target is None:
        return CLUSTERER
    return REGRESSOR if rows.target.dtype.kind == "f" else CLASSIFIER


def estimator_for(core: str, rows: Rows) -> CoreEstimator[Any]:
    if kind_for(rows) != REGRESSOR:
        return estimator_of(core, kind_for(rows))
    target = f"the target, {quoted(rows.target_name)}," if rows.target_name else "the target"
    remedy = ", name another --target, or give --task classify if its values are classes"
    return estimator_of(core, REGRESSOR, f"{target} looks continuous, and ", remedy)


def configure(estimator: CoreEstimator[Any], settings: Sequence[str], seed: int) -> None:
    """Apply the seed and each `NAME=VALUE` setting. The values are checked later, by `fit`."""
    names = list(estimator.get_params())
    if _SEED in names:
        names.remove(_SEED)
        estimator.set_params(**{_SEED: seed})
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if name.lower() in (_SEED, "seed"):
            raise InputError(f"give the seed with --seed, not with --set {name}")
        if name.lower() not in names:
            raise InputError(
                f"{type(estimator).__name__} has no parameter {quoted(name)}; "
                f"choose from {', '.join(names)}"
            )
        if not (equals and text):
            raise InputError(f"--set {name} has no value; write {name}=VALUE")
        parts = text.strip("()[]").split(",")
        values = tuple(_scalar(part.strip()) for part in parts if part.strip())
        estimator.set_params(**{name.lower(): values[0] if len(values) == 1 else values})


def reserve_classes(estimator: CoreEstimator[Any], labels: Sequence[str]) -> None:
    """Apply `--reserve`, or raise an error naming the cores that can learn a class in the field."""
    if _RESERVE not in estimator.get_params():
        classifiers = {
            core: find_estimator(core, CLASSIFIER) for core in neurocores.ESTIMATORS.values()
        }
        able = sorted(core for core, each in classifiers.items() if hasattr(each, _RESERVE))
        raise InputError(
            f"{type(estimator).__name__} learns no class on the chip; --reserve is for the "
            f"classifiers of {', '.join(able)}"
        )
    estimator.set_params(**{_RESERVE: tuple(label.strip() for label in labels)})


def settings_of(estimator: CoreEstimator[Any]) -> list[str]:
    """Return every parameter in the form that `--set` takes."""
    return [
        f"{name}={(','.join(map(str, value)) or '()') if isinstance(value, tuple) else value}"
        for name, value in estimator.get_params().items()
        if name != _SEED
    ]


def find_estimator(core: str, kind: str) -> CoreEstimator[Any] | None:
    names = (name for name, each in neurocores.ESTIMATORS.items() if each == core)
    estimators = (neurocores.estimator_class(name)() for name in names)
    return next((each for each in estimators if kind_of(each) == kind), None)


def _scalar(text: str) -> object:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return _WORDS.get(text.lower(), text)
