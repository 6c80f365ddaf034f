# SPDX-License-Identifier: Apache-2.0
"""The bench of a whole core: frames of bytes, and a model loaded over AXI4-Lite."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

import numpy as np

from neurocores.build import CoreBuild
from neurocores.core import CoreModel
from neurocores.frames import Status, from_beats, named_values, to_beats, unpack
from neurocores.registers import Image, Memory, Register, RegisterMap
from neurocores.timing import Intake, Timing
from neurocores_tb.env import Bench, Frame, Observation, Prediction, Stages, Stream
from neurocores_tb.shell.bus import BUS_STAGE, CORE_CYCLES, SHELL_BYTES, SHELL_CYCLES, BusAgent
from neurocores_tb.shell.plan import FRAMING, MODEL, Framing

CoreBuildT = TypeVar("CoreBuildT", bound=CoreBuild)
ModelT = TypeVar("ModelT", bound=CoreModel)


@dataclass(frozen=True)
class Answer:
    """The expected result of one sample in bytes, with its cycles and coverage."""

    result: bytes
    timing: Timing
    covers: Sequence[Observation] = ()


@dataclass(frozen=True)
class CorePrediction(Prediction):
    """The prediction for a frame of the right length, with its exact cycles."""

    timing: Timing = field(kw_only=True)


class CoreBench(Bench[CoreBuildT, ModelT]):
    """The bench of a whole core. Its `config` is the integer model, which learns in step.

    A subclass sets `model`, `burst`, `latency`, `read_cycles` and `write_cycles`, and defines
    `random_config`, `widest_config`, `random_sample` and `answer`. `neurocores_tb.lvq.bench` is an
    example.

    Attributes
    ----------
    model : type[CoreModel]
        The class of the integer model.
    read_cycles, write_cycles : int
        The cycles from the shell's `bus_start` to the core's `bus_done`.
    settle_cycles : int
        The cycles from a reset until the core raises the shell's `core_ready`.
    bunch : int
        The number of results after which the gaps between those of a steady stream repeat.
    damage : Image or None
        Words written over the model, with which the core must answer "no model".
    """

    model: ClassVar[type[CoreModel]]
    read_cycles: ClassVar[int]
    write_cycles: ClassVar[int]
    bunch: ClassVar[int] = 1
    source = Stream("s_axis_t", ("data",))
    sink = Stream("m_axis_t", ("data",))

    bus: BusAgent  # the environment sets it
    damage: Image | None = None
    _after_bad = False

    @abstractmethod
    def widest_config(self) -> ModelT:
        """Return a model with the longest samples that the build takes, learning if it can."""

    @abstractmethod
    def random_sample(self) -> bytes: ...

    @abstractmethod
    def answer(self, sample: np.void) -> Answer:
        """Return the integer model's answer to a frame of the right length."""

    @property
    def settle_cycles(self) -> int:
        return 0

    @property
    def registers(self) -> RegisterMap:
        return self.model.registers()

    @property
    def memories(self) -> list[Memory]:
        return self.model.memories(self.build)

    @property
    def plain_registers(self) -> list[Register]:
        """The registers below the memories. Those within one exist only as far as it is mapped."""
        first = min(memory.address for memory in self.memories)
        return [each for each in self.registers.registers.values() if each.address < first]

    def masks(self, memory: Memory) -> Image:
        """Return the implemented bits of each mapped word of a memory."""
        declared = [each for each in self.registers.registers.values() if each.address in memory]
        masks = {each.address: sum(part.mask for part in each.fields) for each in declared}
        return masks or {address: memory.mask(address) for address in memory.addresses}

    def access_cycles(self, address: int, *, write: bool) -> int:
        """Return the cycles from the handshake of an address to its response, in an idle core."""
        if address < SHELL_BYTES:
            return SHELL_CYCLES
        return CORE_CYCLES + (self.write_cycles if write else self.read_cycles)

    def held(self) -> Image:
        """Return the memory image that the core should hold now."""
        return self.config.image(self.build) if hasattr(self, "config") else {}

    def frame(self, data: bytes) -> Frame:
        return tuple((beat,) for beat in to_beats(data, self.build.data_w))

    def data(self, frame: Frame) -> bytes:
        return from_beats([beat for (beat,) in frame], self.build.data_w)

    def random_frames(self, count: int) -> list[Frame]:
        """Return random samples. Their padding is random too, since the core must ignore it."""
        samples, beat = (self.random_sample() for _ in range(count)), self.build.data_w // 8
        return [self.frame(each + self.rng.bytes(-len(each) % beat)) for each in samples]

    def refusal_latency(self, frame: Frame) -> int | None:
        """Return the cycles from a lone frame's first beat to the last beat of its refusal.

        The frame is short or long, or `damage` is set. None leaves those cycles unchecked.
        """
        return None

    def intake(self, frame: Frame, word_bytes: int) -> Intake:
        """Return the way of a frame of any length through the shell."""
        return Intake(len(self.data(frame)), self.build.data_w, word_bytes)

    async def configure(self, dut: Any, config: ModelT) -> None:
        await self.check_state(dut)
        held = self.held()
        await self.bus.write(
            {k: v for k, v in config.image(self.build).items() if held.get(k) != v}
        )

    async def check_state(self, dut: Any) -> None:
        if hasattr(self, "config") and self.config.learning:
            await self.bus.check(self.held())

    async def after_reset(self, dut: Any, *, lost: bool) -> None:
        """Restore the registers after a reset, and the memories if it may have cut an update."""
        kept = [] if lost and self.config.learning else self.memories
        await self.bus.write(
            {k: v for k, v in self.held().items() if not any(k in m for m in kept)}
        )

    def predict(self, frame: Frame) -> Prediction:
        layout = self.config.layout_of(self.data(frame))
        surplus = len(frame) - len(self.frame(bytes(layout.itemsize)))
        if self.damage is not None:
            refusal = self.frame(self.config.refusal(Status.NO_MODEL))
            return Prediction(refusal, layout.itemsize, [(MODEL, "none that fits")])
        framing = (FRAMING, Framing(surplus, self._after_bad))
        self._after_bad = surplus != 0
        if surplus:
            refusal = self.frame(self.config.refusal(Status.LONG if surplus > 0 else Status.SHORT))
            return Prediction(refusal, layout.itemsize, [framing])
        answer = self.answer(unpack(layout, self.data(frame)))
        result, covers = self.frame(answer.result), [framing, *answer.covers]
        return CorePrediction(result, answer.timing.cycles, covers, timing=answer.timing)

    def stages(self, frame: Frame) -> Stages | None:
        layout = self.config.layout_of(self.data(frame))
        if self.damage is not None:
            return self.refusal_stages(Status.NO_MODEL)
        if surplus := len(frame) - len(self.frame(bytes(layout.itemsize))):
            return self.refusal_stages(Status.LONG if surplus > 0 else Status.SHORT)
        return self.sample_stages(unpack(layout, self.data(frame)))

    def sample_stages(self, sample: np.void) -> Stages:
        """Return the values that each probe shows for a good sample. It must change nothing."""
        return {}

    def refusal_stages(self, status: Status) -> Stages:
        """Return the values of those probes that are known for a frame that the core refuses."""
        return {}

    def word_stage(self, address: int) -> str:
        """Return the key of `stage_files` to blame if the word at an address reads back wrong."""
        return BUS_STAGE

    def fields(self, result: Frame) -> dict[str, int]:
        data, layout = self.data(result), self.config.result_layout
        if len(data) < layout.itemsize:
            return {"status": data[0]}
        return named_values(unpack(layout, data))

    @classmethod
    def preloaded(cls, build: CoreBuildT) -> ModelT:
        """Return the model for the init files. It ignores the seed, so builds can be reused."""
        return cls(build, np.random.default_rng(0)).random_config()
