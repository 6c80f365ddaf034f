// SPDX-License-Identifier: Apache-2.0
// Keeps the best candidate of a pass so far; a tie goes to the earlier one. Latency 2, a candidate
// a cycle. Candidates have the fields, and the order, that nc_art1_compare gives them.
//
// A comparison takes two cycles, so a candidate arrives before it is known whether the previous one
// has become the best. It is compared with both, and the right answer is picked a cycle later.
`default_nettype none

module nc_art1_running #(
    parameter int ONES_W   = 6,
    parameter int WEIGHT_W = 7,
    parameter int WIDTH    = 16
) (
    input  wire              clk,
    input  wire              rst,
    input  wire              valid,
    input  wire              last,       // of its pass
    input  wire  [WIDTH-1:0] candidate,
    output logic [WIDTH-1:0] best
);

  localparam int ELIGIBLE = WIDTH - 1;
  localparam int OVERLAP = ELIGIBLE - ONES_W;
  localparam int WEIGHT = OVERLAP - WEIGHT_W;

  logic [WIDTH-1:0] candidate_q;
  logic [1:0] greater;  // candidate_q beats its rival. 0: the old best; 1: the candidate before it
  logic mid_pass_q, first_q, eligible_q, replaced_q;

  generate
  for (genvar i = 0; i < 2; i++) begin : g_rival
    logic [ONES_W+WEIGHT_W-1:0] for_rival_q, for_candidate_q;

    wire [ONES_W-1:0] overlap = i == 0 ? best[OVERLAP+:ONES_W] : candidate_q[OVERLAP+:ONES_W];
    wire [WEIGHT_W-1:0] weight = i == 0 ? best[WEIGHT+:WEIGHT_W] : candidate_q[WEIGHT+:WEIGHT_W];

    nc_art1_product #(
        .ONES_W  (ONES_W),
        .WEIGHT_W(WEIGHT_W)
    ) u_for_rival (
        .clk,
        .overlap(overlap),
        .weight (candidate[WEIGHT+:WEIGHT_W]),
        .product(for_rival_q)
    );

    nc_art1_product #(
        .ONES_W  (ONES_W),
        .WEIGHT_W(WEIGHT_W)
    ) u_for_candidate (
        .clk,
        .overlap(candidate[OVERLAP+:ONES_W]),
        .weight (weight),
        .product(for_candidate_q)
    );

    assign greater[i] = for_candidate_q > for_rival_q;
  end
  endgenerate

  wire replace = first_q || (eligible_q && (!best[ELIGIBLE] || greater[replaced_q]));

  always_ff @(posedge clk) begin
    candidate_q <= candidate;
    first_q <= valid && !mid_pass_q;
    eligible_q <= valid && candidate[ELIGIBLE];
    replaced_q <= replace;
    if (replace) best <= candidate_q;
    if (valid) mid_pass_q <= !last;
    if (rst) mid_pass_q <= 1'b0;
  end

endmodule

`default_nettype wire
