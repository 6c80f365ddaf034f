// SPDX-License-Identifier: Apache-2.0
// Timer: `due` rises CYCLES cycles after `restart`, and stays high until the next restart.
`default_nettype none

module nc_timer #(
    parameter int CYCLES = 2  // at least 2
) (
    input  wire  clk,
    input  wire  restart,
    output logic due
);

  localparam int WAITED_W = nc_pkg::index_w(CYCLES);

  logic [WAITED_W-1:0] waited_q;

  always_ff @(posedge clk) begin
    waited_q <= restart ? '0 : waited_q + 1'b1;
    due      <= !restart && (due || waited_q == WAITED_W'(CYCLES - 2));
  end

endmodule

`default_nettype wire
