# SPDX-License-Identifier: Apache-2.0
"""The membrane potential of Table 5.7's neuron in `nc_izhikevich`, over the reference's."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from pywellen import Waveform

from neurocores.fixed import Ints, Reals
from neurocores.resnn import Neuron
from neurocores.resnn.formats import CURRENT, STATE, STEP
from neurocores.resnn.neuron import STEP_MS, integer_states, reference_potential, thesis_frequency
from neurocores_flow.cores.resnn.experiments.response import TABLE_5_7
from neurocores_flow.reports.findings import Findings, Plot, Table, new_figure
from neurocores_flow.reproduce.context import ExperimentContext
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate
from neurocores_flow.verify.checked import RtlError
from neurocores_tb.catalogue import TOPLEVELS

_TOPLEVEL = "nc_izhikevich"
_TEST = "ThesisTables"  # its first neuron, which the probe follows, is that of Table 5.7
_CLOSE_UP = (46, 86)  # ms


def membrane_trace(context: ExperimentContext) -> Findings:
    neuron, current = Neuron(), TABLE_5_7.current
    codes = _simulate(context, neuron.steps)
    states = integer_states(neuron.codes(), CURRENT.encode(current, "the current"))
    if (wrong := np.flatnonzero(codes != [v for v, _ in states])).size:
        raise RtlError(f"{_TOPLEVEL}: v differs from the integer model's at step {wrong[0]}")
    rtl, reference = STATE.decode(codes), reference_potential(neuron, current)
    rows = [("thesis", str(TABLE_5_7.spikes), str(TABLE_5_7.frequency), "")]
    for name, v, error in [("reference", reference, ""), ("RTL", rtl, _max_error(rtl - reference))]:
        spikes = v >= neuron.threshold
        rows.append((name, str(spikes.sum()), f"{thesis_frequency(spikes):.4f}", error))
    title = f"The neuron of Table 5.7, on a current of {current:g}"
    yield Table("resnn_trace", title, ("from", "spikes", "f", "largest error of v, mV"), rows)
    yield Plot("resnn_membrane", f"{_TOPLEVEL} on a current of {current:g}", _draw(rtl, reference))


def _max_error(errors: Reals) -> str:
    return f"{abs(errors).max():.4f}"


def _simulate(context: ExperimentContext, steps: int) -> Ints:
    """Return the codes of v at each step, read from the waveform."""
    with tempfile.TemporaryDirectory() as folder:
        request = Request.parse(
            replace(TOPLEVELS[_TOPLEVEL], rtl_dir=context.rtl_dir),
            test=_TEST,
            waves=True,
            build_dir=Path(folder),
        )
        outcome = simulate(request, context.notify)
        if not outcome.passed:
            raise RtlError(f"{_TOPLEVEL}: {outcome.failures[0]}")
        waveform = Waveform(str(outcome.trace))
        probe, ring = (waveform[f"{_TOPLEVEL}.{name}"].signal for name in ("probe_v", "step_at"))
        codes = np.zeros(steps, np.uint32)
        # A waveform has only changes. Each is of the step that the ring's first stage just held.
        for time, code in probe:
            if isinstance(code, int):
                codes[_first_step(ring.value_at(time - 1) if time else 0) :] = code
    return codes.view(np.int32).astype(np.int64)


def _first_step(ring: int | str) -> int:
    """Stages that have never held a neuron are X, which makes the value a text of bits."""
    if isinstance(ring, str):
        return int(ring[-STEP.width :].replace("x", "0"), 2)
    return ring & STEP.max


def _draw(rtl: Reals, reference: Reals) -> Figure:
    figure, times = new_figure(9, 5.4), np.arange(len(rtl)) * STEP_MS
    axes = figure.subplot_mosaic(
        [["whole", "whole"], ["close", "error"]], gridspec_kw={"wspace": 0.06}
    )
    for name, style in [("whole", "-"), ("close", ".-")]:
        axes[name].plot(times, reference, color="#f5b971", linewidth=3, label="floating point")
        axes[name].plot(times, rtl, style, color="#123f73", linewidth=0.7, label="RTL")
    axes["whole"].set(xlabel="ms", ylabel="v, mV", xlim=(0, times[-1]))
    axes["whole"].legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False)
    axes["close"].set(xlabel="ms; a dot is a step", ylabel="v, mV", xlim=_CLOSE_UP)
    axes["error"].plot(times, rtl - reference, color="#123f73", linewidth=0.7)
    axes["error"].set(xlabel="ms", ylabel="RTL's error, mV", xlim=(0, times[-1]))
    return figure
