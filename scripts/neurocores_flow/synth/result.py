# SPDX-License-Identifier: Apache-2.0
"""Measures a design's use of a part's resources, and its clock rate there."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

from neurocores_flow.sim.builds import Notify, quiet
from neurocores_flow.synth.job import CELLS, PACK_LOG, SynthesisJob
from neurocores_flow.synth.memories import Memory, read_memories
from neurocores_flow.synth.parts import Part, Resources
from neurocores_flow.synth.timing import Timing, read_timing

TITLES = {"lut": "LUTs", "ff": "flip-flops", "dsp": "DSPs", "block_ram": "block RAMs"}


@dataclass(frozen=True)
class SynthesisResult:
    part: Part
    used: Resources
    ram_bits: int  # of the block RAMs and the LUT RAM that it occupies, filled or not
    memories: list[Memory]
    timing: Timing | None  # None if it was not routed
    folder: Path

    @property
    def memory_bits(self) -> int:
        """The bits of all memories as declared, whatever they map to."""
        return sum(memory.bits for memory in self.memories)

    def shares(self) -> Iterator[tuple[str, int, int]]:
        """Yield each resource's title, the amount used, and the part's capacity."""
        for name, used in asdict(self.used).items():
            yield TITLES[name], used, getattr(self.part.capacity, name)

    @property
    def fits(self) -> bool:
        return all(used <= capacity for _, used, capacity in self.shares())


def measure(job: SynthesisJob, notify: Notify = quiet, *, route: bool = True) -> SynthesisResult:
    """Synthesise a design and count its cells. Route it too, if asked and if it fits."""
    part, folder = job.part, job.folder
    job.synthesise(notify)
    cells = json.loads((folder / CELLS).read_bytes())["design"]["num_cells_by_type"]
    if part.router:
        job.pack(notify)
        log = (folder / PACK_LOG).read_text(errors="replace")
        cells |= {kind: int(used) for kind, used in re.findall(r"(\w+): +(\d+)/ *\d+ ", log)}

    def count(weights: Mapping[str, int]) -> int:
        pairs = (
            (kind, weight)
            for each, weight in weights.items()
            for kind in cells
            if fnmatch(kind, each)
        )
        return sum(cells[kind] * weight for kind, weight in pairs)

    used = Resources(*(count(getattr(part, name)) for name in TITLES))
    ram_bits = used.block_ram * part.block_bits + count(part.lut_ram_bits)
    result = SynthesisResult(part, used, ram_bits, read_memories(folder), None, folder)
    if not (route and part.router and result.fits):
        return result
    job.route(notify, part.ram_placer if used.block_ram else ())
    return replace(result, timing=read_timing(folder))
