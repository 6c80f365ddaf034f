import json
import shlex
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import neurocores as nc
from model_files import contents, saved
from neurocores.errors import InputError
from neurocores_flow.cli import app
from neurocores_flow.data import rows_for
from neurocores_flow.reports.plot_file import check_plot_path
from neurocores_flow.verify import harness, plot
from neurocores_flow.verify.checked import RtlError, checked
from neurocores_flow.verify.run import Verification
from neurocores_flow.verify.verdict import judge
from neurocores_tb.datasets import split
from neurocores_tb.shell.batch import Batch, Streamed

SMALL = {
    "LVQClassifier": {},
    "MLPClassifier": {"hidden": 4, "epochs": 5, "lanes": 2},
    "MLPRegressor": {"hidden": 4, "epochs": 5, "lanes": 2},
    "ARTMAPClassifier": {"levels": 4, "categories": 40},
    "ART1": {"levels": 4, "categories": 40},
    "BNNClassifier": {"hidden": 20},
    "ELMClassifier": {"neurons": 20},
    "ELMRegressor": {"neurons": 20},
}
IRIS = split("iris")


@cache
def fitted(name):
    return getattr(nc, name)(**SMALL[name]).fit(IRIS.X_train, IRIS.y_train)


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "iris.csv"
    columns = pd.DataFrame(IRIS.X_test, columns=list("abcd")).assign(kind=IRIS.y_test)
    columns.to_csv(path, index=False)
    return path


@pytest.fixture
def verify(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(model, *words):
        nc.save(fitted(model) if isinstance(model, str) else model, "my model.npz")
        return CliRunner().invoke(app, ["verify", "my model.npz", table.name, *words])

    return run


def planted(copy, table, name, **options):
    rows = rows_for(fitted(name), table)
    return Verification(fitted(name), rows, rtl_dir=copy.rtl_dir, **options)


@pytest.mark.parametrize("name", SMALL)
def test_the_harness_runs_every_core(verify, name):
    done = verify(name, "--json", "--plot", "picture.png")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["samples"], report["mismatches"]) == (0, 45, 0)
    score = None if name == "ART1" else pytest.approx(fitted(name).score(IRIS.X_test, IRIS.y_test))
    assert report["score"] == score


def test_cycles_and_bits_are_those_of_the_design(verify):
    report = json.loads(verify("LVQClassifier", "--json").stdout)
    # 12 prototypes of 4 features on one lane, 16 bits a feature and a label, and two settings.
    assert (report["cycles_per_sample"], report["stored_bits"]) == (48, 12 * 5 * 16 + 64)


@pytest.mark.parametrize(
    ("name", "simulator"),
    [
        ("LVQClassifier", "verilator"),
        ("MLPClassifier", "verilator"),
        ("ARTMAPClassifier", "verilator"),
        ("ART1", "icarus"),
        ("LVQClassifier", "ghdl"),
    ],
)
def test_learning_on_the_chip(verify, name, simulator):
    done = verify(name, "--learn", "--json", "--sim", simulator, "-o", "learnt.npz")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["mismatches"], report["memory_mismatches"]) == (0, 0, 0)
    assert (report["score"] is None) == name.startswith("ART")  # its results repeat the label
    assert (report["learnt"] + report["refused"], report["unknown_labels"]) == (45, {})
    assert (report["refused"] > 0) == (name == "ARTMAPClassifier")  # 4 levels make rows collide
    assert (report["changed_words"] > 0) != (report["made_up_rows"] > 0)
    assert report["saved"] == "learnt.npz"
    assert_saved_as_by_partial_fit(fitted(name), IRIS.X_test, IRIS.y_test)


def assert_saved_as_by_partial_fit(model, X, y):
    assert contents("learnt.npz") == saved(deepcopy(model).partial_fit(X, y), Path())


def relabel(table, labels):
    pd.read_csv(table).assign(kind=labels).to_csv(table, index=False)


def test_unknown_labels_are_named_and_counted(verify, table):
    relabel(table, [7, 7, 9, *IRIS.y_test[3:]])
    for words, learnt in [((), None), (("--learn", "-o", "learnt.npz"), 42)]:
        done = verify("LVQClassifier", "--json", *words)
        report = json.loads(done.stdout)
        assert (done.exit_code, report["learnt"]) == (0, learnt)
        assert report["unknown_labels"] == {"7": 2, "9": 1}
        assert "unknown labels in 3 rows: '7', '9'; the model's classes are '0'," in done.stderr
    assert "unknown label    3" in done.stderr
    assert_saved_as_by_partial_fit(fitted("LVQClassifier"), IRIS.X_test[3:], IRIS.y_test[3:])


