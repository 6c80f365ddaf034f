"""Golden models of the neurocores HDL cores, and scikit-learn estimators that train them."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that a simulation does not wait for scikit-learn.
_ESTIMATORS = {
    "ART1": "art1",
    "ARTMAPClassifier": "art1",
    "ELMClassifier": "elm",
    "ELMRegressor": "elm",
    "LVQClassifier": "lvq",
    "MLPClassifier": "mlp",
}

__all__ = sorted(_ESTIMATORS)


def __getattr__(name: str) -> Any:
    if name not in _ESTIMATORS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ESTIMATORS[name]}.estimator"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
