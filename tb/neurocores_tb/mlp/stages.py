# SPDX-License-Identifier: Apache-2.0
"""The integer model's values for each probe of `nc_mlp`."""

from collections.abc import Iterator, Mapping

import numpy as np

from neurocores.fixed import Ints, round_shift
from neurocores.mlp import MlpBuild, MlpModel
from neurocores.mlp.activation import MIN_SLOPE, table
from neurocores.mlp.model import LayerPass, LayerUpdate
from neurocores_tb.env import Stages, indexed
from neurocores_tb.mlp.probes import probes
from neurocores_tb.shell.probes import Step, gathered, input_stages


def sample_stages(model: MlpModel, build: MlpBuild, sample: np.void) -> Stages:
    """Return the values that each probe shows for a good sample."""
    passes, wanted = model.forward(sample["features"].astype(np.int64)[None]), model.wanted(sample)
    walk, last = _Walk(model, build), len(passes) - 1
    for layer, through in enumerate(passes):
        walk.sums(layer, through)
        walk.neurons(layer, through)
    errors = deltas = np.full(len(model.layers[last]), None)  # computed, but not used
    if wanted is not None:
        updates = model.backward(passes, wanted)
        errors, deltas = updates[last].errors, updates[last].deltas
        for layer, update in reversed(list(enumerate(updates))):
            if layer:
                walk.pass_back(layer, update.deltas)
                walk.hidden_deltas(layer - 1, updates[layer - 1])
            walk.update(layer, update)
    winner = int(passes[last].z.argmax())
    result = [("status", 0), ("winner", winner), *indexed("output {}", passes[last].values[0])]
    settings = {"last_layer": last, "learning": model.learning, "rate": model.rate}
    return {
        **gathered(probes(build), walk.steps),
        **input_stages(sample, inputs=model.inputs, targets=model.targets, **settings),
        **(_target_stages(model, sample) if build.targets else {}),
        "winner": [("the largest output", winner)],
        "output errors": indexed("output {}", errors),
        "output deltas": indexed("output {}", deltas),
        "status": [("its result", 0)],
        "result words": result,
        "last result word": [(word, word == result[-1][0]) for word, _ in result],
    }


def _target_stages(model: MlpModel, sample: np.void) -> Stages:
    outputs, wanted = len(model.layers[-1]), model.wanted(sample)
    targets = outputs if sample.dtype != model.sample_layout else 0
    buffered = [1] + [0] * targets + [1] * model.inputs
    used = wanted if targets and wanted is not None else np.full(outputs, None)
    return {
        "last output": indexed("at word {}", [outputs - 1] * len(buffered)),
        "word is buffered": indexed("word {}", buffered),
        "output targets": indexed("output {}", used),
    }


