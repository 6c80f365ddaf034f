// SPDX-License-Identifier: Apache-2.0
// nc_frame_in, with frames of any size and a length that may change between them.
`default_nettype none

module nc_frame_in_proof #(
    parameter int BEAT_BYTES = 2,
    parameter int WORD_BYTES = 2,
    parameter int MAX_LENGTH = 4
) (
    input wire clk, rst, in_valid, in_last, out_ready,
    input wire [8*BEAT_BYTES-1:0] in_data,
    input wire [$clog2(MAX_LENGTH + 1) - 1:0] length
);

  wire in_ready, out_valid, out_last;
  wire [8*WORD_BYTES-1:0] out_data;
  wire [7:0] out_status;

  initial assume (rst);

  nc_frame_in u_block (.*);

  nc_framing_rules #(
      .BEAT_BYTES(BEAT_BYTES),
      .WORD_BYTES(WORD_BYTES),
      .MAX_LENGTH(MAX_LENGTH)
  ) u_rules (.in_gated(1'b0), .*);

endmodule

`default_nettype wire
