# SPDX-License-Identifier: Apache-2.0
"""The tests of stalls and gaps of chosen lengths, which every core inherits.

A fault in the path that holds a register may undo itself every second cycle, so it shows only
after a stall of the right length, and with the right data.
"""

from collections.abc import Coroutine, Sequence
from dataclasses import replace
from typing import Any

import cocotb

from neurocores.build import CoreBuild
from neurocores.registers import WORD_BYTES, WORD_MASK
from neurocores_tb.env import Frame, fail
from neurocores_tb.env.stream_tests import fill
from neurocores_tb.shell.base_test import REST, CoreTest
from neurocores_tb.shell.bus import expect_bus

_LENGTHS = (1, 2, 3, 8)  # of a stall or a gap, in cycles
_MAX_SAMPLE_BYTES = 128  # longer samples add time, and no new case
_MAX_SWEEP = 40  # cycles of a sample, up to which the next is sent in each of them
_LATE_STEPS = 6  # parts of a longer sample's cycles


class _ShortSamplesTest(CoreTest):
    slow = verilator_only = True

    @classmethod
    def applies(cls, build: CoreBuild) -> bool:
        return build.sample_bytes <= _MAX_SAMPLE_BYTES

    async def run_with_gaps(self, frames: Sequence[Frame], gaps: Sequence[Sequence[int]]) -> None:
        """Run frames with these idle cycles before each of their beats."""
        source = self.env.source.driver.source
        script = (cycle < gap for each in gaps for gap in each for cycle in range(gap + 1))
        usual, source.stalls = source.stalls, script.__next__
        await self.env.run(frames)
        source.stalls = usual


class StallLengths(_ShortSamplesTest):
    """A full core gives one result at a time, so both slices hold beats for odd and even times."""

    async def stimulus(self) -> None:
        env, results = self.env, self.env.sink.monitor
        for model in (self.bench.widest_config(), self.bench.random_config()):
            await env.load(model)
            for cycles in 3 * _LENGTHS:
                await fill(env)
                await env.wait(cycles)
                env.stall(source=0.3, sink=0.6)
                given = results.frames
                while results.frames == given:
                    await env.wait(1)
            await env.drain()


class Gaps(_ShortSamplesTest):
    """A gap may come before any beat, and a sample in any cycle of the one before."""

    async def stimulus(self) -> None:
        bench = self.bench
        for model in (bench.widest_config(), bench.random_config()):
            await self.env.load(model)
            beats = min(len(bench.random_frames(1)[0]), 12)
            frames = bench.random_frames(max(beats, len(_LENGTHS)))
            gaps = [[0] * len(frame) for frame in frames]
            for at, each in enumerate(gaps):  # from the last beat backwards
                each[-1 - at % len(each)] = _LENGTHS[at % len(_LENGTHS)]
            await self.run_with_gaps(frames, gaps)
            _, prediction = self.env.scoreboard.checked[-1]
            if prediction.cycles <= _MAX_SWEEP:
                await self.sweep(prediction.cycles)

    async def sweep(self, cycles: int) -> None:
        """Try every gap before a sample, behind one other sample and behind two back to back."""
        for gap in range(1, cycles + _LENGTHS[-1]):
            frames = self.bench.random_frames(4)
            gaps = [[gap * (at % 2), *[0] * (len(each) - 1)] for at, each in enumerate(frames)]
            await self.run_with_gaps(frames, gaps)


class LateSamples(_ShortSamplesTest):
    """A sample that comes while the one before runs loses no cycle by that."""

    async def stimulus(self) -> None:
        bench, checked = self.bench, self.env.scoreboard.checked
        for model in (bench.widest_config(), bench.random_config()):
            await self.env.load(replace(model, learning=False) if model.learning else model)
            (frame,) = bench.random_frames(1)
            await self.expect_latency([frame])
            (timing,) = self.timings(1)
            for step in range(1, _LATE_STEPS):
                gap, no_gaps = step * timing.cycles // _LATE_STEPS, [0] * len(frame)
                await self.env.wait(REST)
                await self.run_with_gaps([frame, frame], [no_gaps, [gap, *no_gaps[1:]]])
                (first, _), (second, _) = checked[-2:]
                apart = second.sample.start - first.sample.start
                most = max(apart, bench.bunch * timing.cycles) + timing.margin
                if (cycles := second.result.end - first.result.end) > most:
                    fail(f"samples {apart} cycles apart have results {cycles} apart, not {most}")


class HeldResponses(CoreTest):
    """A bus response keeps each bit for as long as it waits, with another access behind it."""

    async def stimulus(self) -> None:
        bus, registers = self.env.bus, self.bench.registers
        masks = {
            at: mask for each in self.bench.memories for at, mask in self.bench.masks(each).items()
        }
        address = max(masks, key=lambda at: masks[at].bit_count())
        unmapped = registers["shell.busy_cycles"].address + WORD_BYTES
        for cycles in _LENGTHS:
            word = self.bench.draw(0, WORD_MASK)
            for each in (word, word ^ WORD_MASK):
                taken = await self.held(
                    "b", cycles, bus.try_write(address, each), bus.try_write(unmapped, 0)
                )
                expect_bus("a write and a refused one are taken", taken, [True, False])
                words = await self.held("r", cycles, bus.try_read(address), bus.try_read(unmapped))
                expect_bus("a read and a refused one", words, [each & masks[address], None])
        await self.env.load(self.bench.random_config())
        await self.env.run(self.bench.random_frames(1))

    async def held(
        self, name: str, cycles: int, *accesses: Coroutine[Any, Any, object]
    ) -> list[object]:
        """Start all accesses at once, and leave each response waiting for at least `cycles`."""
        master, valid = self.env.bus.master, self.env.bus.monitors[name].port.valid
        channel = master.read_if.r_channel if name == "r" else master.write_if.b_channel
        channel.pause = True
        answers = []
        for access in [cocotb.start_soon(each) for each in accesses]:
            await valid.rising_edge
            await self.env.wait(cycles)
            channel.pause = False
            answers.append(await access)
            channel.pause = True
        channel.pause = False
        return answers
