# SPDX-License-Identifier: Apache-2.0
"""Measured tables and plots, each named as its block in docs/."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from neurocores.errors import InputError
from neurocores_flow.reports.doc_tables import as_markdown, with_findings

if TYPE_CHECKING:  # only the commands that draw install matplotlib
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]

    def markdown(self) -> str:
        return f"**{self.title}**\n\n{as_markdown([self.header, *self.rows])}"

    def aligned(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    figure: "Figure"

    @property
    def file(self) -> str:
        return f"{self.name}.png"

    def markdown(self, folder: str = "") -> str:
        return f"![{self.title}]({Path(folder, self.file)})\n"

    def save(self, folder: Path) -> Path:
        self.figure.suptitle(self.title)
        self.figure.savefig(folder / self.file, metadata={"Software": "neurocores"})
        return folder / self.file


Finding = Table | Plot
Findings = Iterator[Finding]


def new_figure(width: float, height: float) -> "Figure":
    """Return an empty figure whose size is given in inches."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=100, layout="constrained")


def counts(*numbers: int) -> Iterator[str]:
    return (f"{number:,}" for number in numbers)


def write_markdown(path: Path, findings: Iterable[Finding]) -> None:
    parts = [
        f"<!-- Written by neurocores. -->\n# {path.stem}\n",
        *(finding.markdown() for finding in findings),
    ]
    path.write_text("\n".join(parts), encoding="utf-8")


def check_page(page: Path) -> None:
    if not page.is_file():
        raise InputError(f"there is no {page}; run --docs at the top of a checkout")


def refresh_page(page: Path, findings: Sequence[Finding]) -> None:
    """Fill the page's blocks that these findings name. Plots go in a folder named as the page."""
    folder = page.with_suffix("")
    folder.mkdir(exist_ok=True)
    plots = [each for each in findings if isinstance(each, Plot)]
    for plot in plots:
        plot.save(folder)
    blocks = {plot.name: plot.markdown(folder.name) for plot in plots}
    blocks |= {each.name: each.markdown() for each in findings if isinstance(each, Table)}
    page.write_text(with_findings(page.read_text("utf-8"), blocks), encoding="utf-8")
