# SPDX-License-Identifier: Apache-2.0
"""The integer model of `nc_mlp`."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from neurocores.core import CoreModel, Records
from neurocores.errors import InputError
from neurocores.fixed import Format, Ints, round_shift
from neurocores.frames import (
    HEADER,
    LABEL,
    NO_LABEL,
    NO_TARGETS,
    WINNER,
    Field,
    Status,
    features_field,
    frame_layout,
    pack,
    target_fields,
)
from neurocores.mlp.activation import ACTIVATIONS, table
from neurocores.mlp.build import (
    MAX_COLUMNS,
    MAX_LAYERS,
    MAX_NEURONS,
    STRIDE_EXTRA,
    MlpBuild,
    stride_format,
    value_format,
    weight_format,
)
from neurocores.registers import WORD_BYTES, Image, Memory

MAX_RATE = 15

_SLOPE_FRAC = 4
_ROWS_AT_A_TIME = 4096


@dataclass(frozen=True, eq=False)
class LayerPass:
    """One layer's values in a forward pass, as codes [..., neuron]."""

    inputs: Ints  # after a 1 for the bias
    sums: Ints  # exact
    z: Ints  # rounded and saturated
    values: Ints


@dataclass(frozen=True, eq=False)
class LayerUpdate:
    """One layer's values in the update for one sample, as codes [neuron]."""

    totals: Ints  # the errors, before saturation
    errors: Ints
    deltas: Ints
    strides: Ints  # the deltas times the learning rate
    moved: Ints  # [neuron, 1 + inputs]: the new weights, before saturation


