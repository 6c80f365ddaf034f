# SPDX-License-Identifier: Apache-2.0
"""The quantities of a design, as the tables show them, and bounds on them."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from neurocores_flow.bench.figures import Area, Figures, Speed

MET, MISSED, UNKNOWN = "met", "MISSED", "not measured"
BLANK = "-"

_RELATIONS = {"at most": operator.le, "under": operator.lt, "at least": operator.ge}


def shown(value: float | None, form: str = ",.0f") -> str:
    return BLANK if value is None else format(value, form)


@dataclass(frozen=True)
class Quantity:
    title: str
    read: Callable[[Figures], float | None]
    form: str = ",.0f"

    def show(self, figures: Figures) -> str:
        return shown(self.read(figures), self.form)


@dataclass(frozen=True)
class Target:
    quantity: Quantity
    relation: Literal["at most", "under", "at least"]
    bound: float

    def verdict(self, value: float | None) -> str:
        if value is None:
            return UNKNOWN
        return MET if _RELATIONS[self.relation](value, self.bound) else MISSED

    def __str__(self) -> str:
        return f"{self.quantity.title}: {self.relation} {self.bound:,g}"


def _of_area(title: str, read: Callable[[Area], float | None], form: str = ",.0f") -> Quantity:
    return Quantity(title, lambda each: read(each.area) if each.area else None, form)


def _of_speed(title: str, read: Callable[[Speed], float | None], form: str = ",.1f") -> Quantity:
    return Quantity(title, lambda each: read(each.speed) if each.speed else None, form)


def _microseconds(figures: Figures) -> float | None:
    rate = figures.samples_per_second
    return 1e6 / rate if rate else None


def _rate_per_lut(figures: Figures) -> float | None:
    rate = figures.samples_per_second
    return rate / figures.area.used.lut if rate and figures.area else None


def _lut_cycles(figures: Figures) -> float | None:
    area, speed = figures.area, figures.speed
    return area.used.lut * speed.cycles if area and speed else None


CYCLES = _of_speed("cycles", lambda speed: speed.cycles)
LIMIT = _of_speed("limit", lambda speed: speed.limit)
LEARNING = _of_speed("cycles learning", lambda speed: speed.learning_cycles)
AGREEMENT = _of_speed("same label", lambda speed: speed.agreement, ".1%")
FMAX = _of_area("Fmax, MHz", lambda area: area.fmax_mhz, ".1f")
LUTS = _of_area("LUTs", lambda area: area.used.lut)
FLIP_FLOPS = _of_area("FFs", lambda area: area.used.ff)
DSPS = _of_area("DSPs", lambda area: area.used.dsp)
BLOCK_RAMS = _of_area("block RAMs", lambda area: area.used.block_ram)
MEMORY_BITS = _of_area("bits declared", lambda area: area.memory_bits)
RATE = Quantity("samples/s", lambda figures: figures.samples_per_second)
MICROSECONDS = Quantity("µs a sample", _microseconds, ".2f")
RATE_PER_LUT = Quantity("samples/s a LUT", _rate_per_lut)
LUT_CYCLES = Quantity("LUT-cycles a sample", _lut_cycles)
COEFFICIENT_BITS = Quantity(
    "bits a coefficient", lambda each: each.storage.coefficient_bits if each.storage else None
)
IMAGE_BITS = Quantity(
    "bits of the image", lambda each: each.storage.image_bits if each.storage else None
)

RESOURCES = (LUTS, FLIP_FLOPS, DSPS, BLOCK_RAMS)
