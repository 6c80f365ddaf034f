# SPDX-License-Identifier: Apache-2.0
"""A comparison as a table and as a plot."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path

from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from neurocores_flow.compare.candidates import Candidate
from neurocores_flow.reports.findings import Table, counts, new_figure
from neurocores_flow.reports.plot_file import save_plot


def as_table(candidates: Sequence[Candidate], baselines: Mapping[str, float], metric: str) -> Table:
    header = ("", metric, "stored bits", "lanes", "cycles", "LUTs", "FFs", "DSPs", "RAMs", "fits")
    rows = [
        (
            each.core,
            f"{each.score:.3f}",
            *counts(each.stored_bits, each.estimator.lanes, round(each.size.cycles)),
            *counts(*astuple(each.size.used)),
            "yes" if each.fits else "NO",
        )
        for each in candidates
    ]
    blank = [""] * (len(header) - 2)
    rows += [(name, f"{score:.3f}", *blank) for name, score in baselines.items()]
    return Table("compare", "", header, rows)


def draw(
    path: Path,
    title: str,
    candidates: Sequence[Candidate],
    baselines: Mapping[str, float],
    metric: str,
) -> None:
    """Plot the score against each cost. A core that does not fit has a hollow marker."""
    costs: dict[str, list[float]] = {
        "stored bits": [each.stored_bits for each in candidates],
        "cycles a sample": [each.size.cycles for each in candidates],
        "LUTs": [each.size.used.lut for each in candidates],
    }
    figure = new_figure(11, 4.4)
    panels = figure.subplots(1, len(costs), sharey=True, squeeze=False)[0]
    for axes, (name, values) in zip(panels, costs.items(), strict=True):
        for at, (each, value) in enumerate(zip(candidates, values, strict=True)):
            face, label = (f"C{at}", "") if each.fits else ("none", ", does not fit")
            axes.scatter(value, each.score, 70, facecolors=face, edgecolors=f"C{at}")
            axes.collections[-1].set_label(each.core + label)
        for (label, score), style in zip(baselines.items(), ("--", "-", ":"), strict=True):
            axes.axhline(score, color="grey", linestyle=style, linewidth=1, label=label)
        axes.set(xlabel=name, xscale="log", xlim=(min(values) / 2, max(values) * 2))
        if max(values) / min(values) < 20:
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.xaxis.set_minor_formatter(NullFormatter())
    panels[0].set_ylabel(f"held-out {metric}")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    figure.suptitle(title, parse_math=False)
    save_plot(figure, path)
