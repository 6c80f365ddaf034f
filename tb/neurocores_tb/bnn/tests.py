# SPDX-License-Identifier: Apache-2.0
"""The directed tests of `nc_bnn`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from neurocores.bnn import BnnBuild, BnnLayer, BnnModel
from neurocores.bnn.build import BLOCK, INPUT_WORD_BYTES, MAX_SIDE, MAX_WORDS
from neurocores.bnn.layer import KERNEL, POOL
from neurocores.bnn.model import MAX_COUNT
from neurocores.bnn.placement import Placement
from neurocores.core import Records
from neurocores.fixed import Format
from neurocores.registers import Image
from neurocores_tb.bnn import plan
from neurocores_tb.bnn.bench import BnnBench
from neurocores_tb.bnn.networks import (
    Conv,
    Dense,
    Network,
    fits,
    max_threshold,
    moved,
    on_bits,
    on_bytes,
    random_codes,
    squarest_shape,
)
from neurocores_tb.env import MAX_STALL, close_pairs, expect, size, sweep_resets, wrong_sizes
from neurocores_tb.shell import CoreTest

CNV = on_bytes(
    (32, 32, 3),
    *(Conv(64), Conv(64, pool=True), Conv(128), Conv(128, pool=True), Conv(256), Conv(256)),
    *(Dense(512), Dense(512)),
    outputs=10,
)
"""FINN's network for CIFAR-10."""

_BYTE = Format(8)
_ADDRESS_BITS = (MAX_WORDS - 1).bit_length()


class BnnTest(CoreTest):
    """A test of those of its networks that fit the build. It applies if any does."""

    bench: BnnBench
    networks: ClassVar[Sequence[Network]] = (on_bits((1, 1, 1)),)

    @classmethod
    def fitting(cls, build: BnnBuild) -> list[Network]:
        return [each for each in cls.networks if fits(each, build)]

    @classmethod
    def applies(cls, build: BnnBuild) -> bool:
        return bool(cls.fitting(build))

    async def run(self, codes: ArrayLike) -> Records:
        return await self.exchange(self.bench.config.samples(codes))

    def entry_image(self, layer: int, entry: Sequence[int]) -> Image:
        """Return the writes that put these words in the table, as the entry of a layer."""
        _, table, _ = self.bench.memories
        addresses = table.addresses[layer * table.columns : (layer + 1) * table.columns]
        return dict(zip(addresses, entry, strict=True))

    async def load_scores(self, thresholds: ArrayLike) -> None:
        """Load one layer, whose scores are its one input bit minus these thresholds."""
        thresholds = np.asarray(thresholds)
        layer = BnnLayer(np.ones((len(thresholds), 1), np.int8), thresholds)
        await self.env.load(BnnModel((layer,), (1, 1, 1), binary_input=True))


class ByHand(BnnTest):
    """A convolution with pooling and a dense layer give what was worked out by hand."""

    networks = (on_bytes((2, 2, 1), Conv(2, pad=True, pool=True), outputs=2),)

    async def stimulus(self) -> None:
        # Neuron 0 adds all four pixels. Neuron 1 takes the other three from the one at its centre.
        kernels = np.ones((2, 3, 3, 1), np.int8)
        kernels[1] = -1
        kernels[1, 1, 1] = 1
        convolution = BnnLayer(kernels, np.array([10, 3]), pad=True, pool=True)
        scores = BnnLayer(np.array([[1, -1], [1, 1]], np.int8), np.array([0, -1]))
        await self.env.load(BnnModel((convolution, scores), (2, 2, 1)))
        # The highest sums of the two neurons are 10 and -2, 9 and 3, -1 and 255, 10 and 10.
        results = await self.run([[1, 2, 3, 4], [6, 1, 1, 1], [0, -128, 127, 0], [0, 0, 0, 10]])
        expect("the scores", results["scores"].tolist(), [[2, 1], [-2, 1], [-2, 1], [0, 3]])
        expect("the labels", results["label"].tolist(), [0, 1, 1, 1])


