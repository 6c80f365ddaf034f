// Cuts each frame into slices, and checks its length. Latency 3; a cell a cycle.
//
// A sample need not fill its last slice, so its length is checked in cells, the largest size that
// divides both a beat and a slice. That makes the right number of beats the same for any SLICE_W.
`default_nettype none

module nc_art1_frame_in #(
    parameter int DATA_W  = 64,
    parameter int INPUTS  = 45,
    parameter int SLICE_W = 64,

    localparam int ROW_W = nc_art1_pkg::LABEL_W + INPUTS,
    localparam int BIT_W = nc_pkg::index_w(ROW_W)
) (
    input wire clk,
    input wire rst,

    input wire [BIT_W-1:0] last_bit,  // of a sample; steady from 3 cycles before one comes

    input  wire               sample_valid,
    output logic              sample_ready,
    input  wire  [DATA_W-1:0] sample_data,
    input  wire               sample_last,

    output logic                        in_valid,
    input  wire                         in_ready,
    output logic [         SLICE_W-1:0] in_data,
    output logic                        in_last,
    output logic [nc_pkg::STATUS_W-1:0] in_status
);

  localparam int CELL_BYTES = nc_pkg::gcd(DATA_W / 8, SLICE_W / 8);
  localparam int CELL_W = 8 * CELL_BYTES;
  localparam int CELLS = nc_art1_pkg::pieces(ROW_W, CELL_W);
  localparam int LENGTH_W = nc_pkg::count_w(CELLS);

  logic [LENGTH_W-1:0] last_cell, length_q;
  /* verilator lint_off UNUSEDSIGNAL */  // the engine masks the last cell
  logic [nc_pkg::index_w(CELL_W)-1:0] last_in_cell;
  /* verilator lint_on UNUSEDSIGNAL */

  nc_divide #(
      .WIDTH     (BIT_W),
      .DIVISOR   (CELL_W),
      .QUOTIENT_W(LENGTH_W)
  ) u_cells (
      .clk,
      .value    (last_bit),
      .quotient (last_cell),
      .remainder(last_in_cell)
  );

  logic cell_valid, cell_ready, cell_last;
  logic [CELL_W-1:0] cell_data;
  logic [nc_pkg::STATUS_W-1:0] cell_status;

  nc_frame_in #(
      .BEAT_BYTES(DATA_W / 8),
      .WORD_BYTES(CELL_BYTES),
      .MAX_LENGTH(CELLS)
  ) u_frame_in (
      .clk,
      .rst,
      .length    (length_q),
      .in_valid  (sample_valid),
      .in_ready  (sample_ready),
      .in_data   (sample_data),
      .in_last   (sample_last),
      .out_valid (cell_valid),
      .out_ready (cell_ready),
      .out_data  (cell_data),
      .out_last  (cell_last),
      .out_status(cell_status)
  );

  nc_gearbox #(
      .IN_BYTES (CELL_BYTES),
      .OUT_BYTES(SLICE_W / 8)
  ) u_slices (
      .clk,
      .rst,
      .in_valid (cell_valid),
      .in_ready (cell_ready),
      .in_data  (cell_data),
      .in_last  (cell_last),
      .out_valid(in_valid),
      .out_ready(in_ready),
      .out_data (in_data),
      .out_last (in_last)
  );

  always_ff @(posedge clk) begin
    length_q <= last_cell + 1'b1;
    if (cell_valid && cell_ready) in_status <= cell_status;
  end

endmodule

`default_nettype wire
