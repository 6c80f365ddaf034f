# SPDX-License-Identifier: Apache-2.0
"""A multilayer perceptron that learns by backpropagation, in integers."""

from neurocores.mlp.activation import ACTIVATIONS
from neurocores.mlp.build import MlpBuild
from neurocores.mlp.model import MlpModel

__all__ = ["ACTIVATIONS", "MlpBuild", "MlpModel"]
