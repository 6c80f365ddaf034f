# SPDX-License-Identifier: Apache-2.0
"""The tests that compare `nc_resnn` with the values of the thesis's own listings."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from neurocores.core import Records
from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.resnn import (
    MILLISECONDS,
    THESIS,
    Layer,
    Network,
    Neuron,
    Relay,
    ResnnBuild,
    ResnnModel,
    TimeBase,
    compress,
)
from neurocores.resnn.formats import CURRENT, TIME
from neurocores.resnn.layer import OPEN_CLAMP, STABLE_CLAMP
from neurocores_tb.env import ReplayTest, fail
from neurocores_tb.resnn.core_tests import ResnnTest
from neurocores_tb.resnn.fitting import fit_precision, layer_case, weight_gain
from neurocores_tb.resnn.reference import BUNDLED, LayerCase, read_layers

# The tolerance of a current, as a fraction of the sum of its neuron's |weights|.
THESIS_TOLERANCE = 0.00025
MILLISECONDS_TOLERANCE = 0.001

_ONE_STEP = Neuron(steps=1)  # enough where only the current is checked


def _check_currents(
    where: str, case: LayerCase, currents: Reals, expected: list[float], share: float
) -> None:
    bounds = share * np.abs(case.restored_weights).sum(axis=1)
    for neuron, (current, bound) in enumerate(zip(currents, bounds, strict=True)):
        if abs(current - expected[neuron]) > bound:
            wanted = f"{expected[neuron]:.7g} within {bound:.3g}"
            fail(f"{where}[{neuron}]: expected {wanted}, got {current:.7g}")


def _held_counts(case: LayerCase) -> dict[int, int]:
    """Return, by neuron, the counts flagged stable whose current keeps Euler's method stable."""
    low, high = STABLE_CLAMP
    expected = case.restored
    return {
        neuron: count
        for neuron, count in enumerate(expected.count)
        if expected.count_stable[neuron] and low <= expected.current[neuron] <= high
    }


def _check_counts(where: str, case: LayerCase, counts: Ints) -> None:
    for neuron, expected in _held_counts(case).items():
        if abs(int(counts[neuron]) - expected) > 1:
            fail(f"{where}[{neuron}]: expected {expected}, got {counts[neuron]}")


def _table_5_2() -> LayerCase:
    return next(case for case in read_layers(BUNDLED) if case.kind == "table_5_2")


def _thesis_layers() -> list[Layer]:
    case = _table_5_2()
    # The listing passes on f / 10 ms, and at these rates f is about the count.
    relay = Relay(origin=0, slope=0.1, cap=1000)
    hidden = Layer(case.weights, case.delays, time_base=THESIS, clamp=OPEN_CLAMP, relay=relay)
    # The thesis gives no output neuron. This one is in the ranges of its listing.
    weights, delays = compress([60, 90, 75, 55], fr=1), compress([15, 30, 45, 20], fr=1)
    return [hidden, Layer(weights, delays, time_base=THESIS, clamp=OPEN_CLAMP)]


class Thesis841(ResnnTest):
    """The thesis's 8-4-1 network, its hidden layer from the stored words of Table 5.3."""

    @classmethod
    def fits_in(cls, build: ResnnBuild) -> bool:
        usual = ResnnBuild()
        fractions = ("mean_frac", "basis_frac", "scale_frac")
        try:
            ResnnModel(Network(_thesis_layers(), build)).check_fit(build)
        except InputError:
            return False
        return all(getattr(build, name) >= getattr(usual, name) for name in fractions)

    async def stimulus(self) -> None:
        case = _table_5_2()
        await self.load(_thesis_layers())
        result = await self.run(case.input_times)
        hidden = result["trace"][: case.neurons]
        currents, expected = CURRENT.decode(hidden["current"]), case.restored.current
        _check_currents("Table 5.3, current", case, currents, expected, THESIS_TOLERANCE)
        _check_counts("Table 5.3, count", case, hidden["count"])
        counts = result["trace"]["count"].tolist()
        self.logger.info(f"spike counts: hidden {counts[:-1]}, output {counts[-1]}")


def _times(case: LayerCase) -> tuple[float, Reals]:
    """Return an origin near the first spike, and the spike times relative to it."""
    origin = float(np.floor(min(case.input_times)))
    times = np.array(case.input_times) - origin
    if times.max() >= TIME.decode(TIME.max):
        raise InputError("input_times must lie within 255 ms of each other")
    return origin, times


def _layer(case: LayerCase, base: TimeBase, gain: int = 1, neuron: Neuron = _ONE_STEP) -> Layer:
    origin, _ = _times(case)
    stored = case.weights
    weights = replace(stored, tail_sums=stored.tail_sums * gain, scale=stored.scale * gain)
    time_base = TimeBase(base.read_time - origin, base.tau)
    return Layer(weights, case.delays, 0, time_base, OPEN_CLAMP, neuron)


class ReplayLayers(ResnnTest, ReplayTest):
    """layers.json: each current in both time bases, and each stable count within one spike."""

    sizes = ("SYNAPSES", "NEURONS", "WORDS", "COEF_W")

    @classmethod
    def fit(cls, folder: Path) -> ResnnBuild:
        cases = read_layers(folder)
        precision, builds = fit_precision(folder, cases), []
        for number, case in enumerate(cases, 1):
            with layer_case(folder, number):
                for base in (THESIS, MILLISECONDS):
                    network = Network([_layer(case, base, weight_gain(case))], precision)
                    builds.append(ResnnModel(network).smallest_build().values())
        largest = {name: max(build[name] for build in builds) for name in builds[0]}
        return replace(ResnnBuild().with_values(largest), lanes=4)

    async def stimulus(self) -> None:
        for number, case in enumerate(read_layers(self.folder), 1):
            where, expected, gain = f"layers.json, case {number}", case.restored, weight_gain(case)
            neuron = Neuron() if _held_counts(case) else _ONE_STEP
            thesis = await self.trace(case, _layer(case, THESIS, neuron=neuron))
            counts = thesis["count"]
            if gain > 1:
                thesis = await self.trace(case, _layer(case, THESIS, gain))
            ms = await self.trace(case, _layer(case, MILLISECONDS, gain))
            for name, trace, currents, share in [
                ("current", thesis, expected.current, THESIS_TOLERANCE),
                ("current_ms", ms, expected.current_ms, MILLISECONDS_TOLERANCE),
            ]:
                actual = CURRENT.decode(trace["current"]) / gain
                _check_currents(f"{where}, {name}", case, actual, currents, share)
            _check_counts(f"{where}, count", case, counts)

    async def trace(self, case: LayerCase, layer: Layer) -> Records:
        await self.load([layer])
        _, times = _times(case)
        return np.asarray((await self.run(times))["trace"])