class CaseTest(BnnTest):
    """Runs the networks of some bins with random weights, in the cycles of the formula."""

    cases: ClassVar[Sequence[plan.Case]]

    @classmethod
    def fitting(cls, build: BnnBuild) -> list[Network]:
        return [network for each in cls.cases for network in each.networks(build)]

    async def stimulus(self) -> None:
        build = self.bench.build
        for network in self.fitting(build):
            self.logger.info(f"{network}")
            await self.env.load(self.bench.made(network))
            await self.expect_latency(self.bench.random_frames(2))


class Inputs(CaseTest):
    """The first layer takes bytes or bits, in one word a pixel or in several."""

    cases = plan.INPUT_CASES


class Windows(CaseTest):
    """Bytes, bits and feature maps are convolved with padding, and with none."""

    cases = plan.WINDOW_CASES


class Pooling(CaseTest):
    """Pooling takes each block of 2 by 2, and drops an odd last row or column."""

    cases = plan.POOLING_CASES


class Channels(CaseTest):
    """Layers have numbers of neurons at and around LANES and 64."""

    cases = plan.CHANNEL_CASES


class Sizes(CaseTest):
    """Models fill each size of the build in turn, and then have sizes of 1."""

    cases = plan.SIZE_CASES


class NeuronCounts(BnnTest):
    """A hidden layer has each number of neurons from 64 down to 1."""

    networks = (on_bits((1, 1, 5), Dense(BLOCK), outputs=1),)
    slow = verilator_only = True

    async def stimulus(self) -> None:
        model = self.bench.made(self.networks[0])
        hidden, last = model.layers
        for count in range(BLOCK, 0, -1):
            layers = (
                BnnLayer(hidden.weights[:count], hidden.thresholds[:count]),
                BnnLayer(last.weights[:, :count], last.thresholds),
            )
            await self.env.load(replace(model, layers=layers))
            await self.expect_latency(self.bench.random_frames(1))


