// SPDX-License-Identifier: Apache-2.0
// From a layer's input times to the current and the count of each of its neurons, in order, by
// the forward transform:
//
//   spectrum (kernels, dct) -> products (words, unpair) -> gain -> units
`default_nettype none

module nc_resnn_forward #(
    parameter int SYNAPSES    = 20,
    parameter int ROWS        = 1,
    parameter int ROW_LENGTH  = 20,
    parameter int NEURONS     = 12,
    parameter int WORDS       = 512,
    parameter int TABLE_DEPTH = 32,
    parameter int LANES       = 3,
    parameter int UNITS       = 1,
    parameter int COEF_W      = 8,
    parameter int BASIS_FRAC  = 12,
    parameter     INIT        = "",   // see nc_ram

    // Derived; do not set.
    parameter int BUS_W    = nc_pkg::BUS_W,
    parameter int TABLE_W  = nc_pkg::index_w(TABLE_DEPTH),
    parameter int NEURON_W = nc_pkg::index_w(NEURONS),
    parameter int TRACE_W  = nc_resnn_pkg::NARROW_CURRENT_W
) (
    input wire clk,
    input wire rst,

    /* verilator lint_off UNUSEDSIGNAL */  // not all of the memories are here
    input  wire nc_resnn_pkg::access_t access,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [BUS_W-1:0]           words_rdata,
    output logic [BUS_W-1:0]           cosine_rdata,
    output logic [BUS_W-1:0]           bias_rdata,

    input wire                            time_valid,
    input wire [nc_resnn_pkg::TIME_W-1:0] time_data,
    input wire                            time_last,

    input wire                       active,       // the layer is loaded, and its sample good so far
    input wire                       complete,     // all its times have come
    input wire                       first_layer,
    input wire [NEURON_W-1:0]        first_neuron,
    input wire [ TABLE_W-1:0]        table_base,
    input wire nc_resnn_pkg::layer_t layer,

    input wire [      nc_pkg::count_w(ROWS)-1:0] rows,
    input wire [nc_pkg::count_w(ROW_LENGTH)-1:0] columns,

    output logic                                    current_valid,
    output logic [                     TRACE_W-1:0] current,        // Q10.14, before the clamp
    output logic                                    count_valid,
    output logic [nc_resnn_pkg::NARROW_COUNT_W-1:0] count
);

  localparam int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC;
  localparam int INDEX_W = nc_pkg::index_w(WORDS);
  localparam int TOTAL_W = nc_resnn_pkg::total_w(SYNAPSES, COEF_W);

  wire [nc_resnn_pkg::MEMORIES-1:0] write = access.write, select = access.select;

  logic clear_q, transformed, total_valid, level_valid;
  logic [COSINE_W-1:0] cosine;
  logic [nc_pkg::index_w(SYNAPSES)-1:0] address;
  logic [nc_resnn_pkg::SPECTRUM_W-1:0] spectrum;
  logic [TOTAL_W-1:0] total;
  logic signed [nc_resnn_pkg::LEVEL_W-1:0] level;

  wire [TRACE_W-1:0] wide_level = TRACE_W'(level);

  always_ff @(posedge clk) begin
    clear_q <= rst || !active;
    cosine_rdata <= BUS_W'(cosine);
    // Times 200, from I / 100 in Q3.13, with adders that no tool will put in a DSP.
    current <= (wide_level << 7) + (wide_level << 6) + (wide_level << 3);
    current_valid <= level_valid && !rst;
  end

  nc_resnn_spectrum #(
      .SYNAPSES   (SYNAPSES),
      .ROWS       (ROWS),
      .ROW_LENGTH (ROW_LENGTH),
      .TABLE_DEPTH(TABLE_DEPTH),
      .LANES      (LANES),
      .BASIS_FRAC (BASIS_FRAC),
      .INIT       (INIT)
  ) u_spectrum (
      .clk, .rst, .layer, .rows, .columns, .table_base, .time_valid, .time_data, .time_last,
      .complete, .address, .spectrum,
      .cosine_write  (write[nc_resnn_pkg::MEM_COSINE]),
      .cosine_read   (select[nc_resnn_pkg::MEM_COSINE]),
      .cosine_address(TABLE_W'(access.offset)),
      .cosine_wdata  (COSINE_W'(access.wdata)),
      .cosine_rdata  (cosine),
      .clear         (clear_q),
      .done          (transformed)
  );

  nc_resnn_products #(
      .SYNAPSES  (SYNAPSES),
      .ROWS      (ROWS),
      .ROW_LENGTH(ROW_LENGTH),
      .NEURONS   (NEURONS),
      .WORDS     (WORDS),
      .COEF_W    (COEF_W),
      .INIT      (INIT)
  ) u_products (
      .clk, .rst, .first_layer, .layer, .rows, .columns, .address, .spectrum,
      .entry_write(write[nc_resnn_pkg::MEM_WORDS]),
      .entry_read (select[nc_resnn_pkg::MEM_WORDS]),
      .entry_index(INDEX_W'(access.offset)),
      .entry_wdata(access.wdata),
      .entry_rdata(words_rdata),
      .start      (transformed),
      .out_valid  (total_valid),
      .out_total  (total)
  );

  nc_resnn_gain #(
      .NEURONS(NEURONS),
      .TOTAL_W(TOTAL_W),
      .INIT   (INIT)
  ) u_gain (
      .clk, .rst, .first_neuron,
      .bias_write  (write[nc_resnn_pkg::MEM_BIAS]),
      .bias_read   (select[nc_resnn_pkg::MEM_BIAS]),
      .bias_address(NEURON_W'(access.offset)),
      .bias_wdata  (access.wdata),
      .bias        (bias_rdata),
      .start       (transformed),
      .shift       (layer.shift[3:0]),
      .gain        (layer.gain[14:0]),
      .in_valid    (total_valid),
      .in_total    (total),
      .out_valid   (level_valid),
      .out_current (level)
  );

  nc_resnn_units #(
      .NEURONS(NEURONS),
      .UNITS  (UNITS)
  ) u_units (
      .clk, .rst, .layer,
      .start     (transformed),
      .in_valid  (level_valid),
      .in_current(level),
      .out_valid (count_valid),
      .out_count (count)
  );

endmodule

`default_nettype wire
