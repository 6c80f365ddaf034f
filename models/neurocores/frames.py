"""Frames on the streams. A frame's layout is a packed, little-endian numpy structured dtype."""

from collections.abc import Iterator
from enum import IntFlag
from typing import Any

import numpy as np


class Status(IntFlag):
    """The error bits of the byte that starts every result."""

    GOOD = 0
    SHORT = 1
    LONG = 2
    NO_MODEL = 4


NO_LABEL = 0xFFFF  # in the label of a sample: it has no class
HEADER = [("status", "u1"), ("reserved", "u1")]  # of a result with no use for its second byte


def pack(layout: np.dtype[np.void], **values: Any) -> bytes:
    """One frame. Fields that are not named are zero."""
    record = np.zeros((), layout)
    for name, value in values.items():
        record[name] = value
    return record.tobytes()


def unpack(layout: np.dtype[np.void], frame: bytes) -> np.void:
    """The fields of one frame, without the padding of its last beat."""
    record: np.void = np.frombuffer(frame, layout, count=1)[0]
    return record


def to_beats(frame: bytes, data_w: int) -> list[int]:
    """The `tdata` of each beat: the first byte is lowest, and zeros fill the last beat."""
    size = data_w // 8
    return [int.from_bytes(frame[at : at + size], "little") for at in range(0, len(frame), size)]


def from_beats(beats: list[int], data_w: int) -> bytes:
    return b"".join(beat.to_bytes(data_w // 8, "little") for beat in beats)


def named_values(record: np.void) -> dict[str, int]:
    """Every number in a frame, under a name such as `trace[2].count`."""
    return dict(_flatten("", record))


def _flatten(name: str, value: Any) -> Iterator[tuple[str, int]]:
    if value.shape:
        for at, element in enumerate(value):
            yield from _flatten(f"{name}[{at}]", element)
    elif value.dtype.names:
        for field in value.dtype.names:
            yield from _flatten(f"{name}.{field}".lstrip("."), value[field])
    else:
        yield name, int(value)
