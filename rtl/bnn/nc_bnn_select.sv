// SPDX-License-Identifier: Apache-2.0
// A pipelined multiplexer with a one-hot select. Each level takes one LUT a bit: the first masks
// and ORs two words, and the others OR four. Latency nc_bnn_pkg::select_cycles(COUNT).
//
// The mask is a gate, and not a register's reset. The flip-flops of an ECP5's tile share one reset,
// so a reset for each word would close most tiles to the registers that must lie by a block RAM.
`default_nettype none

module nc_bnn_select #(
    parameter int COUNT = 4,
    parameter int WIDTH = 8
) (
    input  wire                    clk,
    input  wire  [COUNT*WIDTH-1:0] words,
    input  wire  [      COUNT-1:0] chosen,  // with none, the result is zero
    output logic [      WIDTH-1:0] result
);

  localparam int LEVELS = nc_bnn_pkg::select_cycles(COUNT);

  logic [COUNT*WIDTH-1:0] masked;

  generate
  for (genvar i = 0; i < COUNT; i++) begin : g_word
    assign masked[i*WIDTH+:WIDTH] = words[i*WIDTH+:WIDTH] & {WIDTH{chosen[i]}};
  end
  endgenerate

  generate
  for (genvar level = 0; level < LEVELS; level++) begin : g_level
    localparam int FAN_IN = level == 0 ? 2 : 4;
    localparam int INS = nc_pkg::ceil_div(COUNT, 2 * 4 ** level / FAN_IN);
    localparam int OUTS = nc_pkg::ceil_div(INS, FAN_IN);

    logic [INS*WIDTH-1:0] in;
    logic [OUTS*WIDTH-1:0] out_q;

    if (level == 0) begin : g_leaves
      assign in = masked;
    end else begin : g_branches
      assign in = g_level[level-1].out_q;
    end

    for (genvar i = 0; i < OUTS; i++) begin : g_node
      localparam int TAKEN = INS - FAN_IN * i < FAN_IN ? INS - FAN_IN * i : FAN_IN;

      wire [4*WIDTH-1:0] four = (4 * WIDTH)'(in[FAN_IN*i*WIDTH+:TAKEN*WIDTH]);

      always_ff @(posedge clk) begin
        out_q[i*WIDTH+:WIDTH] <= four[0+:WIDTH] | four[WIDTH+:WIDTH] | four[2*WIDTH+:WIDTH]
            | four[3*WIDTH+:WIDTH];
      end
    end
  end
  endgenerate

  assign result = g_level[LEVELS-1].out_q;

endmodule

`default_nettype wire
