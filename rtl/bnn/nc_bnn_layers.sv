// SPDX-License-Identifier: Apache-2.0
// The table of layers. For each sample it fetches one layer after another, and starts each once
// the one before has left the pipeline. A sample with an error runs no layer.
// A layer that is empty, or starts beyond the memories, ends its sample with "no model".
`default_nettype none

module nc_bnn_layers #(
    parameter int LAYERS      = 4,
    parameter int INPUT_WORDS = 64,
    parameter int MAP_WORDS   = 64,
    parameter int ROWS        = 32,
    parameter int ADDR_W      = 6,   // of a word in the sample buffer or the feature maps
    parameter     INIT        = "",

    // Derived; do not set.
    parameter int INDEX_W = nc_pkg::index_w(LAYERS),
    parameter int WORD_W  = nc_bnn_pkg::WORD_W,
    parameter int SIZE_W  = nc_bnn_pkg::SIZE_W
) (
    input wire clk,
    input wire rst,

    input wire [INDEX_W-1:0] last_layer,
    input wire [ SIZE_W-1:0] last_output,
    input wire               binary_input,

    /* verilator lint_off UNUSEDSIGNAL */  // the rest is for the weights
    input  wire nc_bnn_pkg::access_t access,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [WORD_W-1:0]        word,    // the word read, after 2 cycles

    input  wire  held,      // a sample waits
    input  wire  bad,       // it has an error
    output logic begun,     // pulse: it is taken up
    output logic used,      // pulse: it is needed no more
    input  wire  reported,  // pulse: its result has left

    output nc_bnn_pkg::layer_t layer,
    output logic               start,    // pulse: `layer` has been stable for 2 cycles
    output logic               refused,  // pulse, in place of `start`: the layer cannot run
    input  wire                done      // pulse
);

  localparam int ADDRESS_W = nc_bnn_pkg::ADDRESS_W;
  localparam int MAP_ADDR_W = nc_pkg::index_w(MAP_WORDS);
  localparam int SIDE_W = nc_bnn_pkg::SIDE_W;
  localparam int PASS_W = nc_bnn_pkg::PASS_W;
  localparam int ENTRY_WORDS = 4;
  localparam int TABLE_W = $clog2(ENTRY_WORDS * LAYERS);

  logic busy_q, first_q, last_q, takes_bytes_q, convolve_q, pad_q, pool_q, runs_q;
  // Between fetches these address word 0 of the next layer, which hides a cycle of the latency.
  logic [INDEX_W-1:0] index_q;
  logic [1:0] column_q;
  logic [WORD_W-1:0] table_word;
  logic [6:0] fetch_q;  // bit i: word i + 1 is being read, and word i - 1 has come
  logic [SIDE_W-1:0] height_q, width_q;
  logic [PASS_W-1:0] spare_q;
  logic [SIZE_W-1:0] neurons_q, last_neuron_q;
  logic [ADDRESS_W-1:0] pixel_words_q, block_rows_q, first_row_q;  // whole, as they are checked
  logic [ADDR_W-1:0] line_words_q;
  logic [MAP_ADDR_W-1:0] source_q, target_q;
  logic [ADDRESS_W-1:0] last_word_q, last_weight_row_q;  // a size of zero wraps to the largest
  logic large_enough_q;

  wire [TABLE_W-1:0] bus_address = access.column[TABLE_W-1:0];
  wire [ADDRESS_W-1:0] low = word[0+:ADDRESS_W], high = word[SIZE_W+:ADDRESS_W];

  wire fetch = (begun && !bad) || (done && !last_q);
  wire [SIDE_W-1:0] min_side = (pad_q ? SIDE_W'(1) : SIDE_W'(3)) + SIDE_W'(pool_q);

  nc_ram #(
      .WIDTH(WORD_W),
      .DEPTH(ENTRY_WORDS * LAYERS),
      .INIT (INIT),
      .NAME ("layers")
  ) u_table (
      .clk,
      .write        (access.layers && access.write),
      .write_address(bus_address),
      .write_data   (access.wdata),
      .read         (1'b1),
      .read_address (access.layers ? bus_address : TABLE_W'({index_q, column_q})),
      .read_data    (table_word)
  );

  always_ff @(posedge clk) begin
    begun <= held && !busy_q;
    if (held) busy_q <= 1'b1;
    if (reported) busy_q <= 1'b0;
    used <= (begun && bad) || ((done || refused) && first_q);

    word <= table_word;  // a block RAM's output comes late
    fetch_q <= {fetch_q[5:0], fetch};
    {start, refused} <= {fetch_q[6] && runs_q, fetch_q[6] && !runs_q};
    column_q <= {fetch_q[0] || fetch_q[1], fetch || fetch_q[1]};
    if (start) index_q <= index_q + 1'b1;
    if (!busy_q) index_q <= '0;
    if (done) {first_q, source_q} <= {1'b0, target_q};
    if (begun) {first_q, source_q} <= {1'b1, MAP_ADDR_W'(0)};
    if (fetch_q[0]) {last_q, takes_bytes_q} <= {index_q == last_layer, first_q && !binary_input};

    // The last layer is always dense, with a neuron for each score.
    if (fetch_q[1]) begin
      {width_q, height_q} <= word[0+:2*SIDE_W];
      {pool_q, pad_q, convolve_q} <= word[SIZE_W] && !last_q ? word[SIZE_W+:3] : '0;
      spare_q <= word[24+:PASS_W];
    end
    if (fetch_q[2]) {line_words_q, pixel_words_q} <= {ADDR_W'(high), low};
    if (fetch_q[3]) {block_rows_q, neurons_q} <= {high, word[0+:SIZE_W]};
    if (fetch_q[4]) begin
      {target_q, first_row_q} <= {MAP_ADDR_W'(high), low};
      last_neuron_q <= last_q ? last_output : neurons_q - 1'b1;
    end

    {last_word_q, last_weight_row_q} <= {pixel_words_q - 1'b1, block_rows_q - ADDRESS_W'(2)};
    large_enough_q <= !convolve_q || (height_q >= min_side && width_q >= min_side);
    runs_q <= (first_q ? 32'(last_word_q) < INPUT_WORDS : 32'(last_word_q) < MAP_WORDS)
        && 32'(last_weight_row_q) < ROWS - 1 && 32'(first_row_q) < ROWS
        && (last_q || neurons_q != '0) && large_enough_q;

    if (rst) {begun, busy_q, used, start, refused, fetch_q} <= '0;
  end

  assign layer = {
    first_q, last_q, takes_bytes_q, convolve_q, pad_q, pool_q, height_q, width_q, spare_q,
    pixel_words_q, ADDRESS_W'(line_words_q), last_neuron_q, block_rows_q, first_row_q,
    ADDRESS_W'(source_q), ADDRESS_W'(target_q)
  };

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && (done || reported))
      assert (busy_q && fetch_q == '0)
      else $error("a layer or a result ended that had not started");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
