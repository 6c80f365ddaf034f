# SPDX-License-Identifier: Apache-2.0
"""Draws mutants of a circuit, and makes the one netlist that holds them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from neurocores.errors import CheckError
from neurocores_flow.jobs.fingerprint import hash_inputs
from neurocores_flow.signoff.mutation.circuit import MEMORY, Cell, Circuit, Place
from neurocores_flow.signoff.netlist import INNER

COUNT = 100
SELECT, SELECT_W = "nc_mutant", COUNT.bit_length()  # the port that picks one; 0 picks none
NETLIST, WRAPPER = "mutants.v", "wrapper.v"
CYCLES, OVERRUN = "cycles run: ", "the run is over its limit of cycles"  # what the wrapper prints

_CANDIDATES = 3 * COUNT
_MEMORY_PORTS = ("RD_ADDR", "RD_DATA", "WR_ADDR", "WR_DATA", "WR_EN")  # reads have no register
_MODES = {
    "const0": "stuck at 0",
    "const1": "stuck at 1",
    "inv": "inverted",
    "cnot0": "inverted while bit {} is 0",
    "cnot1": "inverted while bit {} is 1",
}
_CONTROL = f"""\
  reg [{SELECT_W - 1}:0] {SELECT};
  longint nc_cycles = 0, nc_limit;
  initial if (!$value$plusargs("{SELECT}=%d", {SELECT})) {SELECT} = 0;
  initial if (!$value$plusargs("limit=%d", nc_limit)) nc_limit = -1;
  always @(posedge \\{{clock}} ) begin
    nc_cycles <= nc_cycles + 1;
    if (nc_cycles == nc_limit) $fatal(1, "{OVERRUN}");
  end
  final $display("{CYCLES}%0d", nc_cycles);
"""


@dataclass(frozen=True)
class Mutant:
    number: int  # from 1
    key: str | None  # the same for any seed, and after edits elsewhere; None if it is not unique
    place: Place
    change: str  # in words
    options: str  # of `mutate`


@dataclass(frozen=True)
class Fault:
    cell: Cell
    port: str
    bit: int
    mode: str
    other: int | None = None  # the bit of the same port on which a `cnot` depends

    @property
    def is_useful(self) -> bool:
        """False for a fault on a clock, which a proof cannot see, or one that changes nothing."""
        if self.port == "CLK" or (self.cell.kind == MEMORY and self.port not in _MEMORY_PORTS):
            return False
        bits = self.cell.ports[self.port]
        if self.other is not None:
            return bits[self.other] != {"cnot0": "1", "cnot1": "0"}[self.mode]
        return self.mode != f"const{bits[self.bit]}" or not isinstance(bits[self.bit], str)

    def mutant(self, circuit: Circuit, number: int) -> Mutant:
        cell, identity = self.cell, circuit.identity(self.cell)
        facts = circuit.design.build.values(), identity, self.port, self.bit, self.mode, self.other
        change = f"{cell.kind} {self.port}[{self.bit}] {_MODES[self.mode].format(self.other)}"
        if signal := circuit.signal(cell, self.port, self.bit):
            change += f" ({signal})"
        options = f"-mode {self.mode} -cell {cell.name} -port {self.port} -portbit {self.bit}"
        if self.other is not None:
            options += f" -ctrlbit {self.other}"
        return Mutant(number, identity and hash_inputs(facts), circuit.place(cell), change, options)


def draw(circuit: Circuit, seed: int) -> list[Mutant]:
    """Draw `COUNT` mutants at random, or all that Yosys lists for a very small circuit."""
    random = Random(seed)
    listing = f"mutate -list {_CANDIDATES} -seed {random.getrandbits(31)} -o list.ys"
    folder = circuit.design.derive("list", [circuit.read, listing])
    lines = (folder / "list.ys").read_text().splitlines()
    faults = {}
    for words in map(str.split, lines):
        given = dict(zip(words[1::2], words[2::2], strict=True))
        other = int(given["-ctrlbit"]) if "-ctrlbit" in given else None
        facts = given["-port"], int(given["-portbit"]), given["-mode"], other
        faults[given["-cell"], facts] = Fault(circuit.cells[given["-cell"]], *facts)
    useful = [fault for fault in faults.values() if fault.is_useful]
    if not useful:
        raise CheckError("the design has no logic to mutate")
    chosen = random.sample(useful, min(COUNT, len(useful)))
    return [fault.mutant(circuit, number) for number, fault in enumerate(chosen, 1)]


def combine(circuit: Circuit, mutants: Sequence[Mutant]) -> Path:
    """Return a folder with all mutants in one netlist: Verilog to simulate, and RTLIL to prove."""
    control = f"-ctrl {SELECT} {SELECT_W}"
    script = [
        circuit.read,
        *(f"mutate {control} {each.number} -module {INNER} {each.options}" for each in mutants),
        # A mutant may select two cases at once, for which $pmux has no defined result.
        "pmuxtree; opt_clean -purge",
        "write_rtlil mutants.il",
        f"write_verilog -noattr {NETLIST}",
    ]
    body = _CONTROL.format(clock=circuit.design.scope.toplevel.clock)
    wrapper = circuit.design.wrapper(body, [f".{SELECT}({SELECT})"])
    return circuit.design.derive("mutants", script, {WRAPPER: wrapper})
