// SPDX-License-Identifier: Apache-2.0
// Turns a layer's spike counts into the next layer's input times: origin + slope * min(count, cap),
// or silence for a count of zero. A neuron each advance, which is every third cycle.
`default_nettype none

module nc_resnn_relay #(
    parameter int NEURONS = 12,
    parameter int COUNT_W = 16,
    parameter int SERIAL  = 0,   // 1: a serial multiplier, and so an advance in COUNT_W + 2 cycles

    // Derived; do not set.
    parameter int NEURON_W = nc_pkg::index_w(NEURONS),
    parameter int TIME_W   = nc_resnn_pkg::TIME_W,
    parameter int STEP_W   = nc_resnn_pkg::STEP_W
) (
    input wire clk,
    input wire rst,

    input wire                       start,
    input wire        [NEURON_W-1:0] first_neuron,
    input wire        [NEURON_W-1:0] last_neuron,
    input wire        [  TIME_W-1:0] origin,        // ms, UQ8.8
    input wire signed [  TIME_W-1:0] slope,         // ms a spike, Q8.8
    input wire        [  STEP_W-1:0] cap,

    output logic [NEURON_W-1:0] neuron,
    input  wire  [ COUNT_W-1:0] count,   // of that neuron, two cycles later

    output logic              out_valid,
    output logic [TIME_W-1:0] out_time,
    output logic              out_last
);

  localparam int MUL_CYCLES = nc_pkg::mul_cycles(SERIAL);
  localparam int OFFSET_W = TIME_W + COUNT_W + 1;
  localparam int SUM_W = OFFSET_W + 1;
  localparam logic [TIME_W-1:0] LATEST = nc_resnn_pkg::SILENT - 1'b1;

  logic advance, reading_q;
  logic [COUNT_W-1:0] capped_q;
  logic signed [TIME_W-1:0] slope_q;  // a copy that the placer can put beside the DSP
  logic signed [OFFSET_W-1:0] offset;
  logic offset_valid, offset_last, offset_silent;

  wire at_last = reading_q && neuron == last_neuron;
  wire signed [SUM_W-1:0] sum = SUM_W'(offset) + $signed(SUM_W'(origin));

  // The wait between advances covers the read latency of `count`.
  nc_timer #(
      .CYCLES(SERIAL != 0 ? COUNT_W + 2 : 3)
  ) u_timer (
      .clk,
      .restart(rst || start || advance),
      .due    (advance)
  );

  always_ff @(posedge clk) begin
    slope_q <= slope;
    if (advance) begin
      if (reading_q) neuron <= neuron + 1'b1;
      reading_q <= reading_q && !at_last;
      capped_q  <= STEP_W'(count) < cap ? count : COUNT_W'(cap);
    end
    if (start) {neuron, reading_q} <= {first_neuron, 1'b1};

    out_valid <= advance && offset_valid;
    out_last  <= advance && offset_last;
    if (offset_silent) out_time <= nc_resnn_pkg::SILENT;
    else if (sum < 0) out_time <= '0;
    else out_time <= sum > $signed(SUM_W'(LATEST)) ? LATEST : sum[TIME_W-1:0];

    if (rst) {reading_q, out_valid, out_last} <= '0;
  end

  nc_mul #(
      .A_W   (TIME_W),
      .B_W   (COUNT_W + 1),
      .SERIAL(SERIAL)
  ) u_offset (
      .clk,
      .enable (advance),
      .a      (slope_q),
      .b      ({1'b0, capped_q}),
      .product(offset)
  );

  nc_delay #(
      .WIDTH (3),
      .CYCLES(1 + MUL_CYCLES)
  ) u_tag (
      .clk,
      .clear (rst),
      .enable(advance),
      .in    ({reading_q, at_last, count == '0}),
      .out   ({offset_valid, offset_last, offset_silent})
  );

endmodule

`default_nettype wire
