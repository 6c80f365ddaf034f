// SPDX-License-Identifier: Apache-2.0
// nc_narrow, for every input.
`default_nettype none

module nc_narrow_proof #(
    parameter int IN_W       = 16,
    parameter int SHIFT      = 0,
    parameter int OUT_W      = 8,
    parameter bit OUT_SIGNED = 1
) (
    input wire clk,
    input wire signed [IN_W-1:0] in
);

  localparam bit CLIPS = IN_W - SHIFT > OUT_W;

  wire [OUT_W-1:0] out;
  wire tie, clipped_high, clipped_low;

  nc_narrow u_block (.*);

  nc_nearest_rules #(
      .IN_W(IN_W), .OUT_W(OUT_W), .OUT_SIGNED(OUT_SIGNED), .MAX_SHIFT(SHIFT)
  ) u_rules (.value(in), .shift(SHIFT), .result(out), .*);

  always_ff @(posedge clk) stays_in_range : cover (in != 0 && !clipped_high && !clipped_low);

  if (SHIFT > 0) begin : g_rounds
    always_ff @(posedge clk) rounds_a_tie : cover (tie);
  end

  if (CLIPS) begin : g_clips
    always_ff @(posedge clk) clips_high : cover (clipped_high);
    always_ff @(posedge clk) clips_low : cover (clipped_low);
  end

endmodule

`default_nettype wire
