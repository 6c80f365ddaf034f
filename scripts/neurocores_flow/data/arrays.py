# SPDX-License-Identifier: Apache-2.0
"""A spiking network's arrays, from a file that `numpy.savez` wrote."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from neurocores.errors import InputError
from neurocores.modelfile import read_npz
from neurocores_flow.data.cells import quoted

_NAME = re.compile(r"(weight|delay|bias)(?:e?s)?[ _.-]?(\d{0,6})", re.IGNORECASE)
_NAMING = "name them weights0, delays0, bias0, weights1 and so on"


@dataclass(frozen=True, eq=False)
class Arrays:
    """A network's weights, delays and biases, with one entry per layer."""

    weights: list[ArrayLike]
    delays: list[ArrayLike]
    biases: list[ArrayLike]


def read_arrays(path: Path) -> Arrays:
    """Read the layers in numerical order. A missing delay or bias is zero."""
    found: dict[str, dict[int, ArrayLike]] = {"weight": {}, "delay": {}, "bias": {}}
    for name, values in _load(path).items():
        if not (match := _NAME.fullmatch(name.strip())):
            raise InputError(f"{path} has an array {quoted(name)}; {_NAMING}")
        kind, number = match[1].lower(), int(match[2] or 0)
        if number in found[kind]:
            raise InputError(f"{path} has {quoted(name)} twice, under two spellings")
        if values.dtype.kind not in "biuf":
            raise InputError(f"{path}: {quoted(name)} does not hold real numbers")
        found[kind][number] = values
    numbers = sorted(found["weight"])
    if strays := sorted({*found["delay"], *found["bias"]} - {*numbers}):
        raise InputError(f"{path} has no weights for layer {strays[0]}; {_NAMING}")
    if not numbers:
        raise InputError(f"{path} has no arrays; {_NAMING}")
    return Arrays(*([each.get(number, 0.0) for number in numbers] for each in found.values()))


def _load(path: Path) -> dict[str, np.ndarray]:
    with path.open("rb") as file:
        try:
            return {name: np.asarray(values) for name, values in read_npz(file).items()}
        except Exception as error:  # zipfile, zlib and numpy each have their own
            raise InputError(f"{path} is no file of numpy.savez: {error}") from None
