"""What a toplevel tells the environment: its ports, its stimulus and its integer model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

import numpy as np

from neurocores.build import Build
from neurocores_tb.env.coverage import Observation
from neurocores_tb.env.ports import Frame, Stream

if TYPE_CHECKING:
    from neurocores_tb.env.env import Env

BuildT = TypeVar("BuildT", bound=Build)
SetupT = TypeVar("SetupT")


@dataclass(frozen=True)
class Prediction:
    result: Frame
    cycles: int  # the most that this sample adds to a run with no stalls
    covers: Sequence[Observation] = ()  # counted once the result has been checked


class Bench(ABC, Generic[BuildT, SetupT]):
    """One is made for each test. A setup is all that is steady while samples flow."""

    source: ClassVar[Stream]
    sink: ClassVar[Stream]
    burst: ClassVar[int]  # frames that an inherited test sends at a time

    setup: SetupT

    def __init__(self, build: BuildT, rng: np.random.Generator) -> None:
        self.build = build
        self.rng = rng

    @property
    @abstractmethod
    def latency(self) -> int:
        """Cycles that a run with no stalls takes on top of those of its predictions."""

    @abstractmethod
    def random_setup(self) -> SetupT: ...

    @abstractmethod
    def random_frames(self, count: int) -> list[Frame]:
        """Good frames for the current setup."""

    @abstractmethod
    async def configure(self, env: "Env", setup: SetupT) -> None:
        """Put a setup into an idle design. `self.setup` is still the one before, if any."""

    @abstractmethod
    def predict(self, frame: Frame) -> Prediction:
        """The integer model's answer to a frame that the design has taken."""

    async def settle(self, env: "Env") -> None:
        """Check what the samples so far have left in an idle design."""
        return

    async def resume(self, env: "Env", *, lost: bool) -> None:
        """Restore what a reset has cleared. `lost`: it cut off samples that had wholly gone in."""
        return

    def collect(self, frame: Frame) -> Frame | None:
        """The result that this output frame completes, for a design whose results interleave."""
        return frame

    def fields(self, result: Frame) -> dict[str, int]:
        """A result's values by name, for the message of a mismatch."""
        return {
            f"{name}[{at}]": value
            for at, beat in enumerate(result)
            for name, value in zip(self.sink.fields, beat, strict=True)
        }

    def draw(self, low: int, high: int) -> int:
        """A random integer from low to high, both included."""
        return int(self.rng.integers(low, high, endpoint=True))
