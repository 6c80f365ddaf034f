# SPDX-License-Identifier: Apache-2.0
"""Describes a wrong word of the bus by its register, or by its place in a memory."""

from collections.abc import Iterable
from decimal import Decimal

from neurocores.registers import WORD_BYTES, Memory, RegisterMap


def wrong_word(
    registers: RegisterMap, memories: Iterable[Memory], address: int, expected: int, actual: int
) -> str:
    """Return what the word at an address is, with the expected and the actual value."""
    word, values = f"the word at {address:#x}", f"expected {expected:#x}, got {actual:#x}"
    for register in registers.registers.values():
        if register.address == address:
            wrong = [each.name for each in register.fields if (expected ^ actual) & each.mask]
            return f"{', '.join([f'register {register.path}', *wrong])} ({word}): {values}"
    for memory in memories:
        if address in memory:
            indices = divmod((address - memory.address) // WORD_BYTES, memory.stride)
            # A bit outside the memory's width would be lost in a signed value.
            if memory.frac is not None and (expected | actual) <= memory.mask(address):
                reals = (_real(each, memory.width, memory.frac) for each in (expected, actual))
                values = "expected {}, got {}".format(*reals)
            return f"memory {memory.name}, {memory.label.format(*indices)} ({word}): {values}"
    return f"{word}: {values}"


def _real(word: int, width: int, frac: int) -> str:
    code = word - (1 << width) if word >> (width - 1) else word
    return f"{Decimal(code / 2**frac):f}"  # exact, as a double holds any word
