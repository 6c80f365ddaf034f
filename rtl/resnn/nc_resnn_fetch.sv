// SPDX-License-Identifier: Apache-2.0
// Walks through a layer and generates the input beats of nc_idct, one a cycle, from the stored
// words:
//
//   for each neuron, for each group of up to LANES spikes:
//     the group's points, a pass of delays (if any are stored), a pass of weights
//
// Nothing is kept expanded: each pass reads and unpairs its words again.
`default_nettype none

module nc_resnn_fetch #(
    parameter int SYNAPSES = 20,
    parameter int NEURONS  = 12,
    parameter int WORDS    = 512,
    parameter int LANES    = 3,
    parameter int POINT_W  = 5,
    parameter int MEAN_W   = 24,
    parameter     INIT     = "",   // see nc_ram

    // Derived; do not set.
    parameter int SPIKE_W = nc_pkg::index_w(SYNAPSES),
    parameter int INDEX_W = nc_pkg::index_w(WORDS),
    parameter int KIND_W  = nc_resnn_pkg::KIND_W
) (
    input wire clk,
    input wire rst,

    // The entry port of nc_resnn_words.
    input  wire                      entry_write,
    input  wire                      entry_read,
    input  wire  [      INDEX_W-1:0] entry_index,
    input  wire  [nc_pkg::BUS_W-1:0] entry_wdata,
    output logic [nc_pkg::BUS_W-1:0] entry_rdata,

    input wire                       start,
    input wire                       first_layer,  // low: go on from where the last layer ended
    /* verilator lint_off UNUSEDSIGNAL */  // only its shape and codings
    input wire nc_resnn_pkg::layer_t layer,
    /* verilator lint_on UNUSEDSIGNAL */

    // The list of nc_resnn_spikes.
    input  wire  [SPIKE_W-1:0] last_spike,
    output logic               point_read,
    output logic [SPIKE_W-1:0] point_address,
    input  wire  [POINT_W-1:0] point,

    output logic                      out_valid,
    input  wire                       out_ready,
    output logic        [ KIND_W-1:0] out_kind,
    output logic        [POINT_W-1:0] out_point,
    output logic signed [ MEAN_W-1:0] out_value,
    output logic                      out_delays,  // this is a pass of delays
    output logic                      out_last
);

  localparam int BITS_W = nc_resnn_pkg::BITS_W;
  localparam int POINTER_W = INDEX_W + $clog2(nc_pkg::BUS_W);
  localparam int N_W = nc_pkg::count_w(SYNAPSES);
  localparam int COUNT_W = nc_pkg::count_w(NEURONS);
  localparam int LANE_W = nc_pkg::index_w(LANES);
  localparam int WORDS_CYCLES = 3;  // the latency of nc_resnn_words
  localparam int TAG_W = KIND_W + 3;

  logic advance;

  // Walk

  logic running_q;
  logic [KIND_W-1:0] kind_q;
  logic [COUNT_W-1:0] neurons_left_q;
  logic second_q;  // the neuron is the y of its pair
  logic [LANE_W-1:0] lane_q;
  logic final_group_q, delays_q;
  logic [N_W-1:0] coefs_left_q;
  logic [POINTER_W-1:0] pair_start_q, pointer_q;
  logic [BITS_W-1:0] bits_q;  // of the word at the pointer

  wire has_delays = layer.delay_kept != '0;
  wire final_point = point_address == last_spike;
  wire final_neuron = neurons_left_q == COUNT_W'(1);
  wire last = kind_q == nc_resnn_pkg::KIND_COEF && coefs_left_q == N_W'(1);
  wire [POINTER_W-1:0] following = pointer_q + POINTER_W'(bits_q);

  function automatic logic [BITS_W-1:0] word_bits(input logic [BITS_W-2:0] operand_bits);
    word_bits = {operand_bits, 1'b0};
  endfunction

  wire [BITS_W-1:0] weight_mean_bits = word_bits((BITS_W - 1)'(layer.weight_mean_bits));
  wire [BITS_W-1:0] weight_coef_bits = word_bits((BITS_W - 1)'(layer.weight_coef_bits));
  wire [BITS_W-1:0] delay_mean_bits = word_bits((BITS_W - 1)'(layer.delay_mean_bits));
  wire [BITS_W-1:0] delay_coef_bits = word_bits((BITS_W - 1)'(layer.delay_coef_bits));

  always_ff @(posedge clk) begin
    if (start) begin
      running_q      <= 1'b1;
      kind_q         <= nc_resnn_pkg::KIND_POINT;
      neurons_left_q <= COUNT_W'(layer.neurons);
      second_q       <= 1'b0;
      point_address  <= '0;
      lane_q         <= '0;
      if (first_layer) pair_start_q <= '0;
    end else if (running_q && advance) begin
      case (kind_q)
        nc_resnn_pkg::KIND_POINT: begin
          point_address <= final_point ? '0 : point_address + 1'b1;
          lane_q        <= lane_q + 1'b1;
          final_group_q <= final_point;
          delays_q      <= has_delays;
          pointer_q     <= pair_start_q;
          bits_q        <= has_delays ? delay_mean_bits : weight_mean_bits;
          if (final_point || lane_q == LANE_W'(LANES - 1)) kind_q <= nc_resnn_pkg::KIND_MEAN;
        end
        nc_resnn_pkg::KIND_MEAN: begin
          lane_q       <= '0;
          pointer_q    <= following;
          bits_q       <= delays_q ? delay_coef_bits : weight_coef_bits;
          coefs_left_q <= delays_q ? N_W'(layer.delay_kept) : N_W'(layer.weight_kept);
          kind_q       <= nc_resnn_pkg::KIND_COEF;
        end
        default: begin
          pointer_q    <= following;
          coefs_left_q <= coefs_left_q - 1'b1;
          if (last) begin
            delays_q <= 1'b0;
            bits_q   <= weight_mean_bits;
            kind_q   <= delays_q ? nc_resnn_pkg::KIND_MEAN : nc_resnn_pkg::KIND_POINT;
          end
          if (last && !delays_q && final_group_q) begin
            running_q      <= !final_neuron;
            neurons_left_q <= neurons_left_q - 1'b1;
            second_q       <= !second_q;
            if (second_q || final_neuron) pair_start_q <= following;
          end
        end
      endcase
    end
    if (rst) running_q <= 1'b0;
  end

  // Read

  logic word_valid;
  logic [2*MEAN_W-1:0] word;
  logic [TAG_W-1:0] word_tag;
  logic [POINT_W-1:0] word_point;

  assign point_read = advance;

  nc_resnn_words #(
      .WORDS (WORDS),
      .WORD_W(2 * MEAN_W),
      .INIT  (INIT)
  ) u_words (
      .clk, .entry_write, .entry_read, .entry_index, .entry_wdata, .entry_rdata, .word,
      .enable (advance),
      .pointer(pointer_q),
      .bits   (bits_q)
  );

  nc_delay #(
      .WIDTH (1 + TAG_W),
      .CYCLES(WORDS_CYCLES)
  ) u_tag (
      .clk,
      .clear (rst),
      .enable(advance),
      .in    ({running_q, kind_q, last, delays_q, second_q}),
      .out   ({word_valid, word_tag})
  );

  nc_delay #(
      .WIDTH (POINT_W),
      .CYCLES(WORDS_CYCLES - 1)
  ) u_point (
      .clk,
      .clear (1'b0),
      .enable(advance),
      .in    (point),
      .out   (word_point)
  );

  // Unpair

  logic signed [MEAN_W-1:0] x, y;
  logic second;

  nc_unpair #(
      .WIDTH(MEAN_W),
      .TAG_W(TAG_W + POINT_W)
  ) u_unpair (
      .clk, .rst,
      .in_valid (word_valid),
      .in_ready (advance),
      .in_word  (word),
      .in_tag   ({word_tag, word_point}),
      .out_valid, .out_ready,
      .out_x    (x),
      .out_y    (y),
      .out_tag  ({out_kind, out_last, out_delays, second, out_point})
  );

  assign out_value = second ? y : x;

endmodule

`default_nettype wire
