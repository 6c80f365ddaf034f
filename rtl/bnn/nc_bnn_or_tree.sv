// SPDX-License-Identifier: Apache-2.0
// ORs COUNT words, four at a time. If all but one are zero it is a multiplexer, at half the cost.
// Latency nc_bnn_pkg::or_cycles(COUNT).
`default_nettype none

module nc_bnn_or_tree #(
    parameter int COUNT = 4,
    parameter int WIDTH = 8
) (
    input  wire                    clk,
    input  wire  [COUNT*WIDTH-1:0] words,
    output logic [      WIDTH-1:0] result
);

  localparam int LEVELS = nc_bnn_pkg::or_cycles(COUNT);

  for (genvar level = 0; level < LEVELS; level++) begin : g_level
    localparam int INS = nc_pkg::ceil_div(COUNT, 4 ** level);
    localparam int OUTS = nc_pkg::ceil_div(INS, 4);

    logic [INS*WIDTH-1:0] in;
    logic [OUTS*WIDTH-1:0] out_q;

    if (level == 0) begin : g_leaves
      assign in = words;
    end else begin : g_branches
      assign in = g_level[level-1].out_q;
    end

    for (genvar i = 0; i < OUTS; i++) begin : g_node
      localparam int TAKEN = INS - 4 * i < 4 ? INS - 4 * i : 4;

      wire [4*WIDTH-1:0] four = (4 * WIDTH)'(in[4*i*WIDTH+:TAKEN*WIDTH]);

      always_ff @(posedge clk) begin
        out_q[i*WIDTH+:WIDTH] <= four[0+:WIDTH] | four[WIDTH+:WIDTH] | four[2*WIDTH+:WIDTH]
            | four[3*WIDTH+:WIDTH];
      end
    end
  end

  assign result = g_level[LEVELS-1].out_q;

endmodule

`default_nettype wire
