// SPDX-License-Identifier: Apache-2.0
// Turns each window into steps, one a cycle, with no gap between the windows of a convolution.
//
// Of bits, a window takes a step for the biases, then one for each word, or two if the layer pads.
// Of bytes, it takes nine for each nine words. These steps read the words, while the lanes take
// the biases or nothing in the first, and the eight bit planes in the others.
`default_nettype none

module nc_bnn_steps #(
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

    input  wire                      valid,
    /* verilator lint_off UNUSEDSIGNAL */  // a small build has shorter addresses
    input  wire nc_bnn_pkg::window_t window,
    /* verilator lint_on UNUSEDSIGNAL */
    input  wire nc_bnn_pkg::place_t  window_place,
    output logic                     take,

    output nc_bnn_pkg::read_t  read,
    output nc_bnn_pkg::step_t  step,
    output nc_bnn_pkg::place_t place,
    output logic               last    // the step is a window's last
);

  localparam int ADDRESS_W = nc_bnn_pkg::ADDRESS_W;
  localparam int GROUP = nc_bnn_pkg::GROUP;
  localparam int PAUSE = nc_bnn_pkg::PAUSE;
  localparam int PAUSE_W = nc_pkg::count_w(PAUSE + LANES);

  nc_bnn_pkg::place_t place_q;
  logic running_q, bias_q, again_q, beyond_q, ends_pixel_q, last_tap_q;
  logic top_q, bottom_q, left_q, right_q, pauses_q, one_word_q, rested_q;
  logic advance_q;  // this step is the last that its word takes
  logic [2:0] x_q, y_q;  // one-hot, in the kernel
  logic [GROUP-1:0] phase_q;  // one-hot, in a group of bytes
  logic [ADDR_W-1:0] words_q;  // left in the pixel, with this one; 2^ADDR_W wraps to zero
  logic [ADDR_W-1:0] address_q, next_line_q;
  logic [ROW_W-1:0] row_q;
  logic [PAUSE_W-1:0] pause_q;

  wire [ADDR_W-1:0] pixel_words = ADDR_W'(layer.pixel_words);
  wire [ADDR_W-1:0] line_words = ADDR_W'(layer.line_words);
  wire bytes = layer.takes_bytes;
  wire ends_group = phase_q[GROUP-1];
  wire next_tap = advance_q && ends_pixel_q;
  wire last_word = next_tap && last_tap_q;
  wire ending = running_q && (bytes ? ends_group && (beyond_q || last_word) : last_word);
  wire free = ending || !running_q;
  wire outside = beyond_q || (top_q && y_q[0]) || (bottom_q && y_q[2]) || (left_q && x_q[0])
      || (right_q && x_q[2]);
  wire update = bias_q || !bytes || ends_group;
  wire more_planes = bytes && !phase_q[0];  // no total takes the count of a group's first step

  assign take = valid && (running_q ? ending && !pauses_q : rested_q);

  always_ff @(posedge clk) begin
    one_word_q <= pixel_words == ADDR_W'(1);
    pauses_q   <= layer.last || !(layer.convolve || bytes);

    // The scores of a pass leave the lanes one by one, before the next pass may replace them.
    pause_q <= running_q ? PAUSE_W'(layer.last ? PAUSE + LANES : PAUSE) : pause_q - 1'b1;
    if (pause_q == PAUSE_W'(2) || start) rested_q <= 1'b1;
    if (running_q) rested_q <= 1'b0;

    running_q <= take || !free;
    bias_q <= free;
    again_q <= !bytes && !bias_q && !advance_q;
    advance_q <= bytes || !layer.pad || (!bias_q && !advance_q);
    phase_q <= {phase_q[GROUP-2:0], ends_group};
    if (bytes ? phase_q[0] : bias_q || advance_q) row_q <= row_q + 1'b1;
    if (bias_q) next_line_q <= address_q + line_words;
    if (advance_q) begin
      address_q <= address_q + 1'b1;
      words_q <= ends_pixel_q ? pixel_words : words_q - 1'b1;
      ends_pixel_q <= ends_pixel_q ? one_word_q : words_q == ADDR_W'(2);
    end
    if (next_tap) begin
      x_q <= {x_q[1:0], x_q[2]};
      last_tap_q <= y_q[2] && x_q[1];
    end
    if (next_tap && x_q[2]) begin
      y_q <= y_q << 1;
      {address_q, next_line_q} <= {next_line_q, next_line_q + line_words};
    end
    if (last_word) beyond_q <= 1'b1;

    if (free) begin
      {address_q, row_q} <= {ADDR_W'(window.address), ROW_W'(window.row)};
      {top_q, bottom_q, left_q, right_q} <= {window.top, window.bottom, window.left, window.right};
      place_q <= window_place;
      {again_q, beyond_q, advance_q, last_tap_q} <= {2'b00, bytes, !layer.convolve};
      {words_q, ends_pixel_q} <= {pixel_words, one_word_q};
      {x_q, y_q, phase_q} <= {3'd1, 3'd1, GROUP'(1)};
    end

    read  <= {outside, again_q, ends_pixel_q, ends_group, ADDRESS_W'(address_q)};
    step  <= {running_q && bias_q, running_q && update, more_planes, ADDRESS_W'(row_q)};
    place <= place_q;
    last  <= ending;

    if (rst) {running_q, last} <= '0;
  end

endmodule

`default_nettype wire
