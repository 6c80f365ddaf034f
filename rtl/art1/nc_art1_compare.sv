// SPDX-License-Identifier: Apache-2.0
// Selects the candidate with the greater choice value, overlap / weight; a tie goes to `low`.
// Cross-multiplication makes that exact. Latency 2, a pair a cycle.
//
// A score's fields, from the highest bit down: eligible, overlap, weight. A payload comes a cycle
// after its score. With LATE it also leaves a cycle after, so that the comparison drives few bits.
`default_nettype none

module nc_art1_compare #(
    parameter int ONES_W    = 6,
    parameter int WEIGHT_W  = 7,
    parameter int PAYLOAD_W = 16,
    parameter int LATE      = 1,

    // Derived; do not set.
    parameter int SCORE_W = 1 + ONES_W + WEIGHT_W
) (
    input  wire                  clk,
    input  wire  [  SCORE_W-1:0] low,
    input  wire  [  SCORE_W-1:0] high,
    input  wire  [PAYLOAD_W-1:0] low_payload,
    input  wire  [PAYLOAD_W-1:0] high_payload,
    output logic [  SCORE_W-1:0] winner,
    output logic [PAYLOAD_W-1:0] winner_payload
);

  localparam int ELIGIBLE = SCORE_W - 1;

  logic [ONES_W+WEIGHT_W-1:0] for_low_q, for_high_q;
  logic [SCORE_W-1:0] low_q, high_q;

  nc_art1_product #(
      .ONES_W  (ONES_W),
      .WEIGHT_W(WEIGHT_W)
  ) u_for_low (
      .clk,
      .overlap(low[WEIGHT_W+:ONES_W]),
      .weight (high[0+:WEIGHT_W]),
      .product(for_low_q)
  );

  nc_art1_product #(
      .ONES_W  (ONES_W),
      .WEIGHT_W(WEIGHT_W)
  ) u_for_high (
      .clk,
      .overlap(high[WEIGHT_W+:ONES_W]),
      .weight (low[0+:WEIGHT_W]),
      .product(for_high_q)
  );

  wire high_wins = high_q[ELIGIBLE] && (!low_q[ELIGIBLE] || for_high_q > for_low_q);

  always_ff @(posedge clk) begin
    {low_q, high_q} <= {low, high};
    winner <= high_wins ? high_q : low_q;
  end

  generate
  if (LATE != 0) begin : g_late
    logic [PAYLOAD_W-1:0] low_payload_q, high_payload_q;
    logic high_won_q;

    always_ff @(posedge clk) begin
      {high_won_q, low_payload_q, high_payload_q} <= {high_wins, low_payload, high_payload};
      winner_payload <= high_won_q ? high_payload_q : low_payload_q;
    end
  end else begin : g_with_score
    always_ff @(posedge clk) winner_payload <= high_wins ? high_payload : low_payload;
  end
  endgenerate

endmodule

`default_nettype wire
