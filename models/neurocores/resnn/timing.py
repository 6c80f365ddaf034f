# SPDX-License-Identifier: Apache-2.0
"""How many cycles `nc_resnn` takes for a sample, with no stalls."""

from collections.abc import Sequence
from dataclasses import dataclass

from neurocores.core import CoreModel
from neurocores.resnn.build import ResnnBuild
from neurocores.resnn.forward import ForwardLayer
from neurocores.resnn.idct import Coefficients
from neurocores.resnn.network import IntegerLayer

_LAYER_LATENCY = 93  # loading a descriptor and filling the pipeline, less the unpairing
_CYCLES_PER_RELAY = 3
_CYCLES_PER_RESULT_WORD = 3

# The latencies of the forward datapath.
_LOAD = 38  # a descriptor, until the first pass reads
_PASS = 26  # from a pass's last read to its lowest order's result, and on to what follows
_PRODUCTS = 23  # from a pair's last word to the neuron units, less the unpairing
_COUNT = 4  # from the last neuron's last step to the next state
_RELAY, _SERIAL_RELAY = 4, 3  # advances, beyond one for each neuron
_CYCLES_PER_SERIAL_RELAY = 10
_SHELL = 6


def restore_cycles(layer: IntegerLayer, spikes: int, lanes: int) -> int:
    """Return the cycles to restore and sum one neuron's synapses, of which `spikes` are active."""
    passes = [each for each in (layer.delays, layer.weights) if isinstance(each, Coefficients)]
    spikes = max(spikes, 1)
    groups = -(-spikes // lanes)
    # A pass ends no sooner than the results of the one before have left the lanes.
    first, *others = (len(each.codes[0]) + 1 for each in passes)
    width = min(spikes, lanes)
    return groups * (width + first + sum(max(terms, width) for terms in others))


@dataclass(frozen=True)
class ForwardCycles:
    """Where one layer's cycles go. They do not depend on the sample."""

    descriptor: int
    transform: int  # the first layer's includes taking the sample in
    products: int
    neurons: int  # after the last product; the earlier neurons run beside the products
    output: int  # the relay to the next layer, or the result

    @property
    def total(self) -> int:
        return self.descriptor + self.transform + self.products + self.neurons + self.output


def forward_cycles(
    model: CoreModel, layers: Sequence[IntegerLayer], build: ResnnBuild
) -> list[ForwardCycles]:
    """Return each layer's cycles with `FORWARD`."""
    found = []
    for layer in layers:
        assert layer.forward is not None
        neurons, kept = layer.forward.codes.shape
        cycles_per_time = 0 if layer is not layers[0] else 1 if build.data_w > 8 else 2
        products = -(-neurons // 2) * (kept + 1)
        if layer is layers[-1]:
            output = model.result_layout.itemsize // 2 * _CYCLES_PER_RESULT_WORD + _SHELL
        elif build.lanes == 1:
            output = (neurons + _SERIAL_RELAY) * _CYCLES_PER_SERIAL_RELAY
        else:
            output = (neurons + _RELAY) * _CYCLES_PER_RELAY
        found.append(
            ForwardCycles(
                descriptor=_LOAD,
                transform=_transform_cycles(layer.forward, build.lanes, cycles_per_time),
                products=products + _PRODUCTS + build.coef_w,
                neurons=_last_count(layer.forward, build) - products + _COUNT,
                output=output,
            )
        )
    return found


def _transform_cycles(layer: ForwardLayer, lanes: int, cycles_per_time: int) -> int:
    rows, columns = len(layer.basis.rows), len(layer.basis.columns)
    row_orders, column_orders = layer.order_counts

    def one_pass(lines: int, length: int, orders: int, cycles_per_point: int = 0) -> int:
        groups, last_order = divmod(orders - 1, lanes)
        # Only a line's first group can be held up by points that have not come yet.
        waiting = max(cycles_per_point - 1, 0) * length * (1 if groups else lines)
        return lines * (groups + 1) * length + waiting + last_order + _PASS

    along_rows = one_pass(rows, columns, column_orders, cycles_per_time)
    return along_rows + (one_pass(column_orders, rows, row_orders) if rows > 1 else 0)


def _last_count(layer: ForwardLayer, build: ResnnBuild) -> int:
    """Return the cycle in which the last neuron ends, if products took no time to reach it."""
    neurons, kept = layer.codes.shape
    slots, run = build.slots, build.slots * layer.neuron.steps
    free_from = [[0] * slots for _ in range(build.units)]
    start = 0
    for neuron in range(neurons):
        unit = free_from[neuron % build.units]
        start = max(start + 1, (neuron // 2 + 1) * (kept + 1) + neuron % 2, min(unit))
        while unit[start % slots] > start:  # the slot that comes round is taken
            start += 1
        unit[start % slots] = start + run
    return start + run


def cycles_for(
    model: CoreModel, layers: Sequence[IntegerLayer], spikes: list[int], build: ResnnBuild
) -> int:
    """Return an upper bound for a sample that gives each layer this many input spikes."""
    if build.forward:
        return sum(each.total for each in forward_cycles(model, layers, build))
    word_bytes = min(build.data_w // 8, 2)
    cycles = model.sample_layout.itemsize // word_bytes
    cycles += model.result_layout.itemsize // 2 * _CYCLES_PER_RESULT_WORD
    for layer, count in zip(layers, spikes, strict=True):
        neurons = layer.source.neurons
        restore = restore_cycles(layer, count, build.lanes)
        restore += build.slots  # the wait for a free slot to come round
        run = build.slots * layer.neuron.steps
        rounds, rest = divmod(neurons - 1, build.slots * build.units)
        last_start = restore + max((neurons - 1) * restore, rounds * run + rest * restore)
        stages = _LAYER_LATENCY + build.mean.width + last_start + run + neurons * _CYCLES_PER_RELAY
        cycles += stages * build.stage_cycles
    return cycles
