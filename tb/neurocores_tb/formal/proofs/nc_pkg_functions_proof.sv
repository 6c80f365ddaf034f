// SPDX-License-Identifier: Apache-2.0
// The rounding and saturation of nc_pkg.vhd, for every value and every amount.
`default_nettype none

module nc_pkg_functions_proof #(
    parameter int IN_W     = 16,
    parameter int AMOUNT_W = 3,
    parameter int OUT_W    = 8
) (
    input wire clk,
    input wire signed [IN_W-1:0] value,
    input wire [AMOUNT_W-1:0] amount
);

  wire [IN_W-1:0] rounded;
  wire [OUT_W-1:0] saturated;
  wire tie, clipped_high, clipped_low;

  nc_pkg_functions u_block (.*);

  nc_nearest_rules #(.IN_W(IN_W), .OUT_W(IN_W), .MAX_SHIFT(2 ** AMOUNT_W - 1)) u_rounded (
      .shift({1'b0, amount}), .result(rounded), .clipped_high(), .clipped_low(), .*
  );

  nc_nearest_rules #(.IN_W(IN_W), .OUT_W(OUT_W)) u_saturated (
      .shift(1'b0), .result(saturated), .tie(), .*
  );

  always_ff @(posedge clk) rounds_a_tie : cover (tie && value < 0);

  if (IN_W > OUT_W) begin : g_clips
    always_ff @(posedge clk) clips_high : cover (clipped_high);
    always_ff @(posedge clk) clips_low : cover (clipped_low);
  end

endmodule

`default_nettype wire
