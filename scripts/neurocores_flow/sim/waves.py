# SPDX-License-Identifier: Apache-2.0
"""GTKWave save files, with the signals grouped by stage."""

import math
import re
from pathlib import Path
from typing import TextIO

from vcd.gtkw import GTKWFlag, GTKWSave

from neurocores_flow.sim.outcome import Outcome
from neurocores_flow.tools import require_library
from neurocores_tb.env import Wave
from neurocores_tb.env.clock import PERIOD_NS

_WINDOW = (1600, 1000)  # pixels
_SIGNALS_PIXELS = 280
_TRACE_PIXELS = 1000  # what the panes on the left leave of its width
_ANALOG_ROWS = 3
_FAILURE_CYCLES = 40  # shown before a failure
_FORMATS = {"hex": "hex", "unsigned": "dec", "signed": "signed"}


def write_save_file(outcome: Outcome) -> Path:
    """Write a save file beside the trace. It opens on the first failure, or on the whole run."""
    require_library("pywellen")
    from pywellen import Waveform

    assert outcome.trace is not None
    toplevel, path = outcome.request.toplevel, outcome.trace.with_suffix(".gtkw")
    waveform = Waveform(str(outcome.trace))
    widths = {each.full_name.replace(".[", "["): each.bitwidth for each in waveform.all_vars()}
    # GHDL counts in femtoseconds, and gives the toplevel no scope.
    is_ghdl = outcome.request.simulator == "ghdl"
    steps_per_ns, top = (10**6, "") if is_ghdl else (1, f"{toplevel.name}.")
    with path.open("w") as file:
        save = GTKWSave(file)
        save.dumpfile(str(outcome.trace))
        save.size(*_WINDOW)
        save.signals_width(_SIGNALS_PIXELS)
        _zoom(save, outcome, steps_per_ns, end=waveform[top + toplevel.clock].signal[-1][0])
        for group in toplevel.all_waves:
            with save.group(group.name):
                for wave in group.waves:
                    name = top + wave.path
                    # A signal that was renamed, or lost in a conversion, is left out.
                    if name in widths:
                        _trace(save, file, wave, name, widths[name])
    return path


def _zoom(save: GTKWSave, outcome: Outcome, steps_per_ns: int, end: int) -> None:
    start, marker = 0, -1
    if failure := re.search(r"at (\d+) ns", "".join(outcome.failures)):
        marker, period = int(failure[1]) * steps_per_ns, PERIOD_NS * steps_per_ns
        start, end = max(marker - _FAILURE_CYCLES * period, 0), marker + 5 * period
    save.timestart(start)
    # At zoom -z, GTKWave draws 2**z steps in 200 pixels.
    save.zoom_markers(-math.log2(max((end - start) * 200 / _TRACE_PIXELS, 1)), marker)


def _trace(save: GTKWSave, file: TextIO, wave: Wave, name: str, width: int) -> None:
    flags = GTKWFlag(0)
    if wave.analog:
        flags |= GTKWFlag.analog_step | GTKWFlag.analog_fullscale
    if wave.frac:
        flags |= GTKWFlag.fpdecshift
        file.write(f"[fpshift_count] {wave.frac}\n")
    bits = f"[{width - 1}:0]" if width > 1 else ""
    label = wave.path.rpartition(".")[2]
    save.trace(name + bits, alias=label, datafmt=_FORMATS[wave.style], extraflags=flags)
    for _ in range(_ANALOG_ROWS if wave.analog else 0):
        save.blank(analog_extend=True)
