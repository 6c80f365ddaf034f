# SPDX-License-Identifier: Apache-2.0
"""The description of a whole core: a design of the kit, with the shell's tests and init files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurocores.build import Build, CoreBuild
from neurocores_tb.env import BenchTest, Env, Point, Toplevel, Wave, WaveGroup
from neurocores_tb.shell import bus_tests, cycle_tests, frame_tests, stall_tests
from neurocores_tb.shell.bench import CoreBench
from neurocores_tb.shell.env import CoreEnv
from neurocores_tb.shell.plan import CORE_PLAN

_BUS = ("awaddr", "awvalid", "wdata", "bvalid", "bresp", "araddr", "arvalid", "rvalid", "rdata")
# Preloaded comes first, while the memories still hold the contents of the init files.
CORE_TESTS = (
    bus_tests.Preloaded,
    bus_tests.Registers,
    bus_tests.DataBits,
    bus_tests.AnyOrder,
    bus_tests.FairBus,
    frame_tests.BadFrames,
    frame_tests.FrameLengths,
    frame_tests.RefusalOrders,
    frame_tests.FullOfFrames,
    frame_tests.FullFrames,
    frame_tests.Counters,
    frame_tests.ErrorFlags,
    frame_tests.ResetInFrame,
    bus_tests.ResetInAccess,
    bus_tests.BusDuringSample,
    bus_tests.Reload,
    cycle_tests.CycleCounts,
    cycle_tests.BusCycles,
    cycle_tests.AfterReset,
    stall_tests.StallLengths,
    stall_tests.Gaps,
    stall_tests.LateSamples,
    stall_tests.HeldResponses,
    bus_tests.Aliases,
)


@dataclass(frozen=True, kw_only=True)
class CoreToplevel(Toplevel):
    """A core with the common interface, and its testbench."""

    bench: type[CoreBench[Any, Any]]
    build: CoreBuild
    env: type[Env] = CoreEnv

    @property
    def all_tests(self) -> tuple[type[BenchTest], ...]:
        return (*CORE_TESTS, *super().all_tests)

    @property
    def all_points(self) -> tuple[Point, ...]:
        inherited = (each for each in super().all_points if each not in self.plan)
        return (*inherited, *CORE_PLAN, *self.plan)

    def waves_of(self, build: Build) -> list[WaveGroup]:
        bus = WaveGroup("bus", tuple(Wave(f"s_axil_{name}", "hex") for name in _BUS))
        return [*super().waves_of(build), bus]

    @property
    def inherited_folders(self) -> list[Path]:
        return [*super().inherited_folders, Path(__file__).parent]

    @property
    def blank_tests(self) -> tuple[type[BenchTest], ...]:
        return (bus_tests.Blank,)

    def init_files(self, build: Any) -> dict[str, str]:
        image = self.bench.preloaded(build).image(build)
        memories = self.bench.model.memories(build)
        return dict(each for memory in memories for each in memory.init_files(image))
