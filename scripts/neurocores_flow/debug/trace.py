# SPDX-License-Identifier: Apache-2.0
"""Reads a simulator's trace, with the same names and times whichever simulator wrote it."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.fixed import Ints
from neurocores_flow.tools import require_library

Bits = int | str
"""A signal's value: an unsigned integer, or its bits as text if any of them is X or Z."""

_FEMTOSECONDS_PER_NS = 10**6


@dataclass(frozen=True, eq=False)
class Signal:
    """The changes of one signal."""

    width: int
    times: Ints  # in ns
    values: NDArray[Any]  # of `Bits`

    def before(self, times: Ints) -> NDArray[Any]:
        """Return the value just before each time, which is what a clock edge then samples."""
        return self.values[np.maximum(np.searchsorted(self.times, times) - 1, 0)]


class Trace:
    """An FST file of Icarus or Verilator, or a GHW file of GHDL."""

    def __init__(self, path: Path, clock: str) -> None:
        require_library("pywellen")
        from pywellen import Waveform

        waveform = Waveform(str(path))
        self.path, self._clock = path, clock
        self._steps_per_ns = _FEMTOSECONDS_PER_NS if path.suffix == ".ghw" else 1
        self.variables: dict[str, Any] = {
            each.full_name.partition(".")[2].replace(".[", "["): each
            for each in waveform.all_vars()
            if each.bitwidth and each.var_type != "Parameter"
        }
        self._paths = {_flattened(name): name for name in reversed(self.variables)}

    def find(self, path: str) -> str | None:
        """Return the trace's own name for a path below the toplevel, or None if it has none."""
        return path if path in self.variables else self._paths.get(_flattened(path))

    def signal(self, path: str) -> Signal:
        variable = self.variables[self.find(path) or path]
        changes = variable.signal[:] if len(variable.signal) else [(0, "x")]
        times, values = zip(*changes, strict=True)
        ns = np.array(times, np.int64) // self._steps_per_ns
        return Signal(variable.bitwidth, ns, np.array(values, dtype=object))

    def literals(self, name: str) -> dict[Bits, str]:
        """Return the name of each value of a VHDL enumeration. Any other signal has none."""
        variable = self.variables[name]
        if variable.var_type != "Enum" or not variable.enum_type:
            return {}
        return {int(bits, 2): literal for bits, literal in variable.enum_type[1]}

    @cached_property
    def edges(self) -> Ints:
        """The time of each rising edge of the clock."""
        clock = self.signal(self._clock)
        high = clock.values == 1
        return np.asarray(clock.times[1:][high[1:] & ~high[:-1]])


def _flattened(path: str) -> str:
    """Return a path as GHDL names it in converted Verilog: `g(0).a.b` becomes `g_n1_a_b`."""
    numbered = re.sub(r"[\[(](\d+)[\])]", lambda index: f"_n{int(index[1]) + 1}", path)
    return numbered.replace(".", "_").lower()
