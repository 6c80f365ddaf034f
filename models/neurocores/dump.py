# SPDX-License-Identifier: Apache-2.0
"""The buffer into which the C header reads a core's model. docs/learning.md has its format."""

import json
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.readback import EstimatorT, learnt_addresses, with_learnt
from neurocores.registers import WORD_BYTES

MARK = 0xC0DEDA7A  # is not text in either byte order; a new format needs a new one
HEADER_WORDS = 3  # the mark, the model's ID and the dump's length
_MIN_WORDS = HEADER_WORDS + 1

# Besides the model's words, these say what its codes and classes mean.
_MEANING = ("feature_names_in_", "classes_", "output_scale_", "output_offset_")


@dataclass(frozen=True)
class Block:
    """Addresses in `rows` runs of `words` words. A run starts every `stride` bytes."""

    address: int
    words: int
    rows: int = 1
    stride: int = 0


@dataclass(frozen=True)
class DumpLayout:
    """All that the C header needs to make a model's dump."""

    model_id: int
    words: int  # of the whole dump
    blocks: tuple[Block, ...]
    mark: int = MARK

    @classmethod
    def of(cls, estimator: CoreEstimator[Any]) -> "DumpLayout":
        addresses = learnt_addresses(estimator)
        return cls(model_id(estimator), _MIN_WORDS + len(addresses), tuple(_blocks(addresses)))


@dataclass(frozen=True)
class Dump:
    """A whole dump whose checksum is right."""

    model_id: int
    words: tuple[int, ...]  # those of `learnt_addresses`

    @classmethod
    def parse(cls, data: bytes) -> "Dump":
        """Return the dump that starts these bytes with its mark, in either byte order."""
        order = "<" if data.startswith(MARK.to_bytes(WORD_BYTES, "little")) else ">"
        found = len(data) // WORD_BYTES
        if found < HEADER_WORDS:
            raise InputError(f"is cut short: it has only {found} of its first {HEADER_WORDS} words")
        _, identity, length = struct.unpack_from(f"{order}{HEADER_WORDS}I", data)
        if found < length:
            raise InputError(f"is cut short or damaged: it has {found:,} of its {length:,} words")
        *words, checksum = struct.unpack_from(f"{order}{max(length, 1)}I", data)
        if length < _MIN_WORDS or checksum != zlib.crc32(np.array(words, "<u4").tobytes()):
            raise InputError("is damaged: its checksum is wrong")
        return cls(identity, tuple(words[HEADER_WORDS:]))

    def restore(self, estimator: EstimatorT) -> EstimatorT:
        """Return a new estimator with the dumped model, from the one that was exported."""
        addresses, expected = learnt_addresses(estimator), model_id(estimator)
        if (self.model_id, len(self.words)) != (expected, len(addresses)):
            raise InputError(
                f"the dump is of the model with ID {self.model_id:08x}, and this one's is "
                f"{expected:08x}; give the model file that the C header was exported from"
            )
        return with_learnt(estimator, dict(zip(addresses, self.words, strict=True)))


def model_id(estimator: CoreEstimator[Any]) -> int:
    """Return a checksum of the model's words and their meaning. It is the same for every build."""
    model, scaling = estimator.model_, estimator.scaling_
    encoding = getattr(estimator, "encoding_", None)
    facts = [
        type(estimator).__name__,
        sorted(model.image(model.smallest_build()).items()),
        [scaling.low.tolist(), scaling.high.tolist(), int(scaling.least), int(scaling.most)],
        list(encoding.feature_names) if encoding else [],
        *(np.asarray(getattr(estimator, name, ())).tolist() for name in _MEANING),
    ]
    return zlib.crc32(json.dumps(facts, default=str).encode())


def _blocks(addresses: list[int]) -> Iterator[Block]:
    """Yield a few blocks that cover the addresses in order."""
    gaps = np.flatnonzero(np.diff(addresses) != WORD_BYTES) + 1
    block, *runs = (Block(int(run[0]), len(run)) for run in np.split(np.array(addresses), gaps))
    for run in runs:
        stride = block.stride or run.address - block.address
        if (run.address, run.words) == (block.address + block.rows * stride, block.words):
            block = Block(block.address, block.words, block.rows + 1, stride)
        else:
            yield block
            block = run
    yield block
