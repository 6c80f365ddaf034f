"""What every gate is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from neurocores.rtl import RTL_DIR
from neurocores_flow.builds import Notify, quiet
from neurocores_flow.request import DEFAULT_SEED
from neurocores_flow.signoff.conditions import conditions
from neurocores_flow.sources import source_files
from neurocores_flow.store import Store
from neurocores_tb.toplevel import Toplevel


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
        """The verdicts are kept here, and each gate's steps, so that an interrupted one goes on."""
        return Store(self.output / "results", partial(conditions, self.rtl_dir))

    @property
    def sources(self) -> list[Path]:
        return source_files(self.rtl_dir, self.toplevel.core_file)


@dataclass(frozen=True, kw_only=True)
class Gate:
    name: str
    title: str
    target: str
    check: Callable[[Scope], Verdict]