class _Walk:
    """Collects the values of a sample in the core's order: by layer, then group, then column."""

    def __init__(self, model: MlpModel, build: MlpBuild) -> None:
        self.model, self.build = model, build
        self.steps: list[Step] = []

    def sums(self, layer: int, through: LayerPass) -> None:
        weights = self.model.layers[layer]
        for group, address in self._groups(layer):
            for column, value in enumerate(through.inputs[0]):
                is_last = column == weights.shape[1] - 1
                self._show(
                    f"layer {layer}, from neuron {group.start}, column {column}",
                    {
                        "forward layer": layer,
                        "forward column": column,
                        "first column": column == 0,
                        "last column": is_last,
                        "forward address": address + column,
                        "input index": column - 1 if column else None,
                        "inputs of a layer": value,
                        "multiply": 1,
                        "add": 1,
                        "close sum": is_last,
                        "pick sums": is_last,
                    },
                )
                self._show_lanes("weights", layer, group, column, weights)

    def neurons(self, layer: int, through: LayerPass) -> None:
        model, lanes, count = self.model, self.build.lanes, len(self.model.layers[layer])
        is_output, (sums,), (z,) = layer == len(model.layers) - 1, through.sums, through.z
        slopes = table(model.activations[layer], model.value).slopes[z] * MIN_SLOPE
        totals = round_shift(sums, model.weight.frac)
        for neuron in range(count):
            label, is_last = f"layer {layer}, neuron {neuron}", neuron == count - 1
            self._show(
                label,
                {
                    "picked lane": 1 << (neuron % lanes),
                    "picked layer": layer,
                    "picked neuron": neuron,
                    "totals": totals[neuron],
                    "pre-activations": z[neuron],
                    "values": through.values[0, neuron],
                    "slopes": int(-np.log2(slopes[neuron])),
                    "is output": is_output,
                    "layers done": layer + (is_last and not is_output),
                    "neurons done": 0 if is_last or is_output else neuron + 1,
                    "outputs done": is_last and is_output,
                },
            )
            for lane in range(lanes):
                if lane == neuron % lanes:
                    self._show(label, {"sums": sums[neuron]})
                else:
                    self._show(f"lane {lane}, idle beside {label}", {"sums": 0})

    def pass_back(self, layer: int, deltas: Ints) -> None:
        terms = deltas[:, None] * self.model.layers[layer]
        for group, address in self._groups(layer):
            self._load("delta", "loaded deltas", layer, group, deltas)
            for column in range(1, terms.shape[1]):
                self._show(
                    f"layer {layer}, from neuron {group.start}, column {column}",
                    {
                        "backward column": column,
                        "backward address": address + column,
                        "first group": group.start == 0,
                        "last group": group.stop >= len(deltas),
                        "delta in lane 0": deltas[group.start],
                    },
                )
                self._show_lanes("error terms", layer, group, column, terms)

    def hidden_deltas(self, layer: int, update: LayerUpdate) -> None:
        for neuron, total in enumerate(update.totals):
            self._show(
                f"layer {layer}, neuron {neuron}",
                {
                    "error's layer": layer,
                    "error's neuron": neuron,
                    "error totals": total,
                    "hidden errors": update.errors[neuron],
                    "hidden deltas": update.deltas[neuron],
                },
            )

    def update(self, layer: int, update: LayerUpdate) -> None:
        weights = self.model.weight.saturate(update.moved)
        for group, address in self._groups(layer):
            self._load("stride", "strides", layer, group, update.strides)
            for column in range(weights.shape[1]):
                self._show(
                    f"layer {layer}, from neuron {group.start}, column {column}",
                    {
                        "update column": column,
                        "update address": address + column,
                        "stride in lane 0": update.strides[group.start],
                    },
                )
                self._show_lanes("updated weights", layer, group, column, weights)

    def _groups(self, layer: int) -> Iterator[tuple[range, int]]:
        """Yield the neurons of each group, filled up to the lanes, and its address in the RAMs."""
        lanes, capacity = self.build.lanes, self.build.layer_capacity
        start = sum(-(-rows // lanes) * columns for rows, columns in map(capacity, range(layer)))
        for index, first in enumerate(range(0, len(self.model.layers[layer]), lanes)):
            yield range(first, first + lanes), start + index * capacity(layer)[1]

    def _load(self, kind: str, probe: str, layer: int, group: range, values: Ints) -> None:
        for neuron in group:
            blank = neuron >= len(values)
            shown = {f"{kind}'s neuron": neuron, f"{kind} is blank": blank}
            shown[probe] = 0 if blank else values[neuron]
            self._show(f"layer {layer}, neuron {neuron}", shown)

    def _show_lanes(self, probe: str, layer: int, group: range, column: int, codes: Ints) -> None:
        for neuron in group:
            code = codes[neuron, column] if neuron < len(codes) else None
            self._show(f"layer {layer}, neuron {neuron}, column {column}", {probe: code})

    def _show(self, label: str, values: Mapping[str, int | None]) -> None:
        self.steps.append((label, values))
