"""The testbench of `nc_idct`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from cocotb.triggers import RisingEdge

from neurocores.fixed import Ints
from neurocores.resnn.build import IdctBuild
from neurocores.resnn.formats import VALUE
from neurocores.resnn.idct import Basis, Coefficients, basis, integer_restore, quantise
from neurocores_tb.env.bench import Bench, Prediction
from neurocores_tb.env.clock import fail
from neurocores_tb.env.coverage import Bin, Point
from neurocores_tb.env.env import Env
from neurocores_tb.env.ports import Frame, Stream
from neurocores_tb.env.resets import sweep_resets
from neurocores_tb.env.stimulus import any_codes, size
from neurocores_tb.env.test import BenchTest, ReplayTest
from neurocores_tb.resnn.fitting import fit_precision, layer_case
from neurocores_tb.resnn.plan import shape_points
from neurocores_tb.resnn.reference import read_layers
from neurocores_tb.resnn.stimulus import CORNER_SHAPES, Shape, compressed
from neurocores_tb.toplevel import Configuration, Toplevel, Wave, WaveGroup

POINT, MEAN, COEF = range(3)  # the kinds of beat
TOLERANCE = 0.01  # of a restored value against a folder of vectors


@dataclass(frozen=True)
class Setup:
    tables: Basis
    base: int = 0  # where they start

    @property
    def synapses(self) -> int:
        return len(self.tables.cosines)


@dataclass(frozen=True)
class Pass:
    new_points: int
    lanes: int
    mean: int
    values: list[int]


def _saturates(build: IdctBuild) -> bool:
    """Whether the largest coefficient at the largest scale is too large for a value."""
    return build.coef.max * int(build.scale.decode(build.scale.max)) > VALUE.max >> VALUE.frac


FR, SHAPE = shape_points(lambda build, shape: shape.synapses <= build.synapses)

PASS = Point(
    "pass",
    "One vector restored at one group of points",
    (
        Bin("one point", lambda seen: seen.new_points == 1),
        Bin("every lane", lambda seen: seen.new_points == seen.lanes),
        Bin("the points of the pass before", lambda seen: seen.new_points == 0),
        Bin("no tail", lambda seen: seen.mean == 0),
        Bin("a positive tail", lambda seen: seen.mean > 0),
        Bin("a negative tail", lambda seen: seen.mean < 0),
        Bin("saturated high", lambda seen: VALUE.max in seen.values, _saturates),
        Bin("saturated low", lambda seen: VALUE.min in seen.values, _saturates),
    ),
)


class IdctBench(Bench[IdctBuild, Setup]):
    source = Stream("in_", ("kind", "point", "value", "scale"), signed=("value",))
    sink = Stream("out_", ("value",), signed=("value",))
    burst = 24

    _points: Sequence[int] = ()

    @property
    def latency(self) -> int:
        return 12 + self.build.lanes

    def tables(self, synapses: int) -> Setup:
        base = self.draw(0, self.build.synapses - synapses)
        return Setup(basis(synapses, self.build.precision), base)

    def random_setup(self) -> Setup:
        return self.tables(self.draw(1, self.build.synapses))

    async def configure(self, env: Env, setup: Setup) -> None:
        dut = env.dut
        dut.synapses.value, dut.table_base.value = setup.synapses, setup.base
        dut.dc_basis.value, dut.table_read.value = setup.tables.dc, 0
        dut.basis_sum_write.value = 0
        for write, table in [
            (dut.cosine_write, setup.tables.cosines),
            (dut.basis_sum_write, setup.tables.sums),
        ]:
            for address, entry in enumerate(table.tolist(), setup.base):
                write.value, dut.table_address.value, dut.table_wdata.value = 1, address, entry
                await RisingEdge(dut.clk)
            write.value = 0

    def frame(self, points: Sequence[int], codes: Ints, mean: int, scale: int) -> Frame:
        *coefs, final = codes.tolist()
        return (
            *((POINT, point, 0, 0) for point in points),
            (MEAN, 0, int(mean), 0),
            *((COEF, 0, code, 0) for code in coefs),
            (COEF, 0, final, scale),
        )

    def frames(self, coefficients: Coefficients, points: Sequence[int]) -> list[Frame]:
        """For each group of the points, a pass for each neuron."""
        lanes = self.build.lanes
        rows = list(enumerate(zip(coefficients.codes, coefficients.means, strict=True)))
        return [
            self.frame([] if row else points[at : at + lanes], codes, mean, coefficients.scale)
            for at in range(0, len(points), lanes)
            for row, (codes, mean) in rows
        ]

    def usual(self, kept: int, neurons: int = 1) -> Coefficients:
        shape, precision = Shape(self.setup.synapses, kept), self.build.precision
        bits = self.draw(2, precision.mean.width)
        return quantise(
            compressed(self.rng, shape, neurons, (-30, 50), precision, bits=bits), precision
        )

    def random_frames(self, count: int) -> list[Frame]:
        frames: list[Frame] = []
        while len(frames) < count:
            kept, neurons = size(self.rng, self.setup.synapses), self.draw(1, 2)
            wild = Coefficients(
                any_codes(self.rng, self.build.coef, neurons * kept).reshape(neurons, kept),
                any_codes(self.rng, self.build.mean, neurons),
                int(any_codes(self.rng, self.build.scale, 1)[0]),
            )
            points = self.rng.integers(0, self.setup.synapses, self.draw(1, self.build.lanes))
            usual = self.usual(kept, neurons)
            frames += self.frames(usual if self.draw(0, 1) else wild, points.tolist())
        return frames[:count]

    def predict(self, frame: Frame) -> Prediction:
        new_points = [point for kind, point, _, _ in frame if kind == POINT]
        mean, *codes = (value for kind, _, value, _ in frame if kind != POINT)
        cycles = max(len(frame), len(self._points))
        self._points = new_points or self._points
        coefficients = Coefficients(np.array([codes]), np.array([mean]), frame[-1][-1])
        restored = integer_restore(coefficients, self.setup.tables, self.build.precision)
        values = restored[0, self._points].tolist()
        shape = Shape(self.setup.synapses, len(codes))
        seen = Pass(len(new_points), self.build.lanes, mean, values)
        covers = [(FR, shape), (SHAPE, shape), (PASS, seen)]
        return Prediction(tuple((value,) for value in values), cycles, covers)


class Shapes(BenchTest):
    """Each reduction and each corner of N and K that the build holds, and its own largest."""

    bench: IdctBench

    async def stimulus(self) -> None:
        most = self.bench.build.synapses
        for shape in (*CORNER_SHAPES, Shape(most, most)):
            if shape.synapses <= most:
                await self.env.load(self.bench.tables(shape.synapses))
                inner = self.bench.rng.permutation(shape.synapses)[:30].tolist()
                points = [0, shape.synapses // 2, shape.synapses - 1, *inner]
                await self.env.run(self.bench.frames(self.bench.usual(shape.kept), points))


class Extremes(BenchTest):
    """The largest coefficients, means, scale and table entries: nothing wraps."""

    bench: IdctBench

    async def stimulus(self) -> None:
        build = self.bench.build
        widest = self.bench.tables(build.synapses)
        full = np.full(build.synapses, build.cosine.max)
        stuffed = Basis(build.cosine.max, full, np.full_like(full, build.basis_sum.min))
        for setup in (self.bench.tables(1), widest, replace(widest, tables=stuffed)):
            await self.env.load(setup)
            ends = [build.coef.max, build.coef.min] * 2
            codes = np.repeat(np.array(ends)[:, None], setup.synapses, axis=1)
            means = np.array([build.mean.min, build.mean.max, 0, 0])
            for scale, points in [(build.scale.max, [0]), (1, [0] * build.lanes)]:
                await self.env.run(self.bench.frames(Coefficients(codes, means, scale), points))


class ResetSweep(BenchTest):
    """A reset in each cycle of two passes leaves nothing of them behind."""

    bench: IdctBench

    async def stimulus(self) -> None:
        synapses = min(self.bench.build.synapses, 3)
        await self.env.load(self.bench.tables(synapses))
        points = range(min(synapses, self.bench.build.lanes))
        await sweep_resets(self.env, self.bench.frames(self.bench.usual(synapses, 2), points))


class ReplayRestored(ReplayTest):
    """layers.json: each restored weight and delay is met within 0.01."""

    bench: IdctBench
    sizes = ("SYNAPSES", "COEF_W")

    @classmethod
    def fit(cls, folder: Path) -> IdctBuild:
        cases = read_layers(folder)
        precision = fit_precision(folder, cases)
        synapses = max(case.synapses for case in cases)
        return IdctBuild(synapses=synapses, lanes=8).with_values(precision.values())

    async def stimulus(self) -> None:
        precision, lanes = self.bench.build.precision, self.bench.build.lanes
        for number, case in enumerate(read_layers(self.folder), 1):
            await self.env.load(self.bench.tables(case.synapses))
            for name, stored, expected in [
                ("restored_weights", case.weights, case.restored_weights),
                ("restored_delays", case.delays, case.restored_delays),
            ]:
                with layer_case(self.folder, number):
                    coefficients = quantise(stored, precision)
                results = await self.env.run(self.bench.frames(coefficients, range(case.synapses)))
                for at, result in enumerate(results):
                    group, neuron = divmod(at, case.neurons)
                    for n, value in enumerate(VALUE.decode(result).ravel(), group * lanes):
                        if abs(value - expected[neuron][n]) > TOLERANCE:
                            where = f"layers.json, case {number}, {name}[{neuron}][{n}]"
                            fail(f"{where}: expected {expected[neuron][n]}, got {value:.4f}")


WAVES = WaveGroup(
    "inverse DCT",
    (
        Wave("in_valid"),
        Wave("in_ready"),
        Wave("in_kind"),
        Wave("in_point"),
        Wave("in_value", "signed"),
        Wave("in_last"),
        Wave("g_lane[0].u_lane.basis_q", "signed"),
        Wave("g_lane[0].u_lane.sum", "signed"),
        Wave("out_valid"),
        Wave("out_value", "signed", VALUE.frac, analog=True),
    ),
)

NC_IDCT = Toplevel(
    name="nc_idct",
    summary="tail restoration and inverse DCT",
    language="SystemVerilog",
    core_file="resnn/nc_resnn.core",
    build=IdctBuild(),
    matrix=(
        Configuration(
            IdctBuild(synapses=1, lanes=1, coef_w=2, mean_frac=0, basis_frac=8, scale_frac=8)
        ),
        Configuration(
            IdctBuild(synapses=64, lanes=7, coef_w=22, mean_frac=8, basis_frac=20, scale_frac=24)
        ),
        Configuration(IdctBuild(synapses=1024, lanes=16), large=True),
    ),
    bench=IdctBench,
    own_tests=(Shapes, Extremes, ResetSweep),
    own_plan=(FR, SHAPE, PASS),
    waves=(WAVES,),
    replay=ReplayRestored,
)