def test_rows_that_find_the_core_full_are_counted(verify):
    """At a vigilance of 1, a row is learnt only if it has a category to itself."""
    model = nc.ARTMAPClassifier(vigilance=1, levels=4, categories=40)
    model.fit(IRIS.X_train[:9], IRIS.y_train[:9])
    patterns = [tuple(row) for row in model.scaling_.codes(IRIS.X_test)]
    held = {tuple(row) for row in model.scaling_.codes(IRIS.X_train[:9])}
    held.add(next(each for each in patterns if each not in held))
    full = sum(each not in held for each in patterns)
    model.set_params(categories=model.n_categories_ + 1)
    done = verify(model, "--learn", "--json", "-o", "learnt.npz")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["learnt"] + report["refused"]) == (0, 45)
    assert report["refused"] >= full > 0
    assert f"no category left: {full}" in done.stderr
    assert_saved_as_by_partial_fit(model, IRIS.X_test, IRIS.y_test)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("LVQClassifier", []),
        ("MLPClassifier", []),
        ("ARTMAPClassifier", []),
        ("ARTMAPClassifier", ["--sim", "icarus", "--waves", "1"]),
    ],
)
def test_learning_from_unknown_labels_alone_does_not_pass(verify, table, name, words):
    relabel(table, 7)
    done = verify(name, "--learn", *words)
    assert isinstance(done.exception, InputError)
    assert "with an unknown label" in str(done.exception)
    assert ("'7'" in done.stderr, "bit for bit" in done.stdout) == (True, False)


def test_a_full_core_that_learns_nothing_does_not_pass(verify):
    model = nc.ART1(vigilance=1, levels=4, categories=40)
    model.fit(np.random.default_rng(0).uniform(10, 20, (200, 4)))
    assert "45 rows refused (no category left)" in str(verify(model, "--learn").exception)


def test_a_model_that_no_row_can_change_does_not_pass(verify, table):
    relabel(table, 0)
    model = nc.LVQClassifier(prototypes=12).fit(IRIS.X_train, np.zeros(len(IRIS.X_train), int))
    assert "neither these rows nor made-up ones" in str(verify(model, "--learn").exception)


def test_wrong_learning_shows_even_if_the_table_changes_no_word(copy, table):
    rows = pd.read_csv(table)
    rows[rows["kind"] == 0].to_csv(table, index=False)  # far from any other class
    job = planted(copy, table, "LVQClassifier", simulator="ghdl", learn=True)
    assert job.run().passed
    copy.edit("nc_lvq_update.vhd", "delta_entry_q - delta_q", "delta_entry_q - delta_q - 1")
    verdict = job.run()
    assert (verdict.learning.changed_words, verdict.passed) == (0, False)
    assert verdict.fault.startswith("on made-up rows: ")


def test_made_up_rows_teach_the_saved_model_nothing(verify, table):
    rows = pd.read_csv(table)
    rows[rows["kind"] == 0].to_csv(table, index=False)
    report = json.loads(verify("LVQClassifier", "--learn", "--json", "-o", "learnt.npz").stdout)
    assert (report["changed_words"], report["made_up_rows"]) == (0, 64)
    assert contents("learnt.npz") == contents("my model.npz")


def test_a_run_that_fails_saves_nothing(verify, monkeypatch):
    stream = harness.stream

    def with_a_wrong_word(*arguments):
        streamed = stream(*arguments)
        streamed.memory[max(streamed.memory)] ^= 1
        return streamed

    monkeypatch.setattr(harness, "stream", with_a_wrong_word)
    done = verify("LVQClassifier", "--learn", "-o", "learnt.npz")
    assert (done.exit_code, Path("learnt.npz").exists()) == (1, False)
    assert "learnt.npz was not written" in done.stdout


def test_a_run_that_left_something_uncompared_fails(table):
    model = fitted("LVQClassifier")
    batch, _ = Verification(model, rows_for(model, table), learn=True).batch()
    after = deepcopy(batch.model)
    results = [each.tobytes() for each in after.answer(batch.samples)]
    right = Streamed(results, 0, [], after.image(batch.build))
    assert judge(model, batch, right, None).passed
    for changed, streamed, reason in [
        (batch, replace(right, memory={}), "got none"),
        (batch, replace(right, results=results * 2), "no sample asked for"),
        (
            Batch(model.model_, batch.build, batch.samples[:0], []),
            Streamed([], 0, [], {}),
            "no sam",
        ),
    ]:
        with pytest.raises(RtlError, match=reason):
            checked(model, changed, streamed)


