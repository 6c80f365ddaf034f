# SPDX-License-Identifier: Apache-2.0
"""The extreme learning machine in floating point."""

import numpy as np

from neurocores.fixed import Reals


def hidden(x: Reals, weights: Reals, biases: Reals, *, relu: bool) -> Reals:
    """Return the activations [sample, neuron]. The step is 1 only above zero."""
    sums = x @ weights.T + biases
    return np.asarray(np.maximum(sums, 0) if relu else np.heaviside(sums, 0))


def readout(activations: Reals, targets: Reals, ridge: float = 0) -> tuple[Reals, Reals]:
    """Return output weights and intercepts by least squares. Intercepts are not penalised."""
    mean, neurons = activations.mean(axis=0), activations.shape[1]
    left = np.vstack([activations - mean, np.sqrt(ridge) * np.eye(neurons)])
    right = np.vstack([targets, np.zeros((neurons, targets.shape[1]))])
    weights = np.linalg.lstsq(left, right)[0]
    return weights, targets.mean(axis=0) - mean @ weights
