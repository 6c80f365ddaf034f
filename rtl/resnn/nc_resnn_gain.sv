// SPDX-License-Identifier: Apache-2.0
// From each neuron's total to its current: it adds the bias, and applies the coefficient scale as
// a shift and a gain. Latency 8, a neuron a cycle.
//
//   total -> (bias) -> biased -> shifted -> level -> (multiply) -> current
`default_nettype none

module nc_resnn_gain #(
    parameter int NEURONS = 12,
    parameter int TOTAL_W = 29,
    parameter     INIT    = "",  // see nc_ram

    // Derived; do not set.
    parameter int NEURON_W = nc_pkg::index_w(NEURONS),
    parameter int BIAS_W   = nc_pkg::BUS_W,
    parameter int LEVEL_W  = nc_resnn_pkg::LEVEL_W
) (
    input wire clk,
    input wire rst,

    // The biases, while no layer runs. A read takes two cycles.
    input  wire                        bias_write,
    input  wire                        bias_read,
    input  wire         [NEURON_W-1:0] bias_address,
    input  wire         [  BIAS_W-1:0] bias_wdata,
    output logic signed [  BIAS_W-1:0] bias,

    input wire                start,
    input wire [NEURON_W-1:0] first_neuron,
    input wire [         3:0] shift,
    input wire [        14:0] gain,          // UQ3.12

    input wire               in_valid,
    input wire [TOTAL_W-1:0] in_total,  // signed, in the bias's unit

    output logic               out_valid,
    output logic [LEVEL_W-1:0] out_current  // I / 100, Q3.13
);

  localparam int GAIN_FRAC = 12;
  localparam int BIASED_W = nc_pkg::max(TOTAL_W, BIAS_W) + 1;

  logic [NEURON_W-1:0] neuron_q;
  logic [BIAS_W-1:0] read_bias;
  logic signed [TOTAL_W-1:0] waiting_q, total_q;
  logic signed [BIASED_W-1:0] biased_q;
  logic signed [BIASED_W:0] shifted_q;  // with one fraction bit, to round by
  logic [LEVEL_W-1:0] level, level_q, current;
  logic signed [2*LEVEL_W-1:0] product;

  nc_ram #(
      .WIDTH(BIAS_W),
      .DEPTH(NEURONS),
      .INIT (INIT),
      .NAME ("bias")
  ) u_biases (
      .clk,
      .write        (bias_write),
      .write_address(bias_address),
      .write_data   (bias_wdata),
      .read         (1'b1),
      .read_address (bias_read ? bias_address : neuron_q),
      .read_data    (read_bias)
  );

  always_ff @(posedge clk) begin
    if (in_valid) neuron_q <= neuron_q + 1'b1;
    if (start) neuron_q <= first_neuron;

    {waiting_q, total_q, bias} <= {in_total, waiting_q, read_bias};
    biased_q <= BIASED_W'(total_q) + BIASED_W'(bias);
    shifted_q <= $signed({biased_q, 1'b0}) >>> shift;
    level_q <= level;
    out_current <= current;
  end

  nc_narrow #(
      .IN_W (BIASED_W + 1),
      .SHIFT(1),
      .OUT_W(LEVEL_W)
  ) u_level (
      .in (shifted_q),
      .out(level)
  );

  nc_mul #(
      .A_W(LEVEL_W),
      .B_W(LEVEL_W)
  ) u_product (
      .clk, .product,
      .enable(1'b1),
      .a     (level_q),
      .b     ({1'b0, gain})
  );

  nc_narrow #(
      .IN_W (2 * LEVEL_W),
      .SHIFT(GAIN_FRAC),
      .OUT_W(LEVEL_W)
  ) u_current (
      .in (product),
      .out(current)
  );

  nc_delay #(
      .CYCLES(6 + nc_pkg::mul_cycles(0))
  ) u_valid (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    (in_valid),
      .out   (out_valid)
  );

endmodule

`default_nettype wire
