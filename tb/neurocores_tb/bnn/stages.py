# SPDX-License-Identifier: Apache-2.0
"""Puts the integer model's values in the order in which the probes of `nc_bnn` show them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from neurocores.bnn import BnnBuild, BnnModel
from neurocores.bnn.build import BLOCK, INPUT_WORD_BYTES, MAX_WORDS
from neurocores.bnn.layer import KERNEL, POOL, Map
from neurocores.bnn.model import Trace
from neurocores.bnn.placement import GROUP, Placement
from neurocores.fixed import Ints
from neurocores.frames import Status
from neurocores.registers import WORD_BITS, WORD_MASK
from neurocores_tb.bnn.probes import probes
from neurocores_tb.env import Stages
from neurocores_tb.shell.probes import Step, gathered

_UNKNOWN_IF_REFUSED = {"sample", "sample word", "sample address"}


def stages(build: BnnBuild, model: BnnModel, sample: np.void) -> Stages:
    """Return the values that each probe shows for one sample."""
    return gathered(probes(build), _sample_steps(build, model, sample))


def refusal_stages(build: BnnBuild, model: BnnModel, status: Status) -> Stages:
    """Return the values that are known for a refused frame, which runs no layer."""
    fits = status != Status.NO_MODEL
    settings = {**dict.fromkeys(_settings(model)), "fits": fits}
    steps = [("setting", settings), *_result(status, np.zeros(model.outputs if fits else 0, int))]
    return gathered([each for each in probes(build) if each.name not in _UNKNOWN_IF_REFUSED], steps)


def _settings(model: BnnModel) -> dict[str, int]:
    channels = model.stored_shape[2]
    return {
        "fits": 1,
        "last_layer": len(model.layers) - 1,
        "last_output": model.outputs - 1,
        "pixel_bytes": -(-channels // 8) if model.binary_input else channels,
        "last_mask": 0xFF >> (-channels % 8 if model.binary_input else 0),
    }


def _sample_steps(build: BnnBuild, model: BnnModel, sample: np.void) -> Iterator[Step]:
    traces, places = model.trace(np.array([sample])), model.placements
    yield "setting", _settings(model)
    for at, byte in enumerate(sample.tobytes()):
        yield f"byte {at}", {"sample": byte}
    for at, word in enumerate(_input_words(places[0], traces[0])):
        yield f"word {at}", {"sample word": word, "sample address": at}
    source = 0
    for at, (place, trace) in enumerate(zip(places, traces, strict=True)):
        for label, values in _LayerWalk(build, place, trace, source).steps():
            yield f"layer {at}, {label}", values
        source = place.target
    scores = traces[-1].outputs.ravel().astype(np.int64)
    for at, score in enumerate(scores.tolist()):
        lane, total = at % BLOCK % build.lanes, places[-1].scale * score
        yield f"class {at}", {"scanned lane": lane, "scanned totals": total, "scores": score}
    yield from _result(int(scores.argmax()) << 16, scores)


def _result(head: int, scores: Ints) -> Iterator[Step]:
    yield "label and status", {"result": head, "result end": not len(scores)}
    for at, score in enumerate(scores.tolist()):
        yield f"class {at}", {"result": score, "result end": at == len(scores) - 1}


@dataclass(frozen=True)
class _Read:
    """A word of a window. In the padding, or beyond the window's end, it has no address."""

    address: int | None = None
    word: int = 0


_Operation = tuple[_Read | None, int | None, int | None, int]
"""A step's read, its row in the block, its operand, and the spare channels that it counts too."""


