// SPDX-License-Identifier: Apache-2.0
// From a layer's input times to the summed current of each of its neurons, in order:
//
//   spikes -> fetch (words, unpair) -> idct -> gather -> synapse
`default_nettype none

module nc_resnn_currents #(
    parameter int SYNAPSES    = 20,
    parameter int ROWS        = 1,
    parameter int ROW_LENGTH  = 20,
    parameter int NEURONS     = 12,
    parameter int WORDS       = 512,
    parameter int TABLE_DEPTH = 32,
    parameter int LANES       = 3,
    parameter int COEF_W      = 18,
    parameter int MEAN_FRAC   = 6,
    parameter int BASIS_FRAC  = 17,
    parameter int SCALE_FRAC  = 20,
    parameter int SERIAL      = 0,
    parameter     INIT        = "",   // see nc_ram

    // Derived; do not set.
    parameter int BUS_W   = nc_pkg::BUS_W,
    parameter int TABLE_W = nc_pkg::index_w(TABLE_DEPTH),
    parameter int TIME_W  = nc_resnn_pkg::TIME_W
) (
    input wire clk,
    input wire rst,

    /* verilator lint_off UNUSEDSIGNAL */  // not all of the memories are here
    input  wire nc_resnn_pkg::access_t access,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [BUS_W-1:0]           words_rdata,
    output logic [BUS_W-1:0]           cosine_rdata,     // of the columns or of the rows
    output logic [BUS_W-1:0]           basis_sum_rdata,

    input wire              time_valid,
    input wire              time_rows,   // of a sample, which may be an image
    input wire [TIME_W-1:0] time_data,
    input wire              time_last,

    input wire                       start,        // after the last time
    input wire                       first_layer,
    input wire [TABLE_W-1:0]         table_base,
    input wire nc_resnn_pkg::layer_t layer,

    input wire [      nc_pkg::count_w(ROWS)-1:0] rows,
    input wire [nc_pkg::count_w(ROW_LENGTH)-1:0] columns,

    output logic                                      out_valid,
    input  wire                                       out_ready,
    output logic signed [nc_resnn_pkg::CURRENT_W-1:0] out_current  // Q18.14
);

  localparam int SPIKE_W = nc_pkg::index_w(SYNAPSES);
  localparam int ROW_W = nc_pkg::index_w(ROWS);
  localparam int COLUMN_W = nc_pkg::index_w(ROW_LENGTH);
  localparam int POINT_W = $clog2(ROWS) + COLUMN_W;
  localparam int ACCESS_W = nc_pkg::max(TABLE_W, ROW_W);
  localparam int INDEX_W = nc_pkg::index_w(WORDS);
  localparam int MEAN_W = COEF_W + MEAN_FRAC;
  localparam int VALUE_W = nc_resnn_pkg::VALUE_W;
  localparam int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC;
  localparam int BASIS_W = nc_resnn_pkg::BASIS_INT + BASIS_FRAC;
  localparam int SCALE_W = nc_resnn_pkg::SCALE_INT + SCALE_FRAC;

  wire [nc_resnn_pkg::MEMORIES-1:0] write = access.write, select = access.select;
  wire row_tables = select[nc_resnn_pkg::MEM_ROW_COSINE] || select[nc_resnn_pkg::MEM_ROW_SUM];

  logic [SPIKE_W-1:0] last_spike, point_address, time_address;
  logic [POINT_W-1:0] point;
  logic [COLUMN_W-1:0] last_column_q;  // settles while the rest of the descriptor loads
  logic point_read, time_read;
  logic [TIME_W-1:0] spike_time;

  always_ff @(posedge clk) last_column_q <= COLUMN_W'(columns - 1'b1);

  nc_resnn_spikes #(
      .SYNAPSES(SYNAPSES),
      .COLUMN_W(COLUMN_W),
      .POINT_W (POINT_W)
  ) u_spikes (
      .clk, .rst, .last_spike, .point_read, .point_address, .point, .time_read, .time_address,
      .spike_time,
      .last_column(last_column_q),
      .in_valid   (time_valid),
      .in_rows    (time_rows),
      .in_time    (time_data),
      .in_last    (time_last)
  );

  logic coef_valid, coef_ready, coef_delays, coef_last;
  logic [nc_resnn_pkg::KIND_W-1:0] coef_kind;
  logic [POINT_W-1:0] coef_point;
  logic signed [MEAN_W-1:0] coef_value;

  nc_resnn_fetch #(
      .SYNAPSES(SYNAPSES),
      .NEURONS (NEURONS),
      .WORDS   (WORDS),
      .LANES   (LANES),
      .POINT_W (POINT_W),
      .MEAN_W  (MEAN_W),
      .INIT    (INIT)
  ) u_fetch (
      .clk, .rst, .start, .first_layer, .layer, .last_spike, .point_read, .point_address, .point,
      .entry_write(write[nc_resnn_pkg::MEM_WORDS]),
      .entry_read (select[nc_resnn_pkg::MEM_WORDS]),
      .entry_index(INDEX_W'(access.offset)),
      .entry_wdata(access.wdata),
      .entry_rdata(words_rdata),
      .out_valid  (coef_valid),
      .out_ready  (coef_ready),
      .out_kind   (coef_kind),
      .out_point  (coef_point),
      .out_value  (coef_value),
      .out_delays (coef_delays),
      .out_last   (coef_last)
  );

  logic restored_valid, restored_ready, restored_last;
  logic signed [VALUE_W-1:0] restored_value;
  logic [COSINE_W-1:0] cosine;
  logic [BASIS_W-1:0] basis_sum;

  // A block RAM's output comes too late in the cycle for the bus's multiplexer.
  always_ff @(posedge clk) begin
    cosine_rdata    <= BUS_W'(cosine);
    basis_sum_rdata <= BUS_W'(basis_sum);
  end

  nc_idct #(
      .SYNAPSES   (ROW_LENGTH),
      .ROWS       (ROWS),
      .LANES      (LANES),
      .COEF_W     (COEF_W),
      .MEAN_FRAC  (MEAN_FRAC),
      .BASIS_FRAC (BASIS_FRAC),
      .SCALE_FRAC (SCALE_FRAC),
      .TABLE_DEPTH(TABLE_DEPTH),
      .SERIAL     (SERIAL),
      .INIT       (INIT)
  ) u_idct (
      .clk, .rst,
      .synapses       (columns),
      .table_base,
      .dc_basis       (COSINE_W'(layer.dc_basis)),
      .rows,
      .row_dc_basis   (COSINE_W'(layer.row_dc_basis)),
      .table_rows     (row_tables),
      .cosine_write   (write[nc_resnn_pkg::MEM_COSINE] || write[nc_resnn_pkg::MEM_ROW_COSINE]),
      .basis_sum_write(write[nc_resnn_pkg::MEM_BASIS_SUM] || write[nc_resnn_pkg::MEM_ROW_SUM]),
      .table_read     (select != '0),
      .table_address  (ACCESS_W'(access.offset)),
      .table_wdata    (BASIS_W'(access.wdata)),
      .cosine_rdata   (cosine),
      .basis_sum_rdata(basis_sum),
      .in_valid       (coef_valid),
      .in_ready       (coef_ready),
      .in_kind        (coef_kind),
      .in_point       (coef_point[COLUMN_W-1:0]),
      .in_row         (ROW_W'(coef_point >> COLUMN_W)),
      .in_value       (coef_value),
      .in_scale       (coef_delays ? SCALE_W'(layer.delay_scale) : SCALE_W'(layer.weight_scale)),
      .in_last        (coef_last),
      .out_valid      (restored_valid),
      .out_ready      (restored_ready),
      .out_value      (restored_value),
      .out_last       (restored_last)
  );

  logic synapse_valid, synapse_ready, synapse_last;
  logic [TIME_W-1:0] synapse_time;
  logic signed [VALUE_W-1:0] synapse_weight, synapse_delay;
  logic has_delays_q;  // settles while the rest of the descriptor loads

  always_ff @(posedge clk) has_delays_q <= layer.delay_kept != '0;

  nc_resnn_gather #(
      .SYNAPSES(SYNAPSES),
      .LANES   (LANES)
  ) u_gather (
      .clk, .rst, .last_spike, .time_read, .time_address, .spike_time,
      .has_delays    (has_delays_q),
      .constant_delay(VALUE_W'(layer.constant_delay)),
      .in_valid      (restored_valid),
      .in_ready      (restored_ready),
      .in_value      (restored_value),
      .in_last       (restored_last),
      .out_valid     (synapse_valid),
      .out_ready     (synapse_ready),
      .out_time      (synapse_time),
      .out_weight    (synapse_weight),
      .out_delay     (synapse_delay),
      .out_last      (synapse_last)
  );

  nc_synapse #(
      .SYNAPSES(SYNAPSES),
      .SERIAL  (SERIAL)
  ) u_synapse (
      .clk, .rst, .out_valid, .out_ready, .out_current,
      .read_time (VALUE_W'(layer.read_time)),
      .decay_rate(nc_resnn_pkg::RATE_W'(layer.decay_rate)),
      .in_valid  (synapse_valid),
      .in_ready  (synapse_ready),
      .in_time   (synapse_time),
      .in_weight (synapse_weight),
      .in_delay  (synapse_delay),
      .in_last   (synapse_last)
  );

endmodule

`default_nettype wire
