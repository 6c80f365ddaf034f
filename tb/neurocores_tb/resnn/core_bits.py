# SPDX-License-Identifier: Apache-2.0
"""Tests of `nc_resnn` in which every bit of its arithmetic reaches a result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from neurocores.fixed import Format, Ints, round_shift
from neurocores.resnn import THESIS, Compressed, Layer, Neuron, Relay, ResnnBuild, TimeBase
from neurocores.resnn.formats import CONSTANT, CURRENT, SILENT, STATE, STEP, TIME, VALUE
from neurocores.resnn.idct import Axis, Basis, integer_restore
from neurocores.resnn.layer import OPEN_CLAMP
from neurocores.resnn.narrow_neuron import COUNT
from neurocores.resnn.network import IntegerLayer
from neurocores.resnn.neuron import NeuronCodes, integer_counts, plain_states
from neurocores_tb.env import MAX_STALL, any_codes, one_bit_off, size
from neurocores_tb.resnn.core_plan import RELAYING, crowd, holds
from neurocores_tb.resnn.core_tests import ONE_STEP, ResnnTest
from neurocores_tb.resnn.networks import Outline, chain, fullest, room
from neurocores_tb.resnn.stimulus import any_basis

_SETTINGS = {"a": CONSTANT, "b": CONSTANT, "c": STATE, "d": STATE, "threshold": STATE}
# With these currents, one LSB more or less changes the count four times in five.
_CHAOTIC = (
    (Neuron(0.8, 1.6, -55.4, 1.4, threshold=-40, window_start=0, steps=250), -409),
    (Neuron(1.7, 0.6, -119.8, 10.2, threshold=30, window_start=0, steps=250), -334),
)


def _count(neuron: NeuronCodes, current: int) -> int:
    return int(integer_counts(neuron, np.array([current]))[0])


def _edge(count: Callable[[int], int], low: int, high: int) -> tuple[int, int]:
    """Bisect between two codes with different counts, down to two adjacent such codes."""
    first = count(low)
    while abs(high - low) > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if count(middle) == first else (low, middle)
    return low, high


class BitsTest(ResnnTest):
    slow = True

    def any_value(self, form: Format) -> float:
        return float(form.decode(any_codes(self.bench.rng, form, 1)[0]))

    def any_neuron(self) -> Neuron:
        settings = {name: self.any_value(form) for name, form in _SETTINGS.items()}
        start, stop = (size(self.bench.rng, limit) for limit in (3, STEP.max))
        return Neuron(**settings, window_start=start - 1, window_stop=stop, steps=10)

    def stored(self, outline: Outline, kept: int, limit: float) -> Compressed:
        """Return random codes and means, scaled so that the largest code is about `limit`."""
        build, rng = self.bench.build, self.bench.rng
        bits = min(room(build, [outline]), build.mean.width)
        coef, mean = Format(min(bits, build.coef_w)), Format(bits, build.mean_frac)
        codes = rng.integers(coef.min, coef.max, (outline.neurons, kept), endpoint=True)
        means = mean.decode(rng.integers(mean.min, mean.max, outline.neurons, endpoint=True))
        top = np.ldexp(limit / -coef.min, build.scale_frac).clip(2, build.scale.max)
        scale = float(build.scale.decode(self.bench.draw(int(top) // 2, int(top))))
        tails = means * scale * (outline.synapses - kept)
        return Compressed.from_codes(outline.synapses, codes, tails, scale, outline.rows)


class AnyCodes(BitsTest):
    """Coefficients, scales, delays, time bases, biases, clamps and neurons of every magnitude."""

    slow = False

    async def stimulus(self) -> None:
        build, rng = self.bench.build, self.bench.rng
        for turn in range(12):
            self.env.stall(sink=MAX_STALL if turn % 4 == 0 else 0)
            full = fullest(build, (1, 3, 2, 5, 1, 7)[turn % 6], 15)
            kept = self.bench.draw(1, full.kept) if turn > 5 else full.kept
            neurons = 1 + turn % 2 if build.serial else 2
            rich = replace(full, neurons=neurons, kept=kept, kept_delays=0 if turn % 3 else kept)
            outline = rich if self.fits(rich) else Outline()
            tau = float(np.exp(rng.uniform(np.log(0.4), np.log(2000))))
            read_time = rng.uniform(-1000, 2000)
            # Spikes arrive while the kernel still gives them a weight.
            lead = min(4 * tau, 700)
            delays: Compressed | float = read_time - rng.uniform(0, lead) - 255
            if outline.kept_delays:
                delays = self.stored(outline, outline.kept_delays, lead)
                read_time = 255 + lead
            low, high = sorted(self.any_value(CURRENT) for _ in range(2))
            layer = Layer(
                self.stored(outline, outline.kept, 2 * VALUE.decode(VALUE.max) / 4 ** (turn % 4)),
                delays,
                bias=[self.any_value(CURRENT) for _ in range(outline.neurons)],
                time_base=TimeBase(read_time, tau),
                clamp=(low, high) if turn % 2 else OPEN_CLAMP,
                neuron=self.any_neuron(),
            )
            await self.load([layer])
            for _ in range(1 if build.serial else 2):
                await self.run(255 - rng.uniform(0, min(lead, 255), outline.synapses))


class AnyTables(BitsTest):
    """The basis tables hold any values, so the sums reach their top bits and saturate."""

    async def stimulus(self) -> None:
        build, rng = self.bench.build, self.bench.rng
        for turn in range(4 if build.serial else 16):
            full = fullest(build, (1, 2, 3, 7)[turn % 4], 15)
            kept = full.kept if turn < 8 else size(rng, full.kept)
            rich = replace(full, neurons=2 if turn % 4 else 5, kept=kept)
            outline = rich if self.fits(rich) else Outline()
            # A scale this small leaves a saturated point within the range of a weight.
            weights = self.stored(outline, outline.kept, 2 ** rng.uniform(0, 5))
            layer = self.quantised(Layer(weights, neuron=ONE_STEP))
            await self.run_with(layer, any_basis(rng, layer.basis))
        await self.saturate()

    async def saturate(self) -> None:
        """Give every term of the first point its largest size, and the same sign."""
        build = self.bench.build
        outline = replace(fullest(build, 1, 15), neurons=2)
        if room(build, [outline]) < build.mean.width:
            return
        length, top = outline.synapses, build.cosine.max
        layer = self.quantised(Layer(self.stored(outline, length, 1), neuron=ONE_STEP))
        codes = np.repeat([[build.coef.min], [build.coef.max]], length, axis=1)
        weights = replace(layer.weights, codes=codes, means=np.r_[build.mean.max, build.mean.min])
        columns = Axis(top, np.full(length, top), np.full(length, build.basis_sum.min))
        await self.run_with(replace(layer, weights=weights), replace(layer.basis, columns=columns))

    async def run_with(self, layer: IntegerLayer, basis: Basis) -> None:
        restored = integer_restore(layer.weights, basis)
        await self.load_codes(replace(layer, basis=basis, restored_weights=restored))
        await self.run_in_time(layer.source.synapses)


class AnyRelays(BitsTest):
    """Origins, slopes, caps and counts of every magnitude give the exact time of a spike."""

    forward = None

    @classmethod
    def fits_in(cls, build: ResnnBuild) -> bool:
        return holds(*chain(1, 1, 1))(build)

    async def stimulus(self) -> None:
        build, rng = self.bench.build, self.bench.rng
        max_steps = 7 if build.serial else COUNT.max
        for turn in range(4 if build.serial else 16):
            steps = size(rng, max_steps)
            cap = size(rng, STEP.max if turn % 2 else steps)
            origin, target = TIME.decode(rng.integers(SILENT, size=2))
            slope = float(np.clip((target - origin) / min(steps, cap), -127, 127))
            await self.relay(steps, Relay(origin, slope, cap))
        # Times that are too late by each power of two, as 3 * 85.34 ms is just over the range.
        for bit in range((COUNT.max // 3).bit_length()):
            await self.relay(3 << bit, Relay(rng.uniform(0, 200), 85.34, STEP.max))

    async def relay(self, count: int, relay: Relay) -> None:
        restless = Neuron(threshold=-200, window_start=0, steps=count)  # a spike every step
        hidden = replace(self.biased([0], restless), relay=relay)
        (time,) = TIME.decode(self.quantised(hidden).relay(np.array([count])))
        # The spike meets the kernel where it is steep.
        weights = Compressed.from_codes(1, np.array([[1]]), np.zeros(1), 50.0)
        output = Layer(weights, 0.0, time_base=TimeBase(time + 0.25, 2), neuron=ONE_STEP)
        await self.load([hidden, output])
        await self.run([np.nan])


class AnyNeurons(BitsTest):
    """Every slot of every unit runs neurons and currents that drive v and u to their limits."""

    verilator_only = True

    async def stimulus(self) -> None:
        rng = self.bench.rng
        for turn in range(6 if self.bench.build.serial else 12):
            settings = {
                name: float(form.decode(rng.integers(form.min, form.max) >> rng.integers(3)))
                for name, form in _SETTINGS.items()
            }
            neuron = Neuron(**settings, window_start=0, window_stop=STEP.max, steps=20 + turn)
            codes = rng.integers(
                CURRENT.min, CURRENT.max, self.in_each_unit(self.bench.build.slots)
            )
            currents = CURRENT.decode(codes >> rng.integers(8, size=len(codes))).tolist()
            await self.load([replace(self.biased(currents, neuron), clamp=OPEN_CLAMP)], trace=False)
            await self.run([np.nan])


class Edges(BitsTest):
    """Two neurons that differ by one LSB of a setting give different counts, for each setting.

    A count hides small errors in v and u, unless v meets the threshold this narrowly.
    """

    async def stimulus(self) -> None:
        for name in [*_SETTINGS, "threshold", "threshold"]:
            for draw in (self.usual_neuron, self.any_neuron):
                await self.straddle(name, draw)

    def usual_neuron(self) -> Neuron:
        a, b, c, d, threshold = self.bench.rng.uniform([0, -1, -70, 0, 0], [1, 1, -45, 9, 40])
        return Neuron(a, b, c, d, threshold, window_start=0, steps=12)

    async def straddle(self, name: str, draw: Callable[[], Neuron]) -> None:
        form = _SETTINGS[name]

        def count(code: int) -> int:
            return _count(replace(neuron.codes(), **{name: code}), current)

        while True:
            neuron, current = draw(), CURRENT.code(self.bench.rng.uniform(20, 250), "I")
            low, high = (getattr(each.codes(), name) for each in (neuron, draw()))
            if count(low) != count(high):
                break
        for code in _edge(count, low, high):
            setting: dict[str, Any] = {name: float(form.decode(code))}
            tuned = replace(neuron, **setting)
            currents = CURRENT.decode([current] * self.in_each_unit(1)).tolist()
            await self.load([self.biased(currents, tuned)], trace=False)
            await self.run([np.nan])


class Chaos(BitsTest):
    """Where Euler's method is chaotic, an error in any step's LSB changes the count."""

    async def stimulus(self) -> None:
        neurons = self.in_each_unit(self.bench.build.slots)
        for neuron, current in _CHAOTIC:
            layer = self.biased((current + self.bench.rng.random(neurons)).tolist(), neuron)
            await self.load([replace(layer, clamp=OPEN_CLAMP)], trace=False)
            await self.run([np.nan])


class Ties(BitsTest):
    """The products b v and a (b v - u) lie on a tie, so that their lowest bits decide the rounding.

    One step of current makes the neuron spike, after which c and d give v and u any value.
    """

    verilator_only = True
    kick = 2000  # the current, which takes v to about 930
    ceiling = 800  # a threshold under that

    @classmethod
    def fits_in(cls, build: ResnnBuild) -> bool:
        return not build.serial

    async def stimulus(self) -> None:
        currents = [self.kick] * self.in_each_unit(1)
        for turn in range(24):
            neuron = self.tied_neuron(b_under=turn % 2, a_under=turn // 2 % 2)
            for threshold in (neuron.threshold, neuron.threshold + float(STATE.decode(1))):
                layer = self.biased(currents, replace(neuron, threshold=threshold))
                await self.load([replace(layer, clamp=OPEN_CLAMP)], trace=False)
                await self.run([np.nan])

    def tied_neuron(self, b_under: int, a_under: int) -> Neuron:
        """Return such a neuron, whose v exactly meets the threshold in its last step."""
        while True:
            c, gap = (STATE.code(self.bench.rng.uniform(-70, 70), "v") | 1 for _ in range(2))
            b = self.factor(c, CONSTANT.frac, b_under)
            a = self.factor(gap, CONSTANT.frac + 1, a_under)
            codes = NeuronCodes(a, b, c, 0, STATE.code(self.ceiling, "v"), 0, 1, steps=8)
            _, u_at_spike = self.states(codes)[1]
            d = int(round_shift(np.array(b * c), CONSTANT.frac)) - gap - u_at_spike
            *earlier, last = (v for v, _ in self.states(replace(codes, d=d))[2:])
            if max(earlier) < last < codes.threshold:
                found = zip(_SETTINGS.items(), (a, b, c, d, last), strict=True)
                settings = {name: float(form.decode(code)) for (name, form), code in found}
                return Neuron(**settings, window_start=0, window_stop=1, steps=codes.steps)

    def factor(self, odd: int, shift: int, under: int) -> int:
        """Return a constant whose product with `odd` is `under` below a tie of this rounding."""
        modulus = 1 << shift
        low = (modulus // 2 - under) * pow(odd, -1, modulus) % modulus
        return low + modulus * self.bench.draw(CONSTANT.min >> shift, CONSTANT.max >> shift)

    def states(self, neuron: NeuronCodes) -> list[tuple[int, int]]:
        return list(plain_states(neuron, CURRENT.code(self.kick, "I")))


class ClampEdges(BitsTest):
    """Each clamp lies where one LSB changes the count, and currents lie at every distance."""

    async def stimulus(self) -> None:
        build = self.bench.build
        for _ in range(2 if build.serial else 8):
            neuron = Neuron(threshold=self.bench.rng.uniform(0, 40), window_start=0, steps=8)
            below, above = _edge(partial(_count, neuron.codes()), 0, CURRENT.code(255, "I"))
            # Each clamp on each side of the edge, with currents on both sides of the clamp.
            for limit in (below, above):
                for low, high in ((limit, CURRENT.max), (CURRENT.min, limit)):
                    distances = 1 << self.bench.rng.permutation(16)[:3]
                    currents = self.bench.rng.permutation(limit + np.r_[distances, -distances])
                    await self.clamp(currents, low, high, neuron)
        # The bits above any edge: a clamp with only one of them set is far from a clamp of zero.
        neuron = Neuron(window_start=0, steps=3)
        for bit in range(CURRENT.code(256, "I").bit_length() - 1, CURRENT.width - 1):
            await self.clamp(np.array([0]), 1 << bit, CURRENT.max, neuron)
            await self.clamp(np.array([CURRENT.max, 1]), CURRENT.min, 1 << bit, neuron)

    async def clamp(self, currents: Ints, low: int, high: int, neuron: Neuron) -> None:
        layer = self.biased(CURRENT.decode(currents[: self.bench.build.neurons]).tolist(), neuron)
        await self.load([replace(layer, clamp=tuple(CURRENT.decode([low, high])))])
        await self.run([np.nan])


class Windows(BitsTest):
    """Each bit of the step at which the current starts, and at which it stops."""

    async def stimulus(self) -> None:
        neuron = Neuron(window_start=0, window_stop=STEP.max, steps=3)
        for bit in range(STEP.width):
            for start, stop in ((1 << bit, STEP.max), (0, 1 << bit)):
                windowed = replace(neuron, window_start=start, window_stop=stop)
                await self.load([self.biased([250], windowed)], trace=False)
                await self.run([np.nan])


class Stalled(BitsTest):
    """Wide words and high DCT orders are stalled in each pipeline stage.

    A stall finds the pipeline at the same beat of a neuron each time, so it takes many shapes.
    """

    verilator_only = True

    @classmethod
    def fits_in(cls, build: ResnnBuild) -> bool:
        return holds(crowd(build))(build) and not build.serial and build.lanes <= 3

    async def stimulus(self) -> None:
        build = self.bench.build
        neurons = min(build.neurons, crowd(build).neurons + 14)  # enough to fill the pipeline
        for turn in range(20):
            full = fullest(build, (1, 2, 3, 5)[turn % 4], 15)
            kept = turn % min(full.kept, 11) + 1
            outline = replace(full, neurons=neurons, kept=kept)
            outline = replace(outline, kept_delays=0 if turn % 3 else kept // 2)
            if self.fits(outline):
                await self.hold_up(outline)

    async def hold_up(self, outline: Outline) -> None:
        delays = self.stored(outline, outline.kept_delays, 8) if outline.kept_delays else 0.0
        layer = Layer(self.stored(outline, outline.kept, 200), delays)
        build = self.bench.build
        for spikes in range(1, min(outline.synapses, 3) + 1):
            groups = -(-spikes // build.lanes)
            beats = spikes + groups * (
                outline.kept + outline.kept_delays + 2
            )  # of a neuron, at most
            # The first neuron is still running when every slot has been filled.
            neuron = Neuron(window_start=0, steps=build.units * (beats + 1) + 4)
            await self.load([replace(layer, neuron=neuron)])
            await self.run_in_time(spikes)


class NearSilence(BitsTest):
    """A time one bit away from the "no spike" code is still a spike."""

    async def stimulus(self) -> None:
        (layer,) = self.bench.layers([Outline(min(self.bench.build.longest_row, 2))])
        await self.load([replace(layer, time_base=THESIS, neuron=Neuron(steps=1))])
        samples = (self.bench.sample([time] * layer.synapses) for time in one_bit_off(SILENT))
        await self.env.run(list(samples))


class LongRun(BitsTest):
    """The step count, the spike count and the relay cap all work above 2^15."""

    verilator_only = True

    @classmethod
    def fits_in(cls, build: ResnnBuild) -> bool:
        return holds(*RELAYING)(build) and not build.serial and build.lanes <= 3

    async def stimulus(self) -> None:
        start, cap = self.bench.draw(2**9, 2**10), 2**15 + self.bench.draw(0, 4)
        # From its first spike on, it spikes at every step. The weaker current starts late enough
        # for a count just under 2^15, in which nearly every bit is set.
        neuron = Neuron(c=40, window_start=start, window_stop=STEP.max, steps=start + 2**15 + 9)
        hidden = replace(self.biased([5, 200], neuron), relay=Relay(0, 2**-8, cap))
        _, output = self.bench.layers(RELAYING)
        await self.load([hidden, replace(output, time_base=THESIS)])
        await self.run([np.nan])
