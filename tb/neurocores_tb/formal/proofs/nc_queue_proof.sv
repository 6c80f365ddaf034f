// SPDX-License-Identifier: Apache-2.0
// nc_queue, with a sender that never has more than DEPTH words inside.
`default_nettype none

module nc_queue_proof #(
    parameter int WIDTH = 8,
    parameter int DEPTH = 4
) (
    input wire clk, rst, in_valid, out_ready,
    input wire [WIDTH-1:0] in_data
);

  wire out_valid, full;
  wire [WIDTH-1:0] out_data;

  initial assume (rst);
  always_comb if (full && in_valid) assume (out_valid && out_ready);

  nc_queue u_block (.*);

  nc_stream_rules #(
      .WIDTH   (WIDTH),
      .CAPACITY(DEPTH),
      .LATENCY (2)
  ) u_rules (.in_ready(1'b1), .in_gated(1'b0), .*);

endmodule

`default_nettype wire
