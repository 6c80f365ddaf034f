"""The fields of a frame, for the C header and the README."""

from dataclasses import dataclass
from math import prod

import numpy as np

from neurocores.frames import Field


@dataclass(frozen=True)
class FrameField:
    name: str
    offset: int  # in bytes
    size: int  # of one element, in bytes
    count: int
    is_array: bool
    signed: bool
    description: Field

    @property
    def type(self) -> str:
        return f"{'int' if self.signed else 'uint'}{8 * self.size}"


@dataclass(frozen=True)
class Layout:
    fields: tuple[FrameField, ...]
    size: int  # in bytes
    beats: int


def layout_of(dtype: np.dtype[np.void], data_w: int) -> Layout:
    """Return the position and C type of each field of a dtype that `frame_layout` made."""
    assert dtype.metadata, "make the layouts of a core's frames with frame_layout"
    described = {each.name: each for each in dtype.metadata["fields"]}
    fields = (
        FrameField(
            name=name,
            offset=offset,
            size=kind.base.itemsize,
            count=prod(kind.shape),
            is_array=bool(kind.shape),
            signed=kind.base.kind == "i",
            description=described[name],
        )
        for name, (kind, offset, *_) in (dtype.fields or {}).items()
    )
    return Layout(tuple(fields), dtype.itemsize, -(-8 * dtype.itemsize // data_w))
