# SPDX-License-Identifier: Apache-2.0
"""The testbench of `nc_idct`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from cocotb.triggers import RisingEdge

from neurocores.fixed import Ints
from neurocores.resnn.build import IdctBuild
from neurocores.resnn.formats import MAX_SYNAPSES, VALUE
from neurocores.resnn.idct import Axis, Basis, Coefficients, basis, integer_restore, quantise
from neurocores.rtl import RTL_DIR
from neurocores_tb.env import (
    Bench,
    BenchTest,
    Bin,
    Configuration,
    Frame,
    Point,
    Prediction,
    ReplayTest,
    Stages,
    Stream,
    Toplevel,
    Wave,
    WaveGroup,
    any_codes,
    fail,
    size,
    sweep_resets,
)
from neurocores_tb.resnn.fitting import fit_precision, layer_case
from neurocores_tb.resnn.plan import shape_points
from neurocores_tb.resnn.probes import idct_probes
from neurocores_tb.resnn.reference import read_layers
from neurocores_tb.resnn.stages import COEF, MEAN, POINT, Pass, StageValues, add_idct
from neurocores_tb.resnn.stimulus import CORNER_SHAPES, Shape, compressed

TOLERANCE = 0.01  # of a restored value against a folder of vectors


@dataclass(frozen=True)
class IdctConfig:
    tables: Basis
    base: int = 0  # the tables' start address

    @property
    def synapses(self) -> int:
        return self.rows * self.columns

    @property
    def rows(self) -> int:
        return len(self.tables.rows)

    @property
    def columns(self) -> int:
        return len(self.tables.columns)


@dataclass(frozen=True)
class IdctPass:
    new_points: int
    lanes: int
    mean: int
    values: list[int]


def _saturates(build: IdctBuild) -> bool:
    """Return whether the largest coefficient at the largest scale is too large for a value."""
    return build.coef.max * int(build.scale.decode(build.scale.max)) > VALUE.max >> VALUE.frac


def _holds(build: IdctBuild, shape: Shape) -> bool:
    return shape.columns <= build.synapses and shape.rows <= build.rows


def _largest(build: IdctBuild) -> Shape:
    columns = min(build.synapses, MAX_SYNAPSES // build.rows)
    return Shape(build.rows * columns, build.rows * columns, build.rows)


SHAPES = shape_points(_holds)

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


class IdctBench(Bench[IdctBuild, IdctConfig]):
    source = Stream("in_", ("kind", "row", "point", "value", "scale"), signed=("value",))
    sink = Stream("out_", ("value",), signed=("value",))
    burst = 24

    _points: Sequence[int] = ()
    _flushed = True  # of the beats that a reset leaves in the pipeline

    @property
    def latency(self) -> int:
        return (13 if self.build.rows == 1 else 16) + self.build.lanes

    def tables(self, columns: int, rows: int = 1) -> IdctConfig:
        base = self.draw(0, self.build.synapses - columns)
        return IdctConfig(basis(rows * columns, self.build.precision, rows), base)

    def random_config(self) -> IdctConfig:
        rows = size(self.rng, self.build.rows)
        return self.tables(self.draw(1, min(self.build.synapses, MAX_SYNAPSES // rows)), rows)

    async def configure(self, dut: Any, config: IdctConfig) -> None:
        rows, columns = config.tables.rows, config.tables.columns
        dut.synapses.value, dut.dc_basis.value = len(columns), columns.dc
        dut.rows.value, dut.row_dc_basis.value = len(rows), rows.dc if len(rows) > 1 else 0
        dut.table_base.value, dut.table_read.value, dut.basis_sum_write.value = config.base, 0, 0
        for of_rows, (axis, base) in enumerate([(columns, config.base), (rows, 0)][: len(rows)]):
            dut.table_rows.value = of_rows
            for write, table in [
                (dut.cosine_write, axis.cosines),
                (dut.basis_sum_write, axis.sums),
            ]:
                for address, entry in enumerate(table.tolist(), base):
                    write.value, dut.table_address.value, dut.table_wdata.value = 1, address, entry
                    await RisingEdge(dut.clk)
                write.value = 0

    def frame(self, points: Sequence[int], codes: Ints, mean: int, scale: int) -> Frame:
        *coefs, final = codes.tolist()
        return (
            *((POINT, *divmod(point, self.config.columns), 0, 0) for point in points),
            (MEAN, 0, 0, int(mean), 0),
            *((COEF, 0, 0, code, 0) for code in coefs),
            (COEF, 0, 0, final, scale),
        )

    def frames(self, coefficients: Coefficients, points: Sequence[int]) -> list[Frame]:
        """Return one pass per neuron for each group of points."""
        lanes = self.build.lanes
        rows = list(enumerate(zip(coefficients.codes, coefficients.means, strict=True)))
        return [
            self.frame([] if row else points[at : at + lanes], codes, mean, coefficients.scale)
            for at in range(0, len(points), lanes)
            for row, (codes, mean) in rows
        ]

    def usual(self, kept: int, neurons: int = 1) -> Coefficients:
        shape, precision = Shape(self.config.synapses, kept, self.config.rows), self.build.precision
        bits = self.draw(2, precision.mean.width)
        return quantise(
            compressed(self.rng, shape, neurons, (-30, 50), precision, bits=bits), precision
        )

    def random_frames(self, count: int) -> list[Frame]:
        frames: list[Frame] = []
        while len(frames) < count:
            kept, neurons = size(self.rng, self.config.synapses), self.draw(1, 2)
            wild = Coefficients(
                any_codes(self.rng, self.build.coef, neurons * kept).reshape(neurons, kept),
                any_codes(self.rng, self.build.mean, neurons),
                int(any_codes(self.rng, self.build.scale, 1)[0]),
            )
            points = self.rng.integers(0, self.config.synapses, self.draw(1, self.build.lanes))
            usual = self.usual(kept, neurons)
            frames += self.frames(usual if self.draw(0, 1) else wild, points.tolist())
        return frames[:count]

    async def after_reset(self, dut: Any, *, lost: bool) -> None:
        self._flushed = False

    def _contents(self, frame: Frame) -> tuple[list[int], int, list[int]]:
        """Return a frame's points, its mean and its coefficients."""
        points = [
            row * self.config.columns + column for kind, row, column, *_ in frame if kind == POINT
        ]
        mean, *codes = (value for kind, *_, value, _ in frame if kind != POINT)
        return points, mean, codes

    def stages(self, frame: Frame) -> Stages | None:
        if not self._flushed:
            return None
        points, mean, codes = self._contents(frame)
        stages, each = (
            StageValues(),
            Pass("pass", points or self._points, bool(points), mean, codes),
        )
        add_idct(stages, each, self.config.tables, self.build.lanes)
        return stages

    def predict(self, frame: Frame) -> Prediction:
        new_points, mean, codes = self._contents(frame)
        self._flushed = True
        cycles = max(len(frame), len(self._points))
        self._points = new_points or self._points
        coefficients = Coefficients(np.array([codes]), np.array([mean]), frame[-1][-1])
        restored = integer_restore(coefficients, self.config.tables)
        values = restored[0, self._points].tolist()
        shape = Shape(self.config.synapses, len(codes), self.config.rows)
        seen = IdctPass(len(new_points), self.build.lanes, mean, values)
        covers = [*((point, shape) for point in SHAPES), (PASS, seen)]
        return Prediction(tuple((value,) for value in values), cycles, covers)


