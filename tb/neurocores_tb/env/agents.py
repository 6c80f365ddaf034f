# SPDX-License-Identifier: Apache-2.0
"""The agents that drive the two streams."""

import logging
from collections.abc import Sequence
from random import Random

from cocotb.triggers import RisingEdge
from cocotbext.axi import AxiStreamSink
from pyuvm import (
    ConfigDB,
    uvm_agent,
    uvm_analysis_port,
    uvm_driver,
    uvm_sequence,
    uvm_sequence_item,
    uvm_sequencer,
)

from neurocores_tb.env.job import current_job
from neurocores_tb.env.monitor import StreamMonitor
from neurocores_tb.env.ports import Frame, Port, known
from neurocores_tb.env.source import StreamSource


class FrameItem(uvm_sequence_item):
    """The sequence item: one whole frame for the input stream."""

    def __init__(self, name: str = "frame", frame: Frame = ()) -> None:
        super().__init__(name)
        self.frame = frame


class FrameSequence(uvm_sequence):
    """A sequence of the given frames, in order."""

    def __init__(self, name: str = "frames", frames: Sequence[Frame] = ()) -> None:
        super().__init__(name)
        self.frames = frames

    async def body(self) -> None:
        for frame in self.frames:
            item = FrameItem.create("frame")
            await self.start_item(item)
            item.frame = frame
            await self.finish_item(item)


class FrameDriver(uvm_driver):
    """Queues each item at once, so that frames follow each other with no gap."""

    def build_phase(self) -> None:
        self.port: Port = self.cdb_get("port")
        self.source = StreamSource(self.port, Random(current_job().seed))
        self.queued = uvm_analysis_port("queued", self)

    async def run_phase(self) -> None:
        while True:
            item = await self.seq_item_port.get_next_item()
            await self.drive(item.frame)
            self.seq_item_port.item_done()

    async def drive(self, frame: Frame) -> None:
        """Queue one frame. A subclass may change the frame, or wait, before it calls this."""
        self.queued.write(frame)
        self.source.send([self.port.join(beat) for beat in frame])


class _StreamAgent(uvm_agent):
    def build_phase(self) -> None:
        super().build_phase()
        self.port: Port = self.cdb_get("port")
        self.random: Random = self.cdb_get("random")
        self.stall: float = ConfigDB().get(self, "", "stall", 0.0)  # its chance in each cycle
        self.monitor: StreamMonitor = StreamMonitor.create("monitor", self)
        logging.getLogger(f"cocotb.{self.port.dut._name}").setLevel(logging.ERROR)


class SourceAgent(_StreamAgent):
    """The sequencer, the driver and the monitor of the input stream."""

    def build_phase(self) -> None:
        super().build_phase()
        self.sequencer = uvm_sequencer.create("sequencer", self)
        self.driver: FrameDriver = FrameDriver.create("driver", self)

    def connect_phase(self) -> None:
        self.driver.seq_item_port.connect(self.sequencer.seq_item_export)
        self.driver.source.stalls = lambda: self.random.random() < self.stall


class SinkAgent(_StreamAgent):
    """Drives `ready` of the output stream through cocotbext-axi, and holds its monitor."""

    def build_phase(self) -> None:
        super().build_phase()
        port = self.port
        self.sink = AxiStreamSink(
            port.axis_bus(), port.clock, port.reset, port.reset_level, byte_lanes=1
        )

    def set_stall(self, stall: float) -> None:
        self.stall = stall
        self.sink.pause = self.random.random() < stall

    async def drive(self) -> None:
        """Draw a stall in each cycle in which a beat is on offer. It starts after the reset."""
        edge, offer = RisingEdge(self.port.clock), RisingEdge(self.port.valid)
        while True:
            await edge
            if known(self.port.valid):
                self.set_stall(self.stall)
                self.sink.clear()  # the monitor has the frames
            else:
                await offer
