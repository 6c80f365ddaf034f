# SPDX-License-Identifier: Apache-2.0
"""The probes of `nc_resnn` and its blocks. The module `stages` has the values that they show."""

from collections.abc import Iterable
from dataclasses import replace

from neurocores.resnn import ResnnBuild
from neurocores.resnn.build import IdctBuild
from neurocores.resnn.formats import AGE, CURRENT, KERNEL, STATE, TIME, VALUE
from neurocores_tb.env import Probe
from neurocores_tb.resnn.forward_probes import forward_probes

_TAKEN, _SENT = "in_valid & in_ready", "out_valid & out_ready"
_FACTOR_CYCLES = 5  # as in nc_resnn_pkg
_MUL_CYCLES, _SERIAL_MUL_CYCLES = 2, 1


def _block(module: str, scope: str, *probes: Probe) -> list[Probe]:
    """Return the probes of one module's logic, whose paths start at `scope`."""
    return _under(scope, (replace(each, file=f"resnn/{module}.sv") for each in probes))


def _under(scope: str, probes: Iterable[Probe]) -> list[Probe]:
    return [each.under(scope) if scope else each for each in probes]


def idct_probes(build: IdctBuild) -> list[Probe]:
    """Return the probes within `nc_idct`, short of its output."""
    lanes, frac, columns = build.lanes, build.basis_frac, "u_basis.u_columns"
    mean, coef = (f"advance & {kind}_at[{_FACTOR_CYCLES}]" for kind in ("mean", "coef"))
    term = Probe("term", "beat_term_q", "is_coef", signed=True, frac=build.mean_frac, delay=1)
    factors = Probe("cosine", f"{columns}.factors", coef, signed=True, frac=frac, lanes=lanes)
    zigzag, product = [], []
    if build.rows > 1:
        zigzag = [
            Probe(f"{axis} order", f"u_basis.g_rows.u_zigzag.{axis}_q", "is_coef", delay=1)
            for axis in ("row", "column")
        ]
        valid = f"advance & coef_at[{_FACTOR_CYCLES + _MUL_CYCLES + 1}]"
        product = [replace(factors, name="basis", signal="bases", valid=valid)]
    return [
        *_block("nc_idct", "", Probe("lanes used", "points_q", "is_mean"), term),
        *_block("nc_zigzag", "", *zigzag),
        *_block(
            "nc_idct_axis",
            "",
            Probe("phase step up", f"{columns}.beat_over_q", "is_point", delay=1),
            Probe("phase step down", f"{columns}.beat_under_q", "is_point", delay=1),
            Probe("quadrant step", f"{columns}.beat_turns_q", "is_point", delay=1),
            replace(factors, name="basis sum", valid=mean),
        ),
        *_block("nc_idct_cosine", "", factors),
        *_block("nc_idct_basis", "", *product),
    ]


def synapse_probes(*, serial: bool = False) -> list[Probe]:
    """Return the probes within `nc_synapse`, short of its output."""
    multiply = _SERIAL_MUL_CYCLES if serial else _MUL_CYCLES
    age, kernel = 2 + multiply, 6 + 3 * multiply  # its stages AGE and KERNEL

    def valid(stage: int) -> str:
        return f"advance & u_valid.line_q[{2 * stage - 1}]"

    return [
        *_block(
            "nc_synapse",
            "",
            Probe("elapsed time", "elapsed_q", _TAKEN, signed=True, frac=VALUE.frac, delay=1),
            Probe("age", "age_q", valid(age), frac=AGE.frac),
        ),
        *_block("nc_alpha", "", Probe("kernel", "kernel", valid(kernel), frac=KERNEL.frac)),
    ]


def izhikevich_probes(suffix: str = "") -> list[Probe]:
    """Return the probes of each neuron's last step, which an error in any step carries into."""
    done = f"{_SENT} & out_done"
    return _block(
        "nc_izhikevich",
        "",
        Probe(f"last v{suffix}", "out_v", done, signed=True, frac=STATE.frac),
        Probe(f"last u{suffix}", "out_u", done, signed=True, frac=STATE.frac),
        Probe(f"spikes{suffix}", "out_count", done),
    )


def unit_suffix(build: ResnnBuild, unit: int) -> str:
    """Return what tells the probes of one neuron unit from those of the others."""
    return f" of unit {unit}" if build.neuron_units > 1 else ""


