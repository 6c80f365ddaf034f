# SPDX-License-Identifier: Apache-2.0
"""Makes a board's bitstream, or says why the design cannot run on that board."""

import json
from dataclasses import dataclass, replace

from neurocores.errors import CheckError, InputError
from neurocores_flow.board.board_file import BOARDS, find_board
from neurocores_flow.board.design import TOP, BoardDesign
from neurocores_flow.sim.builds import Notify, quiet
from neurocores_flow.synth.job import CELLS, PACK_LOG, ROUTE_LOG, SynthesisError, SynthesisJob
from neurocores_flow.synth.parts import Resources
from neurocores_flow.synth.result import SynthesisResult, measure
from neurocores_flow.synth.timing import Timing, read_timing

_DSP_CELLS = ("SB_MAC16", "MULT18X18D")
_NEARLY_FULL = 0.75  # of the LUTs; a failure to place fewer has another cause


@dataclass(frozen=True)
class Bitstream:
    data: bytes
    suffix: str
    result: SynthesisResult
    timing: Timing


def make_bitstream(design: BoardDesign, notify: Notify = quiet) -> Bitstream:
    """Raise CheckError if the design does not fit the board, or misses its clock."""
    board = design.board
    option, routed, packer, suffix = (
        ("--asc", "routed.asc", ["icepack"], ".bin")
        if board.is_ice40
        else ("--textcfg", "routed.config", ["ecppack", "--compress"], ".bit")
    )
    job = SynthesisJob(
        TOP,
        sources=(),
        texts=design.sources | design.init_files | {board.pin_file: board.constraints()},
        part=board.part,
        mhz=board.clock_mhz,
        route_options=(option, routed),
    )
    try:
        result = measure(job, notify, route=False)
    except SynthesisError:
        _blame_board_file(job)
        result = _counted_by_yosys(job)
        if result.fits:
            raise
    if not result.fits:
        over = [
            f"{used:,} {title} of {limit:,}"
            for title, used, limit in result.shares()
            if used > limit
        ]
        raise CheckError(
            f"{design.core.toplevel.name} and its link do not fit the {board.part.title}: they "
            f"need {' and '.join(over)}. Try {_remedies(design, result)}."
        )
    timing = _routed(job, design, result, notify)
    if timing.fmax_mhz < board.clock_mhz:
        raise CheckError(
            f"the design reaches {timing.fmax_mhz:.1f} MHz, and the board's clock is "
            f"{board.clock_mhz:g} MHz; the slowest path runs from {timing.start} to {timing.end}. "
            f"Try {_remedies(design, result)}."
        )
    job.run_packer([*packer, routed, f"bitstream{suffix}"], notify)
    return Bitstream((job.folder / f"bitstream{suffix}").read_bytes(), suffix, result, timing)


def _routed(
    job: SynthesisJob, design: BoardDesign, result: SynthesisResult, notify: Notify
) -> Timing:
    try:
        job.route(notify)
    except SynthesisError:
        share = result.used.lut / result.part.capacity.lut
        if share < _NEARLY_FULL:
            raise
        raise CheckError(
            f"{design.core.toplevel.name} and its link take {share:.0%} of the LUTs of the "
            f"{result.part.title}, and nextpnr cannot place and route them; see "
            f"{job.folder / ROUTE_LOG}. Try {_remedies(design, result)}."
        ) from None
    return read_timing(job.folder)


def _counted_by_yosys(job: SynthesisJob) -> SynthesisResult:
    """Count the DSP blocks of a job that failed, in case there were too many in any event."""
    path = job.folder / CELLS
    cells = json.loads(path.read_bytes())["design"]["num_cells_by_type"] if path.exists() else {}
    used = Resources(lut=0, ff=0, dsp=sum(cells.get(each, 0) for each in _DSP_CELLS), block_ram=0)
    return SynthesisResult(job.part, used, 0, [], None, job.folder)


def _blame_board_file(job: SynthesisJob) -> None:
    """Raise InputError if nextpnr refused a pin or the package, which only it knows."""
    log = job.folder / PACK_LOG
    for line in log.read_text(errors="replace").splitlines() if log.exists() else ():
        if line.startswith("ERROR: ") and "package" in line:
            raise InputError(f"nextpnr refuses the board's file: {line.removeprefix('ERROR: ')}")


def _remedies(design: BoardDesign, result: SynthesisResult) -> str:
    """Name the remedies that are still open to this design."""
    build, remedies = design.build, []
    smallest = {k.upper(): int(value) for k, value in design.estimator.smallest_logic().items()}
    if build.with_values(smallest) != build:
        values = " ".join(f"{k}={v}" for k, v in {**design.parameters, **smallest}.items())
        remedies.append(f"--params '{values}', which changes no result")
    if design.core.learns:
        remedies.append("LEARN=0 in --params, if it need not learn")
    for name in BOARDS:
        part = find_board(name).part
        if part.capacity.lut > result.part.capacity.lut and replace(result, part=part).fits:
            remedies.append(f"--board {name}")
    return "; or ".join([*remedies, "a smaller model"])
