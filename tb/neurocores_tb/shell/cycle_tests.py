# SPDX-License-Identifier: Apache-2.0
"""The tests that hold every core to its cycles, so that it is neither slower nor faster."""

from dataclasses import replace

import cocotb

from neurocores_tb.env import expect, now
from neurocores_tb.shell.base_test import CoreTest
from neurocores_tb.shell.bus import CORE_CYCLES, expect_bus

_RANDOM_MODELS = 4
_PART_OF_A_WORD_CYCLES = 1
_OFFER_CYCLES = 1  # that the testbench's source takes


class CycleCounts(CoreTest):
    """A lone sample, and a stream of samples, take the cycles of the model's formula."""

    async def stimulus(self) -> None:
        randoms = (self.bench.random_config() for _ in range(_RANDOM_MODELS))
        for model in (self.bench.widest_config(), *randoms):
            await self.env.load(model)
            await self.expect_latency(self.bench.random_frames(4 if model.learning else 1))
            await self.expect_cycles()
            if model.learning:
                await self.env.load(replace(model, learning=False))
                await self.expect_cycles()


class BusCycles(CoreTest):
    """Each kind of bus access is taken a cycle after its offer, and answered in a fixed time."""

    async def stimulus(self) -> None:
        bench, bus = self.bench, self.env.bus
        await self.env.load(bench.random_config())
        control, held = bench.registers["shell.control"].address, bench.held()
        ends = [at for memory in bench.memories for at in [k for k in held if k in memory][-1:]]
        for address in (control, *ends):
            await bus.read(address)
            await self.expect_access(bench.access_cycles(address, write=False), write=False)
            await bus.write({address: held.get(address, 0)})
            await self.expect_access(bench.access_cycles(address, write=True), write=True)
        await bus.try_write(control, 0, size=2)
        await self.expect_access(_PART_OF_A_WORD_CYCLES, write=True)
        await self.start_blocked_sample()
        await bus.try_read(max(held))
        await self.expect_access(CORE_CYCLES, write=False)
        await bus.try_write(max(held), 0)
        await self.expect_access(CORE_CYCLES, write=True)


class AfterReset(CoreTest):
    """A sample is taken a fixed time after a reset, and a write goes before a read."""

    async def stimulus(self) -> None:
        env, bench = self.env, self.bench
        model = bench.random_config()
        await env.load(replace(model, learning=False) if model.learning else model)
        for lead in range(bench.settle_cycles + 2):  # a second reset meets each step of settling
            await env.reset(restore=False)
            await env.wait(lead)
            await env.reset(restore=False)
            released = now()
            await env.send(bench.random_frames(1))
            while env.source.monitor.last_beat <= released:
                await env.wait(1)
            cycles = env.source.monitor.last_beat - released
            earliest = 1 + max(bench.settle_cycles, _OFFER_CYCLES)
            expect("the cycles from a reset to the first beat", cycles, earliest)
        await env.reset(restore=False)
        read = cocotb.start_soon(self.read("shell.control"))
        await self.write("shell.control", hold=1)
        expect_bus("a read that was offered with a write", await read, 1)
        await env.reset()
        await env.run(bench.random_frames(1))
