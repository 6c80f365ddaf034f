"""The tests that hold `nc_resnn` to the values of the thesis's own listings."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from neurocores.errors import InputError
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
from neurocores_tb.env.clock import fail
from neurocores_tb.env.test import ReplayTest
from neurocores_tb.resnn.core_tests import ResnnTest
from neurocores_tb.resnn.fitting import fit_precision, layer_case
from neurocores_tb.resnn.reference import BUNDLED, LayerCase, read_layers

# Of a current, as a share of the sum of its neuron's |weights|.
THESIS_TOLERANCE = 0.00025
MILLISECONDS_TOLERANCE = 0.001


class ReferenceTest(ResnnTest):
    def check_currents(
        self, where: str, case: LayerCase, result: np.void, expected: list[float], share: float
    ) -> None:
        currents = CURRENT.decode(result["trace"]["current"])
        bounds = share * np.abs(case.restored_weights).sum(axis=1)
        for neuron, (current, bound) in enumerate(zip(currents, bounds, strict=False)):
            if abs(current - expected[neuron]) > bound:
                wanted = f"{expected[neuron]:.5f} within {bound:.5f}"
                fail(f"{where}[{neuron}]: expected {wanted}, got {current:.5f}")

    def check_thesis(self, where: str, case: LayerCase, result: np.void) -> None:
        expected = case.restored
        self.check_currents(f"{where}, current", case, result, expected.current, THESIS_TOLERANCE)
        for neuron, count in enumerate(result["trace"]["count"][: case.neurons].tolist()):
            low, high = STABLE_CLAMP
            holds = expected.count_stable[neuron] and low <= expected.current[neuron] <= high
            if holds and abs(count - expected.count[neuron]) > 1:
                fail(f"{where}, count[{neuron}]: expected {expected.count[neuron]}, got {count}")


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


class Thesis841(ReferenceTest):
    """The thesis's 8-4-1 network, its hidden layer from the stored words of Table 5.3."""

    @classmethod
    def applies(cls, build: ResnnBuild) -> bool:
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
        self.check_thesis("Table 5.3", case, result)
        counts = result["trace"]["count"].tolist()
        self.logger.info(f"spike counts: hidden {counts[:-1]}, output {counts[-1]}")


def _replays(case: LayerCase) -> Iterator[tuple[Layer, list[float]]]:
    """The layer in each time base, with its input. Times count from about the first spike, so
    that any which lie within 255 ms of each other fit the core's."""
    origin = np.floor(min(case.input_times))
    times = [time - origin for time in case.input_times]
    if max(times) >= TIME.decode(TIME.max):
        raise InputError("input_times must lie within 255 ms of each other")
    # The folder has no counts in the millisecond base, so one step of the neuron will do.
    for base, neuron in [(THESIS, Neuron()), (MILLISECONDS, Neuron(steps=1))]:
        time_base = TimeBase(base.read_time - origin, base.tau)
        yield Layer(case.weights, case.delays, 0, time_base, OPEN_CLAMP, neuron), times


class ReplayLayers(ReferenceTest, ReplayTest):
    """layers.json: each current in both time bases, and each stable count within one spike."""

    sizes = ("SYNAPSES", "NEURONS", "WORDS", "COEF_W")

    @classmethod
    def fit(cls, folder: Path) -> ResnnBuild:
        cases = read_layers(folder)
        precision, builds = fit_precision(folder, cases), []
        for number, case in enumerate(cases, 1):
            with layer_case(folder, number):
                for layer, _ in _replays(case):
                    builds.append(ResnnModel(Network([layer], precision)).smallest_build().values())
        largest = {name: max(build[name] for build in builds) for name in builds[0]}
        return replace(ResnnBuild().with_values(largest), lanes=4)

    async def stimulus(self) -> None:
        for number, case in enumerate(read_layers(self.folder), 1):
            results = []
            for layer, times in _replays(case):
                await self.load([layer])
                results.append(await self.run(times))
            where, expected = f"layers.json, case {number}", case.restored.current_ms
            self.check_thesis(where, case, results[0])
            self.check_currents(
                f"{where}, current_ms", case, results[1], expected, MILLISECONDS_TOLERANCE
            )
