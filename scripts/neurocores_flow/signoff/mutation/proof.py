"""Proves that a mutant behaves as the original does, for all inputs and for ever.

The two run side by side from a reset. Their RAMs are cut out: the proof shows that both
write the same, and so may assume that both read the same from the same address.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from neurocores.errors import CheckError
from neurocores_flow.ports import ports
from neurocores_flow.process import log_tail, run_logged
from neurocores_flow.signoff.mutation.circuit import MEMORY, Cell, Circuit
from neurocores_flow.signoff.mutation.mutants import SELECT, SELECT_W
from neurocores_flow.signoff.netlist import INNER
from neurocores_flow.tools import require

MITER = "miter.aig"
SECONDS = 15  # for one proof

# These outputs mean something only with their channel's `valid`.
_PAYLOADS = ("data", "last", "resp")
_SIDES = ("a", "b")  # the original and the mutant
# ABC words its answer in the second way when no register is left.
_PROVED = re.compile(r"^(?:Networks are equivalent|UNSATISFIABLE)", re.MULTILINE)
_ANSWERED = re.compile(r"^Networks are|SATISFIABLE|UNDECIDED", re.MULTILINE)


class _Miter:
    def __init__(self) -> None:
        self.inputs = [f"input [{SELECT_W - 1}:0] {SELECT}"]
        self.lines = ["reg started = 0;", "always @(posedge clk) started <= 1;"]
        self.pins = {"a": [f".{SELECT}({SELECT_W}'d0)"], "b": [f".{SELECT}({SELECT})"]}
        self.differences: list[str] = []

    def shared(self, name: str, width: int) -> None:
        self.inputs.append(f"input [{width - 1}:0] {name}")
        for pins in self.pins.values():
            pins.append(f".{name}({'rst || !started' if name == 'rst' else name})")

    def apart(self, name: str, width: int) -> None:
        for side in _SIDES:
            self.lines.append(f"wire [{width - 1}:0] {side}_{name};")
            self.pins[side].append(f".{name}({side}_{name})")

    def memory(self, name: str, cell: Cell) -> None:
        widths = {port: len(bits) for port, bits in cell.ports.items()}
        reads, writes = widths["RD_EN"], widths["WR_CLK"]
        for port in ("RD_ADDR", "RD_DATA", "WR_ADDR", "WR_DATA", "WR_EN"):
            self.apart(f"{name}_{port}", widths[port])
        self.inputs += [f"input [{widths['RD_DATA'] - 1}:0] {side}_{name}" for side in _SIDES]

        def parts(count: int, *names: str) -> Iterator[list[str]]:
            sizes = [widths[each] // count for each in names]
            return ([f"[{index * size}+:{size}]" for size in sizes] for index in range(count))

        a, b = (f"{side}_{name}" for side in _SIDES)
        for at, word in parts(reads, "RD_ADDR", "RD_DATA"):
            same = f"{a}_RD_ADDR{at} == {b}_RD_ADDR{at}"
            self.lines.append(f"assign {a}_RD_DATA{word} = {a}{word};")
            self.lines.append(f"assign {b}_RD_DATA{word} = {same} ? {a}{word} : {b}{word};")
        for at, word in parts(writes, "WR_ADDR", "WR_DATA"):
            enable = f"{a}_WR_EN{word}"
            self.differences += [
                f"{enable} != {b}_WR_EN{word}",
                f"|{enable} && {a}_WR_ADDR{at} != {b}_WR_ADDR{at}",
                f"|({enable} & ({a}_WR_DATA{word} ^ {b}_WR_DATA{word}))",
            ]

    def text(self) -> str:
        lines = [
            f"module miter ({', '.join(self.inputs)}, output differ);",
            *self.lines,
            *(f"{INNER} u_{side} ({', '.join(pins)});" for side, pins in self.pins.items()),
            f"assign differ = |{{{', '.join(self.differences)}}};",
        ]
        return "\n  ".join(lines) + "\nendmodule\n"


def write_miter(circuit: Circuit, mutants: Path) -> Path:
    """The folder of one miter for all the mutants in a netlist."""
    miter = _Miter()
    for port in ports(circuit.design.build.data_w):
        name = port.name
        if port.is_input:
            miter.shared(name, port.width)
            continue
        miter.apart(name, port.width)
        valid = next((f"a_{name.removesuffix(e)}valid" for e in _PAYLOADS if name.endswith(e)), "1")
        miter.differences.append(f"{valid} && a_{name} != b_{name}")
    script = [f"read_rtlil ../{mutants.name}/mutants.il", f"cd {INNER}", "memory_map -rom-only"]
    rams = (each for each in circuit.cells.values() if each.kind == MEMORY and each.ports["WR_EN"])
    for index, cell in enumerate(rams):
        miter.memory(f"memory{index}", cell)
        script.append(f"rename {cell.name} memory{index}")
    script += [
        f"cd; expose -evert -sep _ t:{MEMORY}",
        "techmap; aigmap; opt_clean -purge",
        "read_verilog miter.v; hierarchy -check -top miter; proc; techmap; flatten; aigmap",
        "delete t:$scopeinfo; opt_clean -purge; check -assert; setundef -zero -init",
        f"write_aiger -symbols {MITER}",
    ]
    return circuit.design.derive("miter", script, {"miter.v": miter.text()})


def is_equivalent(miter: Path, number: int, seconds: float = SECONDS) -> bool:
    """False says only that there is no proof: the cut RAMs can hold what real ones cannot."""
    ties = "; ".join(f"cof {SELECT}[{bit}] {number >> bit & 1}" for bit in range(SELECT_W))
    # Registers that are always equal are merged first, which leaves only the mutant's cone.
    script = f"read {MITER}; logic; {ties}; strash; scleanup; lcorr; dprove"
    log = miter / f"proof-{number}.log"
    log.write_text("")
    environment = require("yosys").environment()
    command = ["yosys-abc", "-s", "-c", script]
    status = run_logged(command, folder=miter, environment=environment, log=log, timeout=seconds)
    text = log.read_text(errors="replace")
    if status is not None and not _ANSWERED.search(text):
        raise CheckError(f"ABC failed; {log_tail(log)}")
    return status == 0 and bool(_PROVED.search(text))
