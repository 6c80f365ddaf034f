// SPDX-License-Identifier: Apache-2.0
// Signed multiplier with one adder. It takes its operands on `enable`, and then a bit of b a cycle.
// So its latency is one enable, if those are more than B_W cycles apart.
`default_nettype none

module nc_serial_mul #(
    parameter int A_W = 18,
    parameter int B_W = 18
) (
    input  wire                       clk,
    input  wire                       enable,
    input  wire  signed [    A_W-1:0] a,
    input  wire  signed [    B_W-1:0] b,
    output logic signed [A_W+B_W-1:0] product
);

  generate
  if (B_W < 2) begin : g_bad_b_w
    $fatal(1, "nc_serial_mul: B_W must be at least 2");
  end
  endgenerate

  localparam int LEFT_W = nc_pkg::count_w(B_W);

  logic signed [A_W-1:0] a_q, high_q;
  logic [B_W-1:0] low_q;  // b leaves at the bottom as the product comes in at the top
  logic [LEFT_W-1:0] left_q;
  logic at_sign_q;  // b's highest bit counts as negative

  wire [A_W:0] term = low_q[0] ? (A_W + 1)'(a_q) ^ {(A_W + 1) {at_sign_q}} : '0;
  wire [A_W:0] sum = (A_W + 1)'(high_q) + term + (A_W + 1)'(low_q[0] && at_sign_q);

  assign product = {high_q, low_q};

  always_ff @(posedge clk) begin
    at_sign_q <= !enable && left_q == LEFT_W'(2);
    if (enable) begin
      {a_q, high_q, low_q, left_q} <= {a, A_W'(0), b, LEFT_W'(B_W)};
    end else if (left_q != '0) begin
      {high_q, low_q} <= {sum, low_q[B_W-1:1]};
      left_q <= left_q - 1'b1;
    end
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (enable && !$isunknown(left_q))
      assert (left_q == '0)
      else $error("new operands before the product is complete");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
