# SPDX-License-Identifier: Apache-2.0
"""The one environment: agents on the design's ports, a predictor, a scoreboard and a watchdog."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, Event, RisingEdge, Timer
from pyuvm import ConfigDB, uvm_env

from neurocores_tb.env.agents import FrameSequence, SinkAgent, SourceAgent
from neurocores_tb.env.bench import Bench
from neurocores_tb.env.checks import fail
from neurocores_tb.env.clock import PERIOD_NS, Clocking, now, wait_cycles
from neurocores_tb.env.job import HEARTBEAT_FILE, current_job
from neurocores_tb.env.monitor import StreamMonitor
from neurocores_tb.env.ports import Frame, Port, find_port
from neurocores_tb.env.scoreboard import Predictor, Scoreboard
from neurocores_tb.env.timeline import ResetDriven, record

MAX_STALL = 0.9

# All in cycles.
_WATCHDOG_TICK = 256
_TIMEOUT = 5000  # on top of what the pending results may take
_TIMEOUT_PER_BEAT = 50  # five times the mean wait at MAX_STALL
_LINGER = 200  # at the end of a test, for a result too many to show itself


class Env(uvm_env):
    """Runs the clock and the reset, and checks every result. A test drives it as `self.env`.

    Its components are `source`, `sink`, `predictor` and `scoreboard`. Each comes from the factory,
    and takes its settings from ConfigDB.
    """

    def build_phase(self) -> None:
        self.dut: Any = cocotb.top
        self.bench: Bench[Any, Any] = self.cdb_get("bench")
        self.clocking: Clocking = self.cdb_get("clocking")
        self.clock = find_port(self.dut, self.clocking.clock)
        self.started = Event()  # set once the first reset is over
        self._timeout: int = ConfigDB().get(self, "", "timeout_cycles", _TIMEOUT)
        # Stalls have their own generator, so that they do not change the stimulus.
        self.cdb_set("random", Random(self.bench.draw(0, 2**32)))
        self.cdb_set("port", Port(self.dut, self.bench.source, self.clocking), "source*")
        self.cdb_set("port", Port(self.dut, self.bench.sink, self.clocking), "sink*")
        self.source: SourceAgent = SourceAgent.create("source", self)
        self.sink: SinkAgent = SinkAgent.create("sink", self)
        self.predictor = Predictor.create("predictor", self)
        self.scoreboard: Scoreboard = Scoreboard.create("scoreboard", self)

    def connect_phase(self) -> None:
        self.source.driver.queued.connect(self.scoreboard.queued)
        self.source.monitor.transfers.connect(self.predictor.analysis_export)
        self.predictor.expected.connect(self.scoreboard.expected)
        self.sink.monitor.transfers.connect(self.scoreboard.actual)
        self._monitors: list[StreamMonitor] = [self.source.monitor, self.sink.monitor]
        self._inputs: list[StreamMonitor] = [self.source.monitor]  # whose beats are progress

    async def run_phase(self) -> None:
        # The agents see a reset by its edge, and in a later test it may be active already.
        self._drive_reset(active=False)
        await Timer(PERIOD_NS, "ns")
        self._drive_reset(active=True)
        Clock(self.clock, PERIOD_NS, "ns", impl="gpi").start(start_high=False)
        await ClockCycles(self.clock, 2)
        self._drive_reset(active=False)
        for monitor in self._monitors:
            cocotb.start_soon(monitor.watch())
        cocotb.start_soon(self.sink.drive())
        await RisingEdge(self.clock)
        self.started.set()
        await self._watchdog()

    async def finish(self) -> None:
        """Wait for every result, and see that no other follows. It ends every test."""
        await self.started.wait()
        self.stall(source=min(self.source.stall, MAX_STALL), sink=min(self.sink.stall, MAX_STALL))
        await self.drain()
        self.stall()
        await self.wait(_LINGER + self.bench.latency)
        if self.sink.monitor.beats:
            fail(f"a result that no sample asked for has begun: {self.sink.monitor.beats}")
        await self.bench.check_state(self.dut)

    async def load(self, config: Any) -> None:
        """Put settings into the idle design, through the bench's `configure`."""
        await self.started.wait()
        await self.bench.configure(self.dut, config)
        self.bench.config = config

    def stall(self, *, source: float = 0.0, sink: float = 0.0) -> None:
        """Set the chance of a stall in each cycle: up to MAX_STALL, or 1 to block for a while."""
        self.source.stall = source
        self.sink.set_stall(sink)

    async def send(self, frames: Sequence[Frame]) -> None:
        """Queue frames, and return at once."""
        await FrameSequence("frames", frames).start(self.source.sequencer)

    async def drain(self) -> None:
        """Wait until every frame that was sent has had its result checked."""
        await self.scoreboard.idle.wait()

    async def run(self, frames: Sequence[Frame]) -> list[Frame]:
        """Send frames, and return their results once the scoreboard has passed them."""
        await self.send(frames)
        await self.drain()
        return self.scoreboard.results[len(self.scoreboard.results) - len(frames) :]

    async def wait(self, cycles: int) -> None:
        """Wait for so many clock cycles."""
        await wait_cycles(self.clock, cycles)

    async def reset(self, *, restore: bool = True) -> None:
        """Reset the design for one cycle, the shortest that there is.

        Without `restore`, the bench's `after_reset` is not called, so a test can see what is left.
        """
        if current_job().waves:
            record(ResetDriven(now()))
        self._drive_reset(active=True)
        self.source.driver.source.clear()
        await RisingEdge(self.clock)
        self._drive_reset(active=False)
        lost = bool(self.scoreboard.pending)
        self.scoreboard.forget()
        for monitor in self._monitors:
            monitor.forget()
            monitor.frames = 0
        await RisingEdge(self.clock)
        if restore:
            await self.bench.after_reset(self.dut, lost=lost)

    def _drive_reset(self, *, active: bool) -> None:
        level = self.clocking.reset_level
        self.source.port.reset.value = level if active else 1 - level

    async def _watchdog(self) -> None:
        """Only what is finite counts as progress: a beat going in, or a whole result."""
        started, heartbeat, scoreboard = now(), Path(HEARTBEAT_FILE), self.scoreboard
        while True:
            await Timer(_WATCHDOG_TICK * PERIOD_NS, "ns")
            heartbeat.touch()
            progress = max(started, scoreboard.last_result, *(m.last_beat for m in self._inputs))
            allowed = self._timeout + self.bench.latency
            for each in scoreboard.pending:
                allowed += 2 * each.prediction.cycles
                allowed += _TIMEOUT_PER_BEAT * len(each.prediction.result)
            if now() - progress > allowed:
                fail(f"time-out: nothing for {allowed} cycles; {self._awaited()}")

    def _awaited(self) -> str:
        if self.scoreboard.pending:
            return f"the result of sample {len(self.scoreboard.results)} is missing"
        if self.scoreboard.outstanding:
            return "a sample is not taken"
        return "the test waits, though no result is outstanding"
