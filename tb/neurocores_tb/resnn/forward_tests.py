# SPDX-License-Identifier: Apache-2.0
"""The directed tests of `nc_resnn` with `FORWARD`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from neurocores.fixed import Format, Ints
from neurocores.registers import WORD_MASK
from neurocores.resnn import MILLISECONDS, Compressed, Layer, Neuron, Relay, ResnnBuild, TimeBase
from neurocores.resnn.formats import SILENT, TIME
from neurocores.resnn.forward import ELAPSED, MAX_SHIFT, TOTAL
from neurocores.resnn.narrow_neuron import COUNT, CURRENT_UNIT, LEVEL, NarrowCodes, narrow_counts
from neurocores_tb.env import any_codes, one_bit_off, size
from neurocores_tb.resnn.core_plan import RELAYING, crowd, holds
from neurocores_tb.resnn.core_tests import ONE_STEP, PEAK_MS, ResnnTest
from neurocores_tb.resnn.forward_plan import holds_orders, saturating
from neurocores_tb.resnn.networks import Outline, chain, fullest, room, widest
from neurocores_tb.resnn.stimulus import any_basis

_UNIT_SCALE = 12.5  # the coefficient scale at which a total's code is its current's
_OPEN_CLAMP = tuple(CURRENT_UNIT * LEVEL.decode([LEVEL.min, LEVEL.max]))


class ForwardTest(ResnnTest):
    forward = True

    async def load(self, layers: Sequence[Layer], *, trace: bool = True) -> None:
        """Load the layers, and scramble some of the words that only the inverse DCT would read."""
        await super().load(layers, trace=trace)
        held, registers = self.bench.held(), self.bench.registers.registers
        unread = [
            each.address
            for path, each in registers.items()
            if path.startswith("layer[0].") and each.address not in held
        ]
        chosen = self.bench.rng.choice(unread, 3).tolist()
        await self.env.bus.write({each: self.bench.draw(0, WORD_MASK) for each in chosen})

    def coded(self, codes: ArrayLike, scale: float = _UNIT_SCALE, synapses: int = 1) -> Layer:
        """Return a layer with these coefficient codes [neuron, K], and the widest clamp."""
        table = np.array(codes, np.int64)
        weights = Compressed.from_codes(synapses, table, np.zeros(len(table)), scale)
        return Layer(weights, clamp=_OPEN_CLAMP, neuron=ONE_STEP)

    def driven(self, levels: ArrayLike, neuron: Neuron) -> Layer:
        """Return a layer whose currents have these `LEVEL` codes."""
        bias = TOTAL.decode(levels) * _UNIT_SCALE
        return replace(self.coded(np.zeros((len(bias), 1))), bias=bias, neuron=neuron)

    async def run_codes(self, times: Ints) -> None:
        """Run a sample of one input for each of these time codes."""
        await self.env.run([self.bench.sample([each]) for each in times])


class Orders(ForwardTest):
    """Each pass has fewer orders than LANES, as many, and more."""

    async def stimulus(self) -> None:
        build = self.bench.build
        for orders in sorted({1, build.lanes - 1, build.lanes, build.lanes + 1, 2 * build.lanes}):
            for rows in sorted({1, orders}):
                if holds_orders(build, orders, rows):
                    await self.load(self.bench.layers([Outline(orders, kept=orders, rows=rows)]))
                    await self.run_in_time(orders)


class Kernels(ForwardTest):
    """Spikes at each end of each part of the kernel's table, and times a bit away from silence."""

    async def stimulus(self) -> None:
        for base in (TimeBase(200, 2), TimeBase(200, 16), TimeBase(255, 250)):
            await self.load([replace(self.coded([[1]]), time_base=base, delays=1.0)])
            ends = TIME.encode((base.read_time - 1 - base.tau * np.r_[0, 1, 9]).clip(1), "a time")
            await self.run_codes(np.r_[np.add.outer(ends, [-1, 0, 1, 2]).ravel(), 0, SILENT])
        await self.load([replace(self.coded([[1]]), time_base=TimeBase(270, 14))])
        await self.run_codes(np.array(one_bit_off(SILENT)))


