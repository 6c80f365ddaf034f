// SPDX-License-Identifier: Apache-2.0
// Walks a layer's windows: by line, by column, by block, by pass, and last by the four positions
// that are pooled. A window is valid 4 cycles after `start`, and the next 5 cycles after `take`.
`default_nettype none

module nc_bnn_windows #(
    parameter int LANES  = 4,
    parameter int ADDR_W = 6,  // of a word in the sample buffer or the feature maps
    parameter int ROW_W  = 5
) (
    input wire clk,
    input wire rst,

    /* verilator lint_off UNUSEDSIGNAL */  // each block uses some fields
    input wire nc_bnn_pkg::layer_t layer,
    /* verilator lint_on UNUSEDSIGNAL */
    input wire                     start,

    output logic                valid,
    output nc_bnn_pkg::window_t window,
    output nc_bnn_pkg::place_t  place,
    input  wire                 take
);

  localparam int ADDRESS_W = nc_bnn_pkg::ADDRESS_W;
  localparam int SIDE_W = nc_bnn_pkg::SIDE_W;
  localparam int BLOCK = nc_bnn_pkg::BLOCK;
  localparam int NEURON_W = $clog2(BLOCK);  // in its block
  localparam int BLOCKS_W = nc_bnn_pkg::SIZE_W - NEURON_W;
  localparam int PASSES = nc_pkg::ceil_div(BLOCK, LANES);
  localparam int PASS_W = nc_pkg::index_w(PASSES);

  // The pass of each neuron of a block.
  logic [BLOCK*PASS_W-1:0] passes;
  generate
  for (genvar i = 0; i < BLOCK; i++) begin : g_neuron
    assign passes[i*PASS_W+:PASS_W] = PASS_W'(i / nc_pkg::max(LANES, 1));
  end
  endgenerate

  // Constants of the layer

  logic [SIDE_W-1:0] edge_x_q, edge_y_q, last_x_q, last_y_q;
  logic [ADDR_W-1:0] margin_q, origin_q, x_stride_q, y_stride_q;
  logic [PASS_W-1:0] last_pass_q;

  wire [ADDR_W-1:0] pixel_words = ADDR_W'(layer.pixel_words);
  wire [ADDR_W-1:0] line_words = ADDR_W'(layer.line_words);
  wire [ROW_W-1:0] first_row = ROW_W'(layer.first_row), block_rows = ROW_W'(layer.block_rows);
  wire [NEURON_W-1:0] last_in_block = NEURON_W'(layer.last_neuron);
  wire [SIDE_W-1:0] lost = (layer.pad ? SIDE_W'(1) : SIDE_W'(3)) + SIDE_W'(layer.pool);

  always_ff @(posedge clk) begin
    // The last position from which all that is pooled lies in the map.
    {edge_x_q, edge_y_q} <= {layer.width - lost, layer.height - lost};
    last_x_q <= layer.convolve ? edge_x_q >> layer.pool : '0;
    last_y_q <= layer.convolve ? edge_y_q >> layer.pool : '0;
    margin_q <= layer.pad ? line_words + pixel_words : '0;
    origin_q <= ADDR_W'(layer.source) - margin_q;
    x_stride_q <= pixel_words << layer.pool;
    y_stride_q <= line_words << layer.pool;
    last_pass_q <= passes[last_in_block*PASS_W+:PASS_W];
  end

  // The counters, and what follows from them in up to 3 cycles

  logic [SIDE_W-1:0] x_q, y_q;  // in the output
  logic [BLOCKS_W-1:0] block_q;
  logic [PASS_W-1:0] pass_q;
  logic [1:0] corner_q;  // of the pooled positions: lower, right
  logic [ROW_W-1:0] row_q;
  logic [ADDR_W-1:0] pixel_q, line_q, next_line_q, offset_q, address_q;
  logic [2:0] starting_q;
  logic taken_q, last_corner_q, last_block_q, at_last_x_q, at_last_y_q;
  logic ends_word_q, ends_pixel_q, ends_line_q, ends_layer_q;
  logic top_q, bottom_q, left_q, right_q;

  wire ends_word = last_corner_q && pass_q == (last_block_q ? last_pass_q : PASS_W'(PASSES - 1));

  always_ff @(posedge clk) begin
    {starting_q, taken_q} <= {starting_q[1:0], start, take};
    if (starting_q[2]) valid <= 1'b1;

    if (taken_q) begin
      corner_q <= last_corner_q ? '0 : corner_q + 1'b1;
      if (last_corner_q) pass_q <= ends_word_q || PASSES == 1 ? '0 : pass_q + 1'b1;
      if (ends_word_q) {block_q, row_q} <= {block_q + 1'b1, row_q + block_rows};
      if (ends_pixel_q) {x_q, pixel_q} <= {x_q + 1'b1, pixel_q + x_stride_q};
      if (ends_line_q) {y_q, line_q, pixel_q} <= {y_q + 1'b1, next_line_q, next_line_q};
      if (ends_layer_q) valid <= 1'b0;
    end
    if (start || (taken_q && ends_pixel_q)) {block_q, row_q} <= {BLOCKS_W'(0), first_row};
    if (start || (taken_q && ends_line_q)) x_q <= '0;
    if (start) begin
      {y_q, pass_q, corner_q} <= '0;
      {line_q, pixel_q} <= {2{origin_q}};
    end

    last_corner_q <= !layer.pool || corner_q == '1;
    last_block_q <= block_q == BLOCKS_W'(layer.last_neuron >> NEURON_W);
    {at_last_x_q, at_last_y_q} <= {x_q == last_x_q, y_q == last_y_q};
    ends_word_q <= ends_word;
    ends_pixel_q <= ends_word && last_block_q;
    ends_line_q <= ends_pixel_q && at_last_x_q;
    ends_layer_q <= ends_pixel_q && at_last_x_q && at_last_y_q;

    next_line_q <= line_q + y_stride_q;
    offset_q <= (corner_q[0] ? pixel_words : '0) + (corner_q[1] ? line_words : '0);
    address_q <= pixel_q + offset_q;

    // Pooling drops an odd last line or column, and so never reaches the padding beyond it.
    top_q <= layer.pad && y_q == '0 && !corner_q[1];
    left_q <= layer.pad && x_q == '0 && !corner_q[0];
    bottom_q <= layer.pad && at_last_y_q && (!layer.pool || (corner_q[1] && !edge_y_q[0]));
    right_q <= layer.pad && at_last_x_q && (!layer.pool || (corner_q[0] && !edge_x_q[0]));

    if (rst) {valid, starting_q, taken_q} <= '0;
  end

  assign window = {ADDRESS_W'(address_q), ADDRESS_W'(row_q), top_q, bottom_q, left_q, right_q};
  assign place  = {ends_word_q, ends_layer_q, last_block_q, NEURON_W'(pass_q)};

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  logic [4:0] took_q;

  always @(posedge clk) begin
    took_q <= rst ? '0 : {took_q[3:0], take};
    if (!rst && take)
      assert (valid && took_q == '0)
      else $error("a window was taken before it was worked out");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
