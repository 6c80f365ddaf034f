// SPDX-License-Identifier: Apache-2.0
// Selects the candidate with the greater choice value, overlap / weight; a tie goes to `low`.
// Cross-multiplication makes that exact. Latency 2, a pair a cycle.
//
// A candidate's fields, from the highest bit down: eligible, overlap, weight, payload.
`default_nettype none

module nc_art1_compare #(
    parameter int ONES_W   = 6,
    parameter int WEIGHT_W = 7,
    parameter int WIDTH    = 16
) (
    input  wire              clk,
    input  wire  [WIDTH-1:0] low,
    input  wire  [WIDTH-1:0] high,
    output logic [WIDTH-1:0] winner
);

  localparam int ELIGIBLE = WIDTH - 1;
  localparam int OVERLAP = ELIGIBLE - ONES_W;
  localparam int WEIGHT = OVERLAP - WEIGHT_W;

  logic [ONES_W+WEIGHT_W-1:0] for_low_q, for_high_q;
  logic [WIDTH-1:0] low_q, high_q;

  wire high_wins = high_q[ELIGIBLE] && (!low_q[ELIGIBLE] || for_high_q > for_low_q);

  always_ff @(posedge clk) begin
    for_low_q <= low[OVERLAP+:ONES_W] * high[WEIGHT+:WEIGHT_W];
    for_high_q <= high[OVERLAP+:ONES_W] * low[WEIGHT+:WEIGHT_W];
    {low_q, high_q} <= {low, high};
    winner <= high_wins ? high_q : low_q;
  end

endmodule

`default_nettype wire
