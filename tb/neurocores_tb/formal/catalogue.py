# SPDX-License-Identifier: Apache-2.0
"""The proofs of the common blocks, and those that each core's testbench package adds."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from neurocores_tb.formal.proof import HANDSHAKE, STREAM, Edit, Proof

_RECUT = f"A frame leaves as its bytes, in order, and then zeros. {HANDSHAKE}"
_FRAMING = f"A frame leaves as its first `length` words, with the right status. {HANDSHAKE}"
_AXIL = (
    "Each AXI4-Lite request gets one response, after it, in bounded time and steady until taken. "
    "The core sees the request once, and the master sees the core's answer."
)
_APART = "No access to the core meets a sample."
_COUNTED = "The counters count results, bad results and busy cycles, in all their bits."
_NEAREST = "The result is the nearest that its width holds, with ties up."


def _skid() -> Iterator[Proof]:
    proof = partial(Proof, states=STREAM, parameters={"WIDTH": 8}, quick=True)
    yield proof(source="common/nc_skid.sv", plant=Edit("if (in_ready) spare_q", "spare_q"))
    yield proof(source="common/nc_skid.vhd", plant=Edit("in_valid or not in_ready", "in_valid"))


def _queue() -> Iterator[Proof]:
    plant = Edit("if (out_free && stored) head_q", "if (stored) head_q")
    for width, depth in [(8, 2), (4, 4), (1, 8)]:
        parameters = {"WIDTH": width, "DEPTH": depth}
        yield Proof(source="common/nc_queue.sv", states=STREAM, plant=plant, parameters=parameters)


def _gearbox() -> Iterator[Proof]:
    plants = {
        "common/nc_gearbox.sv": Edit("ending_q && !ended", "1'b0"),
        "common/nc_gearbox.vhd": Edit("if (ended = '1') then", "if (out_valid = '1') then"),
    }
    for source, plant in plants.items():
        for in_bytes, out_bytes in [(2, 2), (4, 1), (2, 4), (2, 3), (3, 2)]:
            parameters = {"IN_BYTES": in_bytes, "OUT_BYTES": out_bytes}
            yield Proof(source=source, states=_RECUT, plant=plant, parameters=parameters)


def _frame_in() -> Iterator[Proof]:
    plants = {
        "common/nc_frame_in.sv": Edit("if (!surplus_q) out_data", "out_data"),
        "common/nc_frame_in.vhd": Edit("overrun_q <= '1';", "overrun_q <= '0';"),
    }
    for source, plant in plants.items():
        for beat, word, length in [(2, 2, 4), (1, 2, 3), (3, 2, 3)]:
            parameters = {"BEAT_BYTES": beat, "WORD_BYTES": word, "MAX_LENGTH": length}
            yield Proof(source=source, states=_FRAMING, plant=plant, parameters=parameters)
    wrong_bit = {
        "common/nc_frame_in.sv": Edit("in_data[0]", "in_data[1]"),
        "common/nc_frame_in.vhd": Edit("in_data(0)", "in_data(1)"),
    }
    for source, plant in wrong_bit.items():
        parameters = {"BEAT_BYTES": 2, "WORD_BYTES": 2, "MAX_LENGTH": 3, "LENGTHS": 2}
        yield Proof(source=source, states=_FRAMING, plant=plant, parameters=parameters)


def _axil_slave() -> Iterator[Proof]:
    dropped = Edit("(s_axil_rvalid && s_axil_rready)", "s_axil_rvalid")
    starved = Edit(" and not (s_axil_arvalid and write)", "")
    yield Proof(source="common/nc_axil_slave.sv", states=_AXIL, plant=dropped)
    yield Proof(source="common/nc_axil_slave.vhd", states=_AXIL, plant=starved)


def _shell() -> Iterator[Proof]:
    count = {"g_bus.counted": "in_flight_q"}
    counters = {"g_counters.in_flight": "in_flight_q"} | {
        f"g_counters.{name}": f"u_regs.{name}_q"
        for name in ("results", "bad_results", "busy_cycles")
    }
    parameters = {"DATA_W": 16, "COUNTER_W": 32, "SIZES": 2}
    parameters |= {"WORD_BYTES": 2, "MAX_LENGTH": 2, "OUT_BYTES": 2}
    proof = partial(Proof, source="common/nc_shell.sv", parameters=parameters)
    yield proof(aspect="samples", states=_FRAMING, plant=Edit("tvalid && admit", "tvalid"))
    yield proof(aspect="results", states=_RECUT, plant=Edit("(m_axis_tready)", "(1'b1)"))
    plant = Edit(" && !(active && for_core)", "")
    yield proof(aspect="bus", states=f"{_AXIL} {_APART}", plant=plant, probes=count)
    plant = Edit("result_beat && !mid_result_q", "result_beat")
    yield proof(aspect="counters", states=_COUNTED, plant=plant, probes=counters, lemmas=True)

    generics = "word_t;        -- four ASCII letters\n    BUILT          : integer_vector"
    defaults = Edit(generics, 'word_t := x"54455354"; BUILT : integer_vector := (1, 2)')
    proof = partial(Proof, source="common/nc_shell.vhd", parameters=parameters, defaults=defaults)
    yield proof(aspect="samples", states=_FRAMING, plant=Edit("tvalid and admit", "tvalid"))
    yield proof(aspect="results", states=_RECUT, plant=Edit("result_last & ", "out_last & "))
    plant = Edit("claim_q and not busy", "claim_q")
    yield proof(aspect="bus", states=f"{_AXIL} {_APART}", plant=plant, probes=count)
    plant = Edit(" and not mid_result_q", "")
    yield proof(aspect="counters", states=_COUNTED, plant=plant, probes=counters, lemmas=True)


def _narrow() -> Iterator[Proof]:
    truncates = Edit("kept + OUT_W'(half)", "kept")
    wraps = Edit(" && !(half && kept == MAX)", "")
    clips_wrongly = Edit("negative ? ~MAX : MAX", "MAX")
    for in_w, shift, out_w, signed, plant in [
        (16, 0, 8, 1, clips_wrongly),
        (16, 4, 8, 1, wraps),
        (17, 1, 8, 0, wraps),
        (48, 20, 24, 1, truncates),
        (8, 3, 12, 1, truncates),
        (6, 2, 1, 0, clips_wrongly),
    ]:
        yield Proof(
            source="common/nc_narrow.sv",
            states=_NEAREST,
            plant=plant,
            parameters={"IN_W": in_w, "SHIFT": shift, "OUT_W": out_w, "OUT_SIGNED": signed},
            quick=shift == 4,
        )


def _functions() -> Iterator[Proof]:
    truncates = Edit(" + bits(0 downto 0)", "")
    wraps = Edit("width - 1);\n    variable narrow", "width);\n    variable narrow")
    loses_sign = Edit("resize(value & '0', W", "resize(unsigned(value & '0'), W")
    for in_w, amount_w, out_w, plant in [
        (16, 3, 8, wraps),
        (32, 4, 18, truncates),
        (6, 4, 9, loses_sign),
    ]:
        yield Proof(
            source="common/nc_pkg.vhd",
            wrapper="nc_pkg_functions.vhd",
            states=f"Of saturate, and of round_halves after shift_to_halves: {_NEAREST.lower()}",
            plant=plant,
            parameters={"IN_W": in_w, "AMOUNT_W": amount_w, "OUT_W": out_w},
            quick=in_w == 16,
        )


def _core_proofs() -> Iterator[Proof]:
    """Yield the `PROOFS` of each testbench package that has a proofs.py."""
    for path in sorted(Path(__file__).parents[1].glob("*/proofs.py")):
        yield from import_module(f"neurocores_tb.{path.parent.name}.proofs").PROOFS


PROOFS = (
    *_skid(),
    *_queue(),
    *_gearbox(),
    *_frame_in(),
    *_axil_slave(),
    *_shell(),
    *_narrow(),
    *_functions(),
    *_core_proofs(),
)
