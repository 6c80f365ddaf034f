# SPDX-License-Identifier: Apache-2.0
"""The templates as the bus and the init files of `nc_art1` see them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from neurocores.art1.build import LABEL_BITS, pieces, row_pieces
from neurocores.art1.search import Bits
from neurocores.fixed import Ints
from neurocores.registers import WORD_BITS, Image, Memory


@dataclass(frozen=True)
class Plane(Memory):
    """A template memory with one row per category. Each lane has a RAM per word of a slice."""

    lanes: int = 1
    slice_words: int = 1

    def rows(self, labels: Ints, templates: Bits) -> Image:
        """Return the bus writes that store these labels and templates in the first rows."""
        count, inputs = templates.shape
        bits = np.zeros((count, WORD_BITS * row_pieces(inputs, WORD_BITS)), bool)
        bits[:, LABEL_BITS : LABEL_BITS + inputs] = templates
        words = np.packbits(bits, axis=1, bitorder="little").view("<u4").astype(np.int64)
        words[:, 0] |= labels
        return self.image(words)

    def stored_rows(self, image: Image, count: int, inputs: int) -> tuple[Ints, Bits]:
        """Return the labels and templates in the first rows of an image: the inverse of `rows`."""
        words = self.codes(image, count, row_pieces(inputs, WORD_BITS))
        bits = np.unpackbits(words.astype("<u4").view(np.uint8), axis=1, bitorder="little") > 0
        return words[:, 0] % (1 << LABEL_BITS), bits[:, LABEL_BITS : LABEL_BITS + inputs]

    def init_files(self, image: Image) -> Iterator[tuple[str, str]]:
        groups, slices = pieces(self.depth, self.lanes), pieces(self.columns, self.slice_words)
        words = [image.get(address, 0) for address in self.addresses]
        table = np.zeros((groups * self.lanes, slices * self.slice_words), np.int64)
        table[: self.depth, : self.columns] = np.reshape(words, (self.depth, self.columns))
        for lane, word in np.ndindex(self.lanes, self.slice_words):
            held = table[lane :: self.lanes, word :: self.slice_words].ravel()
            yield f"{self.name}_{lane:02}_{word:02}.hex", "".join(f"{w:08x}\n" for w in held)
