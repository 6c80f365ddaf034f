// SPDX-License-Identifier: Apache-2.0
// Drops SHIFT fraction bits of a signed value, rounding to nearest with ties towards plus
// infinity, and saturates the result to OUT_W bits. Combinational.
`default_nettype none

module nc_narrow #(
    parameter int IN_W       = 16,
    parameter int SHIFT      = 0,
    parameter int OUT_W      = 8,
    parameter bit OUT_SIGNED = 1    // 0: the result is unsigned, and a negative value gives zero
) (
    input  wire  signed [ IN_W-1:0] in,
    output logic        [OUT_W-1:0] out
);

  generate
  if (IN_W < 1 || OUT_W < 1) begin : g_bad_size
    $fatal(1, "nc_narrow: IN_W and OUT_W must be at least 1");
  end
  if (SHIFT < 0) begin : g_bad_shift
    $fatal(1, "nc_narrow: SHIFT must be at least 0");
  end
  endgenerate

  localparam int SIZE_W = OUT_W - int'(OUT_SIGNED);
  localparam int WHOLE_W = nc_pkg::max(IN_W - SHIFT, SIZE_W + 1);
  localparam logic [OUT_W-1:0] MAX = {OUT_W{1'b1}} >> OUT_SIGNED;

  logic [WHOLE_W-1:0] whole;
  logic half;  // the highest bit that is dropped

  wire signed [IN_W:0] doubled = {in, 1'b0};
  assign {whole, half} = (WHOLE_W + 1)'(doubled >>> SHIFT);

  // The range is tested beside the rounding, not after it, so only the kept bits pass an adder.
  wire [OUT_W-1:0] kept = whole[OUT_W-1:0];
  wire [WHOLE_W-1:SIZE_W] excess = whole[WHOLE_W-1:SIZE_W];
  wire negative = whole[WHOLE_W-1];
  wire fits = (excess == '0 || (OUT_SIGNED && &excess)) && !(half && kept == MAX);

  assign out = fits ? kept + OUT_W'(half) : negative ? ~MAX : MAX;

endmodule

`default_nettype wire
