"""What every gate is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import neurocores
import neurocores_tb
from neurocores.rtl import RTL_DIR
from neurocores_flow.builds import Notify, quiet
from neurocores_flow.request import DEFAULT_SEED
from neurocores_flow.sources import source_files
from neurocores_flow.store import Store, python_files
from neurocores_tb.toplevel import Toplevel

_MODELS, _TB = Path(neurocores.__file__).parent, Path(neurocores_tb.__file__).parent
_RUNNER = [
    Path(__file__).parents[1] / f"{name}.py"
    for name in ("request", "simulators", "simulate", "outcome", "vhdl")
]


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    short: bool = False  # it counts against the gate


@dataclass(frozen=True)
class Section:
    """A table of the report. All its text is plain."""

    title: str
    header: tuple[str, ...]
    rows: Sequence[Row]
    note: str = ""


@dataclass(frozen=True)
class Verdict:
    passed: bool
    summary: str  # a few words with its figures, such as "97 of 98 killed"
    figures: Mapping[str, float] = field(default_factory=dict)
    sections: Sequence[Section] = ()
    links: Sequence[str] = ()  # files for the reader, named from the report's folder


@dataclass(frozen=True, kw_only=True)
class Scope:
    """One core's sign-off."""

    toplevel: Toplevel
    output: Path  # the report's folder
    quick: bool = False  # a slice of each gate, which shows that it works and signs nothing off
    seed: int = DEFAULT_SEED
    rtl_dir: Path = RTL_DIR
    notify: Notify = quiet

    @property
    def core(self) -> str:
        return self.toplevel.core

    @property
    def build_dir(self) -> Path:
        return self.output / "work"

    @property
    def store(self) -> Store:
        """For a gate's own steps too, so that an interrupted one goes on where it was."""
        return Store(self.output / "results")

    @property
    def sources(self) -> list[Path]:
        return source_files(self.rtl_dir, self.toplevel.core_file)

    @property
    def tested_files(self) -> list[Path]:
        """All that decides a simulation of the core: its RTL, models, testbench and runner."""
        code = python_files(_MODELS, _MODELS / self.core, _TB, _TB / "env", _TB / self.core)
        maps = [sorted((self.rtl_dir / each).glob("*.rdl")) for each in ("common", self.core)]
        return [*self.sources, *maps[0], *maps[1], *code, *_RUNNER]


@dataclass(frozen=True, kw_only=True)
class Gate:
    name: str
    title: str
    target: str
    check: Callable[[Scope], Verdict]
    files: Callable[[Scope], Sequence[Path]]  # a verdict stands while these are unchanged
