# SPDX-License-Identifier: Apache-2.0
"""The parameters that an HDL toplevel is built with, and their limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Self

from neurocores.errors import InputError


@dataclass(frozen=True)
class Parameter:
    """One HDL parameter. The RTL has the same name, default and limits."""

    name: str
    default: int
    legal: range
    meaning: str

    @property
    def choices(self) -> str:
        steps = f" in steps of {self.legal.step}" if self.legal.step > 1 else ""
        return f"{self.legal[0]} to {self.legal[-1]}{steps}"


def parameter(default: int, low: int, high: int, meaning: str, *, step: int = 1) -> int:
    """Declare a field of a `Build`."""
    return field(
        default=default, metadata={"legal": range(low, high + 1, step), "meaning": meaning}
    )


@dataclass(frozen=True, kw_only=True)
class Build:
    """A value for each parameter of a toplevel. Field `lanes` is HDL parameter `LANES`."""

    def __post_init__(self) -> None:
        values = self.values()
        for each in self.parameters():
            if values[each.name] not in each.legal:
                raise InputError(f"{each.name} is {values[each.name]}; choose {each.choices}")

    @classmethod
    def parameters(cls) -> list[Parameter]:
        return [
            Parameter(each.name.upper(), getattr(cls, each.name), **each.metadata)
            for each in fields(cls)
        ]

    def values(self) -> dict[str, int]:
        return {each.name.upper(): getattr(self, each.name) for each in fields(self)}

    def text(self) -> str:
        """Return all values as `NAME=VALUE ...`."""
        return " ".join(f"{name}={value}" for name, value in self.values().items())

    def changes(self, base: "Build") -> str:
        """Return the values that differ from those of `base`, as `NAME=VALUE ...`."""
        return " ".join(f"{k}={v}" for k, v in self.values().items() if v != base.values()[k])

    def with_values(self, values: Mapping[str, int]) -> Self:
        for name in values:
            if name.upper() not in self.values():
                raise InputError(f"no parameter {name!r}; choose from {', '.join(self.values())}")
        return replace(self, **{name.lower(): value for name, value in values.items()})


@dataclass(frozen=True, kw_only=True)
class CoreBuild(Build):
    """The HDL parameters that every core has."""

    data_w: int = parameter(16, 8, 2048, "width of `tdata` on both streams", step=8)
    counter_w: int = parameter(32, 4, 32, "bits of the shell's three counters")

    @property
    def sample_bytes(self) -> int:
        """Return the size of the longest sample without targets that the build accepts."""
        raise NotImplementedError

    @property
    def sample_beats(self) -> int:
        return -(-8 * self.sample_bytes // self.data_w)
