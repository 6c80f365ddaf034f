# SPDX-License-Identifier: Apache-2.0
"""Joins a mutant and the original in one circuit, whose output can never rise if they are alike.

Only the registers that the mutant was seen to change exist twice. The others are shared, and the
output also rises if the mutant would give one of them another value. So a wrong guess of those
registers loses the proof, and cannot make a false one. The same goes for what is written to a RAM,
which can then be left out: a read gives any word, and the same one to both if the address is equal.
A register that feeds no output and no RAM, in either design, may differ freely.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from neurocores_flow.signoff.mutation.aig import FALSE, TRUE, Aig
from neurocores_flow.signoff.mutation.logic import Access, Logic
from neurocores_flow.signoff.mutation.mutants import SELECT
from neurocores_flow.signoff.mutation.replay import Effect
from neurocores_flow.signoff.mutation.rules import Rules
from neurocores_tb.env import Toplevel


class Pair(NamedTuple):
    """A signal in both designs. Of the mutant's, either the value or only a taint is known."""

    original: int
    mutant: int | None
    taint: int = FALSE  # set whenever the two may differ

    def __xor__(self, inverted: int) -> "Pair":
        if not inverted:
            return self
        return Pair(self.original ^ 1, None if self.mutant is None else self.mutant ^ 1, self.taint)


class Detail(Enum):
    """How the miter follows a register that the mutant changes."""

    WORDS = auto()  # one bit of taint for the whole register
    BITS = auto()  # a bit of taint for each of its bits
    EXACT = auto()  # a copy


def live_registers(logic: Logic, number: int) -> set[int]:
    """Return the index of each register that feeds an output or a RAM, with a mutant or without."""
    aig, ends = Aig(), list[int]()
    mutated = aig.input()
    given = {FALSE: FALSE} | {each: aig.input() for bits in logic.inputs.values() for each in bits}
    given |= {
        each: aig.both(mutated, number >> i & 1) for i, each in enumerate(logic.inputs[SELECT])
    }
    given |= {each: aig.latch() for each in logic.registers}

    def read(port: Access, address: list[int]) -> list[int]:
        ends.extend(address)
        return [aig.input() for _ in port.data]

    value = logic.evaluate(given, aig.both, read)
    aig.latches |= {given[each]: value(then) for each, then in logic.registers.items()}
    written = ([*port.address, *port.data, *port.enable] for port in logic.writes)
    ends += (value(each) for bits in (*logic.outputs.values(), *written) for each in bits)
    cone = aig.cone(ends)
    return {at for at, each in enumerate(logic.registers) if given[each] in cone}


class Miter:
    def __init__(
        self,
        toplevel: Toplevel,
        logic: Logic,
        number: int,
        effect: Effect,
        detail: Detail,
        live: set[int],
    ) -> None:
        self.aig = aig = Aig()
        self._columns, rules = set(effect.columns), Rules(toplevel, aig)
        widths = {name: len(bits) for name, bits in logic.inputs.items() if name != SELECT}
        ports = rules.legal_inputs(widths)
        given = {FALSE: Pair(FALSE, FALSE)}
        for name, values in ports.items():
            given |= dict(zip(logic.inputs[name], map(Pair, values, values), strict=True))
        given |= {each: Pair(FALSE, number >> i & 1) for i, each in enumerate(logic.inputs[SELECT])}
        changed, taints = live.intersection(effect.registers), defaultdict[object, int](aig.latch)
        for at, register in enumerate(logic.registers):
            original = aig.latch()
            if at not in changed:
                given[register] = Pair(original, original)
            elif detail is Detail.EXACT:
                given[register] = Pair(original, aig.latch())
            else:
                word = detail is Detail.WORDS and logic.register_names[at]
                given[register] = Pair(original, None, taints[word or at])

        value = logic.evaluate(given, self._both, self._read)
        # Each of these rises if the mutant changes a register, or a RAM's column, that is shared.
        escapes = [self._step(given[k], value(v)) for k, v in logic.registers.items()]
        self.registers = [each if at in live else FALSE for at, each in enumerate(escapes)]
        self.columns = defaultdict[tuple[int, int], int](lambda: FALSE)
        for port in logic.writes:
            self._write(port, value)
        outputs = {name: list(map(value, literals)) for name, literals in logic.outputs.items()}
        ports |= {name: [each.original for each in pairs] for name, pairs in outputs.items()}
        rules.follow(ports)
        shown = rules.shows(ports, {name: self._differs(*each) for name, each in outputs.items()})
        self.output = aig.any([shown, *self.registers, *self.columns.values()])

    def _write(self, port: Access, value: Callable[[int], Pair]) -> None:
        aig, moved = self.aig, self._differs(*map(value, port.address))
        for bit, (enable, data) in enumerate(zip(port.enable, port.data, strict=True)):
            if (column := (port.ram, bit)) not in self._columns:
                wrong = aig.both(
                    value(enable).original, aig.either(moved, self._differs(value(data)))
                )
                self.columns[column] = aig.any(
                    [self.columns[column], self._differs(value(enable)), wrong]
                )

    def _differs(self, *pairs: Pair) -> int:
        return self.aig.any(
            each.taint if each.mutant is None else self.aig.differ(each.original, each.mutant)
            for each in pairs
        )

    def _both(self, a: Pair, b: Pair) -> Pair:
        aig = self.aig
        original = aig.both(a.original, b.original)
        if a.mutant is not None and b.mutant is not None:
            return Pair(original, aig.both(a.mutant, b.mutant))
        may_be_set = (
            aig.either(x.original, x.taint) if x.mutant is None else x.mutant for x in (a, b)
        )
        taint = aig.both(self._differs(a, b), aig.either(original, aig.both(*may_be_set)))
        return _tainted(original, taint)

    def _read(self, port: Access, address: Iterable[Pair]) -> list[Pair]:
        moved = self._differs(*address)
        return [
            _tainted(self.aig.input(), TRUE if (port.ram, bit) in self._columns else moved)
            for bit in range(len(port.data))
        ]

    def _step(self, now: Pair, then: Pair) -> int:
        """Set a register's next value. Return whether a shared one would come to differ."""
        aig = self.aig
        aig.latches[now.original] = then.original
        if now.mutant == now.original:
            return self._differs(then)
        if now.mutant is None:
            aig.latches[now.taint] = aig.either(aig.latches[now.taint], self._differs(then))
        elif then.mutant is None:
            aig.latches[now.mutant] = aig.choose(then.taint, aig.input(), then.original)
        else:
            aig.latches[now.mutant] = then.mutant
        return FALSE


def _tainted(original: int, taint: int) -> Pair:
    return Pair(original, original) if taint == FALSE else Pair(original, None, taint)
