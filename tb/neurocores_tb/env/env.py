"""The one environment: agents on the design's ports, a predictor, a scoreboard and a watchdog."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, Timer
from pyuvm import uvm_component, uvm_env

from neurocores_tb.env.agents import FrameSequence, SinkAgent, SourceAgent
from neurocores_tb.env.bench import Bench
from neurocores_tb.env.bus import BusAgent
from neurocores_tb.env.clock import PERIOD_NS, fail, now, wait_cycles
from neurocores_tb.env.core_bench import CoreBench
from neurocores_tb.env.job import HEARTBEAT_FILE
from neurocores_tb.env.monitor import StreamMonitor
from neurocores_tb.env.ports import Frame, Port
from neurocores_tb.env.scoreboard import Predictor, Scoreboard

MOST_STALL = 0.9

# All in cycles.
_WATCHDOG_TICK = 256
_PATIENCE = 5000  # on top of what the pending results may take
_PATIENCE_PER_BEAT = 50  # five times the mean wait at MOST_STALL
_LINGER = 200  # at the end of a test, for a result too many to show itself


class Env(uvm_env):
    def __init__(self, name: str, parent: uvm_component, bench: Bench[Any, Any]) -> None:
        super().__init__(name, parent)
        self.dut: Any = cocotb.top
        self.bench = bench

    def build_phase(self) -> None:
        # Stalls have their own generator, so that they do not change the stimulus.
        random = Random(self.bench.draw(0, 2**32))
        self.source = SourceAgent("source", self, Port(self.dut, self.bench.source), random)
        self.sink = SinkAgent("sink", self, Port(self.dut, self.bench.sink), random)
        self.predictor = Predictor("predictor", self, self.bench)
        self.scoreboard = Scoreboard("scoreboard", self, self.bench)
        self._requests: list[StreamMonitor] = [self.source.monitor]
        self._monitors: list[StreamMonitor] = [self.source.monitor, self.sink.monitor]
        if isinstance(self.bench, CoreBench):
            self.bus = BusAgent("bus", self, self.dut, random)
            self._requests += [self.bus.monitors["aw"], self.bus.monitors["ar"]]
            self._monitors += self.bus.monitors.values()

    def connect_phase(self) -> None:
        self.source.monitor.transfers.connect(self.predictor.analysis_export)
        self.predictor.expected.connect(self.scoreboard.expected)
        self.sink.monitor.transfers.connect(self.scoreboard.actual)

    async def start(self) -> None:
        # The agents see a reset by its edge, and in a later test `rst` may be high already.
        self.dut.rst.value = 0
        await Timer(PERIOD_NS, "ns")
        self.dut.rst.value = 1
        Clock(self.dut.clk, PERIOD_NS, "ns", impl="gpi").start(start_high=False)
        await ClockCycles(self.dut.clk, 2)
        self.dut.rst.value = 0
        for monitor in self._monitors:
            cocotb.start_soon(monitor.watch())
        cocotb.start_soon(self.sink.drive())
        cocotb.start_soon(self._watchdog())
        await RisingEdge(self.dut.clk)

    async def finish(self) -> None:
        self.stall()
        await self.drain()
        await self.wait(_LINGER + self.bench.latency)
        if self.sink.monitor.beats:
            fail(f"a result that no sample asked for has begun: {self.sink.monitor.beats}")
        await self.bench.settle(self)
        if isinstance(self.bench, CoreBench):
            self.bus.check_answers()

    async def load(self, setup: Any) -> None:
        await self.bench.configure(self, setup)
        self.bench.setup = setup

    def stall(self, *, source: float = 0.0, sink: float = 0.0) -> None:
        """The chance of a stall in each cycle: up to MOST_STALL, or 1 to block for a while."""
        self.source.stall = source
        self.sink.set_stall(sink)

    async def send(self, frames: Sequence[Frame]) -> None:
        """Queue frames, and return at once."""
        self.scoreboard.owe(len(frames))
        await FrameSequence(frames).start(self.source.sequencer)

    async def drain(self) -> None:
        await self.scoreboard.settled.wait()

    async def run(self, frames: Sequence[Frame]) -> list[Frame]:
        """Send frames, and return their results once the scoreboard has passed them."""
        await self.send(frames)
        await self.drain()
        return self.scoreboard.results[len(self.scoreboard.results) - len(frames) :]

    async def wait(self, cycles: int) -> None:
        await wait_cycles(self.dut.clk, cycles)

    async def reset(self, *, resume: bool = True) -> None:
        """For one cycle, the shortest that there is.

        Without `resume` the bench restores nothing, so that a test can see what was left.
        """
        self.dut.rst.value = 1
        self.source.driver.source.clear()
        await RisingEdge(self.dut.clk)
        self.dut.rst.value = 0
        lost = bool(self.scoreboard.pending)
        self.scoreboard.forget()
        for monitor in self._monitors:
            monitor.forget()
            monitor.frames = 0
        await RisingEdge(self.dut.clk)
        if resume:
            await self.bench.resume(self, lost=lost)

    async def _watchdog(self) -> None:
        """Only what is finite counts as progress: a beat going in, or a whole result."""
        started, heartbeat, scoreboard = now(), Path(HEARTBEAT_FILE), self.scoreboard
        while True:
            await Timer(_WATCHDOG_TICK * PERIOD_NS, "ns")
            heartbeat.touch()
            progress = max(started, scoreboard.last_result, *(m.last_beat for m in self._requests))
            patience = _PATIENCE + self.bench.latency
            for each in scoreboard.pending:
                patience += 2 * each.prediction.cycles
                patience += _PATIENCE_PER_BEAT * len(each.prediction.result)
            if now() - progress > patience:
                fail(f"time-out: nothing for {patience} cycles; {self._awaited()}")

    def _awaited(self) -> str:
        if self.scoreboard.pending:
            return f"the result of sample {len(self.scoreboard.results)} is missing"
        return "a sample is not taken" if self.scoreboard.owed else "the test waits in vain"
