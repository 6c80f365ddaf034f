# SPDX-License-Identifier: Apache-2.0
"""GTKWave save files, with the signals grouped by stage."""

import math
from pathlib import Path
from typing import TextIO

from vcd.gtkw import GTKWColor, GTKWFlag, GTKWSave

from neurocores_flow.debug.stages import Comparison, Reading
from neurocores_flow.debug.view import TESTBENCH_SCOPE, probe_scope, write_view
from neurocores_tb.env import Probe, Wave
from neurocores_tb.env.clock import PERIOD_NS

_WINDOW = (1600, 1000)  # pixels
_SIGNALS_PIXELS = 400
_TRACE_PIXELS = 920  # what the panes on the left leave of its width
_ANALOG_ROWS = 3
_OPEN_PROBES = 3  # the wrong stage, and those before it
_CYCLES_BEFORE, _CYCLES_AFTER = 6, 3  # round the marker: few enough that long values can be read
_FORMATS = {"hex": "hex", "unsigned": "dec", "signed": "signed"}


def missing_signals(comparison: Comparison) -> list[str]:
    """Return the signals of the design's probes and wave groups that the trace lacks."""
    groups = comparison.toplevel.waves_of(comparison.build)
    paths = [wave.path for group in groups for wave in group.waves]
    return [*comparison.missing, *(each for each in paths if not comparison.trace.find(each))]


def write_save_file(
    comparison: Comparison, path: Path, marker: int | None, focus: Reading | None
) -> None:
    """Write the save file, and beside it the view that it opens.

    It opens at `marker`, in ns, or on the whole run. The stage of `focus` and those before it
    come first, and the other probes are folded at the end.
    """
    trace, top = comparison.trace, comparison.toplevel.name
    clock, *groups = comparison.toplevel.waves_of(comparison.build)
    listed = {trace.find(wave.path) for group in (clock, *groups) for wave in group.waves}
    view = path.with_suffix(".vcd")
    write_view(comparison, view, {each for each in listed if each}, marker)
    with path.open("w") as file:
        save = GTKWSave(file)

        def show(wave: Wave) -> None:
            name, label = trace.find(wave.path), wave.path.rpartition(".")[2]
            if name and trace.literals(name):
                save.trace(f"{top}.{name}", alias=label)
            elif name:
                width = trace.variables[name].bitwidth
                _row(save, file, wave, f"{top}.{name}", width, label)

        save.dumpfile(str(view))
        save.size(*_WINDOW)
        save.signals_width(_SIGNALS_PIXELS)
        _zoom(save, marker, end=int(trace.edges[-1]) if len(trace.edges) else 1)
        save.trace(f"{TESTBENCH_SCOPE}.test", alias="test")
        for name in ("sample", "sample_entering"):
            save.trace(f"{TESTBENCH_SCOPE}.{name}[31:0]", alias=name, datafmt="dec")
        for wave in clock.waves:
            show(wave)
        probes = comparison.probes
        last = probes.index(focus.probe) if focus else len(probes) - 1
        opened = probes[max(last + 1 - _OPEN_PROBES, 0) : last + 1]

        def show_probe(probe: Probe) -> None:
            lane = focus.lane if focus and focus.lane < probe.lanes else 0
            width = trace.variables[trace.find(probe.signal) or ""].bitwidth // probe.lanes
            _probe(save, file, probe, lane, width, closed=probe not in opened)

        for probe in opened:
            show_probe(probe)
        for group in groups:
            with save.group(group.name):
                for wave in group.waves:
                    show(wave)
        for probe in probes:
            if probe not in opened:
                show_probe(probe)


def _probe(
    save: GTKWSave, file: TextIO, probe: Probe, lane: int, width: int, *, closed: bool
) -> None:
    scope = probe_scope(probe, lane)
    wave = Wave(probe.signal, "signed" if probe.signed else "unsigned", probe.frac)
    with save.group(f"{probe.name}, lane {lane}" if probe.lanes > 1 else probe.name, closed=closed):
        save.trace(f"{scope}.what", alias="what")
        _row(save, file, wave, f"{scope}.actual", width, probe.signal.rpartition(".")[2])
        _row(save, file, wave, f"{scope}.expected", width, "expected")
        save.trace(f"{scope}.differs", alias="differs", color=GTKWColor.red)


def _zoom(save: GTKWSave, marker: int | None, end: int) -> None:
    start = 0
    if marker is not None:
        start, end = max(marker - _CYCLES_BEFORE * PERIOD_NS, 0), marker + _CYCLES_AFTER * PERIOD_NS
    save.timestart(start)
    # At zoom -z, GTKWave draws 2**z steps in 200 pixels.
    zoom = -math.log2(max((end - start) * 200 / _TRACE_PIXELS, 1))
    save.zoom_markers(zoom, -1 if marker is None else marker)


def _row(save: GTKWSave, file: TextIO, wave: Wave, name: str, width: int, label: str) -> None:
    flags = GTKWFlag(0)
    if wave.analog:
        flags |= GTKWFlag.analog_step | GTKWFlag.analog_fullscale
    if wave.frac:
        flags |= GTKWFlag.fpdecshift
        file.write(f"[fpshift_count] {wave.frac}\n")
    bits = f"[{width - 1}:0]" if width > 1 else ""
    save.trace(name + bits, alias=label, datafmt=_FORMATS[wave.style], extraflags=flags)
    for _ in range(_ANALOG_ROWS if wave.analog else 0):
        save.blank(analog_extend=True)
