import os
import re

import numpy as np
import pytest
from pywellen import Waveform

from neurocores.resnn import Neuron
from neurocores.resnn.formats import CURRENT, STATE
from neurocores.resnn.neuron import integer_states
from neurocores_flow.debug.diagnosis import diagnose
from neurocores_flow.debug.save_file import missing_signals
from neurocores_flow.debug.stages import Comparison
from neurocores_flow.sim.request import SIMULATORS, Request
from neurocores_flow.sim.runner import simulate
from neurocores_tb.catalogue import TOPLEVELS


@pytest.mark.parametrize(
    ("name", "simulator"),
    [(name, each) for name, top in TOPLEVELS.items() for each in SIMULATORS[top.language]],
)
def test_a_right_design_shows_every_signal_and_equals_the_model_at_every_probe(name, simulator):
    tests = "^(Stalls|Reset|BadFrames)$"
    outcome = simulate(Request.parse(name, simulator=simulator, test=tests, waves=True))
    assert outcome.passed
    comparison = Comparison(outcome.request, outcome.trace)
    assert missing_signals(comparison) == []
    for probe, readings in comparison.readings.items():
        assert [each for each in readings if each.differs][:1] == []
        due = [each for each in readings if each.sample.answered]
        assert [each for each in due if each.time is None][:1] == []
        assert any(each.expected is not None for each in due), f"{probe.name} compared nothing"


def test_the_probe_draws_the_potential_of_the_first_neuron():
    outcome = simulate(Request.parse("nc_izhikevich", test="ThesisTables", waves=True))
    changes = Waveform(str(outcome.trace))["nc_izhikevich.probe_v"].signal
    drawn = np.array([value for _, value in changes if isinstance(value, int)], np.uint32)
    model = np.array([v for v, _ in integer_states(Neuron().codes(), CURRENT.encode(69, "I"))])
    assert drawn.view(np.int32).tolist() == model[np.diff(model, prepend=0) != 0].tolist()
    analog = rf"\[fpshift_count\] {STATE.frac}\n@(\w+)\n\+\{{probe_v\}}"
    assert int(re.search(analog, diagnose(outcome).save_file.read_text())[1], 16) & 0x8000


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
