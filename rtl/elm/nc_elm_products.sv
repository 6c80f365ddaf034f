// SPDX-License-Identifier: Apache-2.0
// Computes a group's partial sum of each output, one a cycle: activations times output weights.
// With the step activation, an AND gate replaces each multiplier.
`default_nettype none

module nc_elm_products #(
    parameter int NEURONS      = 10,
    parameter int OUTPUTS      = 5,
    parameter int LANES        = 3,
    parameter int RELU         = 1,
    parameter int ACTIVATION_W = 12,
    parameter int WEIGHT_W     = 16,
    parameter int PRODUCT_W    = 28,
    parameter     INIT         = "",

    // Derived; do not set.
    parameter int OUTPUTS_W = nc_pkg::count_w(OUTPUTS),
    parameter int LEVELS    = nc_pkg::index_w(LANES)
) (
    input wire clk,
    input wire rst,

    input  wire nc_elm_pkg::access_t      access,
    output logic [nc_elm_pkg::WORD_W-1:0] rdata,
    input  wire  [         OUTPUTS_W-1:0] outputs,

    /* verilator lint_off UNUSEDSIGNAL */  // only a group's last step matters
    input wire nc_elm_pkg::step_t       adding,
    /* verilator lint_on UNUSEDSIGNAL */
    input wire [LANES*ACTIVATION_W-1:0] activations,

    output nc_elm_pkg::step_t                  next_output,  // 3 cycles before its partial sum
    output logic signed [PRODUCT_W+LEVELS-1:0] partial
);

  nc_elm_pkg::step_t step_q;
  logic [OUTPUTS_W-1:0] left_q;  // outputs, with this one

  always_ff @(posedge clk) begin
    if (adding.valid && adding.last) begin
      left_q <= outputs;
      step_q <= adding;
      step_q.first <= 1'b1;
      step_q.last <= outputs == OUTPUTS_W'(1);
    end else if (step_q.valid) begin
      left_q <= left_q - 1'b1;
      step_q.valid <= !step_q.last;
      step_q.first <= 1'b0;
      step_q.last <= 32'(left_q) == 2;
    end
    if (rst) step_q <= '0;
  end

  logic [ LANES*WEIGHT_W-1:0] weights;
  logic [LANES*PRODUCT_W-1:0] products_q;

  nc_elm_table #(
      .TABLE  (nc_elm_pkg::OUTPUT_WEIGHTS),
      .ROWS   (NEURONS),
      .COLUMNS(OUTPUTS),
      .LANES  (LANES),
      .WIDTH  (WEIGHT_W),
      .INIT   (INIT),
      .NAME   ("output_weights")
  ) u_weights (
      .clk, .rst, .access, .rdata,
      .next      (step_q.valid),
      .last      (step_q.last),
      .last_group(step_q.last_group),
      .tile      (weights)
  );

  generate
  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    wire signed [WEIGHT_W-1:0] weight = weights[lane*WEIGHT_W+:WEIGHT_W];
    wire [ACTIVATION_W-1:0] activation = activations[lane*ACTIVATION_W+:ACTIVATION_W];
    logic signed [PRODUCT_W-1:0] product;

    if (RELU != 0) begin : g_multiply
      // Without `keep`, Yosys 0.69 packs one lane's register into two iCE40 DSPs, and loses it.
      (* keep *) wire signed [PRODUCT_W-1:0] multiplied = weight * $signed({1'b0, activation});
      assign product = multiplied;
    end else begin : g_gate
      assign product = activation ? weight : '0;
    end

    always_ff @(posedge clk) products_q[lane*PRODUCT_W+:PRODUCT_W] <= product;
  end
  endgenerate

  nc_elm_tree #(
      .COUNT(LANES),
      .WIDTH(PRODUCT_W)
  ) u_tree (
      .clk,
      .terms(products_q),
      .sum  (partial)
  );

  nc_delay #(
      .WIDTH (nc_elm_pkg::STEP_W),
      .CYCLES(LEVELS)
  ) u_next_output (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    (step_q),
      .out   (next_output)
  );

endmodule

`default_nettype wire
