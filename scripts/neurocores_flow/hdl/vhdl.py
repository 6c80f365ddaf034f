# SPDX-License-Identifier: Apache-2.0
"""How GHDL runs the VHDL cores, and converts them to Verilog for every other tool."""

import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from neurocores.errors import CheckError
from neurocores_flow.tools import require

STANDARD = "--std=08"
RUN_OPTIONS = (
    "--assert-level=error",  # by default `severity error` does not fail a run
    "--ieee-asserts=disable",  # registers of a datapath have no reset, and so start undefined
    "--max-stack-alloc=0",  # an init file is read into a variable
)
# How GHDL writes its Verilog, and no fault of a core.
VERILATOR_WAIVERS = ("-Wno-MULTIDRIVEN", "-Wno-COMBDLY", "-Wno-INITIALDLY", "-Wno-UNOPTFLAT")

# GHDL 2.0 writes some wide constants as text, which Yosys would take for their ASCII codes.
_BITS_AS_TEXT = re.compile(rb'"[01XZ]{33,}"')

_TIMEOUT = 900  # seconds


class ConversionError(CheckError):
    """GHDL refused the sources."""


@dataclass(frozen=True)
class Conversion:
    """A conversion to Verilog, which has the generics' values and the init files built in."""

    toplevel: str
    sources: Sequence[Path]
    generics: Mapping[str, object]
    folder: Path  # has the init files, and gets the result

    @property
    def verilog(self) -> Path:
        return self.folder / f"{self.toplevel}.v"

    def run(self) -> Path:
        command = ["ghdl", "--synth", STANDARD, "--out=verilog"]
        command += [f"-g{name}={value}" for name, value in self.generics.items()]
        command += [*map(str, self.sources), "-e", self.toplevel]
        environment = require("ghdl").environment()
        try:
            done = subprocess.run(
                command, cwd=self.folder, env=environment, capture_output=True, timeout=_TIMEOUT
            )
        except subprocess.TimeoutExpired:
            raise ConversionError(f"ghdl --synth took more than {_TIMEOUT} s") from None
        if done.returncode:
            lines = done.stderr.decode(errors="replace").splitlines()[-12:]
            raise ConversionError("\n  ".join(["ghdl --synth failed:", *lines]))
        if text := _BITS_AS_TEXT.search(done.stdout):
            raise ConversionError(f"ghdl --synth wrote a constant as the string {text[0].decode()}")
        self.verilog.write_bytes(done.stdout)
        return self.verilog
