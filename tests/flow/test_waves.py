import os
import re

import numpy as np
import pytest
from pywellen import Waveform

from neurocores.resnn import Neuron
from neurocores.resnn.formats import CURRENT, STATE
from neurocores.resnn.neuron import integer_states
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate
from neurocores_flow.sim.waves import write_save_file
from neurocores_tb.catalogue import TOPLEVELS


@pytest.mark.parametrize(
    ("name", "simulator"), [*((name, None) for name in TOPLEVELS), ("nc_resnn", "verilator")]
)
def test_every_listed_signal_is_in_the_trace_and_the_save_file(name, simulator):
    small = "LANES=1 COEF_W=4 MEAN_FRAC=0" if simulator else ""  # it compiles sooner
    request = Request.parse(name, simulator=simulator, parameters=small, test="Blocked", waves=True)
    outcome = simulate(request)
    assert outcome.passed
    text, listed = write_save_file(outcome).read_text(), TOPLEVELS[name].all_waves
    shown = re.findall(rf"^\+\{{\w+\}} (?:{name}\.)?(.*?)(?:\[\d+:0\])?$", text, re.MULTILINE)
    assert shown == [wave.path for group in listed for wave in group.waves]
    assert all(f"-{group.name}\n" in text for group in listed)


def test_the_probe_draws_the_potential_of_the_first_neuron():
    outcome = simulate(Request.parse("nc_izhikevich", test="ThesisTables", waves=True))
    changes = Waveform(str(outcome.trace))["nc_izhikevich.probe_v"].signal
    drawn = np.array([value for _, value in changes if isinstance(value, int)], np.uint32)
    model = np.array([v for v, _ in integer_states(Neuron().codes(), CURRENT.encode(69, "I"))])
    assert drawn.view(np.int32).tolist() == model[np.diff(model, prepend=0) != 0].tolist()
    analog = rf"\[fpshift_count\] {STATE.frac}\n@(\w+)\n\+\{{probe_v\}}"
    assert int(re.search(analog, write_save_file(outcome).read_text())[1], 16) & 0x8000


def test_the_save_file_opens_on_a_failure(copy):
    copy.edit("nc_unpair.sv", "unfold(folded_y_q)", "~unfold(folded_y_q)")
    outcome = copy.simulate("nc_unpair", test="Stalls", waves=True)
    time = re.search(r"at (\d+) ns", outcome.failures[0])[1]
    assert re.search(rf"^\*\S+ {time} ", write_save_file(outcome).read_text(), re.MULTILINE)


def test_waves_repeats_the_last_run_with_a_trace_and_opens_it(neurocores, tmp_path):
    viewer = tmp_path / "gtkwave"
    viewer.write_text('#!/bin/sh\necho "GTKWave Analyzer v3.3.121"\necho "$@" > opened\n')
    viewer.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "DISPLAY": ":9"}
    assert "not been simulated" in neurocores("waves", "nc_unpair", env=environment).stderr
    neurocores("sim", "nc_unpair", "--seed", 7, "--test", "Blocked", "--params", "WIDTH=3")
    done = neurocores("waves", "nc_unpair", env=environment)
    assert done.returncode == 0
    assert "seed 7\nWIDTH=3\n" in done.stdout
    trace, save_file = (tmp_path / "opened").read_text().split()
    assert Waveform(trace)["nc_unpair.out_x"].bitwidth == 3
    assert save_file.endswith("nc_unpair.gtkw")
