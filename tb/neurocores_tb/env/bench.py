# SPDX-License-Identifier: Apache-2.0
"""What a design tells the environment: its streams, its stimulus and its golden model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar, cast

import numpy as np

from neurocores.build import Build
from neurocores_tb.env.coverage import Observation
from neurocores_tb.env.ports import Frame, Stream
from neurocores_tb.env.probes import Stages

BuildT = TypeVar("BuildT", bound=Build)
ConfigT = TypeVar("ConfigT")


@dataclass(frozen=True)
class Prediction:
    """What the golden model expects for one input frame."""

    result: Frame
    cycles: int
    """The most cycles that this sample adds to a run with no stalls."""
    covers: Sequence[Observation] = ()
    """Cover points with what each observes. They count once the result has been checked."""


class Bench(ABC, Generic[BuildT, ConfigT]):
    """A design's streams, random stimulus and golden model. Each test gets a new one.

    A subclass sets `source`, `sink` and `latency`, and writes `random_frames` and `predict`. If
    the design has settings that stay steady while samples flow, it also writes `random_config`
    and `configure`.
    """

    source: ClassVar[Stream]
    """The input stream, whose frames are called samples."""
    sink: ClassVar[Stream]
    """The output stream, which gives one result for each sample, in order."""
    burst: ClassVar[int] = 50
    """The number of frames that an inherited test sends at a time."""

    config: ConfigT
    """The settings that the design holds now."""

    def __init__(self, build: BuildT, rng: np.random.Generator) -> None:
        self.build = build
        self.rng = rng

    @property
    @abstractmethod
    def latency(self) -> int:
        """The cycles that a run with no stalls takes beyond those of its predictions."""

    @abstractmethod
    def random_frames(self, count: int) -> list[Frame]:
        """Return legal input frames for the current `config`, drawn from `self.rng`."""

    @abstractmethod
    def predict(self, frame: Frame) -> Prediction:
        """Return the golden model's answer to a frame that the design has taken."""

    def random_config(self) -> ConfigT:
        """Return random settings for `configure`."""
        return cast(ConfigT, None)

    async def configure(self, dut: Any, config: ConfigT) -> None:
        """Put settings into the idle design. `self.config` is still the one before, if any."""
        return

    async def check_state(self, dut: Any) -> None:
        """Check what the samples so far have left in the idle design. It ends every test."""
        return

    async def after_reset(self, dut: Any, *, lost: bool) -> None:
        """Clear the model's state, and restore settings that a reset has cleared.

        `lost` says that the reset cut off samples which the design had wholly taken.
        """
        return

    def stages(self, frame: Frame) -> Stages | None:
        """Return the values that each probe shows for a frame, or None if they are unknown.

        It is called just before `predict`, and only in a run with waves. It must change nothing.
        """
        return None

    def collect(self, frame: Frame) -> Frame | None:
        """Return the result that this output frame completes, where results interleave."""
        return frame

    def fields(self, result: Frame) -> dict[str, int]:
        """Return a result's values by name, for the message of a mismatch."""
        return {
            f"{name}[{at}]": value
            for at, beat in enumerate(result)
            for name, value in zip(self.sink.fields, beat, strict=True)
        }

    def draw(self, low: int, high: int) -> int:
        """Return a random integer from low to high, both included."""
        return int(self.rng.integers(low, high, endpoint=True))
