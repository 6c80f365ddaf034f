# SPDX-License-Identifier: Apache-2.0
"""How many cycles `nc_resnn` takes for a sample, with no stalls."""

from collections.abc import Sequence

from neurocores.core import CoreModel
from neurocores.resnn.build import ResnnBuild
from neurocores.resnn.idct import Coefficients
from neurocores.resnn.network import IntegerLayer

_LAYER_LATENCY = 93  # loading a descriptor and filling the pipeline, less the unpairing
_CYCLES_PER_RELAY = 2
_CYCLES_PER_RESULT_WORD = 2


def restore_cycles(layer: IntegerLayer, spikes: int, lanes: int) -> int:
    """Return the cycles to restore and sum one neuron's synapses, of which `spikes` are active."""
    passes = [each for each in (layer.delays, layer.weights) if isinstance(each, Coefficients)]
    spikes = max(spikes, 1)
    groups = -(-spikes // lanes)
    # A pass ends no sooner than the results of the one before have left the lanes.
    first, *others = (len(each.codes[0]) + 1 for each in passes)
    width = min(spikes, lanes)
    return groups * (width + first + sum(max(terms, width) for terms in others))


def cycles_for(
    model: CoreModel, layers: Sequence[IntegerLayer], spikes: list[int], build: ResnnBuild
) -> int:
    """Return an upper bound for a sample that gives each layer this many input spikes."""
    word_bytes = min(build.data_w // 8, 2)
    cycles = model.sample_layout.itemsize // word_bytes
    cycles += model.result_layout.itemsize // 2 * _CYCLES_PER_RESULT_WORD
    for layer, count in zip(layers, spikes, strict=True):
        neurons = layer.source.neurons
        restore = restore_cycles(layer, count, build.lanes)
        restore += build.slots  # the wait for a free slot to come round
        run = build.slots * layer.neuron.steps
        rounds, rest = divmod(neurons - 1, build.slots * build.neuron_units)
        last_start = restore + max((neurons - 1) * restore, rounds * run + rest * restore)
        stages = _LAYER_LATENCY + build.mean.width + last_start + run + neurons * _CYCLES_PER_RELAY
        cycles += stages * build.stage_cycles
    return cycles
