// SPDX-License-Identifier: Apache-2.0
// Makes the 64 bits that all lanes take in a step, and the part of the count that they share.
//
// A bit plane comes from nine words of bytes, each plus 128, and the highest plane is first.
// In a padded layer of bits every word is given twice. Padding is given as zeros and then as ones,
// so that each weight matches once: it counts as a zero, halfway between -1 and +1.
`default_nettype none

module nc_bnn_operands #(
    // Derived; do not set.
    parameter int BLOCK  = nc_bnn_pkg::BLOCK,
    parameter int PAIRS  = nc_bnn_pkg::PAIRS,
    parameter int WORD_W = nc_bnn_pkg::INPUT_WORD_W
) (
    input wire clk,

    /* verilator lint_off UNUSEDSIGNAL */  // each block uses some fields
    input wire nc_bnn_pkg::layer_t layer,
    input wire nc_bnn_pkg::read_t  read,
    /* verilator lint_on UNUSEDSIGNAL */
    input wire [WORD_W-1:0]        sample_word,  // 1 cycle after the step
    input wire [ BLOCK-1:0]        map_word,     // at OPERAND_STAGE - 1

    output logic [              PAIRS-1:0] low,     // at WEIGHT_STAGE - 1: each pair's first bit
    output logic [              PAIRS-1:0] differ,  // and whether its second differs
    output logic [nc_bnn_pkg::COUNT_W-1:0] shared   // 4 cycles later
);

  localparam int PASS_W = nc_bnn_pkg::PASS_W;
  localparam int OPERAND_STAGE = nc_bnn_pkg::OPERAND_STAGE;
  localparam int GATHERED_W = (nc_bnn_pkg::GROUP - 1) * WORD_W;
  localparam int BYTES = nc_bnn_pkg::GROUP * nc_bnn_pkg::INPUT_WORD_BYTES;

  logic outside, again, refund;
  logic [1:0] outside_q, ends_group_q;
  logic [WORD_W-1:0] word_q;  // a block RAM's output comes late, so it passes no logic
  logic [GATHERED_W-1:0] gathered_q;  // the words before `word`, the oldest lowest
  logic [8*BYTES-1:0] planes_q;
  logic [BYTES-1:0] plane;
  logic [BLOCK-1:0] operand_q;
  logic [PASS_W-1:0] spare_q;

  generate
  for (genvar i = 0; i < BYTES; i++) begin : g_byte
    assign plane[i] = planes_q[8*i+7];
  end
  endgenerate

  nc_delay #(
      .WIDTH (2),
      .CYCLES(OPERAND_STAGE - 1)
  ) u_padding (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    ({read.outside, read.again}),
      .out   ({outside, again})
  );

  // Unused channels are zeros that match their weights. Padding's ones do not, which is made good.
  nc_delay #(
      .CYCLES(OPERAND_STAGE + nc_bnn_pkg::COUNT_CYCLES - 2)
  ) u_refund (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    (read.outside && read.again && read.ends_pixel),
      .out   (refund)
  );

  wire [WORD_W-1:0] word = word_q & {WORD_W{!outside_q[1]}};
  wire [WORD_W-1:0] sample_bits = outside ? {WORD_W{again}} : gathered_q[0+:WORD_W];
  wire [PAIRS-1:0] pairs_differ = operand_q[0+:PAIRS] ^ operand_q[PAIRS+:PAIRS];

  always_ff @(posedge clk) begin
    outside_q <= {outside_q[0], read.outside};
    ends_group_q <= {ends_group_q[0], read.ends_group};
    word_q <= sample_word;
    gathered_q <= {word, gathered_q[GATHERED_W-1:WORD_W]};
    planes_q <= ends_group_q[1] ? {word, gathered_q} ^ {BYTES{8'h80}}
                                : (planes_q << 1) & {BYTES{8'hFE}};

    if (layer.takes_bytes) operand_q <= BLOCK'(plane);
    else if (layer.first) operand_q <= BLOCK'(sample_bits);
    else operand_q <= outside ? {BLOCK{again}} : map_word;

    {low, differ} <= {operand_q[0+:PAIRS], pairs_differ};
    spare_q <= refund ? layer.spare : '0;
  end

  nc_bnn_count #(
      .SUM_W(nc_bnn_pkg::COUNT_W)
  ) u_equal_pairs (
      .clk,
      .bits  (~pairs_differ),
      .addend(spare_q),
      .sum   (shared)
  );

endmodule

`default_nettype wire
