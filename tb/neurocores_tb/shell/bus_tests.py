# SPDX-License-Identifier: Apache-2.0
"""The tests of the bus, the memories and their init files that every core inherits."""

from itertools import combinations

import cocotb

from neurocores.registers import WORD_BITS, WORD_BYTES, WORD_MASK, Image, Register
from neurocores_tb.env import bit_pairs, fail, now, sample
from neurocores_tb.shell.base_test import CoreTest
from neurocores_tb.shell.bus import BUS_STAGE, expect_bus
from neurocores_tb.shell.plan import BUS

_ADDRESS_BITS = 24
_BURST = 10  # accesses, words or cycles


class Preloaded(CoreTest):
    """The model in the init files runs, with nothing written to a memory."""

    async def stimulus(self) -> None:
        self.bench.config = self.bench.preloaded(self.job.build)
        await self.bench.after_reset(self.env.dut, lost=False)
        await self.env.run(self.bench.random_frames(2))
        await self.check_model()
        sample(BUS, "init file")


class Blank(CoreTest):
    """With no init files the memories hold zeros, and the core answers "no model" to a sample."""

    async def stimulus(self) -> None:
        self.bench.config, self.bench.damage = self.bench.random_config(), {}
        await self.env.run(self.bench.random_frames(1))
        await self.expect_errors(no_model=1)
        await self.env.bus.check(dict.fromkeys(self.bench.held(), 0))
        await self.env.bus.write(self.bench.held())
        self.bench.damage = None
        await self.env.run(self.bench.random_frames(1))


class Registers(CoreTest):
    """Each register and memory is where the SystemRDL map says, and nothing else is mapped."""

    async def stimulus(self) -> None:
        plain, memories = self.bench.plain_registers, self.bench.memories
        self.env.bus.set_stall(0.4)
        for register in plain:
            await self.check_register(register)
        mapped = {register.address for register in plain}
        for memory in memories:
            masks = self.bench.masks(memory)
            mapped.update(masks)
            probes = {min(masks), max(masks), *self.bench.rng.choice(list(masks), 8).tolist()}
            probes = set(masks) if len(masks) <= _BURST else probes
            await self.check_memory({address: masks[address] for address in sorted(probes)})
        self.env.bus.set_stall(0)
        edges = {address + step for address in mapped for step in (-WORD_BYTES, WORD_BYTES)}
        edges |= {each.address + WORD_BYTES * each.stride * each.depth for each in memories}
        bases = [0, plain[-1].address, *(memory.address for memory in memories)]
        aliases = {base ^ (1 << bit) for base in bases for bit in range(2, _ADDRESS_BITS)}
        await self.env.load(self.bench.random_config())
        for address in sorted((edges | aliases) - mapped - {-WORD_BYTES, 1 << _ADDRESS_BITS}):
            await self.expect_unmapped(address, WORD_MASK)
        await self.check_model()
        await self.env.run(self.bench.random_frames(1))
        sample(BUS, "unmapped")

    async def check_register(self, register: Register) -> None:
        bus, address = self.env.bus, register.address
        group, _, name = register.path.partition(".")
        if group == "built":
            reset = self.job.build.values()[name.upper()]
        else:
            reset = register.word(**{field.name: field.reset or 0 for field in register.fields})
        await bus.check({address: reset})
        sample(BUS, "reset value")
        writable = any(field.writable for field in register.fields)
        expect_bus(
            f"a write to {register.path} is taken", await bus.try_write(address, 0), writable
        )
        if writable:
            kept = sum(each.mask for each in register.fields if each.writable and not each.clears)
            for word in (WORD_MASK, reset):
                await bus.write({address: word})
                await bus.check({address: word & kept})
        else:
            await bus.check({address: reset})
            sample(BUS, "read-only")

    async def check_memory(self, masks: dict[int, int]) -> None:
        bus = self.env.bus
        words = {address: self.bench.draw(0, WORD_MASK) for address in masks}
        for image in (words, {address: word ^ WORD_MASK for address, word in words.items()}):
            # The reads of another register compete with the writes for the bus.
            reads = cocotb.start_soon(bus.check(self.idle_status()))
            await bus.write(image)
            await reads
            for pause in (1, 2, 1):  # so that some reads are an odd number of cycles apart
                expect_bus(
                    "half a word is taken", await bus.try_write(min(masks), 0, size=2), False
                )
                await bus.check({at: word & masks[at] for at, word in image.items()})
                await self.env.wait(pause)
        for address in (min(masks), min(masks) + 1):
            expect_bus("three bytes are taken", await bus.try_write(address, 0, size=3), False)
        bus.check_answers()
        sample(BUS, "part of a word")
        sample(BUS, "memory read back")

    def idle_status(self) -> Image:
        return self.bench.registers.image("shell.status", busy=0)


class DataBits(CoreTest):
    """Each bit of a word is kept whatever any other holds, and only with all four byte strobes."""

    async def stimulus(self) -> None:
        bench, bus = self.bench, self.env.bus
        control = bench.registers["shell.control"]
        masks = {control.address: control.word(hold=1)}
        for memory in map(bench.masks, bench.memories):
            count = len(memory) if len(memory) <= _BURST else 3  # so all of the settings
            masks |= {at: memory[at] for at in bench.rng.permutation(list(memory))[:count].tolist()}
        patterns = bit_pairs(WORD_BITS)
        for turn in range(len(patterns)):
            image = {at: patterns[(turn + k) % len(patterns)] for k, at in enumerate(sorted(masks))}
            await bus.write(image)
            kept = {at: word & masks[at] for at, word in image.items()}
            await bus.check(kept)
        for address in (control.address, max(masks)):
            for strobes in range((1 << WORD_BYTES) - 1):
                taken = await bus.try_strobes(address, image[address] ^ WORD_MASK, strobes)
                expect_bus(f"a write with the strobes {strobes:04b} is taken", taken, False)
        await bus.check(kept)
        await self.write("shell.control", hold=0)
        await self.env.load(bench.random_config())
        await self.env.run(bench.random_frames(1))


