# SPDX-License-Identifier: Apache-2.0
"""A core's register map, read from its SystemRDL file, and the images written to it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, MemNode, Node, RegNode

from neurocores.fixed import Ints
from neurocores.rtl import RTL_DIR

WORD_BITS = 32
WORD_BYTES = WORD_BITS // 8
WORD_MASK = (1 << WORD_BITS) - 1

Image = dict[int, int]
"""The bus writes that load a model: byte address to word."""


@dataclass(frozen=True)
class Field:
    name: str
    low: int
    width: int
    reset: int | None
    writable: bool
    clears: bool  # writing 1 clears the bit
    meaning: str

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.low


@dataclass(frozen=True)
class Register:
    path: str
    address: int
    fields: tuple[Field, ...]

    def word(self, **values: int) -> int:
        """Return the word with these field values. Negative ones are in two's complement."""
        fields = {field.name: field for field in self.fields}
        return sum((int(value) << fields[k].low) & fields[k].mask for k, value in values.items())

    def values(self, word: int) -> dict[str, int]:
        """Return the unsigned value of each field in a word."""
        return {field.name: (word & field.mask) >> field.low for field in self.fields}


@dataclass(frozen=True)
class Requirement:
    """The range in which a register must read for a design to hold a model."""

    name: str
    address: int
    low: int
    high: int


@dataclass(frozen=True)
class Window:
    """The address range reserved for a memory. A build maps only the words that it has."""

    path: str
    address: int
    words: int
    meaning: str

    def image(self, codes: Iterable[int], width: int = WORD_BITS) -> Image:
        mask = (1 << width) - 1
        return {self.address + WORD_BYTES * at: int(code) & mask for at, code in enumerate(codes)}


@dataclass(frozen=True)
class Memory:
    """A RAM of one build, as the bus and the init files see it.

    It has `depth` rows of `columns` words, and a row starts every `stride` words.
    """

    name: str
    address: int
    depth: int
    width: int = WORD_BITS
    columns: int = 1
    stride: int = 1
    banks: int = 1  # word i is in bank i % banks, and each bank has an init file
    fixed: bool = False  # a table that depends on the model's sizes alone, and so is not counted
    _: KW_ONLY
    label: str = "word {}"  # names a word in messages, from its row and then its column
    frac: int | None = None  # the fraction bits, if each word is one signed number

    @property
    def addresses(self) -> list[int]:
        return self._addresses(self.depth, self.columns)

    def __contains__(self, address: int) -> bool:
        row, column = divmod((address - self.address) // WORD_BYTES, self.stride)
        return 0 <= row < self.depth and column < self.columns

    def mask(self, address: int) -> int:
        """Return the mask of this word's implemented bits. The others read as zero."""
        return (1 << self.width) - 1

    def image(self, codes: ArrayLike) -> Image:
        """Return the writes that store codes, [row] or [row, column], from the first row on."""
        table = np.asarray(codes, dtype=np.int64)
        table = table if table.ndim == 2 else table[:, None]
        words = table & ((1 << self.width) - 1)
        return dict(zip(self._addresses(*table.shape), words.ravel().tolist(), strict=True))

    def codes(self, image: Image, rows: int, columns: int = 1) -> Ints:
        """Return the codes [row, column] that `image` stores. They are signed if it has `frac`."""
        words = np.array([image[at] for at in self._addresses(rows, columns)], dtype=np.int64)
        sign = 0 if self.frac is None else 1 << (self.width - 1)
        return (((words & ((1 << self.width) - 1)) ^ sign) - sign).reshape(rows, columns)

    def _addresses(self, rows: int, columns: int) -> list[int]:
        offsets = np.arange(rows)[:, None] * self.stride + np.arange(columns)
        addresses: list[int] = (self.address + WORD_BYTES * offsets).ravel().tolist()
        return addresses

    def init_files(self, image: Image) -> Iterator[tuple[str, str]]:
        """Yield each init file's name and text: one hexadecimal word per line, row-major."""
        words = [image.get(address, 0) for address in self.addresses]
        words += [0] * (-len(words) % self.banks)
        digits = -(-self.width // 4)
        for bank in range(self.banks):
            name = f"{self.name}{bank if self.banks > 1 else ''}.hex"
            yield name, "".join(f"{word:0{digits}x}\n" for word in words[bank :: self.banks])


@dataclass(frozen=True)
class RegisterMap:
    """Registers and windows by their path below the map, such as `layer[0].shape`."""

    registers: Mapping[str, Register]
    windows: Mapping[str, Window]

    def __getitem__(self, path: str) -> Register:
        return self.registers[path]

    def image(self, path: str, **values: int) -> Image:
        return {self[path].address: self[path].word(**values)}

    def values(self, path: str, image: Image) -> dict[str, int]:
        """Return the value of each field of a register in an image."""
        return self[path].values(image[self[path].address])


def compile_rdl(rdl: str, name: str | None = None) -> AddrmapNode:
    """Compile a SystemRDL file, given relative to rtl/. `name` replaces the map's own name."""
    compiler = RDLCompiler()
    compiler.compile_file(str(RTL_DIR / rdl), incl_search_paths=[str(RTL_DIR / "common")])
    return compiler.elaborate(inst_name=name).top


@cache
def register_map(rdl: str) -> RegisterMap:
    top = compile_rdl(rdl)
    registers, windows = {}, {}
    for node in top.descendants(unroll=True):
        path = node.get_rel_path(top)
        if isinstance(node, RegNode):
            registers[path] = Register(path, node.absolute_address, tuple(_fields(node)))
        elif isinstance(node, MemNode):
            words = node.get_property("mementries")
            windows[path] = Window(path, node.absolute_address, words, _meaning(node))
    return RegisterMap(registers, windows)


def _fields(register: RegNode) -> Iterator[Field]:
    for field in register.fields():
        reset = field.get_property("reset")
        yield Field(
            name=field.inst_name,
            low=field.low,
            width=field.width,
            reset=reset if isinstance(reset, int) else None,
            writable=field.is_sw_writable,
            clears=field.get_property("woclr"),
            meaning=_meaning(field),
        )


def _meaning(node: Node) -> str:
    return " ".join((node.get_property("desc") or "").split())
