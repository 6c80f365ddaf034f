# SPDX-License-Identifier: Apache-2.0
"""The FPGAs that `synth` knows: how the tools are called for each, and what its cells count as."""

from collections.abc import Mapping
from dataclasses import dataclass

from neurocores.errors import InputError

TARGET_MHZ = 100
_KBIT = 1024


@dataclass(frozen=True)
class Resources:
    lut: int
    ff: int
    dsp: int
    block_ram: int


@dataclass(frozen=True, kw_only=True)
class Part:
    """An FPGA. `lut`, `ff` and the like map a pattern of cell types to what one such cell counts.

    The types are nextpnr's where there is a `router`, and else Yosys's.
    """

    name: str
    family: str
    title: str
    library: str  # the folder of Yosys's data that describes the cells
    synth: str  # Yosys's command
    after_dsp: str  # the label in that command's script that follows DSP packing
    router: tuple[str, ...] = ()  # nextpnr's command
    ram_placer: tuple[str, ...] = ()  # its options for a better placer of designs with block RAM
    pins: int | None = None  # the number of pins, if the core's ports must be placed on them
    capacity: Resources
    block_bits: int
    lut: Mapping[str, int]
    ff: Mapping[str, int]
    dsp: Mapping[str, int]
    block_ram: Mapping[str, int]
    lut_ram_bits: Mapping[str, int]
    shift_registers: tuple[str, ...] = ()  # patterns of the cells that hold a chain of flip-flops


def _ice40(name: str, package: str, pins: int, synth: str, capacity: Resources) -> Part:
    return Part(
        name=name,
        family="ice40",
        title=f"iCE40 {name.upper()}",
        library="ice40",
        synth=synth,
        after_dsp="map_ram",
        router=("nextpnr-ice40", f"--{name}", "--package", package),
        pins=pins,
        capacity=capacity,
        block_bits=4 * _KBIT,
        lut={"ICESTORM_LC": 1},  # a logic cell: one LUT, one flip-flop, or both
        ff={"SB_DFF*": 1},
        dsp={"ICESTORM_DSP": 1},
        block_ram={"ICESTORM_RAM": 1},
        lut_ram_bits={},
    )


ECP5 = Part(
    name="85k",
    family="ecp5",
    title="ECP5 85k, speed grade 6",
    library="ecp5",
    synth="synth_ecp5",
    after_dsp="map_ram",
    router=(
        *("nextpnr-ecp5", "--85k", "--package", "CABGA381"),
        *("--speed", "6", "--out-of-context"),
    ),
    # The default placer strands some registers far from the block RAM that feeds them.
    ram_placer=("--placer", "static"),
    capacity=Resources(83_640, 83_640, 156, 208),
    block_bits=18 * _KBIT,
    lut={"TRELLIS_COMB": 1},  # with carry cells and LUT RAM
    ff={"TRELLIS_FF": 1},
    dsp={"MULT18X18D": 1},
    block_ram={"DP16KD": 1},
    lut_ram_bits={"TRELLIS_RAMW": 64},
)
HX8K = _ice40("hx8k", "ct256", 206, "synth_ice40", Resources(7680, 7680, 0, 32))
UP5K = _ice40("up5k", "sg48", 39, "synth_ice40 -dsp", Resources(5280, 5280, 8, 30))
XC7 = Part(
    name="a100t",
    family="xc7",
    title="Artix-7 100T",
    library="xilinx",
    synth="synth_xilinx -family xc7 -flatten -noiopad -noclkbuf",
    after_dsp="coarse",
    capacity=Resources(63_400, 126_800, 240, 270),
    block_bits=18 * _KBIT,
    lut={
        **{"LUT?": 1, "INV": 1, "SRL*": 1, "RAM32M": 4, "RAM64M": 4},
        **{"RAM64X1S": 1, "RAM128X1S": 2, "RAM256X1S": 4, "RAM64X1D": 2, "RAM128X1D": 4},
    },
    ff={"FD?E": 1},
    dsp={"DSP48E1": 1},
    block_ram={"RAMB18E1": 1, "RAMB36E1": 2},
    lut_ram_bits={"RAM32M": 256, "RAM64M": 256, "RAM64X1?": 64, "RAM128X1?": 128, "RAM256X1S": 256},
    shift_registers=("SRL*",),
)

PARTS = (ECP5, HX8K, UP5K, XC7)  # the first of each family is its default


def fullest_parts() -> list[Part]:
    """Return one part of each family: that with the most DSPs, as a part may have none."""
    by_dsps = sorted(PARTS, key=lambda part: part.capacity.dsp)
    fullest = {part.family: part for part in by_dsps}
    return [part for part in PARTS if part is fullest[part.family]]


def find_part(family: str | None, name: str | None) -> Part:
    def among(wanted: str | None, kind: str, parts: list[Part]) -> list[Part]:
        names = [getattr(part, kind) for part in parts]
        if wanted is not None and wanted.lower() not in names:
            choices = ", ".join(dict.fromkeys(names))
            raise InputError(f"no {kind.replace('name', 'part')} {wanted!r}; choose from {choices}")
        return [part for part in parts if wanted is None or getattr(part, kind) == wanted.lower()]

    return among(name, "name", among(family, "family", list(PARTS)))[0]
