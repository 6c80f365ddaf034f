# SPDX-License-Identifier: Apache-2.0
"""The integer model of `nc_bnn`."""

from dataclasses import dataclass, replace
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from neurocores.bnn.build import BLOCK, MAX_SIDE, MIN_SUM_W, BnnBuild
from neurocores.bnn.layer import BnnLayer, Map, Shape
from neurocores.bnn.placement import ROW_WORDS, Placement, WeightMemory, place
from neurocores.core import CoreModel, Records
from neurocores.errors import InputError
from neurocores.fixed import Format, Ints
from neurocores.frames import HEADER, WINNER, Field, Packing, Status, frame_layout
from neurocores.registers import Image, Memory
from neurocores.timing import Delivery, Intake, Timing

MAX_COUNT = 0xFFFF  # of a layer's neurons, and of a pixel's channels
VALUES_AT_A_TIME = 1 << 22  # bounds the windows and sums of the samples computed together

_HEAD = frame_layout(*HEADER, WINNER)
_SETTINGS_WORDS = _ENTRY_WORDS = 4
_BEGIN_CYCLES = 2  # from a sample's last byte until its first layer is fetched
_RELEASE_CYCLES = 3  # from a result's last word until the next sample can begin
_REFILL_CYCLES = 1  # from the end of the first layer until the sample buffer is free


@dataclass(frozen=True)
class Trace:
    """The values in one layer, each [sample, y, x, channel]."""

    inputs: Map
    sums: Map  # before pooling
    outputs: Map  # +1 or -1 after pooling, or the scores


