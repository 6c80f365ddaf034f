// SPDX-License-Identifier: Apache-2.0
// The feature maps. It ORs the activations of a block's windows into a word, which both joins the
// passes and pools, and writes the words of a layer in order. Channels beyond the last are zero.
`default_nettype none

module nc_bnn_maps #(
    parameter int MAP_WORDS = 64,
    parameter int LANES     = 4,

    localparam int BLOCK  = nc_bnn_pkg::BLOCK,
    localparam int ADDR_W = nc_pkg::index_w(MAP_WORDS)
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

  logic [ADDR_W-1:0] read_address, write_address;
  logic [BLOCK-1:0] read_word, read_word_q, arriving, joined_q, last_mask_q, write_word;
  logic [PASSES-1:0] pass_q;  // one-hot, with `fired`
  logic [PASS_W-1:0] ended_pass_q;
  logic [2:0] ends_word_q, ends_layer_q, last_block_q;
  logic ended_q, write;

  wire [PASS_W-1:0] last_channel = PASS_W'(layer.last_neuron);

  for (genvar i = 0; i < BLOCK; i++) begin : g_channel
    localparam int PASS = i / nc_pkg::max(LANES, 1);

    assign arriving[i] = pass_q[PASS] && fired[i-PASS*LANES];
  end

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

    {word, read_word_q} <= {read_word_q, read_word};  // one register by the RAM, and one by its user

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

  nc_ram #(
      .WIDTH(BLOCK),
      .DEPTH(MAP_WORDS)
  ) u_ram (
      .clk, .write, .write_address, .read_address,
      .write_data(write_word),
      .read      (1'b1),
      .read_data (read_word)
  );

endmodule

`default_nettype wire
