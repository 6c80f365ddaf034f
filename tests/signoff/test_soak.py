"""The soak draws what it says, and a failure comes with its command and its waves."""

from dataclasses import replace

import pytest
from pywellen import Waveform

from neurocores.errors import InputError
from neurocores_flow.regression import draws
from neurocores_flow.signoff import soak
from neurocores_flow.signoff.gate import Scope
from neurocores_flow.sim.request import SIMULATORS
from neurocores_tb.catalogue import TOPLEVELS

SEEDS = range(1, 1 + soak.SEEDS)


@pytest.fixture
def regions(tmp_path, monkeypatch):
    path = tmp_path / "soak.toml"
    monkeypatch.setattr(draws, "regions_file", lambda toplevel: path)
    return path


@pytest.mark.parametrize("toplevel", TOPLEVELS.values(), ids=TOPLEVELS)
def test_the_seeds_vary_every_parameter_on_every_simulator(toplevel):
    runs = [draws.draw(toplevel, seed) for seed in SEEDS]
    assert [run.seed for run in runs] == [*SEEDS]
    assert runs == [draws.draw(toplevel, seed) for seed in SEEDS]
    assert {run.simulator for run in runs} == set(SIMULATORS[toplevel.language])
    for each in toplevel.build.parameters():
        drawn = {run.build.values()[each.name] for run in runs}
        assert min(drawn) == each.legal[0] < max(drawn), each.name


@pytest.mark.parametrize(
    "text", ["ranges = { WIDHT = [1, 2] }", "ranges = { WIDTH = [33, 40] }", "shares = 2", "="]
)
def test_a_mistake_in_the_regions_is_refused(regions, text):
    regions.write_text(f"[[nc_unpair]]\n{text}")
    with pytest.raises(InputError, match=r"soak\.toml"):
        draws.draw(TOPLEVELS["nc_unpair"], 1)


def test_the_quick_slice_passes_and_is_kept(tmp_path, monkeypatch):
    scope = Scope(toplevel=TOPLEVELS["nc_lvq"], output=tmp_path, quick=True, seed=2)
    verdict = soak.GATE.check(scope)
    assert (verdict.passed, verdict.summary) == (True, "1 of 1 seeds pass")
    monkeypatch.setattr(soak, "soak", None)
    assert soak.GATE.check(scope) == verdict


def test_a_bug_at_one_size_fails_its_seed_alone(copy, regions, tmp_path, monkeypatch):
    regions.write_text('[[nc_unpair]]\nsimulators = ["icarus"]\ntest = "FullRate|Blocked"')
    monkeypatch.setattr(soak, "SEEDS", 2)
    toplevel = TOPLEVELS["nc_unpair"]
    good, bad = (draws.draw(toplevel, seed) for seed in (1, 2))
    assert good.build != bad.build
    copy.append("nc_unpair.sv", f"initial if (WIDTH == {bad.build.width}) force out_x = 0;")
    verdict = soak.GATE.check(Scope(toplevel=copy.of(toplevel), output=tmp_path))
    assert not verdict.passed
    assert [row.failing for row in verdict.sections[0].rows] == [False, True]
    replay = replace(bad, test="^FullRate$").command()
    assert f"\n  replay: {replay}\n" in verdict.summary
    (trace,) = verdict.links
    assert Waveform(str(tmp_path / trace))["nc_unpair.clk"].signal[-1][0] > 0
