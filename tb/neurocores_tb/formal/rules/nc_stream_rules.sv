// SPDX-License-Identifier: Apache-2.0
// A stream that passes through unchanged, a beat for a beat.
`default_nettype none

module nc_stream_rules #(
    parameter int WIDTH    = 8,
    parameter int CAPACITY = 2,
    parameter int LATENCY  = 1
) (
    input  wire              clk,
    input  wire              rst,
    input  wire              in_valid,
    input  wire              in_ready,
    input  wire              in_gated,   // in_ready may stay low, with nothing inside
    input  wire  [WIDTH-1:0] in_data,
    input  wire              out_valid,
    input  wire              out_ready,
    input  wire  [WIDTH-1:0] out_data,
    output logic             full
);

  nc_handshake_rules #(
      .WIDTH(WIDTH)
  ) u_handshake (
      .clk,
      .rst,
      .valid(out_valid),
      .ready(out_ready),
      .data (out_data)
  );

  nc_order_rules #(
      .WIDTH   (WIDTH),
      .CAPACITY(CAPACITY),
      .LATENCY (LATENCY)
  ) u_order (
      .in_count (in_valid && in_ready),
      .in_items (in_data),
      .in_ready (in_ready || in_gated),
      .out_items(out_data),
      .empty    (),
      .*
  );

  always_comb if (!rst) fills_up : cover (full);

endmodule

`default_nettype wire
