"""The agents that drive the two streams, on cocotbext-axi."""

import logging
from collections.abc import Sequence
from random import Random

from cocotb.triggers import RisingEdge
from cocotbext.axi import AxiStreamSink, AxiStreamSource
from pyuvm import (
    uvm_agent,
    uvm_component,
    uvm_driver,
    uvm_sequence,
    uvm_sequence_item,
    uvm_sequencer,
)

from neurocores_tb.env.monitor import StreamMonitor
from neurocores_tb.env.ports import Frame, Port, known


class FrameItem(uvm_sequence_item):
    def __init__(self, frame: Frame) -> None:
        super().__init__("frame")
        self.frame = frame


class FrameSequence(uvm_sequence):
    def __init__(self, frames: Sequence[Frame]) -> None:
        super().__init__("frames")
        self.frames = frames

    async def body(self) -> None:
        for frame in self.frames:
            item = FrameItem(frame)
            await self.start_item(item)
            await self.finish_item(item)


class _Source(AxiStreamSource):
    _init_x = False  # a `Port` is written as an integer


class FrameDriver(uvm_driver):
    """Queues each frame at once, so that frames follow each other with no gap."""

    def __init__(self, name: str, parent: uvm_component, port: Port) -> None:
        super().__init__(name, parent)
        self.port = port
        self.source = _Source(port.axis_bus(), port.dut.clk, port.dut.rst, byte_lanes=1)

    async def run_phase(self) -> None:
        while True:
            item = await self.seq_item_port.get_next_item()
            self.source.send_nowait([self.port.join(beat) for beat in item.frame])
            self.seq_item_port.item_done()


class _StreamAgent(uvm_agent):
    def __init__(self, name: str, parent: uvm_component, port: Port, random: Random) -> None:
        super().__init__(name, parent)
        logging.getLogger(f"cocotb.{port.dut._name}").setLevel(logging.ERROR)
        self.port = port
        self.random = random
        self.stall = 0.0  # the chance of a stall in each cycle
        self.monitor = StreamMonitor("monitor", self, port)


class SourceAgent(_StreamAgent):
    def build_phase(self) -> None:
        super().build_phase()
        self.sequencer = uvm_sequencer("sequencer", self)
        self.driver = FrameDriver("driver", self, self.port)

    def connect_phase(self) -> None:
        self.driver.seq_item_port.connect(self.sequencer.seq_item_export)

    async def run_phase(self) -> None:
        source, edge = self.driver.source, RisingEdge(self.port.dut.clk)
        while True:
            await source.active_event.wait()
            source.pause = self.random.random() < self.stall
            await edge


class SinkAgent(_StreamAgent):
    def build_phase(self) -> None:
        super().build_phase()
        dut = self.port.dut
        self.sink = AxiStreamSink(self.port.axis_bus(), dut.clk, dut.rst, byte_lanes=1)

    def set_stall(self, stall: float) -> None:
        self.stall = stall
        self.sink.pause = self.random.random() < stall

    async def drive(self) -> None:
        """Start this after the first reset. It draws stalls only while a beat is on offer."""
        edge, offer = RisingEdge(self.port.dut.clk), RisingEdge(self.port.valid)
        while True:
            await edge
            if known(self.port.valid):
                self.set_stall(self.stall)
                self.sink.clear()  # the monitor has the frames
            else:
                await offer