def test_a_model_of_a_data_frame_and_a_named_series_is_scored(verify):
    X, y = pd.DataFrame(IRIS.X_train, columns=list("abcd")), pd.Series(IRIS.y_train, name="kind")
    report = json.loads(verify(nc.LVQClassifier().fit(X, y), "--json").stdout)
    assert report["score"] == fitted("LVQClassifier").score(IRIS.X_test, IRIS.y_test)


def test_a_regressor_of_two_outputs_is_checked_and_drawn(verify):
    model = nc.ELMRegressor(neurons=4).fit(IRIS.X_train, IRIS.X_train[:, :2])
    done = verify(model, "--sim", "icarus", "--json", "--plot", "both.svg")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["samples"], report["score"]) == (0, 45, None)
    assert "output 2" in Path("both.svg").read_text()


@pytest.mark.parametrize("suffix", [".png", ".svg", ".PDF"])
def test_a_plot_replaces_only_a_plot(verify, tmp_path, suffix):
    path = tmp_path / f"picture{suffix}"
    plot.draw(path, "first", fitted("ART1"), np.arange(3), None)
    check_plot_path(path)
    drawn = path.read_bytes()
    for mine in (b"my notes", drawn.replace(b"Matplotlib", b"SomeCamera"), b"%PDF-1.5\n" + drawn):
        path.write_bytes(mine)
        assert "is not a plot" in str(verify("ART1", "--plot", path.name).exception)
        assert path.read_bytes() == mine


def test_a_table_with_no_header(verify, table):
    table.write_text(table.read_text().partition("\n")[2])
    report = json.loads(verify("LVQClassifier", "--json", "--no-header", "--decimal", ".").stdout)
    assert (report["samples"], report["mismatches"]) == (45, 0)


def test_cocotb_and_the_harness_report_the_same(verify):
    fast, slow = (
        verify("ELMRegressor", "--json", "--sim", each) for each in ("verilator", "icarus")
    )
    assert json.loads(fast.stdout) | {"simulator": "icarus"} == json.loads(slow.stdout)


@pytest.mark.parametrize("simulator", ["verilator", "icarus"])
def test_wrong_results_are_counted_and_scored_as_the_rtl_gave_them(copy, table, simulator):
    copy.edit("nc_lvq.vhd", "& out_label &", '& (out_label and x"FFFD") &')  # class 2 becomes 0
    verdict = planted(copy, table, "LVQClassifier", simulator=simulator).run()
    predicted = fitted("LVQClassifier").predict(IRIS.X_test)
    assert [each.row for each in verdict.mismatches] == np.flatnonzero(predicted == 2).tolist()
    assert verdict.mismatches[0].difference == "label: expected 2, got 0"
    assert verdict.score == (predicted % 2 == IRIS.y_test).mean()
    assert not verdict.passed


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("out_valid <= not updating_q;", "out_valid <= '0';", "time-out"),
        ("out_valid = '1' and out_ready = '1'", "false", "no sample asked for"),
    ],
)
def test_the_harness_ends_a_core_that_hangs_or_sends_extra_results(copy, table, old, new, fault):
    (path,) = copy.rtl_dir.glob("lvq/nc_lvq_engine.vhd")
    path.write_text(" \n".join(" ".join(line.split()) for line in path.read_text().splitlines()))
    copy.edit(path.name, old, new)
    verdict = planted(copy, table, "LVQClassifier").run()
    assert fault in verdict.fault
    assert len(verdict.mismatches) > 40


def test_the_harness_waits_for_a_slow_core_with_a_small_model(tmp_path):
    slow = nc.ReSNNClassifier(fr=1, epochs=1, forward=False, serial=True).fit(
        IRIS.X_train, IRIS.y_train
    )
    model, build, samples = slow.model_, slow.build(), slow.samples(IRIS.X_test[:1])
    harness._write_job(tmp_path / "job", Batch(model, build, samples, []), result_beats=1)
    *_, patience = np.fromfile(tmp_path / "job", "<u8", count=7)
    assert patience > model.sample_cycles(model.network.run(samples["times"][0]), build)


def test_a_wrong_update_shows_in_the_memory(copy, table):
    copy.edit("nc_lvq_update.vhd", "delta_entry_q - delta_q", "delta_entry_q - delta_q - 1")
    assert planted(copy, table, "LVQClassifier", simulator="ghdl", learn=True).run().wrong_words


