# SPDX-License-Identifier: Apache-2.0
"""The AXI4-Lite agent, on cocotbext-axi."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from random import Random
from typing import Any

import cocotb
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.axi.axil_channels import AxiLiteAWTransaction, AxiLiteWTransaction
from pyuvm import uvm_agent

from neurocores.registers import WORD_BYTES, Image, Memory, RegisterMap
from neurocores_tb.env import Port, Stream, StreamMonitor, expect, fail
from neurocores_tb.shell.words import wrong_word

BUS_STAGE = "bus"
"""The key of a core's `stage_files` that a failed check of the bus names."""

SHELL_BYTES = 0x100  # the addresses that the shell answers itself

# Cycles from the handshake of an address to its response.
SHELL_CYCLES = 3  # `start`, the shell's registers, and the response
CORE_CYCLES = 4  # `start`, the claim, `bus_start` or the refusal, and the response

CHANNELS = {
    "aw": Stream("s_axil_aw", ("addr",), last=None),
    "w": Stream("s_axil_w", ("data", "strb"), last=None),
    "b": Stream("s_axil_b", ("resp",), last=None),
    "ar": Stream("s_axil_ar", ("addr",), last=None),
    "r": Stream("s_axil_r", ("data", "resp"), last=None),
}


def expect_bus(what: str, actual: object, expected: object) -> None:
    """Fail the running test, and blame the bus, unless the two values are equal."""
    expect(what, actual, expected, stage=BUS_STAGE)


class BusAgent(uvm_agent):
    # The environment sets these three, which give a wrong word its name and its stage.
    registers: RegisterMap
    memories: list[Memory]
    word_stage: Callable[[int], str]

    def build_phase(self) -> None:
        super().build_phase()
        dut: Any = cocotb.top
        self.random: Random = self.cdb_get("random")
        self.master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk, dut.rst)
        self.monitors: dict[str, StreamMonitor] = {}
        for channel, stream in CHANNELS.items():
            self.cdb_set("port", Port(dut, stream, self.cdb_get("clocking"), BUS_STAGE), channel)
            self.monitors[channel] = StreamMonitor.create(channel, self)

    def set_stall(self, stall: float) -> None:
        """Set the stall probability of all five channels. Above zero, Python wakes every cycle."""
        writes, reads = self.master.write_if, self.master.read_if
        channels = writes.aw_channel, writes.w_channel, writes.b_channel
        for channel in (*channels, reads.ar_channel, reads.r_channel):
            draws = (self.random.random() < stall for _ in count())
            channel.set_pause_generator(draws if stall else None)
            channel.pause = False

    async def try_write(self, address: int, word: int, size: int = WORD_BYTES) -> bool:
        """Write the word's low `size` bytes at any byte address. Return False if refused."""
        data = word.to_bytes(WORD_BYTES, "little")[:size]
        return bool((await self.master.write(address, data)).resp == AxiResp.OKAY)

    async def try_strobes(self, address: int, word: int, strobes: int) -> bool:
        """Write a word with any byte strobes, on an idle bus. Return False if refused."""
        writes = self.master.write_if
        await writes.aw_channel.send(AxiLiteAWTransaction(awaddr=address))
        await writes.w_channel.send(AxiLiteWTransaction(wdata=word, wstrb=strobes))
        return bool(int((await writes.b_channel.recv()).bresp) == AxiResp.OKAY)

    async def try_read(self, address: int) -> int | None:
        """Return the word at an address, or None if the response is an error."""
        answer = await self.master.read(address, WORD_BYTES)
        word = int.from_bytes(answer.data, "little")
        if answer.resp == AxiResp.OKAY:
            return word
        expect_bus(f"the data of the refused read of {address:#x}", word, 0)
        return None

    async def write(self, image: Image) -> None:
        for run in _runs(image):
            data = b"".join(image[address].to_bytes(WORD_BYTES, "little") for address in run)
            if (await self.master.write(run.start, data)).resp != AxiResp.OKAY:
                span = f"between {run.start:#x} and {run[-1]:#x}"
                fail(f"a write {span} was answered with an error", stage=BUS_STAGE)

    async def read(self, address: int) -> int:
        word = await self.try_read(address)
        if word is None:
            fail(f"the read of {address:#x} was answered with an error", stage=BUS_STAGE)
        return word

    async def check(self, image: Image) -> None:
        """Read every word of the image back."""
        for address, word in image.items():
            if (actual := await self.read(address)) != word:
                message = wrong_word(self.registers, self.memories, address, word, actual)
                fail(message, stage=self.word_stage(address))

    def check_answers(self) -> None:
        seen = {channel: monitor.frames for channel, monitor in self.monitors.items()}
        expect_bus("write responses", seen["b"], seen["aw"])
        expect_bus("write data beats", seen["w"], seen["aw"])
        expect_bus("read responses", seen["r"], seen["ar"])


def _runs(addresses: Iterable[int]) -> Iterator[range]:
    """Group consecutive words into one request each, which keeps several writes in flight."""
    run = range(0)
    for address in addresses:
        if run and address != run.stop:
            yield run
            run = range(0)
        run = range(run.start if run else address, address + WORD_BYTES, WORD_BYTES)
    if run:
        yield run
