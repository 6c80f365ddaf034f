// Drops SHIFT fraction bits of a signed value, rounding to nearest with ties towards plus
// infinity, and saturates the result to OUT_W bits. Combinational.
`default_nettype none

module nc_narrow #(
    parameter int IN_W       = 16,
    parameter int SHIFT      = 0,
    parameter int OUT_W      = 8,
    parameter bit OUT_SIGNED = 1   // 0: the result is unsigned, and a negative value gives zero
) (
    input  wire  signed [ IN_W-1:0] in,
    output logic        [OUT_W-1:0] out
);

  localparam int SIZE_W = OUT_W - int'(OUT_SIGNED);
  localparam int ROUNDED_W = nc_pkg::max(IN_W - SHIFT, SIZE_W) + 1;
  localparam logic [OUT_W-1:0] MOST = {OUT_W{1'b1}} >> OUT_SIGNED;

  // With one fraction bit left, adding one to it rounds.
  wire signed [IN_W:0] doubled = {in, 1'b0};
  wire signed [ROUNDED_W:0] halves = (ROUNDED_W + 1)'(doubled >>> SHIFT);
  wire [ROUNDED_W-1:0] rounded = ROUNDED_W'((halves + (ROUNDED_W + 1)'(1)) >>> 1);

  wire negative = rounded[ROUNDED_W-1];
  wire [ROUNDED_W-1:SIZE_W] excess = rounded[ROUNDED_W-1:SIZE_W];
  wire fits = excess == '0 || (OUT_SIGNED && &excess);

  assign out = fits ? rounded[OUT_W-1:0] : negative ? ~MOST : MOST;

endmodule

`default_nettype wire
