# SPDX-License-Identifier: Apache-2.0
"""How `nc_elm` lays a table out in a RAM, which only the init files show."""

from collections.abc import Iterator
from dataclasses import dataclass

from neurocores.registers import WORD_BYTES, Image, Memory


@dataclass(frozen=True)
class TiledMemory(Memory):
    """A RAM in which each word is a tile of `lanes` rows by `taps` columns."""

    lanes: int = 1
    taps: int = 1

    def init_files(self, image: Image) -> Iterator[tuple[str, str]]:
        """Yield the init file, with one tile per line in column-major order."""
        digits = -(-self.lanes * self.taps * self.width // 4)
        lines = (
            f"{self._tile(image, row, column):0{digits}x}\n"
            for column in range(0, self.columns, self.taps)
            for row in range(0, self.depth, self.lanes)
        )
        yield f"{self.name}.hex", "".join(lines)

    def _tile(self, image: Image, row: int, column: int) -> int:
        """Pack one tile in row-major order, with the first entry in the lowest bits."""
        tile = 0
        for lane in range(min(self.lanes, self.depth - row)):
            for tap in range(min(self.taps, self.columns - column)):
                address = self.address + WORD_BYTES * ((row + lane) * self.stride + column + tap)
                tile |= image.get(address, 0) << (self.width * (lane * self.taps + tap))
        return tile
