// SPDX-License-Identifier: Apache-2.0
// Of the integers from MIN to MAX, `result` is the nearest to value / 2^shift, and of two that
// are as near, the greater. It is said as two bounds, with none of the RTL's rounding and clipping.
`default_nettype none

module nc_nearest_rules #(
    parameter int IN_W       = 16,
    parameter int OUT_W      = 8,
    parameter bit OUT_SIGNED = 1,
    parameter int MAX_SHIFT  = 0
) (
    input  wire                                clk,
    input  wire signed [             IN_W-1:0] value,
    input  wire        [$clog2(MAX_SHIFT+1):0] shift,
    input  wire        [            OUT_W-1:0] result,
    output wire                                tie,
    output wire                                clipped_high,
    output wire                                clipped_low
);

  localparam int WIDE_W = IN_W + OUT_W + MAX_SHIFT + 3;  // nothing below can wrap
  localparam logic signed [WIDE_W-1:0] ONE = 1;
  localparam logic signed [WIDE_W-1:0] MAX = (ONE <<< (OUT_W - OUT_SIGNED)) - ONE;
  localparam logic signed [WIDE_W-1:0] MIN = OUT_SIGNED ? -MAX - ONE : 0;

  wire signed [WIDE_W-1:0] whole = $signed({OUT_SIGNED && result[OUT_W-1], result});
  wire signed [WIDE_W-1:0] half = ONE <<< shift;  // this and the miss count halves of value's unit
  wire signed [WIDE_W-1:0] miss = 2 * (value - (whole <<< shift));

  assign tie          = miss == -half;
  assign clipped_high = miss >= half;
  assign clipped_low  = miss < -half;

  // Clocked only because the engine wants a design with state.
  always_ff @(posedge clk) begin
    not_too_small : assert (!clipped_high || whole == MAX);
    not_too_great : assert (!clipped_low || whole == MIN);
  end

endmodule

`default_nettype wire
