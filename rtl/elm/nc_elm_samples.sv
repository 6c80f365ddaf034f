// SPDX-License-Identifier: Apache-2.0
// Two sample buffers: one fills, a feature a cycle, while the other is read, TAPS features a cycle.
// Read latency 1. A feature is saturated to INPUT_W bits on its way in.
`default_nettype none

module nc_elm_samples #(
    parameter int INPUTS  = 5,
    parameter int TAPS    = 2,
    parameter int INPUT_W = 12,

    // Derived; do not set.
    parameter int ADDR_W = nc_pkg::index_w(nc_pkg::ceil_div(INPUTS, TAPS))
) (
    input wire clk,
    input wire rst,

    input  wire                              in_valid,
    output logic                             in_ready,
    input  wire  [nc_elm_pkg::FEATURE_W-1:0] in_feature,
    input  wire                              in_last,
    input  wire  [ nc_elm_pkg::ERRORS_W-1:0] in_errors,   // valid with in_last

    output logic                            held,      // a whole sample can be read
    output logic [nc_elm_pkg::ERRORS_W-1:0] errors,
    input  wire  [             ADDR_W-1:0] address,    // counted in TAPS features
    output logic [        TAPS*INPUT_W-1:0] features,
    input  wire                             scanned    // pulse: this cycle's read is the last
);

  localparam int ERRORS_W = nc_elm_pkg::ERRORS_W;

  logic [1:0] full_q;
  logic [1:0][ERRORS_W-1:0] errors_q;
  logic write_side_q, read_side_q;
  logic [ADDR_W-1:0] address_q;
  logic [TAPS-1:0] tap_q;  // one-hot
  logic [INPUT_W-1:0] feature;

  wire take = in_valid && in_ready;

  assign in_ready = !full_q[write_side_q];
  assign held = full_q[read_side_q];
  assign errors = errors_q[read_side_q];

  nc_narrow #(
      .IN_W (nc_elm_pkg::FEATURE_W),
      .OUT_W(INPUT_W)
  ) u_saturate (
      .in (in_feature),
      .out(feature)
  );

  generate
  for (genvar tap = 0; tap < TAPS; tap++) begin : g_tap
    nc_ram #(
        .WIDTH(INPUT_W),
        .DEPTH(2 << ADDR_W)
    ) u_ram (
        .clk,
        .write        (take && tap_q[tap]),
        .write_address({write_side_q, address_q}),
        .write_data   (feature),
        .read         (1'b1),
        .read_address ({read_side_q, address}),
        .read_data    (features[tap*INPUT_W+:INPUT_W])
    );
  end
  endgenerate

  always_ff @(posedge clk) begin
    if (take) begin
      tap_q <= (tap_q << 1) | (tap_q >> (TAPS - 1));
      if (tap_q[TAPS-1]) address_q <= address_q + 1'b1;
    end
    if (take && in_last) begin
      full_q[write_side_q] <= 1'b1;
      errors_q[write_side_q] <= in_errors;
      write_side_q <= !write_side_q;
    end
    if (scanned) begin
      full_q[read_side_q] <= 1'b0;
      read_side_q <= !read_side_q;
    end
    if (rst || (take && in_last)) begin
      tap_q     <= 1;
      address_q <= '0;
    end
    if (rst) begin
      full_q <= '0;
      {write_side_q, read_side_q} <= '0;
    end
  end

endmodule

`default_nettype wire
