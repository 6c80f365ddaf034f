// SPDX-License-Identifier: Apache-2.0
// nc_skid, with any input at all: the sender need not even hold its offer.
`default_nettype none

module nc_skid_proof #(
    parameter int WIDTH = 8
) (
    input wire clk, rst, in_valid, out_ready,
    input wire [WIDTH-1:0] in_data
);

  wire in_ready, out_valid;
  wire [WIDTH-1:0] out_data;

  initial assume (rst);

  nc_skid u_block (.*);

  nc_stream_rules #(
      .WIDTH   (WIDTH),
      .CAPACITY(2),
      .LATENCY (1)
  ) u_rules (.in_gated(1'b0), .full(), .*);

endmodule

`default_nettype wire
