// SPDX-License-Identifier: Apache-2.0
// One template's overlap times another's weight. Latency 1, a product a cycle.
//
// A narrow product is written as a sum of rows, which keeps it in logic: there it takes less time
// than the wires to a DSP block and back.
`default_nettype none

module nc_art1_product #(
    parameter int ONES_W   = 6,
    parameter int WEIGHT_W = 7,

    // Derived; do not set.
    parameter int PRODUCT_W = ONES_W + WEIGHT_W
) (
    input  wire                  clk,
    input  wire  [   ONES_W-1:0] overlap,
    input  wire  [ WEIGHT_W-1:0] weight,
    output logic [PRODUCT_W-1:0] product
);

  localparam int MAX_ROWS = 6;  // that three levels of full adders reduce to two

  generate
  if (ONES_W <= MAX_ROWS) begin : g_logic
    function automatic logic [PRODUCT_W-1:0] sum_of_rows(input logic [ONES_W-1:0] a,
                                                         input logic [WEIGHT_W-1:0] b);
      sum_of_rows = '0;
      for (int i = 0; i < ONES_W; i++) begin
        sum_of_rows = sum_of_rows + ((PRODUCT_W'(b) & {PRODUCT_W{a[i]}}) << i);
      end
    endfunction

    wire [PRODUCT_W-1:0] product_d = sum_of_rows(overlap, weight);

    always_ff @(posedge clk) product <= product_d;
  end else begin : g_dsp
    always_ff @(posedge clk) product <= overlap * weight;
  end
  endgenerate

endmodule

`default_nettype wire
