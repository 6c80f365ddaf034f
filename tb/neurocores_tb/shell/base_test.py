# SPDX-License-Identifier: Apache-2.0
"""The base class of a core's tests, with helpers for its bus and its frames."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurocores.core import Records
from neurocores.frames import Status, unpack
from neurocores.registers import Image
from neurocores.timing import Timing
from neurocores_tb.env import BenchTest, Frame, expect, fail, sample
from neurocores_tb.shell.bench import CoreBench, CorePrediction
from neurocores_tb.shell.bus import BUS_STAGE, expect_bus
from neurocores_tb.shell.env import CoreEnv
from neurocores_tb.shell.plan import COUNTERS

_MAX_POLLS = 1000
REST = 64  # cycles after a result or a bus access, by when every core is idle
_WARM_UP = 2  # equal samples, after which the gaps between results are steady
_MAX_STREAMS = 8  # of one sample, by when learning from it takes the same cycles each time


class CoreTest(BenchTest):
    """A test of a whole core, with helpers for its bus and its frames.

    Attributes
    ----------
    bench : CoreBench
        The core's bench, whose `config` is the loaded model.
    env : CoreEnv
        The environment, with the AXI4-Lite agent as `env.bus`.

    Examples
    --------
    >>> class ReadBack(CoreTest):
    ...     async def stimulus(self) -> None:
    ...         await self.env.load(self.bench.random_config())
    ...         await self.check_model()
    """

    bench: CoreBench[Any, Any]
    env: CoreEnv

    async def read(self, path: str) -> int:
        return await self.env.bus.read(self.bench.registers[path].address)

    async def write(self, path: str, **fields: int) -> None:
        await self.env.bus.write(self.bench.registers.image(path, **fields))

    def samples(self, rows: ArrayLike, **fields: ArrayLike) -> Records:
        """Return samples for the loaded model, with each row as the `features` of one."""
        samples = np.zeros(len(np.asarray(rows)), self.bench.config.sample_layout)
        for name, values in {"features": rows, **fields}.items():
            samples[name] = values
        return samples

    async def exchange(self, samples: Records) -> Records:
        """Run these samples, and return the core's results once the scoreboard has passed them."""
        results = await self.env.run([self.bench.frame(each.tobytes()) for each in samples])
        layout = self.bench.config.result_layout
        return np.array([unpack(layout, self.bench.data(each)) for each in results])

    async def expect_rate(self, frames: Sequence[Frame], max_cycles: int) -> None:
        """Check a published target: that unstalled results are at most `max_cycles` apart."""
        await self.env.run(frames)
        ends = [exchange.result.end for exchange, _ in self.env.scoreboard.checked[-len(frames) :]]
        cycles = int(np.diff(ends).max())
        self.logger.info(f"{cycles} cycles a sample")
        if cycles > max_cycles:
            fail(f"a sample takes {cycles} cycles; the target is {max_cycles}")

    async def expect_cycles(self, frame: Frame | None = None) -> None:
        """Hold a sample to the model's formula from both sides: alone, and then as a stream."""
        frame = frame or self.bench.random_frames(1)[0]
        await self.expect_latency([frame])
        bunch = self.bench.bunch
        count = (_WARM_UP + 1) * bunch + 1
        for _ in range(_MAX_STREAMS):
            await self.env.run([frame] * count)
            ends = [exchange.result.end for exchange, _ in self.env.scoreboard.checked[-count:]]
            timing, *others = set(self.timings(count))
            if not others:
                cycles = -(-(ends[-1] - ends[-1 - bunch]) // bunch)
                self._expect_span("from one result to the next", cycles, timing.cycles, timing)
                return
        fail("the model's cycles for one sample, sent again and again, never become steady")

    async def expect_latency(self, frames: Sequence[Frame]) -> None:
        """Run each frame alone, and hold its latency to the model's formula from both sides."""
        for frame in frames:
            await self.env.wait(REST)
            await self.env.run([frame])
            (exchange, _), (timing,) = self.env.scoreboard.checked[-1], self.timings(1)
            cycles = exchange.result.end - exchange.sample.start
            self._expect_span("from a lone sample to its result", cycles, timing.latency, timing)

    async def expect_refusal(self, frame: Frame) -> None:
        """Run a frame that the core refuses, alone, and hold it to the bench's formula."""
        await self.env.run([frame])
        exchange, _ = self.env.scoreboard.checked[-1]
        if (formula := self.bench.refusal_latency(frame)) is not None:
            cycles = exchange.result.end - exchange.sample.start
            expect(f"the cycles until a frame of {len(frame)} beats is refused", cycles, formula)

    async def expect_access(self, cycles: int, *, write: bool) -> None:
        """Check that the last write or read was taken a cycle after its offer, and took so long."""
        await self.env.wait(1)  # for the monitors
        channels = ("aw", "b") if write else ("ar", "r")
        request, response = (self.env.bus.monitors[each].latest for each in channels)
        assert request is not None
        assert response is not None
        what = f"the {'write to' if write else 'read of'} {request.frame[0][0]:#x}"
        expect_bus(f"the cycles that {what} waits", request.waits, 1)
        expect_bus(f"the cycles until {what} is answered", response.end - request.end, cycles)

    async def expect_unmapped(self, address: int, word: int) -> None:
        """Check that a read and a write are refused, in the time of any other access there."""
        bench, bus = self.bench, self.env.bus
        expect_bus(f"a read of unmapped {address:#x}", await bus.try_read(address), None)
        await self.expect_access(bench.access_cycles(address, write=False), write=False)
        taken = await bus.try_write(address, word)
        expect_bus(f"a write to unmapped {address:#x} is taken", taken, False)
        await self.expect_access(bench.access_cycles(address, write=True), write=True)

    def timings(self, count: int) -> list[Timing]:
        predictions = (each for _, each in self.env.scoreboard.checked[-count:])
        return [each.timing for each in predictions if isinstance(each, CorePrediction)]

    def _expect_span(self, span: str, cycles: int, formula: int, timing: Timing) -> None:
        if not formula - timing.margin <= cycles <= formula:
            wanted = f"{formula - timing.margin} to {formula}" if timing.margin else formula
            fail(f"{span} the core takes {cycles} cycles, but the formula gives {wanted}")

    async def expect_errors(self, **flags: int) -> None:
        """Check that exactly these flags are set, and that each stays until it is cleared."""
        register = self.bench.registers["shell.errors"]
        while flags:
            for pause in (1, 2, 1):  # so that some reads are an odd number of cycles apart
                expect_bus(
                    "the error flags", await self.read(register.path), register.word(**flags)
                )
                await self.env.wait(pause)
            await self.write(register.path, **dict([flags.popitem()]))
        expect_bus("the error flags", await self.read(register.path), 0)

    async def expect_counts(self) -> None:
        """Check the shell's counters against the monitors. There must have been no reset."""
        seen = [exchange for exchange, _ in self.env.scoreboard.checked]
        busy_spans = (range(each.sample.start, each.result.end) for each in seen)
        counts = {
            "results": len(seen),
            "bad_results": sum(self.status(each.result.frame) != 0 for each in seen),
            "busy_cycles": len(set().union(*busy_spans)),
        }
        wrap = 1 << self.bench.build.counter_w
        for name, counted in counts.items():
            expect_bus(name, await self.read(f"shell.{name}"), counted % wrap)
        sample(COUNTERS, min(counts.values()) // wrap)

    def status(self, result: Frame) -> Status:
        return Status(self.bench.data(result)[0] & sum(Status))

    async def check_model(self) -> None:
        await self.env.bus.check(self.bench.held())

    def no_model(self) -> Image:
        """Return a write that leaves any core with no model: zero, to its first setting."""
        return dict.fromkeys(self.bench.memories[0].addresses[:1], 0)

    async def expect_no_model(self, damages: Iterable[Image]) -> None:
        """Write each image over the loaded model in turn, and expect the "no model" status."""
        for damage in damages:
            await self.run_damaged(damage)
        await self.expect_errors(no_model=1)
        await self.env.run(self.bench.random_frames(1))

    async def run_damaged(self, damage: Image, frames: Sequence[Frame] = ()) -> None:
        """Run each frame, or else a random sample, with these words written over the model."""
        held = self.bench.held()
        await self.env.bus.write(damage)
        self.bench.damage = damage
        for frame in frames or self.bench.random_frames(1):
            await self.expect_refusal(frame)
        self.bench.damage = None
        await self.env.bus.write({address: held[address] for address in damage})

    async def start_blocked_sample(self) -> None:
        """Send a sample with the output stalled, so the core stays busy until `stall()`."""
        self.env.stall(sink=1)
        await self.env.send(self.bench.random_frames(1))
        for _ in range(_MAX_POLLS):  # they keep the watchdog quiet
            if await self.read("shell.status"):
                return
        fail("the core never says that it is busy", stage=BUS_STAGE)

    async def run_blocked(self, frames: Sequence[Frame]) -> None:
        """Run frames with the output stalled until the core's buffers are full."""
        self.env.stall(sink=1)
        await self.env.send(frames)
        await self.env.wait(len(frames) * (self.bench.latency + 10))
        self.env.stall()
        await self.env.drain()

    def stretched(self, frame: Frame, beats: int) -> Frame:
        return (frame * beats)[:beats]

    def resized(self, surplus: int) -> Frame:
        """Return a random sample with so many beats too many or too few, but at least one."""
        (frame,) = self.bench.random_frames(1)
        noise = self.bench.frame(
            self.bench.rng.bytes(max(surplus, 0) * self.bench.build.data_w // 8)
        )
        return (*frame, *noise)[: max(len(frame) + surplus, 1)]
