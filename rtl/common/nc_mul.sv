// SPDX-License-Identifier: Apache-2.0
// Signed multiplier. Latency mul_cycles(SERIAL) enabled cycles, one product a cycle.
//
// An operand too wide for a DSP block is cut in two, so that the first stage holds one multiply
// and the second at most two additions.
`default_nettype none

module nc_mul #(
    parameter int A_W    = 18,
    parameter int B_W    = 18,
    parameter int SERIAL = 0    // 1: use nc_serial_mul
) (
    input  wire                       clk,
    input  wire                       enable,
    input  wire  signed [    A_W-1:0] a,
    input  wire  signed [    B_W-1:0] b,
    output logic signed [A_W+B_W-1:0] product
);

  generate
  if (A_W < 1 || B_W < 1) begin : g_bad_size
    $fatal(1, "nc_mul: A_W and B_W must be at least 1");
  end
  endgenerate

  generate
  if (SERIAL != 0) begin : g_serial
    nc_serial_mul #(
        .A_W(A_W),
        .B_W(B_W)
    ) u_serial (
        .clk, .enable, .a, .b, .product
    );
  end else begin : g_parallel
    localparam int DSP_W = 18;
    localparam int PRODUCT_W = A_W + B_W;

    // The unsigned low part of each operand. It is empty, and costs nothing, in one that fits.
    localparam int A_LOW_W = A_W > DSP_W ? DSP_W - 1 : 0;
    localparam int B_LOW_W = B_W > DSP_W ? DSP_W - 1 : 0;
    localparam int A_HIGH_W = A_W - A_LOW_W;
    localparam int B_HIGH_W = B_W - B_LOW_W;

    wire signed [A_HIGH_W-1:0] a_high = a[A_W-1:A_LOW_W];
    wire signed [B_HIGH_W-1:0] b_high = b[B_W-1:B_LOW_W];
    wire signed [A_LOW_W:0] a_low = {1'b0, {A_LOW_W{1'b1}}} & a[A_LOW_W:0];
    wire signed [B_LOW_W:0] b_low = {1'b0, {B_LOW_W{1'b1}}} & b[B_LOW_W:0];

    // Without `keep`, Yosys 0.69's ice40_dsp crashes on a 16-bit product with two registers in a row.
    (* keep *) logic signed [A_HIGH_W+B_HIGH_W-1:0] high_high_q;
    logic signed [ A_HIGH_W+B_LOW_W-1:0] high_low_q;
    logic signed [ A_LOW_W+B_HIGH_W-1:0] low_high_q;
    logic        [    A_LOW_W+B_LOW_W:0] low_low_q;

    always_ff @(posedge clk) begin
      if (enable) begin
        high_high_q <= a_high * b_high;
        high_low_q <= a_high * b_low;
        low_high_q <= a_low * b_high;
        low_low_q <= a_low * b_low;
        // The outer two parts do not overlap, so they need no adder.
        product <= ((PRODUCT_W'(high_high_q) << (A_LOW_W + B_LOW_W)) | PRODUCT_W'(low_low_q))
            + (PRODUCT_W'(high_low_q) << A_LOW_W) + (PRODUCT_W'(low_high_q) << B_LOW_W);
      end
    end
  end
  endgenerate

endmodule

`default_nettype wire
