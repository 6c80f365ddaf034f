"""`neurocores bench`, on tiny networks and on figures that are made up."""

import json
import re
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from typer.testing import CliRunner

from neurocores import ELMClassifier
from neurocores.elm.model import ElmModel
from neurocores.errors import CheckError, InputError
from neurocores_flow.bench import clock, designs, run, simulators, software
from neurocores_flow.bench.designs import Benchmark, Row, benchmarks, open_store
from neurocores_flow.bench.figures import Area, Figures, Run, Speed
from neurocores_flow.bench.results import Results
from neurocores_flow.bench.run import Runner
from neurocores_flow.bench.simulators import HARNESS, Driven
from neurocores_flow.bench.tables import core_tables
from neurocores_flow.bench.targets import CYCLES, FMAX, MICROSECONDS, Target
from neurocores_flow.bench.workload import Workload
from neurocores_flow.cli import app
from neurocores_flow.cores.mlp import unrolled
from neurocores_flow.jobs.store import Store
from neurocores_flow.synth.job import SynthesisError
from neurocores_flow.synth.memories import FLIP_FLOPS, Memory
from neurocores_flow.synth.parts import ECP5, Resources
from neurocores_flow.synth.result import SynthesisResult
from neurocores_flow.synth.timing import Timing
from neurocores_tb.catalogue import TOPLEVELS
from neurocores_tb.datasets import split

CORES = benchmarks()
PAGE = Path(__file__).parents[2] / "docs/speed.md"
USED = Resources(lut=500, ff=300, dsp=0, block_ram=1)
AREA = Area({}, USED, fits=True, memory_bits=0, accidents=[], fmax_mhz=100)


@cache
def tiny():
    iris = split("iris")
    elm = ELMClassifier(neurons=8, activation="step", taps=4, width=4)
    model = elm.fit(iris.X_train, iris.y_train).model_

    def in_floats(x):
        hidden = x @ model.input_weights.T + model.biases > 0
        return (hidden @ model.output_weights + model.intercepts).argmax(axis=1)

    return Workload(
        estimator=elm,
        build=elm.build(),
        rows=iris.X_test,
        classes=iris.y_test,
        work=lambda rows: model.output_weights.size,
        in_floats=in_floats,
    )


ROW = Row(core="elm", size="tiny", network=tiny, lanes=2, samples=45)


@pytest.fixture(autouse=True)
def short_timings(monkeypatch):
    monkeypatch.setattr(clock, "TRIAL_SECONDS", 0.001)
    monkeypatch.setattr(simulators, "MIN_SECONDS", 0.02)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "figures")


@pytest.fixture
def synthesis(monkeypatch):
    """Call it to stand in for the tools."""

    def stand_in(used=USED, memories=()):
        def measure(job, route):
            timing = Timing(120, "a", "b") if route else None
            return SynthesisResult(ECP5, used, 0, list(memories), timing, Path())

        monkeypatch.setattr(run, "measure", measure)

    stand_in()
    return stand_in


def bench(monkeypatch, folder, row, *words):
    monkeypatch.setattr(
        designs, "benchmarks", lambda: {"elm": Benchmark([row]), "lvq": CORES["lvq"]}
    )
    monkeypatch.chdir(folder)
    return CliRunner().invoke(app, ["bench", "elm", "--only", "cores", *words])


def test_the_command_reports_what_it_counted_and_fills_the_page(synthesis, monkeypatch, tmp_path):
    page = tmp_path / "docs/speed.md"
    page.parent.mkdir()
    page.write_text(re.sub(r"(?s)(measured \w+ -->\n).*?(<!-- end)", r"\1\2", PAGE.read_text()))
    row = replace(ROW, targets=(Target(FMAX, "at least", 100),))
    done = bench(monkeypatch, tmp_path, row, "--docs")
    assert done.exit_code == 0, done.output

    measured = json.loads((tmp_path / "build/bench/speed.json").read_text())["designs"]
    speed, network = measured[row.name]["speed"], tiny()
    assert speed["limit"] == 8 * 3 / 2
    assert 12 <= speed["cycles"] <= network.estimator.model_.cycles(network.on(2))
    assert speed["accuracy"] == network.estimator.score(network.rows, network.classes)
    line = f"| {row.name} | {speed['cycles']:.1f} | 12.0 | - | 120.0 | 500 | 300 | 0 | 1 "
    line += f"| {120e6 / speed['cycles']:,.0f} |"
    for text in (page.read_text(), (tmp_path / "build/bench/speed.md").read_text()):
        assert line in text
        assert "| Fmax, MHz: at least 100 | 120.0 | met |" in text
        assert "| lvq, 64 x 32, 1 lane | cycles: at most 2,100 | - | not measured |" in text
    assert "-->\n<!-- end -->" not in page.read_text()
    assert "(speed/speed.png)" in page.read_text()
    assert imread(tmp_path / "docs/speed/speed.png").std() > 0.05


