"""`neurocores synth`. Most designs here are a few lines whose resources are known by hand."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import neurocores as nc
from neurocores.errors import InputError
from neurocores_flow.cli import app, synth
from neurocores_flow.synth.job import ROUTE_LOG, SynthesisError, SynthesisJob
from neurocores_flow.synth.parts import ECP5, HX8K, UP5K, XC7, Resources, find_part
from neurocores_flow.synth.result import measure
from neurocores_tb.datasets import split


@pytest.fixture
def job(tmp_path):
    def make(text, part=ECP5, **parameters):
        (tmp_path / "top.sv").write_text(text)
        return SynthesisJob("top", [tmp_path / "top.sv"], parameters, part, build_dir=tmp_path)

    return make


MEMORY = """
module top #(parameter DEPTH = 1024) (
    input wire clk, write, input wire [$clog2(DEPTH)-1:0] at, from,
    input wire [15:0] in, output logic [15:0] out, output logic [31:0] product
);
  (* no_rw_check *) logic [15:0] words[DEPTH];
  always @(posedge clk) begin
    if (write) words[at] <= in;
    out <= words[from];
    product <= in * out;
  end
endmodule
"""

CHAIN = """
module top (input wire clk, in, output logic out);
  logic [7:0] quick_q;
  logic [199:0] count_q;
  always @(posedge clk) {out, quick_q, count_q} <= {quick_q, count_q[199], count_q + in};
endmodule
"""


@pytest.mark.parametrize(
    ("part", "blocks", "dsp"),
    [(ECP5, 1, 1), (HX8K, 4, 0), (XC7, 1, 1)],
    ids=["ecp5", "hx8k", "xc7"],
)
def test_a_memory_of_16_kbit_and_a_multiplier_are_counted(job, part, blocks, dsp):
    result = measure(job(MEMORY, part), route=False)
    assert (result.used.block_ram, result.used.dsp, result.timing) == (blocks, dsp, None)
    assert (result.memory_bits, result.ram_bits) == (16 * 1024, blocks * part.block_bits)
    assert [(each.name, each.mapping) for each in result.memories] == [("words", "block RAM")]


def test_a_small_memory_is_lut_ram(job):
    result = measure(job(MEMORY, DEPTH=16), route=False)
    assert (result.memories[0].mapping, result.ram_bits) == ("LUT RAM", 16 * 16)


def test_a_memory_that_falls_into_flip_flops_is_told_from_one_that_asks_to(job):
    asynchronous = MEMORY.replace("out <= words[from];", "out <= words[from] + 1;")
    asked = MEMORY.replace("no_rw_check", 'ram_style = "logic"')
    (fallen,), (meant,) = (
        measure(job(text.replace("in * out", "0"), HX8K, DEPTH=17), route=False).memories
        for text in (asynchronous, asked)
    )
    assert (fallen.mapping, fallen.by_accident) == ("flip-flops", True)
    assert (meant.mapping, meant.by_accident) == ("flip-flops", False)


def test_a_latch_fails_and_is_named(job):
    text = "module top (input wire open, d, output logic held); always @* if (open) held = d;"
    for _ in range(2):  # a failure is not kept as a result
        with pytest.raises(SynthesisError, match=r"has a latch, on held$"):
            measure(job(text + " endmodule"))


PRE_ADDER = """
module top (input wire clk, input wire [6:0] a, d, b, output logic [13:0] product,
            output logic [6:0] total);
  always @(posedge clk) begin total <= a + d; product <= total * b; end
