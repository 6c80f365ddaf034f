# SPDX-License-Identifier: Apache-2.0
"""The signals that GTKWave shows for a design."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Wave:
    """A signal, by its path below the toplevel, and how to show it."""

    path: str
    style: Literal["hex", "unsigned", "signed"] = "unsigned"
    frac: int = 0
    """The fraction bits of a fixed-point value."""
    analog: bool = False


@dataclass(frozen=True)
class WaveGroup:
    """Signals that are shown together, under one name."""

    name: str
    waves: tuple[Wave, ...]

    def under(self, scope: str) -> "WaveGroup":
        """Return the same signals in an instance of their block."""
        moved = (replace(each, path=f"{scope}.{each.path}") for each in self.waves)
        return WaveGroup(self.name, tuple(moved))
