"""The replay and the prover, on a small design whose equivalent faults are known."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from neurocores.errors import CheckError
from neurocores_flow.hdl.assertions import expose_vhdl
from neurocores_flow.signoff.gate import Scope
from neurocores_flow.signoff.mutation import proof
from neurocores_flow.signoff.mutation.aig import TRUE, Aig
from neurocores_flow.signoff.mutation.campaign import campaigns
from neurocores_flow.signoff.mutation.circuit import CHECK, read_circuit
from neurocores_flow.signoff.mutation.miter import Detail, live_registers
from neurocores_flow.signoff.mutation.mutants import Fault, draw
from neurocores_flow.signoff.mutation.replay import Effect, replay
from neurocores_flow.sim.designs import find_toplevel
from neurocores_flow.sim.runner import simulate
from planting import edit

RTL = """module echo (
  input clk, rst, i_valid, output i_ready, input [3:0] i_data,
  output logic o_valid, input o_ready, output [3:0] o_data
);
  logic [1:0] phase;
  logic [3:0] early, late, merged, words[128];
  logic [6:0] at;
  wire lost = &phase;
  wire rare = late == 15;
  wire [3:0] twice = early | i_data;
  assign i_ready = phase == 3'd2;
  assign o_data = o_valid ? words[at] : 4'd0;
  logic [7:0] turns;
  wire [7:0] turned = turns + 8'd1;
  wire [6:0] after = at + 7'd1;
  always @(posedge clk) begin
    if (phase != 0 || i_valid && !o_valid) phase <= i_ready ? 2'd0 : phase + 2'd1;
    if (phase == 0) early <= i_data;
    late <= i_data;
    turns <= turned;
    merged <= phase == 1 ? twice : turns[3:0];
    if (i_ready) words[at] <= rare ? 4'd14 : merged;
    if (i_ready) o_valid <= 1;
    if (o_valid && o_ready) {o_valid, at} <= {1'b0, after};
    if (rst || lost) {phase, o_valid, at} <= 0;
  end
  counter u_pops (.clk, .rst, .step(o_valid && o_ready));
`ifndef SYNTHESIS  // synthesis translate_off
  always @(posedge clk)
    if (!rst) assert (at == u_pops.count)
    else $error("a word is skipped; (%0d)", at);
`endif  // synthesis translate_on
endmodule

module counter (input clk, rst, step);
  logic [6:0] count;
  always @(posedge clk) count <= rst ? 7'd0 : count + 7'(step);
endmodule
"""

TESTBENCH = """
from pathlib import Path
from neurocores_tb import env as kit

class EchoBench(kit.Bench):
    source = kit.Stream("i_", ("data",), last=None)
    sink = kit.Stream("o_", ("data",), last=None)
    latency = 4

    def random_frames(self, count):
        return [kit.as_frame(each) for each in self.rng.integers(15, size=count)]  # never 15

    def predict(self, frame):
        return kit.Prediction(kit.as_frame(min(frame[0][0], 14)), cycles=4)

ECHO = kit.Toplevel(name="echo", folder=Path(__file__).parent, sources=["echo.sv"], bench=EchoBench)
"""

# A piece of the source line, the cell, its port, and the fault on bit 0.
PLANTED = {
    "a state that is never reached": ("&phase", "$reduce_and", "Y", "const0"),
    "an input that must be held": ("early | i_data", "$or", "B", "const0"),
    "data while valid is low": ("assign o_data", "$mux", "A", "const1"),
    "a register that is not read then": ("merged <=", "$mux", "A", "inv"),
    "a value that no test sends": ("late == 15", "$eq", "Y", "const0"),
    "only an assertion": ("at + 7'd1", "$add", "Y", "const0"),
}


def write(folder):
    (folder / "rtl").mkdir()
    (folder / "rtl/echo.sv").write_text(RTL)
    (folder / "testbench.py").write_text(TESTBENCH)
    return Scope(toplevel=find_toplevel(str(folder)), output=folder / "build/signoff")


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    (campaign,) = campaigns(write(tmp_path_factory.mktemp("echo")))
    circuit, planted = campaign.circuit, []
    for number, (text, kind, port, mode) in enumerate(PLANTED.values(), 1):
        cells = (each for each in circuit.cells.values() if each.kind == kind)
        (cell,) = (each for each in cells if text in circuit.place(each).text)
        planted.append(Fault(cell, port, 0, mode).mutant(circuit, number))
    (cell,) = (x for x in circuit.cells.values() if "turns + " in circuit.place(x).text)
    planted.append(Fault(cell, "Y", 0, "cnot1", other=7).mutant(circuit, len(planted) + 1))
    campaign.mutants = [*planted, *draw(circuit, 1, range(len(planted) + 1, 40))]
    return campaign


def test_each_planted_fault_has_its_known_fate(campaign):
    *equivalent, untested, asserted = campaign.run(campaign.mutants[: len(PLANTED)])
    assert [each.proved for each in equivalent] == [True] * 4
    assert (untested.trial.result, untested.proved) == ("survived", False)
    assert "an output may differ" in untested.note
    assert asserted.trial.result == "killed"
    assert asserted.trial.message == "the RTL's assertion fails at echo.sv:30"


def test_a_proof_finds_the_registers_that_the_tests_did_not_change(campaign, tmp_path):
    assert campaign.survey.effects[4].registers
    nothing = Effect(None, [], [])
    assert proof.prove(campaign.scope.toplevel, campaign.logic, 4, nothing, tmp_path).found


def test_no_mutant_that_shows_at_a_port_is_proved_whatever_it_is_said_to_change(campaign, tmp_path):
    logic, folder = campaign.logic, simulate(campaign.request(0, None)).folder
    assert logic.rams
    logic.assertions, assertions = [], logic.assertions
    effects = replay(campaign.circuit.design, logic, [x.number for x in campaign.mutants], folder)
    logic.assertions = assertions
    shown = [number for number, each in effects.items() if each.test]
    assert len(shown) > 20
    everything = Effect(None, range(len(logic.registers)), [])
    for number in shown:
        effect = (effects[number], Effect(None, [], []), everything)[number % 3]
        attempts = tuple((detail, 1) for detail in Detail)
        found = proof.prove(campaign.scope.toplevel, logic, number, effect, tmp_path, attempts)
        assert not found.found, campaign.mutants[number - 1]


def test_only_the_bits_that_feed_an_output_are_live(campaign):
    logic, reads_the_top_bit = campaign.logic, len(PLANTED) + 1
    dead = [len(logic.registers) - len(live_registers(logic, x)) for x in (0, reads_the_top_bit)]
    assert dead == [7 + 4, 7]  # the assertion's counter, and the upper half of `turns`


def test_a_prover_that_proves_anything_is_caught(campaign, monkeypatch):
    monkeypatch.setattr(proof, "prove", lambda *_: proof.Proof(True))
    with pytest.raises(CheckError, match="equivalent, but it is killed"):
        campaign.run([campaign.mutants[0], *campaign.mutants[len(PLANTED) :][:4]])


def test_gates_that_differ_from_the_simulation_are_caught(campaign):
    folder, logic = simulate(campaign.request(0, None)).folder, replace(campaign).logic
    logic.outputs["o_data"][0] ^= 1
    with pytest.raises(CheckError, match="the control's gates and its simulation differ"):
        replay(campaign.circuit.design, logic, [1], folder)


@pytest.mark.parametrize("output", ["an input", "a counter", "a latch", "a constant"])
def test_a_counterexample_with_no_latch_or_no_input_is_not_a_proof(tmp_path, output):
    aig = Aig()
    low, high = aig.latch(), aig.latch()
    aig.latches |= {low: low ^ 1, high: aig.differ(low, high)}
    outputs = {"an input": aig.input(), "a counter": aig.both(low, high), "a constant": TRUE}
    outputs["a latch"] = high ^ 1
    cycles = proof._solve(SimpleNamespace(aig=aig, output=outputs[output]), tmp_path, 5)
    assert len(cycles) == (4 if output == "a counter" else 1)
    assert aig.run(cycles)(outputs[output])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(posedge clk) count", "(negedge clk) count"),
        ("(posedge clk) count", "(posedge step) count"),
        ("input o_ready", "inout o_ready"),
    ],
)
def test_only_inputs_and_the_rising_edge_of_one_clock_are_replayed(tmp_path, old, new):
    scope = write(tmp_path)
    assert read_circuit(scope, scope.toplevel.build).can_replay
    edit(tmp_path / "rtl/echo.sv", old, new)
    assert not read_circuit(scope, scope.toplevel.build).can_replay


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        ("translate_off\n", "translate_off\n`ifdef DEBUG\n  wire debug;\n`endif\n", 1),
        ("at == u_pops.count", "&u_pops.count", 0),
        ("`endif", "`else\n`endif", 0),
    ],
)
def test_an_assertion_is_kept_only_where_it_keeps_its_meaning(tmp_path, old, new, count):
    scope = write(tmp_path)
    edit(tmp_path / "rtl/echo.sv", old, new)
    cells = read_circuit(scope, scope.toplevel.build).cells.values()
    assert sum(each.kind == CHECK for each in cells) == count


def test_a_vhdl_warning_is_no_check():
    text = '-- we assert\nassert a report "x; y"\n  severity Warning;\nassert b severity error;'
    assert expose_vhdl(text) == "-- we assert\nassert true;\n\nassert b severity error;"


def test_assertions_that_yosys_cannot_read_are_left_out(tmp_path):
    scope = write(tmp_path)
    edit(tmp_path / "rtl/echo.sv", "`endif", "  string names[$];\n`endif")
    assert not read_circuit(scope, scope.toplevel.build).design.assertions
