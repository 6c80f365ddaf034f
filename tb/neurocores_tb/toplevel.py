"""All that the flow needs to know of one toplevel."""

from dataclasses import dataclass
from typing import Any, Literal

from neurocores.build import Build
from neurocores_tb.env.bench import Bench
from neurocores_tb.env.core_bench import CoreBench
from neurocores_tb.env.core_tests import CORE_TESTS, Blank
from neurocores_tb.env.coverage import Point
from neurocores_tb.env.plan import CORE_PLAN, STREAM_PLAN
from neurocores_tb.env.stream_tests import STREAM_TESTS
from neurocores_tb.env.test import BenchTest, ReplayTest

Language = Literal["SystemVerilog", "VHDL"]


@dataclass(frozen=True)
class Wave:
    """A signal, by its path below the toplevel, and how to show it."""

    path: str
    style: Literal["hex", "unsigned", "signed"] = "unsigned"
    frac: int = 0
    analog: bool = False


@dataclass(frozen=True)
class WaveGroup:
    name: str
    waves: tuple[Wave, ...]

    def under(self, scope: str) -> "WaveGroup":
        """The same signals in an instance of the block."""
        moved = (Wave(f"{scope}.{w.path}", w.style, w.frac, w.analog) for w in self.waves)
        return WaveGroup(self.name, tuple(moved))


@dataclass(frozen=True)
class Configuration:
    """A row of the regression matrix."""

    build: Build
    large: bool = False  # too slow for any simulator but Verilator
    test: str | None = None  # as TEST=, where all would take too long


@dataclass(frozen=True, kw_only=True)
class Toplevel:
    name: str
    summary: str
    language: Language
    core_file: str  # the FuseSoC file that lists its sources, named from rtl/
    build: Build  # the small configuration that `make sim` runs
    small: Build | None = None  # for netlists: narrow, with every feature and few unused bits
    matrix: tuple[Configuration, ...]  # what `make test` runs besides
    bench: type[Bench[Any, Any]]
    own_tests: tuple[type[BenchTest], ...]
    own_plan: tuple[Point, ...]
    waves: tuple[WaveGroup, ...]
    replay: type[ReplayTest] | None = None  # runs instead of all other tests with VECTORS=

    @property
    def core(self) -> str:
        """The name of its folder in rtl/, in models/ and here."""
        return self.core_file.partition("/")[0]

    @property
    def is_core(self) -> bool:
        return issubclass(self.bench, CoreBench)

    @property
    def tests(self) -> tuple[type[BenchTest], ...]:
        return (*(CORE_TESTS if self.is_core else ()), *STREAM_TESTS, *self.own_tests)

    @property
    def blank_tests(self) -> tuple[type[BenchTest], ...]:
        """They need a build with no init files, and so run only when `TEST` matches no other."""
        return (Blank,) if self.is_core else ()

    @property
    def plan(self) -> tuple[Point, ...]:
        return (*STREAM_PLAN, *(CORE_PLAN if self.is_core else ()), *self.own_plan)
