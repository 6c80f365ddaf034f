# SPDX-License-Identifier: Apache-2.0
"""A wrapper that brings a core's ports out on four pins, for parts that have few."""

from collections.abc import Mapping, Sequence

from neurocores_flow.hdl.ports import CorePort

TOP = "few_pins"
FILE = f"{TOP}.sv"


def wrapper(core: str, parameters: Mapping[str, int], ports: Sequence[CorePort]) -> str:
    """Return a module that feeds the core's inputs from a shift register, and its outputs to one.

    So no logic of the core is optimised away, and every port is timed.
    """
    connections, widths = [".clk(clk)"], {"inputs_q": 0, "outputs": 0}
    for port in ports[1:]:
        side = "inputs_q" if port.is_input else "outputs"
        connections.append(f".{port.name}({side}[{widths[side]}+:{port.width}])")
        widths[side] += port.width
    values = ", ".join(f".{name}({value})" for name, value in parameters.items())
    return f"""module {TOP} (input wire clk, serial_in, capture, output logic serial_out);
  logic [{widths["inputs_q"] - 1}:0] inputs_q;
  logic [{widths["outputs"] - 1}:0] outputs, outputs_q;

  always_ff @(posedge clk) begin
    inputs_q <= {{inputs_q, serial_in}};
    {{serial_out, outputs_q}} <= capture ? {{1'b0, outputs}} : {{outputs_q, 1'b0}};
  end

  {core} {f"#({values})" if values else ""} u_core ({", ".join(connections)});
endmodule
"""