@pytest.mark.parametrize(
    ("targets", "tools", "said"),
    [
        ([Target(CYCLES, "at most", 11)], {}, "cycles: at most 11, but it is 1"),
        ([], {"used": replace(USED, dsp=157)}, "it does not fit the ECP5"),
        ([], {"memories": [Memory("w", 1, 64, 8, FLIP_FLOPS, False)]}, "the memory w fell into"),
    ],
)
def test_what_falls_short_is_status_1(targets, tools, said, synthesis, monkeypatch, tmp_path):
    synthesis(**tools)
    done = bench(monkeypatch, tmp_path, replace(ROW, targets=targets), "--no-route")
    assert done.exit_code == 1
    assert f"FAIL  {ROW.name}: {said}" in done.stdout


@pytest.mark.parametrize(
    ("relation", "verdicts"),
    [("at most", "met met MISSED"), ("under", "met MISSED MISSED"), ("at least", "MISSED met met")],
)
def test_a_target_at_its_bound(relation, verdicts):
    target = Target(MICROSECONDS, relation, 1.4)
    figures = (Figures(AREA, Speed(1, cycles, 1)) for cycles in (139, 140, 141))
    assert [target.verdict(MICROSECONDS.read(each)) for each in figures] == verdicts.split()


def test_a_slow_testbench_is_a_miss(store):
    for name, seconds in (("nc_lvq", 59), ("nc_idct", 61)):
        store.slot(simulators.sim_entry(TOPLEVELS[name])).write(Run(seconds, 100))
    misses = Results.of(store, list(CORES.values())).suite_misses()
    assert [miss.partition(":")[0] for miss in misses] == ["nc_idct"]


def test_a_wrong_result_or_a_failed_tool_leaves_no_figure(store, monkeypatch):
    def fail(job, route):
        raise SynthesisError("a latch")

    totals = ElmModel.totals
    monkeypatch.setattr(ElmModel, "totals", lambda *given: totals(*given) + 1)
    monkeypatch.setattr(run, "measure", fail)
    runner = Runner(store)
    runner.cores([Benchmark([ROW])])
    wrong, latch = runner.failures
    assert "expected" in wrong
    assert latch == f"{ROW.name}: a latch"
    assert (ROW.figures(store).speed, ROW.figures(store).area) == (None, None)


def test_a_run_takes_only_what_is_lacking(store, synthesis, monkeypatch):
    def area_after(route, luts):
        synthesis(replace(USED, lut=luts))
        Runner(store).cores([Benchmark([ROW])], route=route)
        area = ROW.figures(store).area
        return area.used.lut, area.fmax_mhz

    assert area_after(route=False, luts=1) == (1, None)
    monkeypatch.setattr(Row, "_simulate", lambda row: pytest.fail("it was simulated again"))
    assert area_after(route=True, luts=2) == (2, 120)
    assert area_after(route=False, luts=3) == (2, 120)
    store.slot(ROW.area).path.write_text('{"parameters": {')  # as an interruption may leave it
    assert area_after(route=True, luts=4) == (4, 120)


def test_figures_of_other_rtl_or_of_another_build_are_not_shown(tmp_path, copy):
    store = open_store(tmp_path / "figures", copy.rtl_dir)
    row = replace(ROW, rtl_dir=copy.rtl_dir)
    small = replace(CORES["lvq"].others[-1], rtl_dir=copy.rtl_dir)
    for design in (row, small):
        store.slot(design.area).write(AREA)
    store.slot(row._speed).write(Speed(1, 1, 1))
    assert row.figures(store).samples_per_second == 100e6
    assert small.figures(store) == Figures(AREA)
    assert replace(small, build=replace(small.build, lanes=2)).figures(store) == Figures()
    slot = store.slot(row.area)
    copy.append("nc_elm.sv", "// changed")
    with pytest.raises(CheckError, match="changed while it was measured"):
        slot.write(AREA)
    assert row.figures(store) == Figures()


