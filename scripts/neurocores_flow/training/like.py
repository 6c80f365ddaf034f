# SPDX-License-Identifier: Apache-2.0
"""`train --like`: a new model for the core that was exported for an old one."""

from pathlib import Path
from typing import Any

import numpy as np

import neurocores
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.modelfile import load
from neurocores.reserved import Labels, reserved_labels
from neurocores_flow.data import Rows
from neurocores_flow.training.choice import CLASSIFIER, kind_of


class Deployed:
    """The old model, whose build the new one must fit."""

    def __init__(self, path: Path, core: str) -> None:
        self.path, self.old = path, load(path)
        if (other := neurocores.ESTIMATORS[type(self.old).__name__]) != core:
            raise InputError(f"{path} is a model for nc_{other}, not nc_{core}; train {other}")

    def configure(self, template: CoreEstimator[Any], rows: Rows, reserve: Labels = None) -> None:
        """Give the template the old model's parameters, cut down to fit the new table."""
        classes, reserve = 1, reserve or getattr(self.old, "reserve", None)
        if rows.target is not None and kind_of(template) == CLASSIFIER:
            classes = len(known := np.unique(rows.target))
            classes += len(np.setdiff1d(reserved_labels(reserve, known), known))
        fitting = self.old.params_to_fit_build(rows.features.shape[1], classes)
        params = self.old.get_params() | fitting
        if type(template) is not type(self.old):  # for which None may mean nothing
            params = {key: value for key, value in params.items() if value is not None}
        template.set_params(**{key: params[key] for key in template.get_params() if key in params})

    def check(self, template: CoreEstimator[Any]) -> None:
        """Refuse, before any training, a setting that the old build has fixed otherwise."""
        built = self.old.build().values()
        for name, value in template.get_params().items():
            fixed = name.upper() in built and name.upper() not in self.old.model_.sizes
            if fixed and value != built[name.upper()]:
                raise InputError(
                    f"{name} is {value!r}, but the core of {self.path} has {built[name.upper()]}"
                )

    def adopt(self, estimator: CoreEstimator[Any]) -> None:
        """Give the fitted model the old build, or say why it cannot run there."""
        build = self.old.build()
        try:
            estimator.use_build(build)
        except InputError as error:
            raise InputError(f"the model does not fit the core of {self.path}: {error}") from None