@dataclass(eq=False)
class BnnModel(CoreModel):
    layers: tuple[BnnLayer, ...]  # the last one is dense, and gives the scores
    shape: Shape  # of a sample, whose features are in the order [y, x, channel]
    binary_input: bool = False  # a feature is a bit for +1 or -1; else a signed byte
    channels_first: bool = False  # features are [channel, y, x] instead; a frame never is

    rdl = "bnn/nc_bnn.rdl"
    sizes = ("LAYERS", "INPUT_WORDS", "MAP_WORDS", "ROWS", "OUTPUTS", "SUM_W")

    def __post_init__(self) -> None:
        if len(self.shape) != 3 or min(self.shape) < 1:
            raise InputError(
                f"a sample has the shape {self.shape}; it must be (height, width, channels)"
            )
        height, width, channels = map(int, self.shape)
        self.layers, self.shape = tuple(self.layers), (height, width, channels)
        self.binary_input, self.channels_first = bool(self.binary_input), bool(self.channels_first)
        if not self.layers or self.layers[-1].convolves:
            raise InputError("a network must end with a dense layer")
        if max(self.stored_shape[:2]) > MAX_SIDE:
            raise InputError(f"the image is {height}x{width}; a side can be at most {MAX_SIDE}")
        if (most := max(each.shape[2] for each in self.placements)) > MAX_COUNT:
            raise InputError(f"a layer takes {most} channels; the limit is {MAX_COUNT}")
        self.smallest_build()

    @property
    def inputs(self) -> int:
        return prod(self.shape)

    @property
    def outputs(self) -> int:
        return self.layers[-1].neurons

    @property
    def placements(self) -> list[Placement]:
        return place(self.layers, self.shape, not self.binary_input)

    @property
    def stored_shape(self) -> Shape:
        """The shape of a sample in its frame: one pixel, if the first layer is dense."""
        return self.shape if self.layers[0].convolves else (1, 1, self.inputs)

    @classmethod
    def memories(cls, build: BnnBuild) -> list[Memory]:
        registers = cls.registers()
        return [
            Memory("settings", registers["network"].address, _SETTINGS_WORDS),
            Memory(
                "layers",
                registers.windows["layers"].address,
                build.layers,
                columns=_ENTRY_WORDS,
                stride=_ENTRY_WORDS,
                label="layer {}, word {}",
            ),
            WeightMemory(
                "weights",
                registers.windows["weights"].address,
                build.rows,
                columns=ROW_WORDS,
                stride=ROW_WORDS,
                lanes=build.lanes,
                label="row {}, word {}",
            ),
        ]

    def smallest_build(self) -> BnnBuild:
        placements = self.placements
        return BnnBuild(
            layers=len(placements),
            input_words=placements[0].input_words,
            map_words=max(1, *(each.target + each.output_words for each in placements)),
            rows=placements[-1].end_row,
            outputs=self.outputs,
            sum_w=max(MIN_SUM_W, *(each.sum_w for each in placements)),
        )

    def image(self, build: BnnBuild) -> Image:
        self.check_fit(build)
        registers, needs, placements = self.registers(), self.smallest_build(), self.placements
        _, table, weights = self.memories(build)
        image = (
            registers.image(
                "network", layers=needs.layers, binary_input=self.binary_input, outputs=self.outputs
            )
            | registers.image(
                "sample", length=self.sample_layout.itemsize, channels=self.stored_shape[2]
            )
            | registers.image("buffers", input_words=needs.input_words, map_words=needs.map_words)
            | registers.image("lanes", rows=needs.rows, sum_w=needs.sum_w)
            | table.image([each.entry() for each in placements])
        )
        for each in placements:
            image |= each.image(weights.address)
        return image

    @property
    def sample_layout(self) -> np.dtype[np.void]:
        at, pixels = "feature", prod(self.shape[:2])
        planes = self.shape[2] if self.channels_first else 1
        if self.channels_first:
            at = f"(feature % {pixels} * {self.shape[2]} + feature / {pixels})"
        if not self.binary_input:
            store = f"field[{at}] = (uint8_t)code;"
            meaning = "the code of each feature, by row, then column, then channel"
            field = Field("features", "i1", meaning, (self.inputs,), store)
            return frame_layout(replace(field, packing=Packing(planes=planes)))
        height, width, channels = self.stored_shape
        size = -(-channels // 8)
        byte = f"{at} / {channels} * {size} + {at} % {channels} / 8"
        store = f"if (code > 0) field[{byte}] |= (uint8_t)(1u << {at} % {channels} % 8);"
        meaning = f"1 for +1 and 0 for -1, lowest bit first; every {channels} start a new byte"
        field = Field("bits", "u1", meaning, (height * width * size,), store)
        packing = Packing(thermometer=True, group=channels, planes=planes)
        return frame_layout(replace(field, packing=packing))

    @property
    def result_layout(self) -> np.dtype[np.void]:
        scores = Field("scores", "<i4", "the score of each class", (self.outputs,))
        return frame_layout(*HEADER, WINNER, scores)

    def refusal(self, status: Status) -> bytes:
        """Return the error result. With no model it has no scores, as their number is unknown."""
        result = super().refusal(status)
        return result[: _HEAD.itemsize] if status == Status.NO_MODEL else result

    def samples(self, codes: ArrayLike) -> Records:
        """Return the frames of codes [sample, ...]. A bit is +1 if its code is above zero."""
        codes = np.asarray(codes)
        if self.channels_first:
            codes = codes.reshape(len(codes), self.shape[2], prod(self.shape[:2])).swapaxes(1, 2)
        samples = np.zeros(len(codes), self.sample_layout)
        if self.binary_input:
            pixels = codes.reshape(len(codes), *self.stored_shape) > 0
            bits = np.packbits(pixels, axis=-1, bitorder="little")
            samples["bits"] = bits.reshape(samples["bits"].shape)
        else:
            samples["features"] = Format(8).encode(codes, "a feature").reshape(-1, self.inputs)
        return samples

    def input_maps(self, samples: Records) -> Map:
        """Return the values [sample, y, x, channel] that the first layer takes."""
        if not self.binary_input:
            return samples["features"].reshape(-1, *self.shape)
        channels = self.stored_shape[2]
        pixels = samples["bits"].reshape(-1, -(-channels // 8))
        bits = np.unpackbits(pixels, axis=-1, count=channels, bitorder="little")
        return np.where(bits, np.int8(1), np.int8(-1)).reshape(-1, *self.shape)

    def trace(self, samples: Records) -> list[Trace]:
        """Return the values in each layer."""
        traces, inputs = [], self.input_maps(samples)
        for at, layer in enumerate(self.layers, 1):
            sums = layer.sums(inputs)
            outputs = layer.activations(sums) if at < len(self.layers) else sums - layer.thresholds
            traces.append(Trace(inputs, sums, outputs))
            inputs = outputs
        return traces

    def scores(self, samples: Records) -> Ints:
        """Return the scores [sample, class]."""
        values = sum(
            4 * each.output_pixels * (each.layer.fan_in + each.layer.neurons)
            for each in self.placements
        )
        count = max(1, VALUES_AT_A_TIME // values)
        scores = np.zeros((len(samples), self.outputs), np.int64)
        for start in range(0, len(samples), count):
            rows = slice(start, start + count)
            scores[rows] = self.trace(samples[rows])[-1].outputs[:, 0, 0]
        return scores

    def answer(self, samples: Records) -> Records:
        results = np.zeros(len(samples), self.result_layout)
        results["scores"] = self.scores(samples)
        results["label"] = results["scores"].argmax(axis=1)
        return results

    def cycles(self, build: BnnBuild) -> int:
        """Return the cycles from one result to the next. See `timing`."""
        return self.timing(build).cycles

    def worst_case_cycles(self, build: BnnBuild) -> int:
        return self.timing(build).latency

    def timing(self, build: BnnBuild) -> Timing:
        """Return a sample's cycles. The next one arrives while the layers after the first run."""
        intake = Intake(self.sample_layout.itemsize, build.data_w, word_bytes=1)
        delivery = Delivery(self.result_layout.itemsize, build.data_w, word_bytes=4)
        layers = [each.cycles(build) for each in self.placements]
        last_scores = (self.outputs - 1) % BLOCK % build.lanes + 1
        select = 1 + (build.lanes - 1).bit_length() // 2  # a tree picks each lane's score
        answer = sum(layers) + select + last_scores - 1
        # The shell drops the padding of a sample of one byte while that byte waits.
        arrival = intake.cycles if intake.frame_bytes > 1 else 1
        refill = layers[0] + _REFILL_CYCLES + arrival + _BEGIN_CYCLES
        cycles = max(refill, answer + delivery.handover + _RELEASE_CYCLES)
        return Timing(cycles, intake.latency + _BEGIN_CYCLES + answer + delivery.latency)