class KernelTable(ForwardTest):
    """Every entry of the kernel's table."""

    verilator_only = True

    async def stimulus(self) -> None:
        # A time code is a fine step of this kernel, and eight are a coarse one.
        await self.load([replace(self.coded([[1]]), time_base=TimeBase(20, 2))])
        await self.run_codes(TIME.code(20, "a time") - np.r_[:512, 512 : 9 * 512 : 8])


class KernelEdges(ForwardTest):
    """A spike falls one LSB before, and exactly on, a step of the kernel's table."""

    slow = True

    async def stimulus(self) -> None:
        rng = self.bench.rng
        for _ in range(8):
            base = TimeBase(128, float(np.exp(rng.uniform(np.log(2), np.log(250)))))
            layer = self.quantised(replace(self.coded([[1]]), time_base=base))
            assert layer.forward is not None
            time = rng.integers(SILENT, size=1)
            # Up to a quarter of tau, no two of its fine steps have the same kernel.
            edge = ELAPSED.code(self.bench.draw(1, 128) / 512, "an edge")
            origin = layer.forward.elapsed_origin + edge - int(layer.forward.elapsed(time)[0])
            for each in (origin - 1, origin):
                forward = replace(layer.forward, elapsed_origin=each)
                await self.load_codes(replace(layer, forward=forward))
                await self.run_codes(time)


class AnyCosines(ForwardTest):
    """The cosine table holds any values, so the spectrum reaches its top bits and saturates."""

    slow = True

    async def stimulus(self) -> None:
        build, rng = self.bench.build, self.bench.rng
        for turn in range(16):
            full = fullest(build, (1, 2, 3, 7)[turn % 4], 31)
            rich = replace(full, neurons=4, kept=full.kept if turn < 8 else size(rng, full.kept))
            outline = rich if self.fits(rich) else Outline()
            (drawn,) = self.bench.layers([outline])
            layer = self.quantised(replace(drawn, neuron=ONE_STEP))
            assert layer.forward is not None
            basis = any_basis(rng, layer.basis)
            shift = min(int(abs(layer.forward.codes).max()).bit_length() + turn % 3, MAX_SHIFT)
            forward = replace(layer.forward, basis=basis, shift=shift)
            await self.load_codes(replace(layer, basis=basis, forward=forward))
            await self.run_in_time(outline.synapses)


