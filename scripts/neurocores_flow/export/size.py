# SPDX-License-Identifier: Apache-2.0
"""Synthesises what an export would hold."""

import tempfile
from pathlib import Path

from neurocores_flow.export import hdl
from neurocores_flow.export.design import Export
from neurocores_flow.sim.builds import Notify
from neurocores_flow.synth.job import SynthesisJob
from neurocores_flow.synth.parts import Part
from neurocores_flow.synth.result import SynthesisResult, measure


def measure_export(design: Export, part: Part, notify: Notify, *, route: bool) -> SynthesisResult:
    """Measure the core alone, or, if the export changes its ports, its single Verilog file.

    That file has the model in it, without which nothing would be left of a frozen core.
    """
    if not design.options.changes_ports:
        return measure(SynthesisJob.of(design.toplevel, design.build, part), notify, route=route)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"{design.name}.v")
        path.write_text(hdl.single_file(design, hdl.sources(design)), encoding="utf-8")
        return measure(
            SynthesisJob(design.name, [path], {}, part, design.ports), notify, route=route
        )