endmodule
"""


def test_a_net_that_dsp_packing_leaves_with_no_driver_fails_and_is_named(job):
    for _ in range(2):  # a failure is not kept as a result
        with pytest.raises(SynthesisError, match="no driver on total; see"):
            measure(job(PRE_ADDER, XC7))
    kept = PRE_ADDER.replace("output logic [6:0]", "(* keep *) output logic [6:0]")
    used = measure(job(kept, XC7)).used
    assert (used.dsp, used.ff) == (1, 7)


@pytest.mark.parametrize("part", [ECP5, HX8K, UP5K], ids=lambda part: part.name)
def test_a_net_that_never_had_a_driver_fails(job, part):
    text = "module top (input wire a, output wire y); wire loose; assign y = a ^ loose; endmodule"
    with pytest.raises(SynthesisError, match="no driver on loose; see"):
        measure(job(text, part))


@pytest.mark.parametrize("part", [ECP5, UP5K], ids=["ecp5", "up5k"])
def test_the_critical_path_is_the_long_carry_and_has_the_source_s_names(job, part):
    result = measure(job(CHAIN, part))
    assert (result.used.ff, result.timing.start, result.timing.end) == (209, "count_q", "count_q")
    assert result.used.lut >= 200
    assert 5 < result.timing.fmax_mhz < 150  # 200 carries take 7 ns at the very least


@pytest.mark.parametrize(("depth", "placer"), [(1024, "Static placer"), (16, "HeAP Placer")])
def test_only_a_design_with_block_ram_gets_the_static_placer(job, depth, placer):
    result = measure(job(MEMORY, DEPTH=depth))
    assert placer in (result.folder / ROUTE_LOG).read_text()


def test_a_placer_that_does_not_converge_gives_way_to_the_default_one(job, monkeypatch):
    """The stand-in for nextpnr logs far too much if its arguments have the word in $ENDLESS."""
    script = """case "$*" in *$ENDLESS*) yes | head -c 1000000; sleep 5;; *) echo routed;; esac"""
    monkeypatch.setattr(SynthesisJob, "_router", lambda _: ["sh", "-c", script, "sh"])
    chain = job(CHAIN)
    chain.synthesise(print)
    monkeypatch.setenv("ENDLESS", "report")
    with pytest.raises(SynthesisError, match="placing and routing does not converge"):
        chain.route(print, ECP5.ram_placer)
    monkeypatch.setenv("ENDLESS", "static")
    chain.route(print, ECP5.ram_placer)
    assert (chain.folder / ROUTE_LOG).read_text() == "routed\n"


def test_a_job_is_run_again_only_if_something_has_changed(job):
    doings = []
    for depth in (16, 16, 32):
        job(MEMORY, DEPTH=depth).synthesise(doings.append)
    job(MEMORY.replace("in * out", "in"), DEPTH=32).synthesise(doings.append)
    assert len(doings) == 3


def test_parts_are_found_by_family_or_name():
    assert [find_part(*each) for each in [(None, None), ("ICE40", None), (None, "up5k")]] == [
        *(ECP5, HX8K, UP5K)
    ]
    with pytest.raises(InputError, match="no family 'gowin'; choose from ecp5, ice40, xc7"):
        find_part("gowin", None)
    with pytest.raises(InputError, match="no part '85k'; choose from hx8k, up5k"):
        find_part("ice40", "85k")


@pytest.fixture
def run(tmp_path):
    iris = split("iris")
    model = nc.LVQClassifier(prototypes=1, width=4, epochs=0).fit(iris.X_train, iris.y_train)
    nc.save(model, tmp_path / "m.npz")
    words = ["synth", str(tmp_path / "m.npz"), "--json", "--params"]
    return lambda *more: CliRunner().invoke(app, [*words, *more], catch_exceptions=False)


def test_a_core_routes_behind_the_few_pins_of_an_up5k(run):
    done = run("LEARN=0", "--part", "up5k")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["fits"], report["dsp"]) == (0, True, 0)
    assert report["cycles_per_sample"] == 12  # 3 prototypes of 4 features
    assert report["samples_per_second"] == pytest.approx(report["fmax_mhz"] * 1e6 / 12, rel=1e-3)
    assert report["lut"] >= report["ff"] > 3 * 32 + 160  # the shell's counters, and the wrapper
    assert report["critical_path"]["to"] in done.stderr


def test_a_core_that_does_not_fit_is_not_routed_and_fails(run, monkeypatch):
    small = replace(UP5K, capacity=Resources(500, 5280, 8, 30))
    monkeypatch.setattr(synth, "find_part", lambda *names: small)
    done = run("LEARN=0")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["fits"], report["fmax_mhz"]) == (1, False, None)
    assert "It does not fit: too many LUTs;" in done.stderr


def test_a_build_too_small_for_the_model_is_refused(run):
    with pytest.raises(InputError, match="PROTOTYPES is 2, but the model needs 3"):
        run("PROTOTYPES=2")
