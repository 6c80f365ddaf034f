"""The fields of a frame, for the C header and the README."""

from dataclasses import dataclass
from math import prod

import numpy as np

_SAMPLE_MEANINGS = {
    "label": "the index of its class, to learn from; 0xFFFF for none",
    "features": "the code of each feature",
    "pattern": "a thermometer for each feature, from the lowest bit of the first byte",
    "times": "the spike of each feature, in steps of 1/256 ms; 0xFFFF for none",
}
_RESULT_MEANINGS = {
    "status": "0: good. Bit 0: the frame was too short. Bit 1: too long. Bit 2: no model",
    "reserved": "zero",
    "label": "the index of the winning class or output",
    "outputs": "the value of each output",
    "counts": "the spikes of each output neuron",
    "moved": "the prototypes that a lesson moved",
    "prototype": "the nearest prototype",
    "distance": "the distance to it",
    "outcome": "0: a category matched. 1: a new one. 2: none. 3: none, and none is left",
    "category": "the winning category; 0xFFFF for none",
    "overlap": "the ones that the pattern shares with its template",
}


@dataclass(frozen=True)
class FrameField:
    name: str
    offset: int  # in bytes
    size: int  # of one element, in bytes
    count: int
    is_array: bool
    signed: bool
    meaning: str

    @property
    def type(self) -> str:
        return f"{'int' if self.signed else 'uint'}{8 * self.size}"


@dataclass(frozen=True)
class Layout:
    fields: tuple[FrameField, ...]
    size: int  # in bytes
    beats: int


def sample_layout(dtype: np.dtype[np.void], data_w: int) -> Layout:
    return _layout(dtype, data_w, _SAMPLE_MEANINGS)


def result_layout(dtype: np.dtype[np.void], data_w: int) -> Layout:
    return _layout(dtype, data_w, _RESULT_MEANINGS)


def _layout(dtype: np.dtype[np.void], data_w: int, meanings: dict[str, str]) -> Layout:
    fields = (
        FrameField(
            name=name,
            offset=offset,
            size=kind.base.itemsize,
            count=prod(kind.shape),
            is_array=bool(kind.shape),
            signed=kind.base.kind == "i",
            meaning=meanings.get(name, ""),
        )
        for name, (kind, offset, *_) in (dtype.fields or {}).items()
    )
    return Layout(tuple(fields), dtype.itemsize, -(-8 * dtype.itemsize // data_w))
