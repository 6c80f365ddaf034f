# SPDX-License-Identifier: Apache-2.0
"""The probes and the wave groups of `nc_mlp`. `stages.py` has the model's values for them."""

from typing import Any

from neurocores.mlp import MlpBuild
from neurocores.mlp.build import stride_format, weight_format
from neurocores_tb.env import Probe, Wave, WaveGroup
from neurocores_tb.shell.probes import input_probes

REGS_FILE = "mlp/nc_mlp_regs.vhd"

# An op's stages, as in nc_mlp_pkg.vhd.
_FETCHED, _OPERANDS, _MULTIPLIED, _SUMMED = 2, 3, 4, 5
_OP = "u_sequencer.op"
_FORWARD, _BACKWARD, _UPDATE = f"{_OP}.forward", f"{_OP}.backward", f"{_OP}.update"
_LOAD_DELTA, _LOAD_STRIDE = f"{_OP}.load_delta", f"{_OP}.load_stride"


def probes(build: MlpBuild) -> list[Probe]:
    """Return the probes of a build, in pipeline order."""
    settings = ["inputs", "last_layer", "learning", "rate", "targets"]
    sent = "out_valid & out_ready"
    return [
        *input_probes("mlp/nc_mlp.vhd", REGS_FILE, settings, "length_q"),
        *_targets(build),
        *_forward(build),
        *_learning(build),
        _probe("status", "sequencer", "result_status", "result_due"),
        _probe("result words", "report", "out_data", sent, frac=0),
        _probe("last result word", "report", "out_last", sent),
    ]


def _probe(name: str, block: str, signal: str, valid: str, delay: int = 0, **form: Any) -> Probe:
    """Return a probe within the engine. One that is given `frac` is signed."""
    file = f"mlp/nc_mlp_{block}.vhd"
    return Probe(name, signal, valid, file, signed="frac" in form, delay=delay, **form).under(
        "u_engine"
    )


def _targets(build: MlpBuild) -> list[Probe]:
    if not build.targets:
        return []
    taken = "in_valid & in_ready"
    return [
        Probe("last output", "u_regs.settings.last_output", taken, REGS_FILE),
        _probe("word is buffered", "targets", "buffer_valid", taken),
        _probe("output targets", "targets", "output_target", "output_valid", frac=build.value_frac),
    ]


def _forward(build: MlpBuild) -> list[Probe]:
    weight, value, lanes = weight_format(build.weight_w).frac, build.value_frac, build.lanes
    total_at = 2 + max(lanes - 1, 1).bit_length()  # total_latency in nc_mlp_pkg.vhd
    value_at = total_at + 4
    return [
        _probe("forward layer", "sequencer", f"{_OP}.layer", _FORWARD),
        _probe("forward column", "sequencer", f"{_OP}.column", _FORWARD),
        _probe("first column", "sequencer", f"{_OP}.first", _FORWARD),
        _probe("last column", "sequencer", f"{_OP}.last", _FORWARD),
        _probe("forward address", "sequencer", "address", _FORWARD),
        _probe("weights", "weights", "weights", _FORWARD, _FETCHED, frac=weight, lanes=lanes),
        _probe("input index", "sequencer", "source", _FORWARD),
        _probe("inputs of a layer", "engine", "fetched_value", _FORWARD, _FETCHED, frac=value),
        _probe("multiply", "engine", "operands_valid", _FORWARD, _OPERANDS),
        _probe("add", "engine", "adding", _FORWARD, _MULTIPLIED),
        _probe("close sum", "engine", "terms_closing", _FORWARD, _MULTIPLIED),
        _probe("pick sums", "engine", "sums_closing", _FORWARD, _MULTIPLIED),
        _probe("sums", "lane", "terms", "picking", 1, frac=weight + value, lanes=lanes),
        _probe("totals", "totals", "total", "picking", total_at, frac=value),
        _probe("picked lane", "neurons", "picks", "picking"),
        _probe("picked layer", "neurons", "u_neurons.layer_q", "picking"),
        _probe("picked neuron", "neurons", "u_neurons.neuron_q", "picking"),
        _probe("pre-activations", "neurons", "u_neurons.z_q", "picking", total_at + 1, frac=value),
        _probe("values", "activation", "output_value", "picking", value_at, frac=value),
        _probe("slopes", "activation", "u_neurons.slope", "picking", value_at),
        _probe("is output", "neurons", "output_valid", "picking", value_at),
        _probe("layers done", "neurons", "layers_done", "picking", value_at),
        _probe("neurons done", "neurons", "neurons_done", "picking", value_at),
        _probe("outputs done", "neurons", "outputs_done", "picking", value_at + 1),
        _probe("winner", "neurons", "winner", "outputs_done"),
    ]


