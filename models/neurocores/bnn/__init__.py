# SPDX-License-Identifier: Apache-2.0
"""A binarised convolutional network, whose weights and activations have one bit."""

from neurocores.bnn.build import BnnBuild
from neurocores.bnn.layer import BnnLayer
from neurocores.bnn.model import BnnModel

__all__ = ["BnnBuild", "BnnLayer", "BnnModel"]
