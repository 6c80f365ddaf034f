// Divides by a constant, as when an address is spread over banks. Latency 2, a value a cycle.
// It needs no multiplier, and a power of two is only wiring.
`default_nettype none

module nc_divide #(
    parameter int WIDTH      = 8,     // of the value; with the bits of DIVISOR - 1, at most 30
    parameter int DIVISOR    = 3,
    parameter int QUOTIENT_W = WIDTH, // bits above these are dropped

    localparam int REMAINDER_W = nc_pkg::index_w(DIVISOR)
) (
    input  wire                    clk,
    input  wire  [      WIDTH-1:0] value,
    output logic [ QUOTIENT_W-1:0] quotient,
    output logic [REMAINDER_W-1:0] remainder
);

  // With this many fraction bits, the rounded-up reciprocal gives every quotient exactly.
  localparam int FRAC = WIDTH + REMAINDER_W;
  localparam int RECIPROCAL = ((1 << FRAC) + DIVISOR - 1) / DIVISOR;
  localparam int PRODUCT_W = WIDTH + FRAC;

  function automatic logic [PRODUCT_W-1:0] times(input logic [WIDTH-1:0] x, input int factor);
    times = '0;
    for (int i = 0; i <= FRAC; i++) if (factor[i]) times = times + (PRODUCT_W'(x) << i);
  endfunction

  logic [WIDTH-1:0] quotient_q;
  logic [REMAINDER_W-1:0] low_q;

  wire [WIDTH-1:0] whole = WIDTH'(times(value, RECIPROCAL) >> FRAC);
  wire [REMAINDER_W-1:0] taken = REMAINDER_W'(times(quotient_q, DIVISOR));

  always_ff @(posedge clk) begin
    quotient_q <= whole;
    low_q      <= REMAINDER_W'(value);
    quotient   <= QUOTIENT_W'(quotient_q);
    remainder  <= low_q - taken;
  end

endmodule

`default_nettype wire
