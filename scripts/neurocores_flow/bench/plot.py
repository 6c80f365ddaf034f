# SPDX-License-Identifier: Apache-2.0
"""Plots each core's cycles, samples per second and LUTs against its lanes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from neurocores_flow.bench.designs import Benchmark
from neurocores_flow.bench.results import Results
from neurocores_flow.bench.targets import CYCLES, LEARNING, LIMIT, LUTS, RATE, Quantity
from neurocores_flow.reports.findings import Plot, new_figure
from neurocores_flow.synth.parts import ECP5


def plot(cores: Sequence[Benchmark], results: Results) -> Plot:
    figure = new_figure(1 + 2.2 * len(cores), 7.5)
    grid = figure.subplots(3, len(cores), sharex="col", squeeze=False)
    for core, column in zip(cores, grid.T, strict=True):
        _draw(core, results, *column)
    for axes, title in zip(
        grid[:, 0], ("cycles a sample", "samples a second", "LUTs"), strict=True
    ):
        axes.set_ylabel(title)
    lines = {line.get_label(): line for axes in grid.flat for line in axes.get_lines()}
    if lines:
        figure.legend(lines.values(), lines, loc="outside lower center", ncols=5, frameon=False)
    return Plot("speed", f"Speed and area on an {ECP5.title}", figure)


def _draw(core: Benchmark, results: Results, cycles: Axes, rate: Axes, luts: Axes) -> None:
    lanes = [row.lanes for row in core.rows]
    ends = [lanes[0], lanes[-1]] if len(lanes) > 1 else [lanes[0] / 2, lanes[0] * 2]

    def line(axes: Axes, quantity: Quantity, style: str, label: str) -> None:
        values = np.array([quantity.read(results.designs[row.name]) for row in core.rows], float)
        if not np.isnan(values).all():
            is_level = len(lanes) == 1 and quantity is LIMIT  # a line through one point is unseen
            x, y = (ends, values.repeat(2)) if is_level else (lanes, values)
            axes.plot(x, y, style, label=label)

    line(cycles, LEARNING, "C4s-", "the core, learning")
    line(cycles, CYCLES, "C0o-", "the core")
    line(cycles, LIMIT, "k:", "limit: work / lanes")
    line(rate, RATE, "C0o-", "the core")
    line(luts, LUTS, "C0o-", "the core")
    if floats := results.floats[core.name]:
        rate.plot(ends, [floats.alone] * 2, "C1--", label="CPU, one at a time")
        rate.plot(ends, [floats.batched] * 2, "C3-.", label="CPU, batched")

    cycles.set_title(f"nc_{core.name}, {core.rows[0].size}")
    for axes in (cycles, rate):
        if axes.get_lines():
            axes.set_yscale("log")
            low, high = axes.get_ylim()
            axes.yaxis.set_major_locator(LogLocator(subs=(1,) if high > 300 * low else (1, 2, 5)))
            axes.yaxis.set_minor_formatter(NullFormatter())
    luts.set_xscale("log")
    luts.set_xticks(lanes, map(str, lanes))
    luts.set_xticks([], minor=True)
    luts.set_xlabel("lanes")
    luts.set_ylim(0, 1.05 * luts.get_ylim()[1])
    for axes in (cycles, rate, luts):
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