def _current_probes(build: ResnnBuild) -> list[Probe]:
    walks, restored = "running_q & advance", "restored_valid & restored_ready"
    return [
        *_block(
            "nc_resnn_spikes",
            "",
            Probe("input point", "u_spikes.input_q", "time_valid"),
            Probe("last spike", "last_spike", "start"),
        ),
        *_block(
            "nc_resnn_fetch",
            "u_fetch",
            Probe("beat kind", "kind_q", walks),
            Probe("spike address", "point_address", walks),
            Probe("word pointer", "pointer_q", walks),
            Probe("word width", "bits_q", walks),
            Probe("last of a pass", "last", walks),
        ),
        *_block("nc_resnn_words", "u_fetch", Probe("paired word", "word", "word_valid & advance")),
        *_block(
            "nc_unpair",
            "u_fetch",
            *(Probe(f"unpaired {each}", each, _SENT, signed=True) for each in "xy"),
        ),
        *_block(
            "nc_resnn_fetch",
            "u_fetch",
            Probe("spike point", "out_point", _SENT),
            Probe("coefficient", "out_value", _SENT, signed=True),
        ),
        # A reset leaves beats in the inverse DCT. If it is serial, they outlast the next load.
        *_under("u_idct", [] if build.serial else idct_probes(build)),
        *_block(
            "nc_idct",
            "",
            Probe("restored value", "restored_value", restored, signed=True, frac=VALUE.frac),
            Probe("last restored value", "restored_last", restored),
        ),
        *_block(
            "nc_resnn_gather",
            "u_gather",
            Probe("spike time", "out_time", _SENT, frac=TIME.frac),
            Probe("weight", "out_weight", _SENT, signed=True, frac=VALUE.frac),
            Probe("delay", "out_delay", _SENT, signed=True, frac=VALUE.frac),
            Probe("last synapse", "out_last", _SENT),
        ),
        *_under("u_synapse", synapse_probes(serial=bool(build.serial))),
        *_block(
            "nc_synapse",
            "",
            Probe("summed current", "out_current", _SENT, signed=True, frac=CURRENT.frac),
        ),
    ]


def _neuron_probes(build: ResnnBuild) -> list[Probe]:
    return [
        *_block(
            "nc_resnn_neurons",
            "",
            Probe("biased current", "biased_q", "biased_valid_q", signed=True, frac=CURRENT.frac),
            Probe("clamped current", "clamped", "accepted", signed=True, frac=CURRENT.frac),
        ),
        *(
            probe.under(f"g_unit[{unit}].u_izhikevich")
            for unit in range(build.neuron_units)
            for probe in izhikevich_probes(unit_suffix(build, unit))
        ),
    ]


def _datapath_probes(build: ResnnBuild) -> list[Probe]:
    current = Probe("current", "current", "current_valid", signed=True, frac=CURRENT.frac)
    count = Probe("count", "count", "count_valid")
    if build.forward:
        return [
            *_under("g_forward.u_forward", forward_probes(build)),
            *_block("nc_resnn_forward", "", current),
            *_block("nc_narrow_neuron", "", count),
        ]
    return [
        *_under("g_inverse.u_currents", _current_probes(build)),
        *_under("g_inverse.u_neurons", _neuron_probes(build)),
        *_block("nc_resnn_neurons", "", count),
    ]


def _layer_probes(build: ResnnBuild) -> list[Probe]:
    runs = "start"
    return [
        *_block("nc_resnn_engine", "", Probe("first neuron", "first_neuron_q", runs)),
        *_block(
            "nc_resnn_layer", "", Probe("rows", "rows", runs), Probe("columns", "columns", runs)
        ),
        *_block(
            "nc_resnn_engine",
            "",
            Probe("last neuron", "last_neuron_q", runs),
            Probe("table base", "table_base_q", runs),
        ),
        *_datapath_probes(build),
        *_block(
            "nc_resnn_counts",
            "",
            Probe("last count", "layer_done", "count_valid", delay=1),
            Probe("winner", "winner", "layer_done"),
        ),
        *_block(
            "nc_resnn_relay",
            "",
            Probe("relayed time", "relay_time", "relay_valid", frac=TIME.frac),
            Probe("last relayed time", "relay_last", "relay_valid"),
        ),
    ]


def core_probes(build: ResnnBuild) -> list[Probe]:
    """Return the probes of `nc_resnn`, in pipeline order."""
    reports = "u_report.start"
    return [
        Probe("input time", "in_time", _TAKEN, "common/nc_frame_in.sv", frac=TIME.frac),
        *(replace(each.under("u_engine"), in_loop=True) for each in _layer_probes(build)),
        *_block("nc_resnn_engine", "u_engine", Probe("configured", "configured", reports)),
        *_block("nc_resnn_layer", "u_engine", Probe("descriptor fits", "fits", reports)),
        *_block(
            "nc_resnn_engine",
            "u_engine",
            Probe("final layer", "index_q", reports),
            Probe("status", "status_q", reports),
        ),
        *_block("nc_resnn_regs", "u_engine", Probe("trace option", "trace", reports)),
        *_block(
            "nc_resnn_report",
            "",
            Probe("result word", "out_data", _SENT),
            Probe("last result word", "out_last", _SENT),
        ),
    ]
