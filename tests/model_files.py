"""Compares estimators by the model files that they make."""

import json

import numpy as np

import neurocores


def contents(path):
    """Return a model file's header, and the type, shape and values of each array."""
    with np.load(path) as file:
        arrays = {name: (each.dtype, each.shape, each.tolist()) for name, each in file.items()}
        return arrays | {"header": json.loads(str(file["header"]))}


def saved(estimator, folder):
    """Return the contents of the file that an estimator is saved as."""
    neurocores.save(estimator, folder / "compared.npz")
    return contents(folder / "compared.npz")
