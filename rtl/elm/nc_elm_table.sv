// SPDX-License-Identifier: Apache-2.0
// A table that the engine reads a tile of LANES rows by TAPS columns at a time, and the bus an
// entry at a time. A tile comes TILE_CYCLES after `next`, one a cycle.
//
// A tile is one word of one RAM, so narrow entries still fill a block. The bus writes an entry by
// reading its tile and writing it back.
`default_nettype none

module nc_elm_table #(
    parameter int TABLE   = 0,   // its bit of `access.select`
    parameter int ROWS    = 8,
    parameter int COLUMNS = 1,
    parameter int LANES   = 1,
    parameter int TAPS    = 1,
    parameter int WIDTH   = 8,
    parameter     INIT    = "",  // see nc_ram
    parameter     NAME    = "",

    // Derived; do not set.
    parameter int TILE_W = LANES * TAPS * WIDTH
) (
    input wire clk,
    input wire rst,

    /* verilator lint_off UNUSEDSIGNAL */  // it is wide enough for the largest table
    input  wire nc_elm_pkg::access_t      access,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [nc_elm_pkg::WORD_W-1:0] rdata,  // zero unless selected

    // The engine goes along a group of rows, then along the next, and after the last starts again.
    input  wire               next,
    input  wire               last,        // of this group's tiles
    input  wire               last_group,
    output logic [TILE_W-1:0] tile         // row after row, the first entry lowest
);

  localparam int GROUPS = nc_pkg::ceil_div(ROWS, LANES);
  localparam int DEPTH = GROUPS * nc_pkg::ceil_div(COLUMNS, TAPS);
  localparam int ADDR_W = nc_pkg::index_w(DEPTH);
  localparam int GROUP_W = nc_pkg::index_w(GROUPS);
  localparam int ROW_W = nc_pkg::index_w(ROWS);
  localparam int COLUMN_W = nc_pkg::index_w(COLUMNS);
  localparam int LANE_W = nc_pkg::index_w(LANES);
  localparam int TAP_W = nc_pkg::index_w(TAPS);

  // The engine's address

  logic [GROUP_W-1:0] group_q;
  logic [ ADDR_W-1:0] scan_address_q;

  wire  [GROUP_W-1:0] next_group = last_group ? '0 : group_q + 1'b1;

  always_ff @(posedge clk) begin
    if (next) scan_address_q <= last ? ADDR_W'(next_group) : scan_address_q + ADDR_W'(GROUPS);
    if (next && last) group_q <= next_group;
    if (rst) {group_q, scan_address_q} <= '0;
  end

  // The bus's address

  logic [LANE_W-1:0] lane;
  logic [ TAP_W-1:0] tap;
  logic [ADDR_W-1:0] row_start, column_start, bus_address_q;
  logic [LANES*TAPS-1:0] chosen_q;  // one bit an entry

  wire selected = access.select[TABLE];
  wire [WIDTH-1:0] wdata = access.wdata[WIDTH-1:0];

  nc_bank_map #(
      .COUNT    (ROWS),
      .BANKS    (LANES),
      .ADDRESS_W(ADDR_W)
  ) u_row (
      .clk,
      .index  (access.row[ROW_W-1:0]),
      .bank   (lane),
      .address(row_start)
  );

  nc_bank_map #(
      .COUNT    (COLUMNS),
      .BANKS    (TAPS),
      .STRIDE   (GROUPS),
      .ADDRESS_W(ADDR_W)
  ) u_column (
      .clk,
      .index  (COLUMNS > 1 ? access.column[COLUMN_W-1:0] : '0),
      .bank   (tap),
      .address(column_start)
  );

  logic [TILE_W-1:0] word, changed;
  logic [WIDTH-1:0] found;

  always_comb begin
    changed = tile;
    found   = '0;
    if (selected) begin
      for (int i = 0; i < LANES * TAPS; i++) begin
        if (chosen_q[i]) changed[i*WIDTH+:WIDTH] = wdata;
        if (chosen_q[i]) found = found | tile[i*WIDTH+:WIDTH];
      end
    end
  end

  always_ff @(posedge clk) begin
    if (selected) begin
      bus_address_q <= row_start + column_start;
      for (int i = 0; i < LANES * TAPS; i++) begin
        chosen_q[i] <= lane == LANE_W'(i / TAPS) && tap == TAP_W'(i % TAPS);
      end
    end
    tile  <= word;
    rdata <= nc_elm_pkg::WORD_W'(found);
  end

  nc_ram #(
      .WIDTH(TILE_W),
      .DEPTH(DEPTH),
      .INIT (INIT),
      .NAME (NAME)
  ) u_ram (
      .clk,
      .write        (selected && access.write),
      .write_address(bus_address_q),
      .write_data   (changed),
      .read         (1'b1),
      .read_address (selected ? bus_address_q : scan_address_q),
      .read_data    (word)
  );

endmodule

`default_nettype wire
