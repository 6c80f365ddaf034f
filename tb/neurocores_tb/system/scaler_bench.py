# SPDX-License-Identifier: Apache-2.0
"""The bench of `nc_scaler`. Its stand-in core answers with a status and the sample that it got."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from cocotb.triggers import RisingEdge

from neurocores.frames import Status, from_beats, to_beats
from neurocores.raw import FAR_OUTSIDE, MISSING, RawScaler, ScalerBuild
from neurocores.raw.entry import Entry, Kind
from neurocores.registers import WORD_BYTES
from neurocores_tb import env as kit
from neurocores_tb.system.scaler_tables import random_scaler, raw_value
from neurocores_tb.system.stand_in import FrontBench, StandInEnv

_ACCESS_CYCLES = 8
_CORE_BITS = 0x78  # of the status: the core's own, which pass unchanged
_ROOMY = 64  # words and bytes from which a build holds every kind of table


def _roomy(build: ScalerBuild) -> bool:
    return min(build.words, 2 * build.core_bytes) >= _ROOMY


VALUE = kit.Point(
    "value",
    "What a raw value was to its entry",
    kit.labelled(
        *("inside", "saturated", "far below", "far above", "missing", "lowest, with no fills"),
        *("raised", "lowered", "its category", "another category", "not the constant"),
    ),
).only_if(_roomy)

PACKED = kit.Point(
    "packed",
    "What the core's sample held",
    (
        *kit.labelled("bytes", "words", "no label", "a label", "targets", "a repeated table"),
        kit.Bin("spikes", "spikes".__eq__, lambda build: build.spikes),
        kit.Bin("thermometers", "thermometers".__eq__, lambda build: build.thermometers),
        kit.Bin("groups of bits", "groups of bits".__eq__, lambda build: build.thermometers),
    ),
).only_if(_roomy)

REFUSED = kit.Point(
    "refused",
    "Why a result was bad",
    (
        kit.Bin("short", Status.SHORT.__eq__, lambda build: build.data_w < 64),
        kit.Bin("long", Status.LONG.__eq__),
        kit.Bin("no table or no model", Status.NO_MODEL.__eq__),
    ),
)


class ScalerEnv(StandInEnv):
    """Keeps the bus idle from the start."""

    async def run_phase(self) -> None:
        for name in ("start", "write", "address", "wdata"):
            self.dut[f"bus_{name}"].value = 0
        await super().run_phase()


async def access(dut: Any, address: int, word: int | None = None) -> int | None:
    """Write a word, or else read one. Return the data that was read, or None for an error."""
    edge = RisingEdge(dut.clk)
    dut.bus_start.value, dut.bus_address.value = 1, address // WORD_BYTES
    dut.bus_write.value, dut.bus_wdata.value = word is not None, word or 0
    for _ in range(_ACCESS_CYCLES):
        await edge
        dut.bus_start.value = 0
        if kit.known(dut.bus_done):
            break
    else:
        kit.fail(f"no answer to an access to {address:#x}")
    data = 0 if word is not None else kit.known(dut.bus_rdata)
    if not kit.known(dut.bus_error):
        return data
    kit.expect("the data of a refused read", data, 0)
    return None


class ScalerBench(FrontBench[ScalerBuild]):
    source = kit.Stream("s_axis_t", ("data",))
    sink = kit.Stream("m_axis_t", ("data",))
    burst = 12

    scaler: RawScaler
    has_table = True
    core_has_model = True

    @property
    def latency(self) -> int:
        return 16 + self.core_latency + self._beats(self.build.core_bytes)

    async def configure(self, dut: Any, config: None) -> None:
        self.scaler = random_scaler(self.rng, self.build)
        for address, word in self.scaler.image(self.build).items():
            kit.expect(f"a write to {address:#x}", await access(dut, address, word), 0)

    async def check_state(self, dut: Any) -> None:
        for address, word in self.scaler.image(self.build).items():
            kit.expect(f"the word at {address:#x}", await access(dut, address), word)

    def sample(self) -> kit.Frame:
        """Return a good frame, with noise in the bits that have no meaning."""
        noise = self.rng.bytes(self.scaler.training_layout.itemsize + self.build.data_w // 8)
        layout = self.scaler.layout_of(noise)
        data = bytearray(noise[: self._beats(layout.itemsize) * self.build.data_w // 8])
        values = [raw_value(self.rng, column) for column in self.scaler.columns]
        np.frombuffer(data, layout, count=1)["values"] = values
        return kit.as_frame(to_beats(bytes(data), self.build.data_w))

    def random_frames(self, count: int) -> list[kit.Frame]:
        frames = [self.sample() for _ in range(count)]
        return [
            each if self.draw(0, 7) else (each * 2)[: self.draw(1, 2 * len(each))]
            for each in frames
        ]

    def core_result(self, sample: kit.Frame) -> kit.Frame:
        """Refuse only a frame that is too long for every model, so that no other hides a fault."""
        if not self.core_has_model:
            return kit.as_frame([Status.NO_MODEL])
        if len(sample) > self._beats(self.build.core_bytes):
            return kit.as_frame([Status.LONG, 0])
        return ((sample[-1][0] & ~0xFF | sample[0][0] & _CORE_BITS,), *sample)

    def predict(self, frame: kit.Frame) -> kit.Prediction:
        scaler, build = self.scaler, self.build
        data = from_beats([beat for (beat,) in frame], build.data_w)
        layout, cycles = scaler.layout_of(data), scaler.cycles(build.data_w)
        surplus = len(frame) - self._beats(layout.itemsize)
        status = Status.SHORT if surplus < 0 else Status.LONG if surplus else Status.GOOD
        if not (self.has_table and self.core_has_model):
            status = Status.NO_MODEL
        if status:
            cycles += len(data) + build.core_bytes + build.data_w // 8
            result = [status, 0] if self.core_has_model else [status]
            return kit.Prediction(kit.as_frame(result), cycles, [(REFUSED, status)])
        samples = np.frombuffer(data, layout, count=1)
        converted, (far,) = scaler.convert(samples)
        (head,), *rest = self.core_result(kit.as_frame(to_beats(converted.tobytes(), build.data_w)))
        covers: list[kit.Observation] = [(PACKED, each) for each in self._packed(layout)]
        for column, value in zip(scaler.columns, samples["values"][0].tolist(), strict=True):
            covers += [(VALUE, self._case(entry, value)) for entry in column.entries]
        return kit.Prediction(((head | FAR_OUTSIDE * int(far),), *rest), cycles, covers)

    def _beats(self, size: int) -> int:
        return -(-8 * size // self.build.data_w)

    def _packed(self, layout: np.dtype[np.void]) -> Iterator[str]:
        scaler, packing = self.scaler, self.scaler.packing
        if packing.thermometer:
            yield "groups of bits" if 0 < packing.group < len(scaler.entries) else "thermometers"
        elif packing.first is not None:
            yield "spikes"
        else:
            yield "words" if scaler.field.element.itemsize > 1 else "bytes"
        yield "a label" if scaler.labelled else "no label"
        if layout != scaler.sample_layout:
            yield "targets"
        if len(scaler.stored_entries) < len(scaler.entries):
            yield "a repeated table"

    def _case(self, entry: Entry, value: int) -> str:
        place = value - entry.base
        if value == MISSING:
            return "missing" if self.scaler.fills else "lowest, with no fills"
        if entry.kind >= Kind.LAST_CATEGORY:
            return "another category" if place else "its category"
        if entry.kind == Kind.CONSTANT and place:
            return "not the constant"
        if not 0 <= place <= entry.width:
            return "far below" if place < 0 else "far above"
        if not 0 <= entry.line.levels(np.array([place]))[0] <= self.scaler.top:
            return "saturated"
        if place in entry.line.exceptions:
            return "raised" if entry.line.correction > 0 else "lowered"
        return "inside"
