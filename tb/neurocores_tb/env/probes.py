# SPDX-License-Identifier: Apache-2.0
"""Probes: signals inside a design, whose values the golden model knows stage by stage."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

LabelledValue = tuple[str, int | None]
"""What a value is, such as "output 1", and its code. None means that any code is right."""

Stages = Mapping[str, Iterable[LabelledValue | int | None]]
"""By the name of a probe, the values that it shows for one sample, in the order of time."""


@dataclass(frozen=True)
class Probe:
    """The output of one stage of a design. A passing run never reads it.

    Signals are named by their paths below the toplevel, such as "u_engine.total". Each must be a
    plain vector, or a field of a VHDL record: the simulators disagree on packed structs.
    """

    name: str
    signal: str
    valid: str
    """The signals that are all high when a value is shown, joined by `&`.

    A `!` inverts one, and `name[3]` is one bit of a vector whose lowest bit is number 0.
    """
    file: str = ""
    """The source that computes the stage, from the design's `rtl_dir`. By default, the top's."""
    signed: bool = False
    frac: int = 0
    """The fraction bits of a fixed-point value."""
    lanes: int = 1
    """The values that the signal holds side by side, with the first in its lowest bits."""
    delay: int = 0
    """The cycles by which `signal` follows `valid`: 1 for a register that `valid` enables.

    It is negative for a signal that comes earlier.
    """
    in_loop: bool = False
    """The stage is in a loop that a sample goes round several times, such as once a layer.

    Each label then starts with its round, as in "layer 1, neuron 0". After a hang, that tells the
    stage which is stuck from the earlier ones, which only wait for their next round.
    """

    @property
    def conditions(self) -> list[tuple[str, int]]:
        """Each signal of `valid`, with the level that it must have."""
        terms = (each.strip() for each in self.valid.split("&"))
        return [(each.removeprefix("!"), 0 if each.startswith("!") else 1) for each in terms]

    def under(self, scope: str) -> "Probe":
        """Return the same probe in an instance of its block."""
        terms = (f"{'' if level else '!'}{scope}.{path}" for path, level in self.conditions)
        return replace(self, signal=f"{scope}.{self.signal}", valid=" & ".join(terms))


def indexed(label: str, values: ArrayLike) -> Iterator[LabelledValue]:
    """Label each element of an array, in row order: `indexed("neuron {}, input {}", weights)`."""
    for index, value in np.ndenumerate(np.asarray(values, dtype=object)):
        yield label.format(*index), None if value is None else int(value)


def labelled_values(values: Iterable[LabelledValue | int | None]) -> list[LabelledValue]:
    """Return the values of one stage, with a label for each that has none."""
    pairs = (
        each if isinstance(each, tuple) else (f"value {at}", each) for at, each in enumerate(values)
    )
    return [(label, None if value is None else int(value)) for label, value in pairs]