class Gains(ForwardTest):
    """Each shift, with codes and biases of every magnitude, and the largest total."""

    slow = True

    async def stimulus(self) -> None:
        build, rng = self.bench.build, self.bench.rng
        outline = Outline(neurons=min(build.neurons, 6))
        coef = Format(min(room(build, [outline]), build.coef_w))
        for shift in range(-2, MAX_SHIFT + 1):
            gain = rng.uniform(1, 1.25)
            scale = max(_UNIT_SCALE * gain / 2**shift, 2**-11, 2**-build.scale_frac)
            layer = self.coded(any_codes(rng, coef, outline.neurons)[:, None], scale)
            totals = any_codes(rng, Format(min(LEVEL.width + 2 + shift, 32)), outline.neurons)
            await self.load([replace(layer, bias=TOTAL.decode(totals) * scale)])
            await self.run([rng.uniform(60, 99)])
            # The totals whose levels, or whose currents, are rounded up beyond the largest.
            levels = [LEVEL.max + 0.5, *((LEVEL.max + 1) // gain + np.arange(-2, 3))]
            totals = np.floor(np.array(levels[: outline.neurons]) * 2.0**shift).astype(int)
            await self.load([replace(layer, bias=TOTAL.decode(totals) * scale)])
            await self.run([np.nan])
        inputs = 1024 if saturating(build) else build.longest_row
        coef = Format(min(room(build, [Outline(inputs)]), build.coef_w))
        for code, bias in [(coef.min, TOTAL.min), (coef.max, TOTAL.max), (-1, 0)]:
            layer = self.coded([[code]], 1 / 16, inputs)
            await self.load([replace(layer, bias=float(TOTAL.decode(bias)) / 16)])
            await self.run([PEAK_MS] * inputs)


class CountEdges(ForwardTest):
    """Currents and clamps lie where one LSB changes the count, for neurons of every magnitude."""

    slow = True

    async def stimulus(self) -> None:
        rng, levels = self.bench.rng, np.arange(LEVEL.min, LEVEL.max + 1)
        steps = [1, 2, *rng.integers(8, 60, 10).tolist()]
        neurons = [self.any_neuron(each) for each in steps]
        neurons += [
            Neuron(window_start=0, steps=COUNT.max),
            Neuron(window_start=0, threshold=-200, steps=COUNT.max),  # y climbs to its limit
            Neuron(window_start=0, threshold=137, d=-390, steps=20),
        ]
        for neuron in neurons:
            counts = narrow_counts(NarrowCodes.of(neuron), levels)
            edges = levels[:-1][np.diff(counts) != 0]
            edge = int(rng.choice(edges if len(edges) else levels[:-1]))
            others = rng.choice(np.r_[edges, edges + 1, 0], self.in_each_unit(4))
            chosen = [*np.repeat([edge, edge + 1, LEVEL.min, LEVEL.max], self.in_each_unit(1))]
            chosen += [*others]
            for at in range(0, len(chosen), self.bench.build.neurons):
                layer = self.driven(chosen[at : at + self.bench.build.neurons], neuron)
                await self.load([layer])
                await self.run([np.nan])
            await self.clamp_at(edge, neuron)

    async def clamp_at(self, edge: int, neuron: Neuron) -> None:
        """Either a current must be clamped to cross the edge, or it crosses if it is clamped."""
        distances = 1 << self.bench.rng.permutation(LEVEL.width - 1)[:3]
        around = LEVEL.saturate(np.r_[edge + distances, edge + 1 - distances])
        levels = self.bench.rng.permutation([edge, edge + 1, *around])[: self.bench.build.neurons]
        for ends in ([edge, edge + 1], [edge + 1, LEVEL.max], [LEVEL.min, edge]):
            clamp = tuple(CURRENT_UNIT * LEVEL.decode(ends))
            await self.load([replace(self.driven(levels, neuron), clamp=clamp)])
            await self.run([np.nan])

    def any_neuron(self, steps: int) -> Neuron:
        rng = self.bench.rng
        a, b = rng.uniform(-0.24, 0.24), rng.uniform(-2, 2)
        c, threshold, d = rng.uniform(-250, 0), rng.uniform(-40, 130), rng.uniform(-20, 60)
        return Neuron(a, b, c, d, threshold, window_start=0, steps=steps)


class ShortRelays(ForwardTest):
    """Counts of zero, of 255 and over the cap, and relayed times beyond both ends."""

    @classmethod
    def fits_in(cls, build: ResnnBuild) -> bool:
        return holds(*RELAYING)(build)

    async def stimulus(self) -> None:
        output = replace(self.coded([[1, 1]], synapses=2), time_base=TimeBase(270, 60))
        usual, restless = (
            Neuron(window_start=0, threshold=each, steps=COUNT.max) for each in (35, -200)
        )
        for relay in (Relay(90, -3, 2), Relay(10, -128, 9), Relay(200, 127, 9)):
            await self.load([replace(self.driven([0, 16000], usual), relay=relay), output])
            await self.run([np.nan])
        for cap in (254, 255, 256, 2**15):
            await self.load(
                [replace(self.driven([0, 0], restless), relay=Relay(0, 1, cap)), output]
            )
            await self.run([np.nan])


class Cycles(ForwardTest):
    """Many neurons, many orders, the widest layer and a relay take the cycles of the formula."""

    async def stimulus(self) -> None:
        build = self.bench.build
        busiest = Outline(neurons=min(build.neurons, 3 * crowd(build).neurons))
        row = Outline(min(build.longest_row, 40), kept=min(build.longest_row, 40))
        for outlines in ([busiest], [row], [widest(build)], chain(1, build.lanes + 1, 2)):
            if not self.fits(*outlines):
                continue
            layers = self.bench.layers(outlines)
            await self.load([replace(each, time_base=MILLISECONDS) for each in layers], trace=False)
            await self.expect_cycles()