def test_the_command_replaces_its_report_and_shows_no_figure_of_other_tools(
    synthesis, monkeypatch, tmp_path
):
    def luts_shown(tools, luts):
        monkeypatch.setattr(designs, "project_state", lambda rtl_dir: tools)
        synthesis(replace(USED, lut=luts))
        assert bench(monkeypatch, tmp_path, replace(ROW, samples=0)).exit_code == 0
        measured = json.loads((tmp_path / "build/bench/speed.json").read_text())["designs"]
        return measured[ROW.name]["area"]["used"]["lut"]

    assert [luts_shown("old", 1), luts_shown("old", 2), luts_shown("new", 3)] == [1, 1, 3]


def test_an_interruption_ends_the_tools(store, monkeypatch, tmp_path):
    started, ended = tmp_path / "started", tmp_path / "ended"

    def measure(job, route):
        if job.parameters["LANES"] == 1:
            while not started.exists():
                time.sleep(0.01)
            raise SynthesisError("failed")
        try:
            started.touch()
            time.sleep(600)
        finally:
            ended.touch()

    def notify(doing):
        if doing.startswith("synthesised"):
            raise KeyboardInterrupt

    monkeypatch.setattr(run, "measure", measure)
    monkeypatch.setattr("neurocores_flow.jobs.pool.cpu_count", lambda: 2)
    rows = [replace(ROW, lanes=lanes, samples=0) for lanes in (1, 2)]
    with pytest.raises(KeyboardInterrupt):
        Runner(store, notify).cores([Benchmark(rows)])
    assert ended.exists()


@pytest.mark.parametrize(
    "row",
    [*(CORES[core].rows[0] for core in ("lvq", "art1", "elm")), CORES["mlp"].comparison[-1]],
    ids=lambda row: row.core,
)
def test_a_float_model_is_timed_only_if_it_is_the_same_network(row):
    network = row.network()
    assert software.time_floats(network).agreement > 0.99
    wrong = replace(network, in_floats=lambda x: network.in_floats(x[:, ::-1]))
    with pytest.raises(CheckError, match="of its predictions are the integer model's"):
        software.time_floats(wrong)


def test_da4ml_is_counted_only_if_it_computes_the_network(store, monkeypatch):
    iris = CORES["mlp"].comparison[-1]
    iris.run(store)
    assert iris.figures(store).speed.agreement == 1
    assert iris.job().folder == iris.job().folder
    monkeypatch.setattr(unrolled, "_narrowed", lambda layer: np.roll(layer, 1, axis=1))
    monkeypatch.setattr(unrolled, "_traced", unrolled._traced.__wrapped__)
    with pytest.raises(CheckError, match="of its labels are the integer model's"):
        iris.run(Store(store.folder / "anew"))


def test_da4ml_takes_the_whole_range_of_the_features(store):
    iris = CORES["mlp"].comparison[-1]
    network = iris.network()
    scaling = network.estimator.scaling_
    rows = np.random.default_rng(0).uniform(scaling.low, scaling.high, network.rows.shape)
    wide = replace(iris, network=lambda: replace(network, rows=rows))
    wide.run(store)
    assert wide.figures(store).speed.agreement > 0.97


def test_without_da4ml_the_mlp_is_refused_before_any_work(store, monkeypatch):
    monkeypatch.setattr(unrolled, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install da4ml"):
        Runner(store, pytest.fail).cores([CORES["lvq"], CORES["mlp"]])
    cores = list(CORES.values())
    assert all(table.rows for table in core_tables(cores, Results.of(store, cores)))


def test_a_simulators_rate_leaves_its_start_out(monkeypatch):
    """The clock here gives a second to start, and a microsecond a cycle."""
    now, stream = [0.0], Driven._stream

    def clocked(*given):
        streamed = stream(*given)
        now[0] += 1 + streamed.ends[-1] / 1e6
        return streamed

    monkeypatch.setattr(Driven, "_stream", clocked)
    monkeypatch.setattr(simulators, "cpu_seconds", lambda: now[0])
    simulation = Driven(ROW, HARNESS).measure()
    assert simulation.cycles_per_second == pytest.approx(1e6)
    assert simulation.start_seconds == pytest.approx(1, abs=0.001)


def test_cores_are_named_in_any_way_and_an_unknown_one_is_refused(neurocores):
    done = neurocores("bench", "nc_MLP,lvq", "elm som")
    assert done.returncode == 2
    assert done.stderr.startswith("error: no core 'som'; choose from resnn, lvq, art1, mlp, elm")
