# SPDX-License-Identifier: Apache-2.0
"""Picks a small random build and a simulator for each seed."""

import random
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from neurocores.build import Parameter
from neurocores.errors import InputError
from neurocores_flow.sim.request import SIMULATORS, Request
from neurocores_tb.env import Toplevel

T = TypeVar("T")

_FEW = 24  # a parameter with no more legal values, such as a width, takes any of them
_PLACES = ("min",) * 2 + ("max",) + ("any",) * 7


@dataclass(frozen=True, kw_only=True)
class Region:
    """Builds to draw from. A toplevel's regions are in its package's `soak.toml`."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    share: int = 1  # its weight when a seed picks a region
    ranges: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    simulators: tuple[str, ...] = ()  # by default, all of its language
    test: str | None = None  # as TEST=, where all would take too long

    def choices(self, parameter: Parameter) -> list[int]:
        legal = parameter.legal
        small = legal[-1] if len(legal) <= _FEW else 2 * parameter.default
        low, high = self.ranges.get(parameter.name, (legal[0], small))
        return [value for value in range(low, high + 1) if value in legal]


_REGIONS = TypeAdapter(list[Region])


def regions_file(toplevel: Toplevel) -> Path:
    return toplevel.folder / "soak.toml"


def regions(toplevel: Toplevel) -> list[Region]:
    path = regions_file(toplevel)
    try:
        tables = tomllib.loads(path.read_text()) if path.exists() else {}
        found = _REGIONS.validate_python(tables.get(toplevel.name, [{}]))
    except (tomllib.TOMLDecodeError, ValidationError) as error:
        raise InputError(f"{path}: {error}") from None
    parameters = {each.name: each for each in toplevel.build.parameters()}
    for region in found:
        for name in region.ranges:
            if name not in parameters or not region.choices(parameters[name]):
                raise InputError(f"{path}: {toplevel.name} has no {name} in {region.ranges[name]}")
    return found


def draw(toplevel: Toplevel, seed: int) -> Request:
    """Return the run of one seed, which also seeds its stimulus."""

    def pick(purpose: str, options: Sequence[T]) -> T:
        """Pick one choice. Successive seeds use every choice before any is repeated."""
        turn, place = divmod(seed - 1, len(options))
        shuffler = random.Random(f"{toplevel.name} {purpose} {turn}")
        return shuffler.sample(options, len(options))[place]

    region = pick("region", [each for each in regions(toplevel) for _ in range(each.share)])
    rng, values = random.Random(f"{toplevel.name} {seed}"), {}
    for each in toplevel.build.parameters():
        choices = region.choices(each)
        value = {"min": choices[0], "max": choices[-1], "any": rng.choice(choices)}
        values[each.name] = value[pick(each.name, _PLACES)]
    return Request(
        toplevel=toplevel,
        simulator=pick("simulator", region.simulators or SIMULATORS[toplevel.language]),
        build=toplevel.build.with_values(values),
        seed=seed,
        test=region.test,
    )
