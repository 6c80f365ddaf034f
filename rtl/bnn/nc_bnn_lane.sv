// SPDX-License-Identifier: Apache-2.0
// One neuron at a time: its weights, the count of a word's matching bits, and its total.
//
// Bits are counted in pairs, which halves the adder tree. Let dx and dw say whether a pair's two
// inputs differ, and its two weights. Let g be the first bit's match if dx = dw, and else dx. Then
// the pair has 2 g + dw - dx matches. All lanes share the sum of dx, and the bias has that of dw.
`default_nettype none

module nc_bnn_lane #(
    parameter int LANE  = 0,
    parameter int DEPTH = 32,
    parameter int SUM_W = 16,
    parameter     INIT  = "",

    // Derived; do not set.
    parameter int PAIRS   = nc_bnn_pkg::PAIRS,
    parameter int COUNT_W = nc_bnn_pkg::COUNT_W
) (
    input wire clk,

    // At WEIGHT_STAGE - 3. Each half of the weights has its own RAM, a bus word wide.
    input wire [nc_pkg::index_w(DEPTH)-1:0] address,
    input wire [                       1:0] write,
    input wire [                 PAIRS-1:0] wdata,

    // At WEIGHT_STAGE.
    output logic [2*PAIRS-1:0] weights,
    input  wire  [  PAIRS-1:0] low,
    input  wire  [  PAIRS-1:0] differ,
    input  wire                is_bias,

    input wire [COUNT_W-1:0] shared,       // at TOTAL_STAGE - 3
    input wire               more_planes,  // at TOTAL_STAGE - 2
    input wire               update,       // at TOTAL_STAGE - 1
    input wire               restart,      // likewise: the total becomes the bias

    output logic [SUM_W-1:0] total  // modulo 2^SUM_W, which holds it at the window's end
);

  localparam int PART_W = COUNT_W + 8;

  generate
  for (genvar half = 0; half < 2; half++) begin : g_half
    localparam int RAM = 2 * LANE + half;
    localparam logic [23:0] DIGITS = 24'('h303030 + RAM / 100 * 65536 + RAM / 10 % 10 * 256 + RAM % 10);

    logic [PAIRS-1:0] word, word_q;

    nc_ram #(
        .WIDTH(PAIRS),
        .DEPTH(DEPTH),
        .INIT (INIT),
        .NAME ({"weights", DIGITS})
    ) u_ram (
        .clk,
        .write        (write[half]),
        .write_address(address),
        .write_data   (wdata),
        .read         (1'b1),
        .read_address (address),
        .read_data    (word)
    );

    // A block RAM's output comes late, and the lane may lie far from it: each has its register.
    // Neither has a reset or an enable, so that the placer is free to put it in any tile.
    always_ff @(posedge clk) begin
      word_q <= word;
      weights[half*PAIRS+:PAIRS] <= word_q;
    end
  end
  endgenerate

  logic [COUNT_W-2:0] half_count;
  logic odd_q;
  logic [PART_W-2:0] planes_q;  // the higher planes' counts, by their place values
  logic [PART_W-1:0] part_q;  // a word's count, or that of all eight planes
  logic [SUM_W-1:0] bias_q;

  wire [PAIRS-1:0] unlike = differ ^ weights[0+:PAIRS] ^ weights[PAIRS+:PAIRS];
  wire [PAIRS-1:0] g = (unlike & differ) | (~unlike & ~(low ^ weights[0+:PAIRS]));
  wire [PART_W-1:0] part = {planes_q, 1'b0} + PART_W'({half_count, odd_q});

  nc_bnn_count #(
      .SUM_W(COUNT_W - 1)
  ) u_count (
      .clk,
      .bits  (g),
      .addend(shared[COUNT_W-1:1]),
      .sum   (half_count)
  );

  always_ff @(posedge clk) begin
    if (is_bias) bias_q <= weights[0+:SUM_W];
    odd_q <= shared[0];
    planes_q <= part[PART_W-2:0] & {(PART_W - 1) {more_planes}};  // no reset: see nc_bnn_select
    part_q <= part;
    if (update) total <= restart ? bias_q : total + SUM_W'({part_q, 1'b0});
  end

endmodule

`default_nettype wire
