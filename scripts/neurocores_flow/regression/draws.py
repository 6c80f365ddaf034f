"""The small build and the simulator that a seed stands for."""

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
_PLACES = ("least",) * 2 + ("most",) + ("any",) * 7


@dataclass(frozen=True, kw_only=True)
class Region:
    """Builds to draw from. A toplevel's regions are in its package's `soak.toml`."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    share: int = 1  # of the seeds
    ranges: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    simulators: tuple[str, ...] = ()  # by default, all of its language
    test: str | None = None  # as TEST=, where all would take too long

    def choices(self, parameter: Parameter) -> list[int]:
        legal = parameter.legal
        small = legal[-1] if len(legal) <= _FEW else 2 * parameter.default
        least, most = self.ranges.get(parameter.name, (legal[0], small))
        return [value for value in range(least, most + 1) if value in legal]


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
    """The seed decides the stimulus too."""

    def deal(purpose: str, deck: Sequence[T]) -> T:
        """Seeds from 1 on go through the whole deck before it is shuffled anew."""
        turn, place = divmod(seed - 1, len(deck))
        return random.Random(f"{toplevel.name} {purpose} {turn}").sample(deck, len(deck))[place]

    region = deal("region", [each for each in regions(toplevel) for _ in range(each.share)])
    rng, values = random.Random(f"{toplevel.name} {seed}"), {}
    for each in toplevel.build.parameters():
        choices = region.choices(each)
        value = {"least": choices[0], "most": choices[-1], "any": rng.choice(choices)}
        values[each.name] = value[deal(each.name, _PLACES)]
    return Request(
        toplevel=toplevel,
        simulator=deal("simulator", region.simulators or SIMULATORS[toplevel.language]),
        build=toplevel.build.with_values(values),
        seed=seed,
        test=region.test,
    )
