// Cuts each frame into slices, and checks its length. Latency 3; a chunk a cycle.
//
// A sample need not fill its last slice, so its length is checked in chunks, the largest size that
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

    input wire [BIT_W-1:0] last_bit,  // of a sample; stable from 3 cycles before one comes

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

  localparam int CHUNK_BYTES = nc_pkg::gcd(DATA_W / 8, SLICE_W / 8);
  localparam int CHUNK_W = 8 * CHUNK_BYTES;
  localparam int CHUNKS = nc_art1_pkg::pieces(ROW_W, CHUNK_W);
  localparam int LENGTH_W = nc_pkg::count_w(CHUNKS);

  logic [LENGTH_W-1:0] last_chunk, length_q;
  /* verilator lint_off UNUSEDSIGNAL */  // the engine masks the last chunk
  logic [nc_pkg::index_w(CHUNK_W)-1:0] last_in_chunk;
  /* verilator lint_on UNUSEDSIGNAL */

  nc_divide #(
      .WIDTH     (BIT_W),
      .DIVISOR   (CHUNK_W),
      .QUOTIENT_W(LENGTH_W)
  ) u_chunks (
      .clk,
      .value    (last_bit),
      .quotient (last_chunk),
      .remainder(last_in_chunk)
  );

  logic chunk_valid, chunk_ready, chunk_last;
  logic [CHUNK_W-1:0] chunk_data;
  logic [nc_pkg::STATUS_W-1:0] chunk_status;

  nc_frame_in #(
      .BEAT_BYTES(DATA_W / 8),
      .WORD_BYTES(CHUNK_BYTES),
      .MAX_LENGTH(CHUNKS)
  ) u_frame_in (
      .clk,
      .rst,
      .length    (length_q),
      .in_valid  (sample_valid),
      .in_ready  (sample_ready),
      .in_data   (sample_data),
      .in_last   (sample_last),
      .out_valid (chunk_valid),
      .out_ready (chunk_ready),
      .out_data  (chunk_data),
      .out_last  (chunk_last),
      .out_status(chunk_status)
  );

  nc_gearbox #(
      .IN_BYTES (CHUNK_BYTES),
      .OUT_BYTES(SLICE_W / 8)
  ) u_slices (
      .clk,
      .rst,
      .in_valid (chunk_valid),
      .in_ready (chunk_ready),
      .in_data  (chunk_data),
      .in_last  (chunk_last),
      .out_valid(in_valid),
      .out_ready(in_ready),
      .out_data (in_data),
      .out_last (in_last)
  );

  always_ff @(posedge clk) begin
    length_q <= last_chunk + 1'b1;
    if (chunk_valid && chunk_ready) in_status <= chunk_status;
  end

endmodule

`default_nettype wire
