# SPDX-License-Identifier: Apache-2.0
"""Frames on the streams. A frame's layout is a packed, little-endian numpy structured dtype."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntFlag
from typing import Any

import numpy as np
from numpy.typing import DTypeLike


class Status(IntFlag):
    """The error bits of the byte that starts every result."""

    GOOD = 0
    SHORT = 1
    LONG = 2
    NO_MODEL = 4


@dataclass(frozen=True, kw_only=True)
class Packing:
    """How the features' codes fill a field, as data for a scaler.

    Each code becomes one element of the field, `origin + slope * code`, or else a thermometer: a
    bit for each code above the lowest, of which a code of k sets the first k.
    """

    thermometer: bool = False
    group: int = 0  # so many thermometers start a new byte; 0: they have no gaps
    planes: int = 1  # the table has so many planes in turn, and the field interleaves them
    origin: int = 0
    slope: int = 1
    first: int | None = None  # a lower code sets every bit of its element


@dataclass(frozen=True)
class Field:
    """One field of a frame, with all that an exported C header and README say of it.

    `c_packing` is the C that stores one feature in a sample. It may use `feature` (its index),
    `code` (its scaled value) and `field` (a pointer to this field's bytes). `encoding` says the
    same in words. Both are Jinja templates, given `estimator` and the export's `name`.
    """

    name: str
    dtype: DTypeLike
    meaning: str
    shape: tuple[()] | tuple[int] = ()
    c_packing: str = ""
    encoding: str = ""
    default: int = 0  # the value of a scalar in a sample that is only to be predicted
    packing: Packing | None = None  # of the field that holds the features

    @property
    def element(self) -> np.dtype[Any]:
        return np.dtype(self.dtype)


NO_LABEL = 0xFFFF  # the label of a sample that has no class

LABEL = Field(
    "label", "<u2", "the index of its class, to learn from; 0xFFFF for none", default=NO_LABEL
)
NO_TARGETS = Field("label", "<u2", "0xFFFF, or any odd number: no targets follow", default=NO_LABEL)
STATUS = Field(
    "status", "u1", "0: good. Bit 0: the frame was too short. Bit 1: too long. Bit 2: no model"
)
HEADER = (STATUS, Field("reserved", "u1", "zero"))  # for a result with no use for its second byte
WINNER = Field("label", "<u2", "the index of the winning class or output")


def features_field(count: int) -> Field:
    """Return the field of a sample that holds each feature as a signed 16-bit code."""
    store = "{{ name }}_put(field + 2 * feature, 2, (uint32_t)code);"
    return Field("features", "<i2", "the code of each feature", (count,), store, packing=Packing())


def target_fields(count: int) -> tuple[Field, Field]:
    """Return the fields with which a regressor's training sample starts."""
    return (
        Field("label", "<u2", "0, or any even number: targets follow"),
        Field("targets", "<i2", "the code that each output should have", (count,)),
    )


def frame_layout(*fields: Field) -> np.dtype[np.void]:
    """Return the dtype of a frame. Its `metadata["fields"]` keeps the fields' descriptions."""
    members = [(each.name, each.dtype, each.shape) for each in fields]
    return np.dtype(members, metadata={"fields": fields})


def fields_of(layout: np.dtype[np.void]) -> tuple[Field, ...]:
    """Return the fields that a layout was made from."""
    assert layout.metadata is not None
    fields: tuple[Field, ...] = layout.metadata["fields"]
    return fields


def pack(layout: np.dtype[np.void], **values: Any) -> bytes:
    """Return the bytes of one frame. Fields that are not named are zero."""
    record = np.zeros((), layout)
    for name, value in values.items():
        record[name] = value
    return record.tobytes()


def unpack(layout: np.dtype[np.void], frame: bytes) -> np.void:
    """Return the fields of one frame, without the padding of its last beat."""
    record: np.void = np.frombuffer(frame, layout, count=1)[0]
    return record


def to_beats(frame: bytes, data_w: int) -> list[int]:
    """Return each beat's `tdata`: the first byte is lowest, and zeros fill the last beat."""
    size = data_w // 8
    return [int.from_bytes(frame[at : at + size], "little") for at in range(0, len(frame), size)]


def from_beats(beats: list[int], data_w: int) -> bytes:
    return b"".join(beat.to_bytes(data_w // 8, "little") for beat in beats)


def named_values(record: np.void) -> dict[str, int]:
    """Return every number in a frame, under a name such as `trace[2].count`."""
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
