"""A bug planted in `nc_mlp` is laid at its own stage, and its waves are drawn to scale."""

import re
from decimal import Decimal

import pytest
from pywellen import Waveform

from neurocores_flow.debug.diagnosis import diagnose

TRUNCATES = ("nc_mlp_deltas.vhd", "round_halves(sloped_q)", "sloped_q(WEIGHT_W downto 1)")


def wrong_stage(outcome):
    return re.search("^first wrong stage: (.*)$", outcome.failures[0], re.MULTILINE)[1]


@pytest.mark.parametrize(
    ("bug", "test", "stage", "lsb"),
    [
        (TRUNCATES, "EveryUpdate", "hidden deltas", 2**-12),
        (
            (
                "nc_mlp_deltas.vhd",
                "round_halves(operands_q)",
                "operands_q(operands_q'high downto 1)",
            ),
            "Sizes",
            "strides",
            2**-16,
        ),
    ],
)
def test_a_truncation_is_one_lsb_short_at_its_own_stage(copy, bug, test, stage, lsb):
    copy.edit(*bug)
    line = wrong_stage(diagnose(copy.simulate("nc_mlp", test=f"^{test}$"), view=False))
    place = rf"{stage} \(rtl/mlp/nc_mlp_deltas.vhd\) at \d+ ns: sample \d+, layer \d, neuron \d+"
    expected, got = re.fullmatch(place + r", expected (\S+), got (\S+)", line).groups()
    assert Decimal(expected) - Decimal(got) == Decimal(lsb)


def test_the_target_of_another_sample_is_laid_at_its_store(copy):
    copy.edit("nc_mlp_targets.vhd", "<= read_half_q & neuron", "<= not read_half_q & neuron")
    outcome = copy.simulate("nc_mlp", test="^TargetRange$", parameters="TARGETS=1")
    line = wrong_stage(diagnose(outcome, view=False))
    assert line.startswith("output targets (rtl/mlp/nc_mlp_targets.vhd)")


def test_a_wrong_address_is_laid_at_the_sequencer(copy):
    copy.edit("nc_mlp_sequencer.vhd", "address + 1;", "address - 1;")
    line = wrong_stage(diagnose(copy.simulate("nc_mlp", test="^Preloaded$"), view=False))
    assert line.startswith("forward address (rtl/mlp/nc_mlp_sequencer.vhd)")
    assert line.endswith("sample 0, layer 0, from neuron 0, column 1, expected 1, got 127")


def test_a_weight_that_reads_back_wrong_is_named_by_its_neuron(copy):
    copy.edit("nc_mlp_regs.vhd", "unsigned(rdata)", "unsigned(not rdata)")
    line = wrong_stage(diagnose(copy.simulate("nc_mlp", test="^Preloaded$"), view=False))
    assert line.startswith("bus (rtl/mlp/nc_mlp_regs.vhd)")
    assert "memory weights0, layer 0, neuron 0, column 0 (the word at 0x800000)" in line


def test_fixed_point_rows_follow_the_build(copy):
    parameters = "VALUE_FRAC=4 WEIGHT_W=12"
    outcome = diagnose(
        copy.simulate("nc_mlp", test="^Preloaded$", parameters=parameters, waves=True)
    )
    rows = r"\[fpshift_count\] (\d+)\n(?:@\w+\n)?\+\{\w+\} (\S+)\[\d+:0\]"
    fracs = {name: int(frac) for frac, name in re.findall(rows, outcome.save_file.read_text())}
    wanted = {
        "values": 4,
        "pre_activations": 4,
        "sums.lane0": 12,
        "hidden_deltas": 8,
        "strides": 12,
    }
    for row in ("actual", "expected"):
        assert {name: fracs[f"testbench.{name}.{row}"] for name in wanted} == wanted
    assert fracs["nc_mlp.u_engine.feature"] == 4
    # The first input of a layer is the constant 1, whose weight is the bias.
    name = "testbench.inputs_of_a_layer.expected"
    changes = Waveform(str(outcome.save_file.with_suffix(".vcd")))[name].signal
    assert next(code for _, code in changes if isinstance(code, int)) / 2 ** fracs[name] == 1


def test_the_view_of_ghdl_has_records_ranges_and_the_names_of_states(copy):
    outcome = diagnose(copy.simulate("nc_mlp", simulator="ghdl", test="^Preloaded$", waves=True))
    view, rows = Waveform(str(outcome.save_file.with_suffix(".vcd"))), outcome.save_file.read_text()
    for row, values in {
        "u_sequencer.op.forward": {0, 1},
        "u_deltas.valid_at[2:0]": {0, 1, 4},  # declared as 3 downto 1
        "u_sequencer.state_q": {"idle", "forward"},
    }.items():
        assert f" nc_mlp.u_engine.{row}\n" in rows
        signal = view[f"nc_mlp.u_engine.{row.partition('[')[0]}"].signal
        assert values <= {value for _, value in signal}


def test_an_update_that_is_left_out_is_not_laid_at_the_bus(copy):
    copy.edit("nc_mlp_sequencer.vhd", "'1' and finishing_q", "'1' or finishing_q")
    line = wrong_stage(diagnose(copy.simulate("nc_mlp", test="^EveryUpdate$"), view=False))
    assert re.fullmatch(r".* \(rtl/mlp/nc_mlp_sequencer.vhd\): sample 0, layer .* never came", line)
