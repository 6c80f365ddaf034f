// SPDX-License-Identifier: Apache-2.0
// Decodes the core's own addresses, as nc_art1.rdl maps them, and finds the lane, RAM address and
// word of a template's bus word. A write is answered after 3 cycles, and a read after 7.
`default_nettype none

module nc_art1_regs #(
    parameter int INPUTS     = 45,
    parameter int CATEGORIES = 10,
    parameter int COMPLEMENT = 1,
    parameter int LANES      = 10,
    parameter int SLICE_W    = 64,

    // Derived; do not set.
    parameter int BUS_W  = nc_pkg::BUS_W,
    parameter int WORDS  = SLICE_W / BUS_W,
    parameter int PLANES = 1 + COMPLEMENT,
    parameter int SLICES = nc_pkg::ceil_div(nc_art1_pkg::LABEL_W + INPUTS, SLICE_W),
    parameter int GROUPS = nc_pkg::ceil_div(CATEGORIES, LANES),
    parameter int ADDR_W = nc_pkg::index_w(GROUPS * SLICES)
) (
    input wire clk,
    input wire rst,

    input  wire                            bus_start,
    input  wire                            bus_write,
    input  wire  [nc_pkg::WORD_ADDR_W-1:0] bus_address,
    output logic                           bus_done,
    output logic                           bus_error,
    output logic [              BUS_W-1:0] bus_rdata,

    output logic                              setting_write,
    output logic [nc_art1_pkg::SETTING_W-1:0] setting_index,
    input  wire  [                 BUS_W-1:0] setting_rdata,

    output logic                              access_read,
    output logic                              access_write,
    output logic [nc_pkg::index_w(LANES)-1:0] access_lane,
    output logic [                ADDR_W-1:0] access_address,
    output logic [          PLANES*WORDS-1:0] access_word,
    input  wire  [                 BUS_W-1:0] access_rdata
);

  localparam int COLUMNS = nc_pkg::ceil_div(nc_art1_pkg::LABEL_W + INPUTS, BUS_W);
  localparam int COLUMN_W = $clog2((nc_art1_pkg::LABEL_W + nc_art1_pkg::MAX_INPUTS) / BUS_W);
  localparam int ROW_W = nc_pkg::index_w(nc_art1_pkg::MAX_CATEGORIES);
  localparam int WINDOW_W = ROW_W + COLUMN_W;
  localparam int CATEGORY_W = nc_pkg::index_w(CATEGORIES);

  // In words. Each window is aligned to its size.
  localparam int SETTINGS = 'h100 / 4;
  localparam int TEMPLATE_WINDOW = ('h40000 / 4) >> WINDOW_W;
  localparam int COMPLEMENT_WINDOW = ('h80000 / 4) >> WINDOW_W;

  localparam int MAP_CYCLES = 2;  // to map the address; the access starts a cycle later
  localparam int FETCH_CYCLES = 4;  // nc_art1_array's worst case

  wire [COLUMN_W-1:0] column = bus_address[0+:COLUMN_W];
  wire [ROW_W-1:0] row = bus_address[COLUMN_W+:ROW_W];
  wire [31:0] window = 32'(bus_address) >> WINDOW_W;
  wire in_complement = COMPLEMENT != 0 && window == COMPLEMENT_WINDOW;

  logic [                 ADDR_W-1:0] row_start;
  logic [nc_pkg::index_w(SLICES)-1:0] slice;
  logic [ nc_pkg::index_w(WORDS)-1:0] word;

  nc_bank_map #(
      .COUNT    (CATEGORIES),
      .BANKS    (LANES),
      .STRIDE   (SLICES),
      .ADDRESS_W(ADDR_W)
  ) u_row (
      .clk,
      .index  (row[CATEGORY_W-1:0]),
      .bank   (access_lane),
      .address(row_start)
  );

  nc_bank_map #(
      .COUNT    (2 ** COLUMN_W),
      .BANKS    (WORDS),
      .ADDRESS_W(nc_pkg::index_w(SLICES))
  ) u_column (
      .clk,
      .index  (column),
      .bank   (word),
      .address(slice)
  );

  logic setting_q, template_q;
  logic [MAP_CYCLES+FETCH_CYCLES-1:0] waiting_q;

  wire mapped = waiting_q[MAP_CYCLES-1];

  assign setting_index = bus_address[nc_art1_pkg::SETTING_W-1:0];
  assign bus_error = !setting_q && !template_q;
  assign bus_rdata = setting_q ? setting_rdata : access_rdata;

  always_ff @(posedge clk) begin
    setting_q <= 32'(bus_address) >= SETTINGS
        && 32'(bus_address) < SETTINGS + nc_art1_pkg::SETTINGS;
    template_q <= (window == TEMPLATE_WINDOW || in_complement)
        && 32'(row) < CATEGORIES && 32'(column) < COLUMNS;
    access_address <= row_start + ADDR_W'(slice);
    access_word <= (PLANES * WORDS)'(1) << word << (in_complement ? WORDS : 0);

    waiting_q <= {waiting_q[MAP_CYCLES+FETCH_CYCLES-2:0], bus_start};
    if (mapped && bus_write) waiting_q <= '0;
    setting_write <= mapped && bus_write && setting_q;
    access_write <= mapped && bus_write && template_q;
    access_read <= mapped && !bus_write && template_q;
    bus_done <= bus_write ? mapped : waiting_q[MAP_CYCLES+FETCH_CYCLES-1];

    if (rst) {waiting_q, setting_write, access_write, access_read, bus_done} <= '0;
  end

endmodule

`default_nettype wire
