# SPDX-License-Identifier: Apache-2.0
"""Golden models of the neurocores HDL cores, and scikit-learn estimators that train them."""

from importlib import import_module
from typing import Any

CORES = ("resnn", "lvq", "art1", "mlp", "elm", "bnn")  # each a subpackage of the three packages

# Estimator name to core. They load on first use, so a simulation does not wait for scikit-learn.
ESTIMATORS = {
    "ART1": "art1",
    "ARTMAPClassifier": "art1",
    "BNNClassifier": "bnn",
    "ELMClassifier": "elm",
    "ELMRegressor": "elm",
    "LVQClassifier": "lvq",
    "MLPClassifier": "mlp",
    "MLPRegressor": "mlp",
    "ReSNNClassifier": "resnn",
}

__all__ = [*sorted(ESTIMATORS), "load", "save"]


def estimator_class(name: str) -> Any:
    return getattr(import_module(f"{__name__}.{ESTIMATORS[name]}.estimator"), name)


def __getattr__(name: str) -> Any:
    if name in ("load", "save"):
        return getattr(import_module(f"{__name__}.modelfile"), name)
    if name not in ESTIMATORS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return estimator_class(name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
