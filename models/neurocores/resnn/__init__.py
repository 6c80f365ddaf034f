# SPDX-License-Identifier: Apache-2.0
"""ReSNN-DCT: a spiking network stored as paired DCT coefficients."""

from neurocores.resnn.build import Precision, ResnnBuild
from neurocores.resnn.compression import Compressed, compress, restore
from neurocores.resnn.layer import MILLISECONDS, THESIS, Layer, Relay, TimeBase
from neurocores.resnn.model import ResnnModel
from neurocores.resnn.network import Network, spike_times
from neurocores.resnn.neuron import NEURON_TYPES, Neuron
from neurocores.resnn.pairing import pair, unpair
from neurocores.resnn.pretrained import compress_network

__all__ = [
    "MILLISECONDS",
    "NEURON_TYPES",
    "THESIS",
    "Compressed",
    "Layer",
    "Network",
    "Neuron",
    "Precision",
    "Relay",
    "ResnnBuild",
    "ResnnModel",
    "TimeBase",
    "compress",
    "compress_network",
    "pair",
    "restore",
    "spike_times",
    "unpair",
]
