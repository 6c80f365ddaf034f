// SPDX-License-Identifier: Apache-2.0
// The feature maps. It ORs the activations of a block's windows into a word, which both joins the
// passes and pools, and writes the words of a layer in order. Channels beyond the last are zero.
//
// A block RAM's output comes too late to pass the multiplexer that joins several into a deep
// memory. So the maps are up to four banks of a power of two words, each with its own register.
`default_nettype none

module nc_bnn_maps #(
    parameter int MAP_WORDS = 64,
    parameter int LANES     = 4,

    // Derived; do not set.
    parameter int BLOCK  = nc_bnn_pkg::BLOCK,
    parameter int ADDR_W = nc_pkg::index_w(MAP_WORDS)
) (
    input wire clk,
    input wire rst,

    /* verilator lint_off UNUSEDSIGNAL */  // each block uses some fields
    input wire nc_bnn_pkg::layer_t layer,
    /* verilator lint_on UNUSEDSIGNAL */
    input wire                     start,

    input  wire  [ADDR_W-1:0] address,  // with the step
    output logic [ BLOCK-1:0] word,     // at OPERAND_STAGE - 1

    input wire                     ended,  // at TOTAL_STAGE - 1 of a window's last step
    input wire nc_bnn_pkg::place_t place,  // with it
    input wire [LANES-1:0]         fired,  // 2 cycles later

    output logic done  // pulse: the layer's last word is being written
);

  localparam int PASS_W = nc_bnn_pkg::PASS_W;
  localparam int PASSES = nc_pkg::ceil_div(BLOCK, LANES);
  localparam int MIN_OFFSET_W = 9;  // a block RAM at its widest has 512 words
  localparam int OFFSET_W = nc_pkg::max(ADDR_W - 2, MIN_OFFSET_W);
  localparam int BANK_WORDS = 2 ** OFFSET_W;
  localparam int BANKS = nc_pkg::ceil_div(MAP_WORDS, BANK_WORDS);

  logic [ADDR_W-1:0] read_address, write_address;
  logic [BLOCK-1:0] arriving, joined_q, last_mask_q, write_word;
  logic [BANKS*BLOCK-1:0] bank_words, bank_words_q;
  logic [1:0] read_bank_q, word_bank_q;  // with `bank_words`, and with `bank_words_q`
  logic [PASSES-1:0] pass_q;  // one-hot, with `fired`
  logic [PASS_W-1:0] ended_pass_q;
  logic [2:0] ends_word_q, ends_layer_q, last_block_q;
  logic ended_q, write;

  wire [PASS_W-1:0] last_channel = PASS_W'(layer.last_neuron);

  generate
  for (genvar i = 0; i < BLOCK; i++) begin : g_channel
    localparam int PASS = i / nc_pkg::max(LANES, 1);

    assign arriving[i] = pass_q[PASS] && fired[i-PASS*LANES];
  end
  endgenerate

  always_ff @(posedge clk) begin
    {ended_q, ended_pass_q} <= {ended, place.pass};
    pass_q <= ended_q ? PASSES'(1) << ended_pass_q : '0;
    ends_word_q <= {ends_word_q[1:0], ended && place.ends_word};
    {done, ends_layer_q} <= {ends_layer_q, ended && place.ends_layer};
    last_block_q <= {last_block_q[1:0], place.last_block};

    joined_q <= start || ends_word_q[2] ? '0 : joined_q | arriving;
    last_mask_q <= ~({{(BLOCK - 1) {1'b1}}, 1'b0} << last_channel);
    write <= ends_word_q[2] && !layer.last;
    write_word <= last_block_q[2] ? joined_q & last_mask_q : joined_q;
    if (write) write_address <= write_address + 1'b1;
    if (start) write_address <= ADDR_W'(layer.target);

    {word_bank_q, read_bank_q} <= {read_bank_q, 2'(read_address >> OFFSET_W)};
    bank_words_q <= bank_words;
    word <= bank_words_q[0+:BLOCK];
    for (int i = 1; i < BANKS; i++) if (word_bank_q == 2'(i)) word <= bank_words_q[i*BLOCK+:BLOCK];

    if (rst) {ends_word_q, ends_layer_q, write, done} <= '0;
  end

  nc_delay #(
      .WIDTH (ADDR_W),
      .CYCLES(nc_bnn_pkg::MAP_STAGE)
  ) u_address (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    (address),
      .out   (read_address)
  );

  generate
  for (genvar i = 0; i < BANKS; i++) begin : g_bank
    localparam int DEPTH = i < BANKS - 1 ? BANK_WORDS : MAP_WORDS - i * BANK_WORDS;
    localparam int DEPTH_W = nc_pkg::index_w(DEPTH);

    nc_ram #(
        .WIDTH(BLOCK),
        .DEPTH(DEPTH)
    ) u_ram (
        .clk,
        .write        (write && 2'(write_address >> OFFSET_W) == 2'(i)),
        .write_address(DEPTH_W'(write_address)),
        .write_data   (write_word),
        .read         (1'b1),
        .read_address (DEPTH_W'(read_address)),
        .read_data    (bank_words[i*BLOCK+:BLOCK])
    );
  end
  endgenerate

endmodule

`default_nettype wire
