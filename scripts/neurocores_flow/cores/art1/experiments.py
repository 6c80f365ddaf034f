# SPDX-License-Identifier: Apache-2.0
"""The ART-1 paper's experiment: which digits stay apart at which vigilance."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurocores.art1 import Art1Model, vigilance_code
from neurocores.art1.estimator import ART1
from neurocores.art1.fonts import FONTS, GLYPH_SHAPE
from neurocores.art1.search import Bits
from neurocores_flow.reports.findings import Findings, Plot, Table, new_figure
from neurocores_flow.reproduce.context import ExperimentContext

_VIGILANCES = (0.9375, 0.875, 0.75, 0.625)
_PUBLISHED = {0.875: "none", 0.625: "689"}  # the digits that merge in the paper


@dataclass(frozen=True, eq=False)
class Categories:
    templates: Bits
    members: list[str]  # the digits of each

    @property
    def merged(self) -> str:
        return " ".join(each for each in self.members if len(each) > 1) or "none"


def glyphs(context: ExperimentContext) -> Findings:
    rows: list[tuple[str, ...]] = [
        (
            name,
            str(vigilance),
            _PUBLISHED.get(vigilance, ""),
            _preloaded(font, vigilance).merged,
            *(_learnt(font, vigilance, complement=each).merged for each in (False, True)),
        )
        for name, font in FONTS.items()
        for vigilance in _VIGILANCES
    ]
    header = ("font", "vigilance", "paper", "preloaded", "learnt", "learnt with complement")
    yield Table("art1_merges", "Digits that share a category", header, rows)
    yield Plot("art1_templates", "Templates learnt from nothing, and the digits in each", _draw())


def _preloaded(font: Bits, vigilance: float) -> Categories:
    digits, pixels = font.shape
    model = Art1Model(
        inputs=pixels, categories=digits, vigilance=vigilance_code(vigilance), templates=font
    )
    return _categories(model, model.answer(model.samples(font))["category"].tolist())


def _learnt(font: Bits, vigilance: float, *, complement: bool) -> Categories:
    art = ART1(vigilance=vigilance, complement=complement, epochs=1).fit(font)
    return _categories(art.model_, art.labels_.tolist())


def _categories(model: Art1Model, chosen: list[int]) -> Categories:
    members = [
        "".join(str(digit) for digit, category in enumerate(chosen) if category == at)
        for at in range(model.committed)
    ]
    return Categories(model.templates, members)


def _draw() -> Figure:
    figure = new_figure(10, 5.4)
    columns = figure.subplots(1 + len(_VIGILANCES), len(FONTS)).T
    for (top, *others), (name, font) in zip(columns, FONTS.items(), strict=True):
        top.set_title(name)
        _strip(top, Categories(font, [""] * len(font)), len(font), "glyphs", "Greys")
        for axes, vigilance in zip(others, _VIGILANCES, strict=True):
            learnt = _learnt(font, vigilance, complement=False)
            _strip(axes, learnt, len(font), f"vigilance\n{vigilance}", "Blues")
    return figure


def _strip(axes: Axes, categories: Categories, room: int, label: str, colours: str) -> None:
    height, width = GLYPH_SHAPE
    starts = range(0, (room + 1) * (width + 2), width + 2)
    for start, template in zip(starts, categories.templates, strict=False):
        extent = (start, start + width, 0, height)
        axes.imshow(template.reshape(GLYPH_SHAPE), colours, vmin=-0.12, vmax=1, extent=extent)
    middles = [start + width / 2 for start in starts[: len(categories.members)]]
    axes.set_xticks(middles, categories.members, size=9)
    axes.set(xlim=(-1, starts[-1]), yticks=[], ylabel=label, frame_on=False)
    axes.tick_params(length=0)


EXPERIMENTS = (glyphs,)
