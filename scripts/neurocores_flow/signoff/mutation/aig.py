# SPDX-License-Identifier: Apache-2.0
"""And-inverter graphs, in AIGER's terms: a literal is twice a node's number, plus 1 if inverted."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from pathlib import Path

FALSE, TRUE = 0, 1


class Aig:
    """A graph that makes each gate once, and none whose value is plain. Latches start at zero."""

    def __init__(self) -> None:
        self.nodes = 1  # the first is the constant
        self.gates: dict[tuple[int, int], int] = {}  # by their operands, in the order of making
        self.latches: dict[int, int] = {}  # each one's next value

    def input(self) -> int:
        self.nodes += 1
        return 2 * (self.nodes - 1)

    def latch(self) -> int:
        """Return a new latch. The caller sets its next value in `latches`."""
        self.latches[literal := self.input()] = FALSE
        return literal

    def both(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a in (FALSE, b ^ 1):
            return FALSE
        if a in (TRUE, b):
            return b
        return self.gates.get((a, b)) or self.gates.setdefault((a, b), self.input())

    def either(self, a: int, b: int) -> int:
        return self.both(a ^ 1, b ^ 1) ^ 1

    def any(self, literals: Iterable[int]) -> int:
        return reduce(self.either, literals, FALSE)

    def choose(self, select: int, if_set: int, if_clear: int) -> int:
        return self.either(self.both(select, if_set), self.both(select ^ 1, if_clear))

    def differ(self, a: int, b: int) -> int:
        return self.choose(a, b ^ 1, b)

    def cone(self, literals: Iterable[int]) -> set[int]:
        """Return the nodes that these depend on, in any number of cycles, as plain literals."""
        operands = {literal: pair for pair, literal in self.gates.items()}
        needed, waiting = {FALSE}, list(literals)
        while waiting:
            if (literal := waiting.pop() & ~1) not in needed:
                needed.add(literal)
                waiting += operands.get(literal, [self.latches.get(literal, FALSE)])
        return needed

    def write(self, path: Path, output: int) -> list[int]:
        """Write one output, and all that it depends on, as binary AIGER. Return the inputs."""
        operands, needed = {gate: pair for pair, gate in self.gates.items()}, self.cone([output])
        latches = [each for each in self.latches if each in needed]
        gates = [each for each in operands if each in needed]
        inputs = sorted(needed.difference([FALSE], latches, gates))
        number = {old: 2 * at for at, old in enumerate([FALSE, *inputs, *latches, *gates])}

        def new(literal: int) -> int:
            return number[literal & ~1] | literal & 1

        lines = [f"aig {len(needed) - 1} {len(inputs)} {len(latches)} 1 {len(gates)}"]
        lines += [str(new(each)) for each in (*map(self.latches.__getitem__, latches), output)]
        data = bytearray("\n".join([*lines, ""]).encode())
        for gate in gates:
            low, high = sorted(map(new, operands[gate]))
            for delta in (number[gate] - high, high - low):
                rest = delta
                while rest >> 7:
                    data.append(rest & 0x7F | 0x80)
                    rest >>= 7
                data.append(rest)
        path.write_bytes(data)
        return inputs

    def run(self, cycles: Iterable[Mapping[int, int]]) -> Callable[[int], int]:
        """Return each literal's value in the last cycle. An input that is not given is zero."""
        values = bytearray(self.nodes)

        def value(literal: int) -> int:
            return values[literal >> 1] ^ literal & 1

        state = dict.fromkeys(self.latches, 0)
        for inputs in cycles:
            for literal, bit in (*state.items(), *inputs.items()):
                values[literal >> 1] = bit
            for (a, b), gate in self.gates.items():
                values[gate >> 1] = (values[a >> 1] ^ a) & (values[b >> 1] ^ b) & 1
            state = {latch: value(then) for latch, then in self.latches.items()}
        return value
