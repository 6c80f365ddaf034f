# SPDX-License-Identifier: Apache-2.0
"""The records that `bench` stores."""

from dataclasses import dataclass
from typing import Self

from neurocores_flow.synth.job import SynthesisJob
from neurocores_flow.synth.parts import Resources
from neurocores_flow.synth.result import SynthesisResult


@dataclass(frozen=True)
class Area:
    parameters: dict[str, int]
    used: Resources
    fits: bool
    memory_bits: int  # as declared
    accidents: list[str]  # the memories that became flip-flops unintentionally
    fmax_mhz: float | None = None
    critical_path: tuple[str, str] | None = None

    @classmethod
    def of(cls, job: SynthesisJob, result: SynthesisResult) -> Self:
        timing = result.timing
        return cls(
            dict(job.parameters),
            result.used,
            result.fits,
            result.memory_bits,
            [memory.name for memory in result.memories if memory.by_accident],
            timing.fmax_mhz if timing else None,
            (timing.start, timing.end) if timing else None,
        )


@dataclass(frozen=True)
class Stage:
    """A part of a sample's time, by the cycle formula to which the testbench holds the core."""

    name: str
    cycles: int
    limit: int  # the cycles for which the unit that does this work must be busy


@dataclass(frozen=True)
class Speed:
    samples: int
    cycles: float  # per sample
    limit: float  # the cycles if no lane ever waited
    learning_cycles: float | None = None
    accuracy: float | None = None
    agreement: float = 1.0  # the share of its predictions that are the integer model's
    stages: tuple[Stage, ...] = ()


@dataclass(frozen=True)
class Storage:
    """The memory that a compressed network takes."""

    coefficient_bits: int
    image_bits: int
    weights: int  # once restored


@dataclass(frozen=True)
class Figures:
    """The measurements of one design. None means not measured on the current sources."""

    area: Area | None = None
    speed: Speed | None = None
    storage: Storage | None = None

    @property
    def samples_per_second(self) -> float | None:
        if self.speed and self.area and self.area.fmax_mhz:
            return self.area.fmax_mhz * 1e6 / self.speed.cycles
        return None


@dataclass(frozen=True)
class Rates:
    """The speed of a floating-point network on one CPU, in samples per second."""

    alone: float
    batched: float
    agreement: float


@dataclass(frozen=True)
class ModelRates:
    """The speed of an integer model, in rows per second."""

    alone: float
    usual: float
    tenfold: float
    learning: float | None


@dataclass(frozen=True)
class Simulation:
    start_seconds: float  # to start, load the model and run the first samples
    cycles_per_second: float  # from then on


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    seconds: float