class LargeImages(BnnTest):
    """Random networks on wide, tall and deep images run from random places in the memories."""

    networks = (on_bytes((1, 1, 1), Conv(1, pad=True)),)
    slow = verilator_only = True

    _COUNT = 14
    _MAX_WORDS = 256  # of an image, so that a large build is quick too

    async def stimulus(self) -> None:
        bench = self.bench
        drawn = iter(self.random_network, None)
        randoms = islice((each for each in drawn if fits(each, bench.build)), self._COUNT)
        # These set each bit of the stride from one line to the next, which chance seldom does.
        shapes = ((height, 2 << bit, 1) for bit in range(6) for height in (2, 4))
        strides = (on_bytes(shape, Conv(4, pad=True, pool=True)) for shape in shapes)
        for network in [*(each for each in strides if fits(each, bench.build)), *randoms]:
            self.logger.info(f"{network}")
            await self.env.load(moved(bench.made(network), bench.build, bench.rng))
            await self.expect_latency(bench.random_frames(2))

    def random_network(self) -> Network:
        """Return a network that may not fit. Half of the images fill the sample buffer."""
        build, rng, draw = self.bench.build, self.bench.rng, self.bench.draw
        words = min(build.input_words, self._MAX_WORDS)
        words = words if draw(0, 1) else size(rng, words)
        pixel_words = size(rng, min(words, build.rows // 2))
        side = size(rng, words // pixel_words)
        height, width = rng.permutation([side, words // pixel_words // side]).tolist()
        binary_input = bool(draw(0, 1))
        word_channels = INPUT_WORD_BYTES * (8 if binary_input else 1)
        channels = pixel_words * word_channels - draw(0, word_channels - 1)
        hidden = tuple(
            Conv(draw(2, 4), pad=bool(draw(0, 1)), pool=bool(draw(0, 1))) for _ in range(draw(1, 2))
        )
        return Network((height, width, channels), binary_input, hidden, min(build.outputs, 2))


class FullBuffer(BnnTest):
    """The padding of a frame is not stored, where it would wrap round a full sample buffer."""

    @classmethod
    def fitting(cls, build: BnnBuild) -> list[Network]:
        """Return networks whose samples fill the buffer, with frames of different lengths."""
        words, pooled = build.input_words, Conv(5, pad=True, pool=True)
        networks = [on_bytes((1, 1, build.sample_bytes - short)) for short in range(3)]
        networks += [on_bytes(squarest_shape(words, channels), pooled) for channels in (1, 2)]
        return [each for each in networks if fits(each, build)]

    async def stimulus(self) -> None:
        for network in self.fitting(self.bench.build):
            await self.env.load(self.bench.made(network))
            good, *others = self.bench.random_frames(4)
            wrong = [
                self.stretched(good, beats) for beats in (len(good) - 1, len(good) + 1) if beats
            ]
            await self.env.run([good, *wrong, *others])


class Thresholds(BnnTest):
    """Each kind of layer fires at its threshold and not below, at and beyond both ends too."""

    networks = (
        on_bits((1, 1, 2), Dense(10)),
        on_bytes((1, 1, 3), Dense(10)),
        on_bits((3, 3, 2), Conv(10)),
        on_bytes((3, 3, 3), Conv(10)),
        on_bits((1, 1, 3), Conv(10, pad=True)),
    )

    async def stimulus(self) -> None:
        for network in self.fitting(self.bench.build):
            await self.at_a_random_sum(self.bench.made(network))
            await self.at_the_ends(self.bench.made(network))

    async def at_a_random_sum(self, model: BnnModel) -> None:
        hidden, last = model.layers
        codes = random_codes(model, self.bench.rng, 1)
        sums = model.trace(model.samples(codes))[0].sums.ravel()
        hidden = replace(hidden, thresholds=sums + np.arange(hidden.neurons) % 2)
        await self.env.load(replace(model, layers=(hidden, last)))
        await self.run(codes)

    async def at_the_ends(self, model: BnnModel) -> None:
        """Give the lowest inputs to weights that are all +1, and to others that are all -1."""
        (hidden, last), end, word = model.layers, model.placements[0].largest_sum, Format(32)
        signs, thresholds = [], []
        for sign in (1, -1):
            signs += [sign] * 5
            thresholds += [word.min, -sign * end - 1, -sign * end, -sign * end + 1, word.max]
        weights = (np.ones_like(hidden.weights).T * signs).T
        hidden = replace(hidden, weights=weights, thresholds=np.array(thresholds))
        await self.env.load(replace(model, layers=(hidden, last)))
        await self.run(np.outer([_BYTE.min, _BYTE.max], np.ones(model.inputs, int)))


class Extremes(BnnTest):
    """Extreme features, weights and thresholds give the scores at both ends of SUM_W."""

    networks = (on_bits((1, 1, 24)), on_bytes((1, 1, 3)), on_bytes((1, 1, 120)))

    async def stimulus(self) -> None:
        build = self.bench.build
        for network, sign in product(self.fitting(build), (1, -1)):
            model = network.blank(build)
            (place,) = model.placements
            thresholds = np.full(model.outputs, sign * max_threshold(place, build))
            layer = BnnLayer(sign * place.layer.weights, thresholds)
            await self.env.load(replace(model, layers=(layer,)))
            await self.run(np.outer([_BYTE.min, _BYTE.max], np.ones(model.inputs, int)))


class Winners(BnnTest):
    """The first, a middle and the last score win by any one bit. The lowest index wins a tie."""

    networks = (on_bits((1, 1, 1), outputs=2),)

    async def stimulus(self) -> None:
        build = self.bench.build
        count = min(build.outputs, build.rows // 2 * BLOCK)
        middle, last = (count - 1) // 2, count - 1
        for winners in ([0], [middle], [last], [middle, last], [0, 1]):
            thresholds = np.ones(count, int)
            thresholds[winners] = 0
            await self.load_scores(thresholds)
            expect("the labels", (await self.run([[-1], [1]]))["label"].tolist(), winners[:1] * 2)
        for pair in close_pairs(self.bench.rng, build.sum_w - 1):
            await self.load_scores(1 - np.array(pair))
            await self.run([[1]])


class TwoNetworks(BnnTest):
    """A convolutional network on bytes and a dense one on bits are loaded in turn, twice."""

    networks = (
        on_bytes((4, 4, 3), Conv(7, pool=True), Dense(11)),
        on_bits((1, 1, 50), Dense(5), Dense(3)),
    )

    @classmethod
    def applies(cls, build: BnnBuild) -> bool:
        return len(cls.fitting(build)) == len(cls.networks)

    async def stimulus(self) -> None:
        for model in 2 * [self.bench.made(each) for each in self.networks]:
            await self.env.load(model)
            await self.env.run(self.bench.random_frames(2))


class SlowSource(BnnTest):
    """Frames whose beats come more slowly than the core takes their bytes change no result."""

    async def stimulus(self) -> None:
        await self.env.load(self.bench.widest_config())
        (good,) = self.bench.random_frames(1)
        self.env.stall(source=MAX_STALL)
        # The long frame has gaps even on a build whose samples are one beat.
        for frame in (good, self.stretched(good, len(good) + 20), good):
            await self.env.run([frame])


class FinnSpeed(BnnTest):
    """FINN's CNV, with random weights, takes at most 25,000 cycles an image on 64 lanes."""

    networks = (CNV,)
    slow = verilator_only = True

    @classmethod
    def applies(cls, build: BnnBuild) -> bool:
        return build.lanes == BLOCK and super().applies(build)

    async def stimulus(self) -> None:
        await self.env.load(self.bench.made(CNV))
        await self.expect_rate(self.bench.random_frames(3), 25_000)


class ResetSweep(BnnTest):
    """A reset in each cycle of a sample of two layers leaves nothing behind."""

    networks = (on_bytes((1, 1, 2), Conv(2, pad=True)), on_bytes((1, 1, 2)))

    async def stimulus(self) -> None:
        await self.env.load(self.bench.made(self.fitting(self.bench.build)[0]))
        # A bad frame follows, so that a status left in the queue cannot pass for the next one.
        (good,) = self.bench.random_frames(1)
        await sweep_resets(self.env, [good, self.stretched(good, len(good) + 1)])


class NoModel(BnnTest):
    """A size of zero or beyond the build gives the "no model" status."""

    async def stimulus(self) -> None:
        build, registers = self.bench.build, self.bench.registers
        await self.env.load(self.bench.made(self.networks[0]))
        limits: dict[str, dict[str, int | None]] = {
            "network": {"layers": build.layers, "outputs": build.outputs},
            "sample": {"length": build.sample_bytes, "channels": None},
            "buffers": {"input_words": build.input_words, "map_words": build.map_words},
            "lanes": {"rows": build.rows, "sum_w": build.sum_w},
        }
        damages, held = [], self.bench.held()
        for path, sizes in limits.items():
            address = registers[path].address
            for field in (each for each in registers[path].fields if each.name in sizes):
                limit = sizes[field.name]
                wrong = wrong_sizes(limit, field.width) if limit else [0]
                others = held[address] & ~field.mask
                damages += [{address: others | (size << field.low)} for size in wrong]
        await self.expect_no_model(damages)


class BadTable(BnnTest):
    """A first or a later layer that is empty, or beyond the memories, gives "no model"."""

    networks = (
        on_bytes((3, 3, 1), Conv(2, pad=True), Conv(2)),
        on_bytes((1, 1, 1), Conv(2, pad=True)),
        on_bits((1, 1, 1)),
    )

    async def stimulus(self) -> None:
        await self.env.load(model := self.bench.made(self.fitting(self.bench.build)[0]))
        held = self.bench.held()
        await self.expect_no_model(
            dict(self.entry_image(at, entry).items() - held.items())
            for at, place in enumerate(model.placements)
            for entry in self.bad_entries(place)
        )

    def bad_entries(self, place: Placement) -> Iterator[list[int]]:
        build = self.bench.build
        words = build.input_words if place.first else build.map_words
        # Each is a word of the entry, the lowest bit of a field and its width, and a wrong value.
        faults = [(1, 0, 16, each) for each in wrong_sizes(words, _ADDRESS_BITS)]
        weight_rows = (-1, *wrong_sizes(build.rows - 1, _ADDRESS_BITS))
        faults += [(2, 16, 16, 1 + rows) for rows in weight_rows]
        faults += [(3, 0, 16, row) for row in wrong_sizes(build.rows - 1, _ADDRESS_BITS) if row]
        if not place.last:
            faults.append((2, 0, 16, 0))
        if place.layer.convolves:
            sides = range(1 if place.layer.pad else KERNEL)
            faults += [(0, low, 8, side) for low in (0, 8) for side in sides]
        if place.layer.convolves and not place.layer.pad:
            faults.append((0, 18, 1, 1))  # pooling, of a single position
        yield [0] * len(place.entry())
        for word, low, width, value in faults:
            entry = place.entry()
            entry[word] = (entry[word] & ~(((1 << width) - 1) << low)) | (value << low)
            if value < MAX_WORDS:  # else the core's addresses are too narrow to tell
                yield entry


class IgnoredBits(BnnTest):
    """A dense layer ignores its bits for padding and pooling, and the last is always dense."""

    networks = (on_bits((1, 1, 9), Dense(9)), on_bits((1, 1, 9)))

    async def stimulus(self) -> None:
        await self.env.load(model := self.bench.made(self.fitting(self.bench.build)[0]))
        for at, place in enumerate(model.placements):
            head, *others = place.entry()
            for modes in range(1, 8) if place.last else (2, 4, 6):  # convolve, pad and pool
                await self.env.bus.write(self.entry_image(at, [head | modes << 16, *others]))
                await self.expect_latency(self.bench.random_frames(1))


class OversizedLayer(BnnTest):
    """A first layer with any side, or the most neurons, takes the cycles of the formula.

    Only its entry in the table is enlarged, so the counters fill their fields on any build. What
    it computes is undefined, and the second layer hides that: its one neuron never fires.
    """

    networks = (on_bytes((1, 1, 1), Conv(1, pad=True), Dense(1)),)
    slow = verilator_only = True

    async def stimulus(self) -> None:
        bench, build = self.bench, self.bench.build
        model = bench.made(self.networks[0])
        first, second, last = model.layers
        second = replace(second, thresholds=np.array([Format(32).max]))
        await self.env.load(model := replace(model, layers=(first, second, last)))
        place = model.placements[0]
        for oversized in self.enlarged(place):
            await self.env.bus.write(self.entry_image(0, oversized.entry()))
            bench.extra_cycles = oversized.cycles(build) - place.cycles(build)
            await self.expect_latency(bench.random_frames(1))

    def enlarged(self, place: Placement) -> Iterator[Placement]:
        rng = self.bench.rng
        for across, pool in product((False, True), repeat=2):
            side = int(rng.integers(KERNEL + 1, MAX_SIDE))
            single_bits = [] if pool else [1 << bit for bit in range(2, MAX_SIDE.bit_length())]
            for long in (MAX_SIDE, side, *single_bits):
                pad = bool(rng.integers(2))
                short = (0 if pad else KERNEL - 1) + (POOL if pool else 1)
                shape = (short, long, 1) if across else (long, short, 1)
                yield replace(place, layer=replace(place.layer, pad=pad, pool=pool), shape=shape)
        for neurons in (MAX_COUNT, *rng.integers(BLOCK, 32 * BLOCK, 4)):
            yield replace(
                place, layer=BnnLayer(np.ones((neurons, 1), np.int8), np.zeros(neurons, int))
            )
