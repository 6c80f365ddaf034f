// SPDX-License-Identifier: Apache-2.0
// Packs the shell's chunks of a sample into slices, a chunk a cycle. Latency 1, or 2 if a slice is
// several chunks. `chunk_ready` is a register, so that a stall has no long path into the shell.
//
// A sample need not fill its last slice, so its length is checked in chunks, the largest size that
// divides both a beat and a slice. That makes the right number of beats the same for any SLICE_W.
`default_nettype none

module nc_art1_slicer #(
    parameter int CHUNK_W = 64,
    parameter int ROW_W   = 61,  // max bits of a sample
    parameter int SLICE_W = 64,

    // Derived; do not set.
    parameter int LENGTH_W = nc_pkg::count_w(nc_pkg::ceil_div(ROW_W, CHUNK_W))
) (
    input wire clk,
    input wire rst,

    input  wire  [nc_pkg::index_w(ROW_W)-1:0] last_bit,  // of a sample
    output logic [              LENGTH_W-1:0] length,    // its chunks, a cycle later

    input  wire                         chunk_valid,
    output logic                        chunk_ready,
    input  wire  [         CHUNK_W-1:0] chunk_data,
    input  wire                         chunk_last,
    input  wire  [nc_pkg::STATUS_W-1:0] chunk_status,

    output logic                        in_valid,
    input  wire                         in_ready,
    output logic [         SLICE_W-1:0] in_data,
    output logic                        in_last,
    output logic [nc_pkg::STATUS_W-1:0] in_status
);

  /* verilator lint_off PINCONNECTEMPTY */  // the engine masks the last chunk
  nc_bank_map #(
      .COUNT    (ROW_W),
      .BANKS    (CHUNK_W),
      .BASE     (1),
      .ADDRESS_W(LENGTH_W)
  ) u_length (
      .clk,
      .index  (last_bit),
      .bank   (),
      .address(length)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  logic held_valid, held_ready, held_last;
  logic [CHUNK_W-1:0] held_data;
  logic [nc_pkg::STATUS_W-1:0] held_status;

  nc_skid #(
      .WIDTH(nc_pkg::STATUS_W + 1 + CHUNK_W)
  ) u_chunks (
      .clk, .rst,
      .in_valid (chunk_valid),
      .in_ready (chunk_ready),
      .in_data  ({chunk_status, chunk_last, chunk_data}),
      .out_valid(held_valid),
      .out_ready(held_ready),
      .out_data ({held_status, held_last, held_data})
  );

  generate
  if (CHUNK_W < SLICE_W) begin : g_packed
    nc_gearbox #(
        .IN_BYTES (CHUNK_W / 8),
        .OUT_BYTES(SLICE_W / 8)
    ) u_slices (
        .clk, .rst,
        .in_valid (held_valid),
        .in_ready (held_ready),
        .in_data  (held_data),
        .in_last  (held_last),
        .out_valid(in_valid),
        .out_ready(in_ready),
        .out_data (in_data),
        .out_last (in_last)
    );

    always_ff @(posedge clk) if (held_valid && held_ready) in_status <= held_status;
  end else begin : g_whole
    assign {in_status, in_last, in_data} = {held_status, held_last, held_data};
    assign {in_valid, held_ready} = {held_valid, in_ready};
  end
  endgenerate

endmodule

`default_nettype wire