class Aliases(CoreTest):
    """An address one or two bits away from a word is refused, or is a word of its own."""

    slow = verilator_only = True

    async def stimulus(self) -> None:
        bench, bus = self.bench, self.env.bus
        memories = [bench.masks(each) for each in bench.memories]
        masks = {address: mask for each in memories for address, mask in each.items()}
        bits = [1 << bit for bit in range(2, _ADDRESS_BITS)]
        flips = [0, *bits, *map(sum, combinations(bits, 2))]
        near = {first ^ flip for first in (0, *map(min, memories)) for flip in flips}
        near |= {last ^ flip for last in map(max, memories) for flip in (0, *bits)}
        words = sorted(near & set(masks))
        # Both ways round, as a stray write to a word is lost if that word is written later.
        for order in (words, words[::-1]):
            image = {address: bench.draw(0, WORD_MASK) & masks[address] for address in order}
            await bus.write(image)
            await bus.check(image)
        for address in sorted(near - set(masks) - {each.address for each in bench.plain_registers}):
            await self.expect_unmapped(address, bench.draw(0, WORD_MASK))
        await bus.check(image | bench.registers.image("shell.control", hold=0))
        await self.env.load(bench.random_config())
        await self.env.run(bench.random_frames(1))


class AnyOrder(CoreTest):
    """A model's words may be written in any order."""

    async def stimulus(self) -> None:
        for _ in range(2):
            self.bench.config = self.bench.random_config()
            words = self.bench.rng.permutation(list(self.bench.held().items()))
            await self.env.bus.write(dict(words.tolist()))
            await self.check_model()
        await self.env.run(self.bench.random_frames(1))


class FairBus(CoreTest):
    """A stream of writes does not keep a read waiting, nor a stream of reads a write."""

    async def stimulus(self) -> None:
        await self.env.load(self.bench.random_config())
        for writes in (False, True):
            stream = [cocotb.start_soon(self.access(write=writes)) for _ in range(_BURST)]
            await self.env.wait(2)
            await self.access(write=not writes)
            if stream[_BURST // 2].done():
                fail("an access waited for a stream of the other kind", stage=BUS_STAGE)
            await stream[-1]
        await self.env.run(self.bench.random_frames(1))

    async def access(self, *, write: bool) -> None:
        await (self.write("shell.control", hold=0) if write else self.read("shell.id"))


class ResetInAccess(CoreTest):
    """A reset in any cycle of a bus access leaves no pending response, and corrupts no word."""

    async def stimulus(self) -> None:
        env, master = self.env, self.env.bus.master
        await env.load(self.bench.random_config())
        address, word = max(self.bench.held().items())
        start = now()
        await env.bus.read(address)
        for lead in range(1, now() - start):
            for access in (
                master.read(address, WORD_BYTES),
                master.write(address, word.to_bytes(WORD_BYTES, "little")),
            ):
                cocotb.start_soon(access)
                await env.wait(lead)
                await env.reset(restore=False)
                await env.wait(_BURST)
                env.bus.check_answers()
        await self.expect_errors()
        await self.bench.after_reset(env.dut, lost=False)
        await self.check_model()
        await env.run(self.bench.random_frames(1))


class BusDuringSample(CoreTest):
    """An access to a busy core is refused, and corrupts neither the sample nor the model."""

    async def stimulus(self) -> None:
        env, bus = self.env, self.env.bus
        await env.load(self.bench.random_config())
        await self.start_blocked_sample()
        for memory in self.bench.memories:
            expect_bus(
                "a busy core takes a write", await bus.try_write(memory.address, 0x5A), False
            )
            expect_bus("a read of a busy core", await bus.try_read(memory.address), None)
        env.stall()
        await env.drain()
        await self.expect_counts()
        await self.expect_errors(refused=1)
        await self.check_model()
        sample(BUS, "refused while busy")
        for lead in range(8):
            await self.race(lead)

    async def race(self, lead: int) -> None:
        """Start a read just before a sample. Either it is refused, or the sample waits for it."""
        memory = self.bench.memories[lead % len(self.bench.memories)]
        word = await self.env.bus.read(memory.address)
        read = cocotb.start_soon(self.env.bus.try_read(memory.address))
        await self.env.wait(lead + 1)
        await self.env.run(self.bench.random_frames(1))
        if await read is not None:
            expect_bus(f"a read of {memory.address:#x} that raced a sample", await read, word)
            exchange, _ = self.env.scoreboard.checked[-1]
            if exchange.sample.start <= self.env.bus.monitors["r"].last_beat:
                fail("a sample started during an access to the core", stage=BUS_STAGE)
            sample(BUS, "racing a sample")


class Reload(CoreTest):
    """With `hold` set, a waiting sample starts only after the new model is in."""

    async def stimulus(self) -> None:
        env = self.env
        await env.load(self.bench.random_config())
        for _ in range(2):
            await env.run(self.bench.random_frames(1))
            await self.write("shell.control", hold=1)
            old, new = self.bench.config, self.bench.random_config()
            self.bench.config = new
            frames = self.bench.random_frames(2)
            self.bench.config = old
            held_from = now()
            await env.send(frames)
            await env.load(new)
            if env.source.monitor.last_beat > held_from:
                fail("a sample started while `hold` was set", stage=BUS_STAGE)
            await self.write("shell.control", hold=0)
            await env.drain()
        await self.check_model()
        sample(BUS, "reload under hold")
