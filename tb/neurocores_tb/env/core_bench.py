"""The bench of a whole core: frames of bytes, and a model loaded over AXI4-Lite."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from neurocores.build import CoreBuild
from neurocores.frames import Status, from_beats, to_beats, unpack
from neurocores.registers import Image, Memory, RegisterMap
from neurocores_tb.env.bench import Bench, Prediction, SetupT
from neurocores_tb.env.coverage import Observation
from neurocores_tb.env.plan import FRAMING, Framing
from neurocores_tb.env.ports import Frame, Stream

if TYPE_CHECKING:
    from neurocores_tb.env.env import Env

CoreBuildT = TypeVar("CoreBuildT", bound=CoreBuild)


@dataclass(frozen=True)
class Answer:
    """A `Prediction` in bytes."""

    result: bytes
    cycles: int
    covers: Sequence[Observation] = ()


class CoreBench(Bench[CoreBuildT, SetupT]):
    source = Stream("s_axis_t", ("data",))
    sink = Stream("m_axis_t", ("data",))

    _after_bad = False

    @property
    @abstractmethod
    def registers(self) -> RegisterMap: ...

    @property
    @abstractmethod
    def memories(self) -> list[Memory]: ...

    @abstractmethod
    def image(self, setup: SetupT) -> Image:
        """What the core holds with this setup: its memories and its own registers."""

    @abstractmethod
    def widest_setup(self) -> SetupT:
        """One whose samples are the longest that the build takes."""

    @property
    @abstractmethod
    def sample_layout(self) -> np.dtype[np.void]: ...

    @property
    @abstractmethod
    def result_layout(self) -> np.dtype[np.void]: ...

    @abstractmethod
    def random_sample(self) -> bytes: ...

    @abstractmethod
    def answer(self, sample: np.void) -> Answer:
        """The integer model's answer to a frame of the right length."""

    @abstractmethod
    def refuse(self, status: Status) -> Answer:
        """The answer to a bad frame."""

    def frame(self, data: bytes) -> Frame:
        return tuple((beat,) for beat in to_beats(data, self.build.data_w))

    def data(self, frame: Frame) -> bytes:
        return from_beats([beat for (beat,) in frame], self.build.data_w)

    def random_frames(self, count: int) -> list[Frame]:
        """The padding of the last beat is random too: the core must ignore it."""
        padding = -self.sample_layout.itemsize % (self.build.data_w // 8)
        return [self.frame(self.random_sample() + self.rng.bytes(padding)) for _ in range(count)]

    async def configure(self, env: "Env", setup: SetupT) -> None:
        held = self.image(self.setup) if hasattr(self, "setup") else {}
        await env.bus.write({k: v for k, v in self.image(setup).items() if held.get(k) != v})

    async def resume(self, env: "Env") -> None:
        """A reset clears the registers, and leaves the memories."""
        memories = [memory.addresses for memory in self.memories]
        image = self.image(self.setup)
        await env.bus.write({k: v for k, v in image.items() if not any(k in m for m in memories)})

    def predict(self, frame: Frame) -> Prediction:
        surplus = len(frame) - len(self.frame(bytes(self.sample_layout.itemsize)))
        if surplus:
            answer = self.refuse(Status.LONG if surplus > 0 else Status.SHORT)
        else:
            answer = self.answer(unpack(self.sample_layout, self.data(frame)))
        framing = (FRAMING, Framing(surplus, self._after_bad))
        self._after_bad = surplus != 0
        return Prediction(self.frame(answer.result), answer.cycles, [framing, *answer.covers])

    def fields(self, result: Frame) -> dict[str, int]:
        data, layout = self.data(result), self.result_layout
        if len(data) < layout.itemsize:
            return {"status": data[0]}
        return dict(_flatten("", unpack(layout, data)))

    @classmethod
    def preloaded(cls, build: CoreBuildT, seed: int) -> SetupT:
        """The setup that a simulation starts with, from init files."""
        return cls(build, np.random.default_rng(seed)).random_setup()

    @classmethod
    def init_files(cls, build: CoreBuildT, seed: int) -> Iterator[tuple[str, str]]:
        """The name and text of each file that holds it."""
        bench = cls(build, np.random.default_rng(seed))
        image = bench.image(cls.preloaded(build, seed))
        for memory in bench.memories:
            yield from memory.init_files(image)


def _flatten(name: str, value: Any) -> Iterator[tuple[str, int]]:
    if value.shape:
        for at, element in enumerate(value):
            yield from _flatten(f"{name}[{at}]", element)
    elif value.dtype.names:
        for field in value.dtype.names:
            yield from _flatten(f"{name}.{field}".lstrip("."), value[field])
    else:
        yield name, int(value)
