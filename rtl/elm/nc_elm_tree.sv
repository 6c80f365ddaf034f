// SPDX-License-Identifier: Apache-2.0
// The sum of COUNT signed terms. Latency index_w(COUNT), one sum a cycle.
`default_nettype none

module nc_elm_tree #(
    parameter int COUNT = 2,
    parameter int WIDTH = 8,

    // Derived; do not set.
    parameter int LEVELS = nc_pkg::index_w(COUNT)
) (
    input  wire                           clk,
    input  wire         [COUNT*WIDTH-1:0] terms,
    output logic signed [WIDTH+LEVELS-1:0] sum
);

  generate
  for (genvar level = 0; level < LEVELS; level++) begin : g_level
    localparam int IN_W = WIDTH + level;
    localparam int OUT_W = IN_W + 1;
    localparam int INS = nc_pkg::ceil_div(COUNT, 2 ** level);
    localparam int OUTS = nc_pkg::ceil_div(INS, 2);
    localparam int PAIRS_W = 2 * OUTS * IN_W;

    logic [PAIRS_W-1:0] pairs;  // an odd term is paired with zero
    logic [OUTS*OUT_W-1:0] sums_q;

    if (level == 0) begin : g_leaves
      assign pairs = PAIRS_W'(terms);
    end else begin : g_branches
      assign pairs = PAIRS_W'(g_level[level-1].sums_q);
    end

    always_ff @(posedge clk) begin
      for (int i = 0; i < OUTS; i++) begin
        sums_q[i*OUT_W+:OUT_W] <= OUT_W'($signed(pairs[2*i*IN_W+:IN_W]))
            + OUT_W'($signed(pairs[(2*i+1)*IN_W+:IN_W]));
      end
    end
  end
  endgenerate

  assign sum = g_level[LEVELS-1].sums_q;

endmodule

`default_nettype wire
