# SPDX-License-Identifier: Apache-2.0
"""A stand-in for the core behind a block, on the block's `core_s_axis` and `core_m_axis` ports."""

from collections import deque
from random import Random
from typing import Any, Generic

import cocotb
from cocotb.triggers import RisingEdge
from pyuvm import uvm_subscriber

from neurocores_tb.env import Bench, Env, Frame, Port, Stream, StreamMonitor, Transfer, known, now
from neurocores_tb.env.bench import BuildT

CORE_LATENCY = 2  # cycles from a sample's last beat to its result's first, unless a test sets more
_STALL = 0.4


class FrontBench(Bench[BuildT, None], Generic[BuildT]):
    """The bench of a block that stands in front of a core."""

    core_latency = CORE_LATENCY
    core_blocked = False
    """Whether the core takes no beat, as with `control.hold` set."""

    def core_result(self, sample: Frame) -> Frame:
        """Return the stand-in's result. It must depend on the whole sample, and on nothing else."""
        raise NotImplementedError

    def core_took(self, sample: Frame) -> None:
        """Check a frame that has reached the core."""


class StandInEnv(Env):
    """Adds a core that holds any number of samples. It stalls while either agent does."""

    bench: FrontBench[Any]

    def build_phase(self) -> None:
        super().build_phase()
        self._samples = Port(self.dut, Stream("core_s_axis_t", ("data",)), self.clocking)
        self._results = Port(self.dut, Stream("core_m_axis_t", ("data",)), self.clocking)
        self._random = Random(self.bench.draw(0, 2**32))
        self._due: deque[tuple[int, int, bool]] = deque()  # the cycle, data and last of each beat
        self.cdb_set("port", self._samples, "core")
        self.core: StreamMonitor = StreamMonitor.create("core", self)
        self._taken = uvm_subscriber.uvm_AnalysisImp("taken", self, self._answer)

    def connect_phase(self) -> None:
        super().connect_phase()
        self.core.transfers.connect(self._taken)
        self._monitors.append(self.core)
        self._inputs.append(self.core)

    async def run_phase(self) -> None:
        cocotb.start_soon(self._drive_core())
        await super().run_phase()

    def _answer(self, sample: Transfer) -> None:
        self.bench.core_took(sample.frame)
        result, cycle = self.bench.core_result(sample.frame), now() + self.bench.core_latency - 1
        self._due += [(cycle, data, at == len(result)) for at, (data,) in enumerate(result, 1)]

    def _stalls(self) -> bool:
        return bool(self.source.stall or self.sink.stall) and self._random.random() < _STALL

    async def _drive_core(self) -> None:
        results, edge, offered = self._results, RisingEdge(self.clock), False
        while True:
            self._samples.ready.value = not (self.bench.core_blocked or self._stalls())
            if not offered:
                offered = bool(self._due) and self._due[0][0] <= now() and not self._stalls()
                noise = self._random.getrandbits
                beat = self._due.popleft()[1:] if offered else (noise(len(results)), noise(1))
                assert results.last is not None
                results.valid.value = offered
                results.value, results.last.value = beat
            await edge
            if results.reset.value == results.reset_level:
                self._due.clear()
                offered = False
            elif offered and known(results.ready):
                offered = False
