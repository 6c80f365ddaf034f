# SPDX-License-Identifier: Apache-2.0
"""The clock rate that nextpnr reached, and the two ends of the path that limits it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurocores_flow.synth.job import NETLIST, TIMING

_PACKED = re.compile(r"(_(DFF)?LC|_RAM|_DSP|\$\w+)$")  # what nextpnr adds to a cell's name
_NUMBERED = re.compile(r"(^|\.)n\d+(_[oq])?$")  # by GHDL
_INVENTED = re.compile(r"_(TRELLIS|LUT4|CCU2C|PFUMX|L6MUX21|MULT18X18D|DP16KD|SB)_|^\$")


@dataclass(frozen=True)
class Timing:
    fmax_mhz: float
    start: str
    end: str


def read_timing(folder: Path) -> Timing:
    report, names = json.loads((folder / TIMING).read_bytes()), Names(folder)
    clock, rate = min(report["fmax"].items(), key=lambda each: each[1]["achieved"])
    (steps,) = (
        path["path"]
        for path in report["critical_paths"]
        if path["from"] == path["to"] == f"posedge {clock}"
    )
    start = next(step for step in steps if step["type"] == "clk-to-q")["from"]["cell"]
    return Timing(rate["achieved"], names.of(start), names.of(steps[-1]["to"]["cell"]))


class Names:
    """Finds the RTL name of a cell's register, since synthesis names a cell after any neighbour."""

    def __init__(self, folder: Path) -> None:
        modules = json.loads((folder / NETLIST).read_bytes())["modules"].values()
        (top,) = (module for module in modules if "top" in module["attributes"])
        self.cells: dict[str, Any] = top["cells"]
        self.nets: dict[int, list[str]] = {}
        for name, net in top["netnames"].items():
            if not _INVENTED.search(name):
                for bit in net["bits"]:
                    self.nets.setdefault(bit, []).append(name)
        # An iCE40's logic cell has the name of its LUT, and holds the flip-flop that it feeds.
        self.fed = {
            cell["connections"]["D"][0]: cell
            for cell in self.cells.values()
            if cell["type"].startswith("SB_DFF")
        }

    def of(self, packed: str) -> str:
        name = packed if packed in self.cells else _PACKED.sub("", packed)
        cell = self.cells.get(name)
        if cell and cell["type"] == "SB_LUT4":
            cell = self.fed.get(cell["connections"]["O"][0], cell)
        bits = cell["connections"].get("Q", []) if cell else []
        names = [each for bit in bits for each in self.nets.get(bit, [])]
        best = min(names, key=_rank, default=name)
        return _INVENTED.split(best)[0] or best


def _rank(name: str) -> tuple[bool, bool, int]:
    """Sort a net's names so that the register's own, which ends in _q, comes first."""
    return bool(_NUMBERED.search(name)), not name.endswith("_q"), len(name)
