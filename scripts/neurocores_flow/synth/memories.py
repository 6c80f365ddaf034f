# SPDX-License-Identifier: Apache-2.0
"""Lists the memories that a design declares, and what synthesis mapped each to."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from neurocores_flow.synth.job import MEMORIES, YOSYS_LOG

BLOCK_RAM, LUT_RAM, FLIP_FLOPS, LOGIC = "block RAM", "LUT RAM", "flip-flops", "logic"

# Up to this many words, flip-flops are what anyone would choose; a RAM cell has 16 or more.
_FEW_WORDS = 16


@dataclass(frozen=True)
class Memory:
    name: str  # with each index of a generate loop left out
    copies: int
    depth: int
    width: int
    mapping: str
    on_purpose: bool  # the source asks for logic, with `ram_style`

    @property
    def bits(self) -> int:
        return self.copies * self.depth * self.width

    @property
    def by_accident(self) -> bool:
        return self.mapping == FLIP_FLOPS and self.depth > _FEW_WORDS and not self.on_purpose


def read_memories(folder: Path) -> list[Memory]:
    log = (folder / YOSYS_LOG).read_text(errors="replace")
    cells = dict(re.findall(r"^mapping memory [^.]+\.(\S+) via (\S+)$", log, re.MULTILINE))
    kinds: Counter[tuple[str, int, int, str, bool]] = Counter()
    for module in json.loads((folder / MEMORIES).read_bytes())["modules"].values():
        for name, cell in module["cells"].items():
            depth, width, writers = (
                int(cell["parameters"][key], 2) for key in ("SIZE", "WIDTH", "WR_PORTS")
            )
            if name in cells:
                mapping = LUT_RAM if re.search("DPR16X4|LUTRAM", cells[name]) else BLOCK_RAM
            else:
                mapping = FLIP_FLOPS if writers else LOGIC
            on_purpose = cell["attributes"].get("ram_style") in ("logic", "registers")
            kinds[_short(name), depth, width, mapping, on_purpose] += 1
    return [Memory(kind[0], copies, *kind[1:]) for kind, copies in sorted(kinds.items())]


def _short(name: str) -> str:
    """Simplify a name: call a generated ROM "table", and drop the indices of generate loops."""
    name = re.sub(r"\$auto\$proc_rom.*|\bn\d+$", "table", name.removeprefix("$flatten")).replace(
        "\\", ""
    )
    return re.sub(r"\[\d+\]|_n\d+(?=_)", "", name)