def test_a_mismatch_names_its_row_and_the_command_for_its_waveform(verify, copy, monkeypatch):
    copy.edit("nc_lvq.vhd", "& out_label &", '& (out_label and x"FFFD") &')
    monkeypatch.setattr(Verification.__init__, "__defaults__", ("verilator", False, copy.rtl_dir))
    row = np.flatnonzero(fitted("LVQClassifier").predict(IRIS.X_test) == 2)[0] + 1
    first = verify("LVQClassifier", "--sim", "icarus")
    again = CliRunner().invoke(app, shlex.split(first.stdout.split("its waveform: neurocores")[1]))
    for done in (first, again):
        assert done.exit_code == 1
        assert f"row {row} (line {row + 1}): label: expected 2, got 0" in done.stdout
    assert "nc_lvq.gtkw" in again.stderr


def test_the_waves_of_a_wrong_row_name_the_first_wrong_stage(verify, copy, monkeypatch):
    copy.edit("nc_elm_totals.sv", "<= TOTAL_W'(intercept)", "<= ~TOTAL_W'(intercept)")
    monkeypatch.setattr(Verification.__init__, "__defaults__", ("verilator", False, copy.rtl_dir))
    done = verify("ELMClassifier", "--sim", "icarus", "--waves", "3")
    assert done.exit_code == 1
    assert "first wrong stage: totals (rtl/elm/nc_elm_totals.sv) at " in done.stdout
    assert " ns: row " in done.stdout
    assert ", group 0, output 0, expected " in done.stdout


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("ELMClassifier", ["--learn"], "nc_elm does not learn"),
        ("ELMClassifier", ["--sim", "ghdl"], "choose from icarus, verilator"),
        ("LVQClassifier", ["--waves", "46"], "a row from 1 to 45"),
        ("LVQClassifier", ["--plot", "picture.doc"], "end its name in .png"),
        ("LVQClassifier", ["--plot", "picture.pgf"], "end its name in .png"),
        ("LVQClassifier", ["-o", "a.npz"], "give --learn"),
        ("LVQClassifier", ["--learn", "--waves", "1", "-o", "a.npz"], "no --waves"),
        ("LVQClassifier", ["--learn", "-o", "./my model.npz"], "overwrite the model"),
        ("LVQClassifier", ["--learn", "-o", "iris.csv"], "is no neurocores model"),
        ("LVQClassifier", ["--learn", "-o", "new.csv"], "named like a table"),
        ("LVQClassifier", ["--learn", "-o", "no/a.npz"], "No such file"),
        ("LVQClassifier", ["--learn", "-o", "a.png", "--plot", "a.png"], "both name"),
    ],
)
def test_wrong_use(verify, name, words, message, monkeypatch):
    monkeypatch.delattr(Verification, "run")  # it is refused before the run
    error = verify(name, *words).exception
    assert isinstance(error, InputError)
    assert message in str(error)


@pytest.mark.parametrize("words", [[], ["--sim", "ghdl"]])
def test_a_regressor_learns_from_the_targets_of_the_table(verify, table, words):
    relabel(table, [1e6, *IRIS.y_test[1:] + 1.0])
    done = verify("MLPRegressor", "--learn", "--json", "-o", "learnt.npz", *words)
    report, model = json.loads(done.stdout), deepcopy(fitted("MLPRegressor"))
    assert (done.exit_code, report["learnt"], report["saturated_targets"]) == (0, 45, 1)
    job = Verification(model, rows_for(model, table), learn=True)
    batch, _ = job.batch()
    batch.model.answer(batch.samples)
    with pytest.warns(UserWarning, match="1 of 45 targets are beyond"):
        model.partial_fit(job.rows.features, job.rows.target)
    assert all(map(np.array_equal, batch.model.layers, model.model_.layers))
    assert contents("learnt.npz") == saved(model, Path())
    assert (report["changed_words"], report["memory_mismatches"]) == (25, 0)


def test_a_regressor_needs_its_target_to_learn_unless_it_has_several(verify, table):
    pd.read_csv(table).drop(columns="kind").to_csv(table, index=False)
    assert "needs the target column" in str(verify("MLPRegressor", "--learn").exception)
    model = nc.MLPRegressor(hidden=2, epochs=2).fit(IRIS.X_train, IRIS.X_train[:, :2])
    done = verify(model, "--learn", "--json", "--sim", "ghdl")
    assert (done.exit_code, json.loads(done.stdout)["changed_words"]) == (0, 16)
    assert "made-up" in done.stderr
    assert "leave out -o" in str(verify(model, "--learn", "-o", "learnt.npz").exception)
