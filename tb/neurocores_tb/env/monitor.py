"""Watches one stream: holds it to the handshake rules, and publishes its frames."""

from dataclasses import dataclass

import cocotb
from cocotb.triggers import RisingEdge
from pyuvm import uvm_analysis_port, uvm_component, uvm_monitor

from neurocores_tb.env.clock import fail, now
from neurocores_tb.env.ports import Beat, Frame, Port, known


@dataclass(frozen=True)
class Transfer:
    """A frame, and how it crossed the port."""

    frame: Frame
    start: int  # the cycle of its first beat
    end: int
    waits: int  # cycles on offer and not taken

    @property
    def pauses(self) -> int:
        """A lower bound on the cycles in mid-frame with nothing on offer."""
        return max(self.end - self.start + 1 - len(self.frame) - self.waits, 0)


class StreamMonitor(uvm_monitor):
    """It sleeps while `valid` is low, so a design that computes wakes no Python."""

    def __init__(self, name: str, parent: uvm_component, port: Port) -> None:
        super().__init__(name, parent)
        self.port = port
        self.transfers = uvm_analysis_port("transfers", self)
        self.last_beat = 0  # its cycle
        self.frames = 0
        self.forget()

    def forget(self) -> None:
        """At a reset, which ends a frame and frees a beat on offer."""
        self.beats: list[Beat] = []
        self._offered: tuple[Beat, bool] | None = None
        self._start = self._waits = 0

    async def watch(self) -> None:
        """Start this after the first reset."""
        for signal in (self.port.valid, self.port.ready):
            cocotb.start_soon(self._stay_known(signal))
        edge, offer = RisingEdge(self.port.dut.clk), RisingEdge(self.port.valid)
        while True:
            await edge
            if known(self.port.dut.rst):
                self.forget()
            elif known(self.port.valid):
                self._sample()
            elif self._offered:
                fail(f"{self.port.name}valid fell before its beat was taken")
            else:
                await offer

    def _sample(self) -> None:
        beat, last = self.port.beat(), self.port.last is None or bool(known(self.port.last))
        if self._offered not in (None, (beat, last)):
            fail(f"the beat on {self.port.name}* changed from {self._offered} while it waited")
        if not known(self.port.ready):
            self._offered = beat, last
            self._waits += 1
            return
        self._offered = None
        self.last_beat = now()
        if not self.beats:
            self._start = self.last_beat
        self.beats.append(beat)
        if last:
            transfer = Transfer(tuple(self.beats), self._start, self.last_beat, self._waits)
            self.forget()
            self.frames += 1
            self.transfers.write(transfer)

    @staticmethod
    async def _stay_known(signal: cocotb.handle.LogicObject) -> None:
        while True:
            known(signal)
            await signal.value_change