class Shapes(BenchTest):
    """Each reduction and corner of N, K and image that the build holds, and its own largest."""

    bench: IdctBench

    async def stimulus(self) -> None:
        build = self.bench.build
        for shape in (*CORNER_SHAPES, _largest(build)):
            if _holds(build, shape):
                await self.env.load(self.bench.tables(shape.columns, shape.rows))
                inner = self.bench.rng.permutation(shape.synapses)[:30].tolist()
                points = [0, shape.synapses // 2, shape.synapses - 1, *inner]
                await self.env.run(self.bench.frames(self.bench.usual(shape.kept), points))


class Extremes(BenchTest):
    """The largest coefficients, means, scale and table entries: nothing wraps."""

    bench: IdctBench

    async def stimulus(self) -> None:
        build = self.bench.build
        widest = self.bench.tables(_largest(build).columns, build.rows)

        def filled(size: int) -> Axis:
            cosines = np.full(size, build.cosine.max)
            return Axis(build.cosine.max, cosines, np.full(size, build.basis_sum.min))

        stuffed = replace(widest.tables, columns=filled(widest.columns))
        if build.rows > 1:
            stuffed = replace(stuffed, rows=filled(build.rows))
        for config in (self.bench.tables(1), widest, replace(widest, tables=stuffed)):
            await self.env.load(config)
            ends = [build.coef.max, build.coef.min] * 2
            codes = np.repeat(np.array(ends)[:, None], config.synapses, axis=1)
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


def waves(build: IdctBuild) -> list[WaveGroup]:
    """Return the beats into the inverse DCT, and the sum of its first lane."""
    rows = (
        Wave("in_valid"),
        Wave("in_ready"),
        Wave("in_kind"),
        Wave("in_last"),
        Wave("g_lane[0].basis", "signed", build.basis_frac),
        Wave("g_lane[0].sum_q", "signed", build.mean_frac + build.basis_frac),
        Wave("out_valid"),
        Wave("out_value", "signed", VALUE.frac, analog=True),
    )
    return [WaveGroup("inverse DCT", rows)]


NC_IDCT = Toplevel(
    name="nc_idct",
    summary="tail restoration and inverse DCT",
    folder=Path(__file__).parent,
    rtl_dir=RTL_DIR,
    sources=("resnn/nc_resnn.core",),
    build=IdctBuild(),
    matrix=(
        Configuration(
            IdctBuild(synapses=1, lanes=1, coef_w=2, mean_frac=0, basis_frac=8, scale_frac=8)
        ),
        Configuration(
            IdctBuild(
                synapses=13, rows=6, lanes=7, coef_w=22, mean_frac=8, basis_frac=20, scale_frac=24
            )
        ),
        Configuration(IdctBuild(synapses=1024, rows=28, lanes=16), large=True),
    ),
    bench=IdctBench,
    tests=(Shapes, Extremes, ResetSweep),
    plan=(*SHAPES, PASS),
    probes=idct_probes,
    waves=waves,
    replay=ReplayRestored,
)
