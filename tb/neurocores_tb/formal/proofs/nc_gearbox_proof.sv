// SPDX-License-Identifier: Apache-2.0
// nc_gearbox, with any input at all.
`default_nettype none

module nc_gearbox_proof #(
    parameter int IN_BYTES  = 2,
    parameter int OUT_BYTES = 2
) (
    input wire clk, rst, in_valid, in_last, out_ready,
    input wire [8*IN_BYTES-1:0] in_data
);

  wire in_ready, out_valid, out_last;
  wire [8*OUT_BYTES-1:0] out_data;

  initial assume (rst);

  nc_gearbox u_block (.*);

  nc_recut_rules #(.IN_BYTES(IN_BYTES), .OUT_BYTES(OUT_BYTES)) u_rules (.*);

endmodule

`default_nettype wire
