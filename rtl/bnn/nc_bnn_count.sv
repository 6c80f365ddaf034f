// SPDX-License-Identifier: Apache-2.0
// Counts the ones in 32 bits, and adds a number. Latency 5, and 1 for the number.
//
// Each level adds the counts of the level before in pairs, with one more of the bits as the carry
// into each, so that every cell is a full adder. The first levels work on all counts at once.
`default_nettype none

module nc_bnn_count #(
    parameter int SUM_W = 6
) (
    input  wire              clk,
    input  wire  [     31:0] bits,
    input  wire  [      5:0] addend,
    output logic [SUM_W-1:0] sum
);

  // Bit i of `ones`, `twos` and `fours` is a digit of count i. `rest` is not yet counted.
  logic [7:0] ones1_q, twos1_q, rest1_q;
  logic [3:0] ones2_q, twos2_q, fours2_q, rest2_q;
  logic [3:0] low3_q, high3_q;
  logic [1:0] rest3_q;
  logic [4:0] count4_q;
  logic rest4_q;

  wire [7:0] a = bits[0+:8], b = bits[8+:8], c = bits[16+:8];
  wire [3:0] ones_differ = ones1_q[3:0] ^ ones1_q[7:4], twos_differ = twos1_q[3:0] ^ twos1_q[7:4];
  wire [3:0] carry = (ones_differ & rest1_q[3:0]) | (~ones_differ & ones1_q[3:0]);

  always_ff @(posedge clk) begin
    ones1_q <= a ^ b ^ c;
    twos1_q <= (a & b) | (a & c) | (b & c);
    rest1_q <= bits[24+:8];

    ones2_q <= ones_differ ^ rest1_q[3:0];
    twos2_q <= twos_differ ^ carry;
    fours2_q <= (twos_differ & carry) | (~twos_differ & twos1_q[3:0]);
    rest2_q <= rest1_q[7:4];

    low3_q <= {1'b0, fours2_q[0], twos2_q[0], ones2_q[0]}
        + {1'b0, fours2_q[1], twos2_q[1], ones2_q[1]} + 4'(rest2_q[0]);
    high3_q <= {1'b0, fours2_q[2], twos2_q[2], ones2_q[2]}
        + {1'b0, fours2_q[3], twos2_q[3], ones2_q[3]} + 4'(rest2_q[1]);
    rest3_q <= rest2_q[3:2];

    count4_q <= 5'(low3_q) + 5'(high3_q) + 5'(rest3_q[0]);
    rest4_q <= rest3_q[1];

    sum <= SUM_W'(count4_q) + SUM_W'(addend) + SUM_W'(rest4_q);
  end

endmodule

`default_nettype wire