class _LayerWalk:
    """The values of one layer, window by window."""

    def __init__(self, build: BnnBuild, place: Placement, trace: Trace, source: int) -> None:
        self.build, self.place, self.trace, self.source = build, place, trace, source
        self.layer, self.words = place.layer, _input_words(place, trace)
        self.weights = place.weight_bits()
        self.totals = place.scale * (trace.sums[0] - place.thresholds)
        # A dense layer takes its input as one pixel.
        self.height, self.width = place.shape[:2] if self.layer.convolves else (1, 1)
        self.pixel_words = place.input_words // (self.height * self.width)
        self.addresses = _addresses(max(build.input_words, build.map_words))

    def steps(self) -> Iterator[Step]:
        place, layer = self.place, self.layer
        yield "its entry", {"layer refused": 0, **self._entry()}
        outputs = _bit_words(self.trace.outputs[0], BLOCK)
        side = POOL if layer.pool else 1
        words = product(*map(range, layer.output_shape(place.shape)[:2]), range(place.blocks))
        for at, (y, x, block) in enumerate(words):
            neurons = range(block * BLOCK, min((block + 1) * BLOCK, layer.neurons))
            windows = list(product(neurons[:: self.build.lanes], range(side), range(side)))
            for neuron, down, right in windows:
                ends_word = (neuron, down, right) == windows[-1]
                counters = {"y": y, "x": x, "block": block, "corner": POOL * down + right}
                counters["ends_word"] = ends_word
                counters["ends_layer"] = ends_word and at == len(outputs) - 1
                live = range(neuron, neurons.stop)
                yield from self._window(side * y + down, side * x + right, live, counters)
            if not place.last:
                written = {"activations": outputs[at], "map address": place.target + at}
                yield f"y {y}, x {x}, block {block}", written

    def _entry(self) -> dict[str, int]:
        place, layer = self.place, self.layer
        fields = {
            "first": place.first,
            "last": place.last,
            "takes_bytes": place.takes_bytes,
            "convolve": layer.convolves,
            "pad": layer.pad,
            "pool": layer.pool,
            "height": self.height,
            "width": self.width,
            "spare": self._spare,
            "pixel_words": self.pixel_words % MAX_WORDS,
            "line_words": self.width * self.pixel_words % self.addresses,
            "last_neuron": layer.neurons - 1,
            "block_rows": place.block_rows % MAX_WORDS,
            "first_row": place.first_row,
            "source": self.source,
            "target": place.target % _addresses(self.build.map_words),
        }
        return {f"layer's {name}": value for name, value in fields.items()}

    @property
    def _spare(self) -> int:
        return -self.place.shape[2] % self.place.word_channels

    def _window(self, y: int, x: int, neurons: range, counters: dict[str, int]) -> Iterator[Step]:
        """Yield the window of the sums at y and x, with `neurons` from lane 0 on."""
        neuron, pad, position = neurons[0], self.layer.pad, f"y {y}, x {x}"
        first_row = self.place.first_row + neuron // BLOCK * self.place.block_rows
        this_pass = neuron % BLOCK // self.build.lanes
        fields = counters | {
            "pass": this_pass,
            "address": (self.source + self._offset(y - pad, x - pad)) % self.addresses,
            "row": first_row,
            "top": pad and y == 0,
            "bottom": pad and y == self.height - 1,
            "left": pad and x == 0,
            "right": pad and x == self.width - 1,
        }
        label = f"{position}, neuron {neuron}"
        yield label, {f"window's {name}": value for name, value in fields.items()}

        reads = list(self._reads(y - pad, x - pad))
        steps = list(self._byte_steps(reads) if self.place.takes_bytes else self._bit_steps(reads))
        for at, (read, row, operand, refund) in enumerate(steps):
            weight_row = None if row is None else first_row + row
            base = this_pass * self.build.rows
            values = {
                "last step": at == len(steps) - 1,
                "row of weights": weight_row,
                "weight address": None if weight_row is None else base + weight_row,
                **self._read_values(read),
                **self._count_values(neuron, row, operand, refund),
            }
            yield f"{label}, step {at}", values

        for lane in range(self.build.lanes):
            total = int(self.totals[y, x, neuron + lane]) if lane < len(neurons) else None
            fired = None if total is None else total >= 0
            yield f"{position}, neuron {neuron + lane}", {"totals": total, "fired": fired}

    def _offset(self, y: int, x: int) -> int:
        return (y * self.width + x) * self.pixel_words

    def _reads(self, top: int, left: int) -> Iterator[_Read]:
        side = range(KERNEL if self.layer.convolves else 1)
        for down, right, word in product(side, side, range(self.pixel_words)):
            y, x = top + down, left + right
            at = self._offset(y, x) + word
            inside = 0 <= y < self.height and 0 <= x < self.width
            yield _Read(self.source + at, self.words[at]) if inside else _Read()

    def _bit_steps(self, reads: list[_Read]) -> Iterator[_Operation]:
        yield None, 0, None, 0
        for at, read in enumerate(reads):
            yield read, 1 + at, read.word, 0
            if self.layer.pad and read.address is not None:
                yield read, 1 + at, read.word, 0
            elif self.layer.pad:
                refund = self._spare if (at + 1) % self.pixel_words == 0 else 0
                yield read, 1 + at, (1 << self.place.word_channels) - 1, refund

    def _byte_steps(self, reads: list[_Read]) -> Iterator[_Operation]:
        reads = reads + [_Read()] * (-len(reads) % GROUP)
        for row, start in enumerate(range(0, len(reads), GROUP), 1):
            group = reads[start : start + GROUP]
            data = b"".join(each.word.to_bytes(INPUT_WORD_BYTES, "little") for each in group)
            plus_128 = np.frombuffer(data, np.uint8) ^ 0x80
            yield group[0], None if start else 0, None, 0
            for read, plane in zip(group[1:], reversed(range(8)), strict=True):
                yield read, row, _word((plus_128 >> plane) & 1), 0

    def _read_values(self, read: _Read | None) -> dict[str, int | None]:
        word = None if read is None or read.address is None else read.word
        return {
            "read address": None if read is None else read.address,
            "padding": None if read is None else read.address is None,
            "sample read": word if self.place.first else None,
            "map read": None if self.place.first else word,
        }

    def _count_values(
        self, neuron: int, row: int | None, operand: int | None, refund: int
    ) -> dict[str, int | None]:
        if row is None or operand is None:
            return dict.fromkeys(("operand", "lane's weights", "equal pairs", "half count"))
        weights = _word(self.weights[neuron, row - 1])
        matches = BLOCK - (operand ^ weights).bit_count()
        return {
            "operand": operand,
            "lane's weights": weights,
            "equal pairs": _equal_pairs(operand) + refund,
            "half count": (matches + _equal_pairs(weights) + refund) // 2,
        }


def _addresses(words: int) -> int:
    """Return the number at which an address in so many words wraps."""
    return max(1 << (words - 1).bit_length(), 2)


def _input_words(place: Placement, trace: Trace) -> list[int]:
    """Return a layer's input as it lies in the sample buffer or in the feature maps."""
    inputs = trace.inputs.reshape(place.shape)
    if not place.takes_bytes:
        return _bit_words(inputs, place.word_channels)
    bits = np.unpackbits(inputs.astype(np.uint8), axis=-1, bitorder="little")
    return _bit_words(bits.astype(np.int8), 8 * INPUT_WORD_BYTES)


def _bit_words(values: Map, size: int) -> list[int]:
    """Return a bit for each value above zero, in words of `size` that each hold one pixel's."""
    bits = np.pad(values > 0, ((0, 0), (0, 0), (0, -values.shape[2] % size)))
    return [_word(each) for each in bits.reshape(-1, size)]


def _word(bits: ArrayLike) -> int:
    return int.from_bytes(np.packbits(np.asarray(bits), bitorder="little").tobytes(), "little")


def _equal_pairs(word: int) -> int:
    return WORD_BITS - ((word >> WORD_BITS) ^ (word & WORD_MASK)).bit_count()
