# SPDX-License-Identifier: Apache-2.0
"""Reads a folder of reference vectors. docs/vectors.md describes the format."""

import csv
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from neurocores.errors import InputError
from neurocores.resnn import Compressed, Neuron
from neurocores.resnn.formats import MAX_SYNAPSES

BUNDLED = Path(__file__).parent / "vectors"
MAX_FILE_BYTES = 64 * 2**20

Word = Annotated[int, Field(ge=0, lt=2**62)]


class _Case(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


CaseT = TypeVar("CaseT", bound=_Case)


@dataclass(frozen=True)
class PairCase:
    line: int
    x: int
    y: int
    z: int


class NeuronCase(_Case):
    a: float
    b: float
    c: float
    d: float
    current: float
    count: int
    count_stable: bool

    @property
    def neuron(self) -> Neuron:
        return Neuron(a=self.a, b=self.b, c=self.c, d=self.d)


class Responses(_Case):
    current: list[float]
    current_ms: list[float]
    count: list[int]
    count_stable: list[bool]


class LayerCase(_Case):
    kind: str = ""
    synapses: int = Field(alias="N", ge=1, le=MAX_SYNAPSES)
    neurons: int = Field(ge=1)
    kept: int = Field(alias="K", ge=1)
    input_times: list[float]
    paired_weights: list[list[Word]]
    paired_delays: list[list[Word]]
    tail_sum_weights: list[float]
    tail_sum_delays: list[float]
    restored_weights: list[list[float]]
    restored_delays: list[list[float]]
    restored: Responses

    @cached_property
    def weights(self) -> Compressed:
        words, tails = np.array(self.paired_weights), np.array(self.tail_sum_weights)
        return Compressed(self.synapses, words, tails)

    @cached_property
    def delays(self) -> Compressed:
        words, tails = np.array(self.paired_delays), np.array(self.tail_sum_delays)
        return Compressed(self.synapses, words, tails)

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        if self.kept > self.synapses:
            raise ValueError("K is more than N")
        shapes: dict[str, tuple[int, ...]] = {"input_times": (self.synapses,)}
        for kind in ("weights", "delays"):
            shapes[f"paired_{kind}"] = (-(-self.neurons // 2), self.kept)
            shapes[f"tail_sum_{kind}"] = (self.neurons,)
            shapes[f"restored_{kind}"] = (self.neurons, self.synapses)
        arrays = [(name, getattr(self, name), shape) for name, shape in shapes.items()]
        arrays += [(f"restored.{name}", each, (self.neurons,)) for name, each in self.restored]
        for name, values, shape in arrays:
            if np.array(values, dtype=object).shape != shape:
                raise ValueError(f"{name} must have the shape {list(shape)}")
        return self


def read_neurons(folder: Path) -> list[NeuronCase]:
    return _read_json(folder / "neurons.json", NeuronCase)


def read_layers(folder: Path) -> list[LayerCase]:
    return _read_json(folder / "layers.json", LayerCase)


def read_pairs(folder: Path) -> list[PairCase]:
    path = folder / "pairing.csv"
    # The cells are integers, so every separator in common use can stand for a comma.
    text = _read(path).decode("utf-8-sig", "replace").translate(str.maketrans(";\t|", ",,,"))
    rows = (
        (line, [cell.strip().lower() for cell in cells])
        for line, cells in enumerate(csv.reader(text.splitlines(), skipinitialspace=True), 1)
    )
    header = next((cells for _, cells in rows if {"x", "y", "z"} <= set(cells)), None)
    if header is None:
        raise InputError(f"{path}: no header row names the columns x, y and z in UTF-8 text")
    cases = []
    for line, cells in rows:
        if not any(cells):
            continue
        try:
            if any(cells[len(header) :]):
                raise ValueError
            x, y, z = (int(cells[header.index(name)]) for name in "xyz")
        except (ValueError, IndexError):
            problem = f"x, y and z must be plain integers, but the row is {','.join(cells)!r:.80}"
            raise InputError(f"{path}, line {line}: {problem}") from None
        if not 0 <= z < 2**64:
            raise InputError(f"{path}, line {line}: z must be 0 to 2^64 - 1")
        cases.append(PairCase(line, x, y, z))
    if not cases:
        raise InputError(f"{path} holds no pairs")
    return cases


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _read_json(path: Path, case: type[CaseT]) -> list[CaseT]:
    data = _read(path)
    adapter: Any = TypeAdapter(list[case])  # type: ignore[valid-type]
    try:
        cases: list[CaseT] = adapter.validate_python(json.loads(data))
    except ValidationError as error:
        first = error.errors()[0]
        at, *fields = first["loc"] or (None,)
        place = f", case {at + 1}" if isinstance(at, int) else ""
        place += f", {'.'.join(map(str, fields))}" if fields else ""
        raise InputError(f"{path}{place}: {first['msg'].removeprefix('Value error, ')}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if not cases:
        raise InputError(f"{path} holds no cases")
    return cases
