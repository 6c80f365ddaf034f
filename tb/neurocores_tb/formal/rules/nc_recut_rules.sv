// SPDX-License-Identifier: Apache-2.0
// A frame leaves as the bytes that came in, then the zeros that fill its last beat.
`default_nettype none

module nc_recut_rules #(
    parameter int IN_BYTES  = 2,
    parameter int OUT_BYTES = 2,
    parameter int SLICES    = 0   // register slices after the gearbox
) (
    input wire                   clk,
    input wire                   rst,
    input wire                   in_valid,
    input wire                   in_ready,
    input wire [ 8*IN_BYTES-1:0] in_data,
    input wire                   in_last,
    input wire                   out_valid,
    input wire                   out_ready,
    input wire [8*OUT_BYTES-1:0] out_data,
    input wire                   out_last
);

  localparam int ITEM_W = 9;  // a byte, and whether it ends its frame
  localparam int PADDED = IN_BYTES + OUT_BYTES - 1;
  localparam int COUNT_W = $clog2(PADDED + 1);
  localparam logic [COUNT_W-1:0] BEAT = OUT_BYTES;

  logic [COUNT_W-1:0] odd_q;  // the frame's bytes so far, modulo OUT_BYTES
  logic [PADDED*ITEM_W-1:0] in_items;
  logic [OUT_BYTES*ITEM_W-1:0] out_items;

  wire push = in_valid && in_ready;
  wire [COUNT_W-1:0] sum = odd_q + IN_BYTES;
  wire [COUNT_W-1:0] odd = sum % BEAT;
  wire [COUNT_W-1:0] padding = in_last && odd != 0 ? OUT_BYTES - odd : 0;
  wire [COUNT_W-1:0] in_count = push ? IN_BYTES + padding : 0;
  wire [8*PADDED-1:0] padded = in_data;

  always_ff @(posedge clk) begin
    if (push) odd_q <= in_last ? '0 : odd;
    if (rst) odd_q <= '0;
  end

  for (genvar i = 0; i < PADDED; i++) begin : g_in
    assign in_items[i*ITEM_W+:ITEM_W] = {in_last && in_count == i + 1, padded[8*i+:8]};
  end
  for (genvar i = 0; i < OUT_BYTES; i++) begin : g_out
    assign out_items[i*ITEM_W+:ITEM_W] = {out_last && OUT_BYTES == i + 1, out_data[8*i+:8]};
  end

  nc_handshake_rules #(
      .WIDTH(8 * OUT_BYTES + 1)
  ) u_handshake (
      .clk,
      .rst,
      .valid(out_valid),
      .ready(out_ready),
      .data ({out_last, out_data})
  );

  nc_order_rules #(
      .WIDTH    (ITEM_W),
      .IN_ITEMS (PADDED),
      .OUT_ITEMS(OUT_BYTES),
      .CAPACITY (PADDED + OUT_BYTES - 1 + 2 * SLICES * OUT_BYTES),
      .LATENCY  (1 + SLICES)
  ) u_order (
      .empty(),
      .full (),
      .*
  );

  always_comb if (!rst) frame_ends : cover (out_valid && out_ready && out_last);

endmodule

`default_nettype wire
