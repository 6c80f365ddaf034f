// SPDX-License-Identifier: Apache-2.0
// Width converter for framed streams, from IN_BYTES to OUT_BYTES a beat, lowest byte first.
// Zeros fill a frame's last beat. Latency 1; the narrower side moves a beat a cycle.
`default_nettype none

module nc_gearbox #(
    parameter int IN_BYTES  = 2,
    parameter int OUT_BYTES = 2
) (
    input  wire                    clk,
    input  wire                    rst,
    input  wire                    in_valid,
    output logic                   in_ready,
    input  wire  [ 8*IN_BYTES-1:0] in_data,
    input  wire                    in_last,
    output logic                   out_valid,
    input  wire                    out_ready,
    output logic [8*OUT_BYTES-1:0] out_data,
    output logic                   out_last
);

  generate
  if (IN_BYTES < 1 || OUT_BYTES < 1) begin : g_bad_size
    $fatal(1, "nc_gearbox: IN_BYTES and OUT_BYTES must be at least 1");
  end
  endgenerate

  // Data moves in chunks, the largest size that divides both beats. Equal beats need no shifter.
  localparam int CHUNK_BYTES = nc_pkg::gcd(IN_BYTES, OUT_BYTES);
  localparam int CHUNK_W = 8 * CHUNK_BYTES;
  localparam int IN_CHUNKS = IN_BYTES / CHUNK_BYTES;
  localparam int OUT_CHUNKS = OUT_BYTES / CHUNK_BYTES;
  localparam int CHUNKS = IN_CHUNKS + OUT_CHUNKS - 1;
  localparam int BUFFER_W = CHUNKS * CHUNK_W;
  localparam int LEVEL_W = nc_pkg::count_w(CHUNKS + 1);
  localparam logic [LEVEL_W-1:0] OUT_LEVEL = LEVEL_W'(OUT_CHUNKS);

  logic [BUFFER_W-1:0] buffer_q;  // zero above the level
  logic [ LEVEL_W-1:0] level_q;
  logic                ending_q;  // the buffer holds the end of a frame

  assign out_valid = ending_q || level_q >= OUT_LEVEL;
  assign out_last  = ending_q && level_q <= OUT_LEVEL;
  assign out_data  = buffer_q[8*OUT_BYTES-1:0];

  wire pop = out_valid && out_ready;
  wire ended = pop && out_last;
  wire [LEVEL_W-1:0] remaining = ended ? '0 : pop ? level_q - OUT_LEVEL : level_q;

  assign in_ready = ending_q ? ended : remaining < OUT_LEVEL;

  wire push = in_valid && in_ready;
  wire [LEVEL_W-1:0] offset = OUT_CHUNKS > 1 ? remaining : '0;
  wire [BUFFER_W-1:0] kept = pop ? buffer_q >> (8 * OUT_BYTES) : buffer_q;

  always_ff @(posedge clk) begin
    buffer_q <= push ? kept | (BUFFER_W'(in_data) << (CHUNK_W * offset)) : kept;
    level_q  <= push ? remaining + LEVEL_W'(IN_CHUNKS) : remaining;
    ending_q <= push ? in_last : ending_q && !ended;
    if (rst) begin
      buffer_q <= '0;
      level_q  <= '0;
      ending_q <= 1'b0;
    end
  end

endmodule

`default_nettype wire