def _learning(build: MlpBuild) -> list[Probe]:
    weight, stride = weight_format(build.weight_w).frac, stride_format(build.weight_w).frac
    loaded, in_lane, lanes = "multiplied_delta", "g_lane[0].u_lane.fetched_delta", build.lanes
    return [
        _probe("output errors", "deltas", "u_deltas.error_q", "output_valid", 1, frac=weight),
        _probe("output deltas", "deltas", "u_deltas.delta_q", "output_valid", 3, frac=weight),
        _probe("delta's neuron", "sequencer", f"{_OP}.column", _LOAD_DELTA),
        _probe("delta is blank", "sequencer", f"{_OP}.blank", _LOAD_DELTA),
        _probe("backward column", "sequencer", f"{_OP}.column", _BACKWARD),
        _probe("backward address", "sequencer", "address", _BACKWARD),
        _probe("first group", "sequencer", f"{_OP}.first_group", _BACKWARD),
        _probe("last group", "sequencer", f"{_OP}.last_group", _BACKWARD),
        _probe("loaded deltas", "deltas", loaded, _LOAD_DELTA, _MULTIPLIED, frac=weight),
        _probe("delta in lane 0", "engine", in_lane, _BACKWARD, _FETCHED, frac=weight),
        _probe(
            "error terms", "lane", "terms", _BACKWARD, _SUMMED + 1, frac=2 * weight, lanes=lanes
        ),
        _probe("error's layer", "totals", "total_layer", "total_error"),
        _probe("error's neuron", "totals", "total_neuron", "total_error"),
        _probe("error totals", "totals", "total", "total_error", frac=weight),
        _probe("hidden errors", "deltas", "u_deltas.error_q", "total_error", 1, frac=weight),
        _probe("hidden deltas", "deltas", "u_deltas.delta_q", "total_error", 3, frac=weight),
        _probe("stride's neuron", "sequencer", f"{_OP}.column", _LOAD_STRIDE),
        _probe("stride is blank", "sequencer", f"{_OP}.blank", _LOAD_STRIDE),
        _probe("update column", "sequencer", f"{_OP}.column", _UPDATE),
        _probe("update address", "sequencer", "address", _UPDATE),
        _probe("strides", "deltas", loaded, _LOAD_STRIDE, _MULTIPLIED, frac=stride),
        _probe("stride in lane 0", "engine", in_lane, _UPDATE, _FETCHED, frac=stride),
        _probe("updated weights", "lane", "updated", _UPDATE, _SUMMED, frac=weight, lanes=lanes),
    ]


def waves(build: MlpBuild) -> list[WaveGroup]:
    """Return the signals that no probe shows."""
    ops = ("forward", "load_delta", "backward", "load_stride", "update")
    sequencer = (
        Wave("held"),
        Wave("held_label"),
        Wave("u_sequencer.state_q"),
        *(Wave(f"{_OP}.{each}") for each in ops),
    )
    datapath = (
        Wave("feature", "signed", build.value_frac),
        Wave("hidden_value", "signed", build.value_frac),
        Wave("u_deltas.valid_at", "hex"),
        Wave("u_deltas.slope_q"),
        Wave("u_deltas.sloped_q", "signed", weight_format(build.weight_w).frac + 1),
    )
    groups = WaveGroup("sequencer", sequencer), WaveGroup("datapath", datapath)
    return [each.under("u_engine") for each in groups]
