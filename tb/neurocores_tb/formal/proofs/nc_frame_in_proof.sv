// SPDX-License-Identifier: Apache-2.0
// nc_frame_in, with frames of any size and a length that may change between them.
`default_nettype none

module nc_frame_in_proof #(
    parameter int BEAT_BYTES = 2,
    parameter int WORD_BYTES = 2,
    parameter int MAX_LENGTH = 4,
    parameter int LENGTHS    = 1
) (
    input wire clk, rst, in_valid, in_last, out_ready,
    input wire [8*BEAT_BYTES-1:0] in_data,
    input wire [LENGTHS * $clog2(MAX_LENGTH + 1) - 1:0] length
);

  localparam int LENGTH_W = $clog2(MAX_LENGTH + 1);

  wire [LENGTH_W-1:0] chosen;
  wire in_ready, out_valid, out_last;
  wire [8*WORD_BYTES-1:0] out_data;
  wire [7:0] out_status;

  initial assume (rst);

  nc_frame_in u_block (.*);

  if (LENGTHS == 1) begin : g_one_length
    assign chosen = length;
  end else begin : g_two_lengths
    // The rules keep `chosen` steady while a frame is inside, so frames of two lengths do not overlap.
    logic [$bits(length)-1:0] length_q;
    logic started_q, odd_q;

    wire odd = started_q ? odd_q : in_data[0];

    assign chosen = odd ? length[0+:LENGTH_W] : length[LENGTH_W+:LENGTH_W];

    always_comb assume (length == length_q);

    always_ff @(posedge clk) begin
      length_q <= length;
      if (in_valid && in_ready) {started_q, odd_q} <= {!in_last, odd};
      if (rst) started_q <= 1'b0;
    end
  end

  nc_framing_rules #(
      .BEAT_BYTES(BEAT_BYTES),
      .WORD_BYTES(WORD_BYTES),
      .MAX_LENGTH(MAX_LENGTH)
  ) u_rules (.length(chosen), .in_gated(1'b0), .*);

endmodule

`default_nettype wire
