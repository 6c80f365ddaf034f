"""What every gate is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from neurocores_flow.jobs.store import Store
from neurocores_flow.signoff.conditions import conditions
from neurocores_flow.sim.builds import Notify, quiet
from neurocores_flow.sim.designs import siblings
from neurocores_flow.sim.request import DEFAULT_SEED
from neurocores_tb.env import Toplevel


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
    notify: Notify = quiet

    @property
    def core(self) -> str:
        return self.toplevel.folder.name

    @property
    def rtl_dir(self) -> Path:
        return self.toplevel.rtl_dir

    @property
    def toplevels(self) -> list[Toplevel]:
        """The design, and in a whole run those of its blocks that have a testbench too."""
        blocks = [] if self.quick else siblings(self.toplevel)
        return [self.toplevel, *(replace(each, rtl_dir=self.rtl_dir) for each in blocks)]

    @property
    def build_dir(self) -> Path:
        return self.output / "work"

    @property
    def store(self) -> Store:
        """The verdicts are kept here, and each gate's steps, so that an interrupted one goes on."""
        return Store(self.output / "results", partial(conditions, self.rtl_dir))

    @property
    def sources(self) -> list[Path]:
        return self.toplevel.source_files


@dataclass(frozen=True, kw_only=True)
class Gate:
    name: str
    title: str
    target: str
    check: Callable[[Scope], Verdict]
