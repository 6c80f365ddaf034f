"""`neurocores compare`, and the advice of `synth`."""

import re
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris

from neurocores import CORES, LVQClassifier, ReSNNClassifier, load
from neurocores_flow import cli
from neurocores_flow.cli.synth import _advice
from neurocores_flow.compare import sizing
from neurocores_flow.synth.parts import ECP5, UP5K, Resources
from neurocores_flow.synth.result import SynthesisResult

X, y = load_iris(return_X_y=True)


def result_of(part, *used):
    return SynthesisResult(part, Resources(*used), 0, [], None, Path())


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in this process. A lane takes 1,000 LUTs, and only nc_lvq takes no DSP."""

    def measure(job, route):
        lanes = job.parameters["LANES"]
        return result_of(job.part, 500 + 1000 * lanes, 100, 0 if job.top == "nc_lvq" else 9, 1)

    monkeypatch.setattr(sizing, "measure", measure)
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(X).add_prefix("x").assign(kind=y)[::3].to_csv("t.csv", index=False)

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["neurocores", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return out + err

    return run


def row(text, name):
    return re.search(rf"^ *{name} +(-?\d.*)$", text, re.MULTILINE)[1].split()


def test_it_scores_as_train_does_and_saves_the_best_that_fits_on_the_most_lanes(run):
    text = run("compare t.csv --part up5k -o best.npz")
    assert [core for core in CORES if row(text, core)[-1] == "yes"] == ["lvq"]
    assert "mlp does not fit: too many DSPs" in text
    assert float(row(text, "gradient boosting")[0]) > 0.8
    best = load("best.npz")
    assert (type(best), best.lanes, row(text, "lvq")[2]) == (LVQClassifier, 4, "4")
    assert Path("compare.png").read_bytes().startswith(b"\x89PNG")
    for core in ("lvq", "elm"):
        assert f"held out     accuracy {row(text, core)[0]}" in run(f"train {core} t.csv -o m.npz")


def test_a_quantity_takes_the_cores_that_regress_and_none_may_fit(run):
    features, target = load_diabetes(return_X_y=True)
    pd.DataFrame(features).add_prefix("x").assign(level=target).to_csv("t.csv", index=False)
    text = run("compare t.csv --part up5k -o best.npz", status=1)
    assert all(0.3 < float(row(text, each)[0]) < 0.7 for each in ("elm", "mlp", "ridge regression"))
    assert "lvq" not in text
    assert "no core fits" in text
    assert not Path("best.npz").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--target none", "needs a target"),
        ("--part big", "no part 'big'"),
        ("-o t.csv", "no neurocores model"),
        ("--plot t.csv", "end its name in .png"),
    ],
)
def test_wrong_use_is_refused_before_any_training(run, options, message):
    text = run(f"compare t.csv {options}", status=2)
    assert message in text
    assert "training" not in text


def test_the_lanes_that_are_chosen_fit_after_real_synthesis():
    lvq, part = LVQClassifier().fit(X, y), replace(UP5K, capacity=Resources(2300, 2300, 0, 30))
    size = sizing.size_to_fit(lvq, lvq.samples(X[:2]), part, lambda doing: None)
    assert not size.lacking
    assert 1000 < size.used.lut <= 0.95 * 2300
    assert size.cycles >= 4 * 12 / lvq.lanes  # a difference for each feature of each prototype


@pytest.mark.parametrize(
    ("params", "part", "dsps", "remedies"),
    [
        ({}, UP5K, 33, "--params 'LANES=1', or --part 85k, or a smaller model"),
        (
            {"forward": False},
            UP5K,
            38,
            "--params 'LANES=1 SERIAL=1', or --part 85k, or a smaller model",
        ),
        (
            {"forward": False, "lanes": 1},
            UP5K,
            38,
            "--params 'SERIAL=1', or --part 85k, or a smaller model",
        ),
        ({"forward": False, "lanes": 1, "serial": True}, ECP5, 999, "a smaller model"),
    ],
)
def test_synth_advises_only_what_is_possible(params, part, dsps, remedies):
    resnn = ReSNNClassifier(fr=1, hidden=2, epochs=1, **params).fit(X, y)
    advice = _advice(resnn, resnn.build(), result_of(part, 100, 100, dsps, 0))
    assert advice == f"It does not fit: too many DSPs; try {remedies}."
