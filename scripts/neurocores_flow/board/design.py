# SPDX-License-Identifier: Apache-2.0
"""A board's whole design: a power-on reset, the serial link, and a core that holds its model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from neurocores.build import CoreBuild
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.rtl import RTL_DIR
from neurocores_flow.board.board_file import Board
from neurocores_flow.export import Export, Options, hdl
from neurocores_flow.hdl.ports import CorePort, ports
from neurocores_tb.env.sources import source_files

TOP = "board"

_CORE = "model"
LINK_DATA_W = 8
_COUNTER_W = 4  # the smallest; the host reads no counter


@dataclass(frozen=True, eq=False)
class BoardDesign:
    estimator: CoreEstimator[Any]
    board: Board
    parameters: Mapping[str, int]  # the user's, which override the model's

    @cached_property
    def core(self) -> Export:
        if self.parameters.get("DATA_W", LINK_DATA_W) != LINK_DATA_W:
            raise InputError(f"the UART carries bytes, so DATA_W is {LINK_DATA_W} on a board")
        parameters = {"DATA_W": LINK_DATA_W, "COUNTER_W": _COUNTER_W, **self.parameters}
        return Export(_CORE, self.estimator, Options(parameters=parameters))

    @property
    def build(self) -> CoreBuild:
        return self.core.build

    @cached_property
    def sources(self) -> dict[str, str]:
        """Return the text of each Verilog source by its path, in the order of compilation."""
        link = source_files(RTL_DIR, ["system/nc_link.core"])
        files = {f"rtl/{path.name}": path.read_text(encoding="utf-8") for path in link}
        core = hdl.sources(self.core)
        if self.core.is_vhdl:
            core = {f"rtl/{_CORE}.v": hdl.single_file(self.core, core)}
        return files | core | {f"rtl/{TOP}.sv": _top(self.board)}

    @property
    def init_files(self) -> dict[str, str]:
        """Return the files that the sources read. Converted VHDL has them built in."""
        return {} if self.core.is_vhdl else {each.path: each.text for each in self.core.init_files}


def _top(board: Board) -> str:
    def on_link(port: CorePort) -> str:
        return port.name.replace("s_axil", "m_axil") if port.on_bus else f"core_{port.name}"

    inner = ports(LINK_DATA_W)[1:]
    high = [port for port in board.pins.by_port if port.startswith("high")]
    outputs = ", ".join(["tx", *high])
    wires = [f"  wire [{port.width - 1}:0] {on_link(port)};" for port in inner]
    wires += [f"  assign {port} = 1'b1;" for port in high]
    connections = [f"      .{port.name}({on_link(port)})" for port in inner]
    return _TOP.format(
        top=TOP,
        core=_CORE,
        outputs=outputs,
        wires="\n".join(wires),
        divisor=board.divisor,
        clock_khz=round(board.clock_hz / 1000),
        connections=",\n".join(connections),
    )


_TOP = """\
// SPDX-License-Identifier: Apache-2.0
// A core behind a UART. neurocores wrote this file.
`default_nettype none

module {top} (
    input  wire clk, rx,
    output wire {outputs}
);

  // A reset of 256 cycles, since an iCE40's block RAM cannot be read at once after power-up.
  logic [8:0] age_q = '0;
  wire rst = !age_q[8];

  always @(posedge clk) if (rst) age_q <= age_q + 1'b1;

{wires}

  nc_link #(.DIVISOR({divisor}), .CLOCK_KHZ({clock_khz})) u_link (.*);

  {core} u_model (
      .clk,
{connections}
  );

endmodule

`default_nettype wire
"""