@dataclass(eq=False)
class MlpModel(CoreModel):
    layers: tuple[Ints, ...]  # each [neuron, 1 + inputs], with the bias first
    activations: tuple[str, ...]
    weight_w: int = 16
    value_frac: int = 7
    learning: bool = False
    rate: int = 5  # the learning rate is 2**-rate
    targets: bool = False  # a training sample has a target for each output, and not a class

    rdl = "mlp/nc_mlp.rdl"
    sizes = ("INPUTS", "HIDDEN", "OUTPUTS", "LAYERS", "TARGETS", "LEARN")
    formats = ("WEIGHT_W", "VALUE_FRAC")

    def __post_init__(self) -> None:
        codes = Format(self.weight_w)
        self.layers = tuple(codes.encode(layer, "a weight's code") for layer in self.layers)
        shapes = [layer.shape for layer in self.layers]
        if not shapes or any(len(shape) != 2 for shape in shapes):
            raise InputError(f"each layer must be [neuron, 1 + inputs], but they are {shapes}")
        if any(after[1] != 1 + before[0] for before, after in pairwise(shapes)):
            raise InputError(f"layers of the shapes {shapes} do not feed each other")
        if len(self.activations) != len(shapes) or not set(self.activations) <= set(ACTIVATIONS):
            raise InputError(f"give each layer an activation from {', '.join(ACTIVATIONS)}")
        if not 0 <= self.rate <= MAX_RATE:
            raise InputError(f"rate is {self.rate}; it must be 0 to {MAX_RATE}")
        self.smallest_build()

    @property
    def weight(self) -> Format:
        """Return the format of a weight, an error and a delta."""
        return weight_format(self.weight_w)

    @property
    def value(self) -> Format:
        """Return the format of a feature, a pre-activation and a neuron's value."""
        return value_format(self.value_frac)

    @property
    def stride(self) -> Format:
        """Return the format of a delta times the learning rate."""
        return stride_format(self.weight_w)

    @property
    def inputs(self) -> int:
        return len(self.layers[0][0]) - 1

    @classmethod
    def memories(cls, build: MlpBuild) -> list[Memory]:
        registers = cls.registers()
        memories = [Memory("settings", registers["shape"].address, 2 + MAX_LAYERS)]
        for layer in range(build.layers):
            rows, columns = build.layer_capacity(layer)
            start = registers.windows["weights"].address
            start += layer * MAX_NEURONS * MAX_COLUMNS * WORD_BYTES
            form, label = weight_format(build.weight_w), f"layer {layer}, neuron {{}}, column {{}}"
            shape = rows, form.width, columns, MAX_COLUMNS
            memories.append(Memory(f"weights{layer}", start, *shape, label=label, frac=form.frac))
        return memories

    def smallest_build(self) -> MlpBuild:
        *hidden, outputs = map(len, self.layers)
        return MlpBuild(
            inputs=self.inputs,
            hidden=max(hidden, default=1),
            outputs=outputs,
            layers=len(self.layers),
            weight_w=self.weight_w,
            value_frac=self.value_frac,
            targets=int(self.targets),
            learn=int(self.learning),
        )

    def image(self, build: MlpBuild) -> Image:
        self.check_fit(build)
        registers, (_, *memories) = self.registers(), self.memories(build)
        image = registers.image(
            "shape", inputs=self.inputs, layers=len(self.layers), targets=self.targets
        )
        image |= registers.image("learning", enable=self.learning, rate=self.rate)
        for index, (layer, name) in enumerate(zip(self.layers, self.activations, strict=True)):
            code = ACTIVATIONS.index(name)
            image |= registers.image(f"layer[{index}]", neurons=len(layer), activation=code)
            image |= memories[index].image(layer)
        return image

    def with_image(self, image: Image, build: MlpBuild) -> Self:
        settings, (_, *memories) = self.registers().values("learning", image), self.memories(build)
        layers = (memories[at].codes(image, *layer.shape) for at, layer in enumerate(self.layers))
        return replace(
            self, layers=tuple(layers), learning=bool(settings["enable"]), rate=settings["rate"]
        )

    @property
    def sample_layout(self) -> np.dtype[np.void]:
        return frame_layout(NO_TARGETS if self.targets else LABEL, features_field(self.inputs))

    @property
    def training_layout(self) -> np.dtype[np.void]:
        if not self.targets:
            return self.sample_layout
        return frame_layout(*target_fields(len(self.layers[-1])), features_field(self.inputs))

    @property
    def result_layout(self) -> np.dtype[np.void]:
        outputs = Field("outputs", "<i2", "the value of each output", (len(self.layers[-1]),))
        return frame_layout(*HEADER, WINNER, outputs)

    def refusal(self, status: Status) -> bytes:
        return pack(frame_layout(*HEADER), status=status)

    def answer(self, samples: Records) -> Records:
        """Return each sample's forward pass, from before any update that the sample causes."""
        results = np.zeros(len(samples), self.result_layout)
        features = samples["features"]
        winners, outputs = results["label"], results["outputs"]
        rows = 1 if self.learning else _ROWS_AT_A_TIME
        for start in range(0, len(samples), rows):
            passes = self.forward(features[start : start + rows])
            winners[start : start + rows] = passes[-1].z.argmax(axis=1)
            outputs[start : start + rows] = passes[-1].values
            if (wanted := self.wanted(samples[start])) is not None:
                moved = self.moved(passes, wanted)
                self.layers = tuple(self.weight.saturate(layer) for layer in moved)
        return results

    def wanted(self, sample: np.void) -> Ints | None:
        """Return the outputs that a sample trains towards, or None if it causes no update."""
        label = int(sample["label"])
        if not self.learning or label == NO_LABEL:
            return None
        if self.targets:
            return None if label % 2 else self.value.saturate(sample["targets"])
        return np.where(np.arange(len(self.layers[-1])) == label, 1, -1) << self.value_frac

    def forward(self, features: Ints) -> list[LayerPass]:
        """Run the forward pass on feature codes [sample, input]."""
        form, passes = self.value, []
        values = form.saturate(features)
        ones = np.full((len(values), 1), 1 << form.frac)
        for layer, name in zip(self.layers, self.activations, strict=True):
            inputs = np.concatenate([ones, values], axis=1)
            sums = inputs @ layer.T
            z = form.narrow(sums, self.weight.frac + form.frac)
            values = table(name, form).values[z]
            passes.append(LayerPass(inputs, sums, z, values))
        return passes

    def moved(self, passes: list[LayerPass], wanted: Ints) -> list[Ints]:
        """Return the weights after the update for one sample, before saturation."""
        return [each.moved for each in self.backward(passes, wanted)]

    def backward(self, passes: list[LayerPass], wanted: Ints) -> list[LayerUpdate]:
        """Run backpropagation for one sample, and leave the model as it is."""
        weight, value, stride = self.weight, self.value, self.stride
        totals = (wanted - passes[-1].values[0]) << (weight.frac - value.frac)
        updates: list[LayerUpdate] = []
        for index in reversed(range(len(passes))):
            layer, through = self.layers[index], passes[index]
            error = weight.saturate(totals)
            delta = error  # an output takes no slope, so it can return from saturation
            if updates:
                slopes = table(self.activations[index], value).slopes[through.z[0]]
                delta = round_shift(error * slopes, _SLOPE_FRAC)
            strides = stride.saturate(round_shift(delta << STRIDE_EXTRA, self.rate))
            change = round_shift(strides[:, None] * through.inputs, STRIDE_EXTRA + value.frac)
            updates.insert(0, LayerUpdate(totals, error, delta, strides, layer + change))
            if index:
                totals = round_shift(delta @ layer[:, 1:], weight.frac)
        return updates
