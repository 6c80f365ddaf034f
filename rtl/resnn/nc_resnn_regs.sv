// SPDX-License-Identifier: Apache-2.0
// Decodes the core's own addresses, as nc_resnn.rdl maps them, and holds its one register.
// An access is answered READ_CYCLES + 1 cycles after `bus_start`.
`default_nettype none

module nc_resnn_regs #(
    parameter int NEURONS     = 12,
    parameter int LAYERS      = 2,
    parameter int WORDS       = 512,
    parameter int ROWS        = 1,
    parameter int FORWARD     = 0,
    parameter int TABLE_DEPTH = 32,

    // Derived; do not set.
    parameter int BUS_W    = nc_pkg::BUS_W,
    parameter int ADDR_W   = nc_pkg::WORD_ADDR_W,
    parameter int MEMORIES = nc_resnn_pkg::MEMORIES
) (
    input wire clk,
    input wire rst,

    input  wire               bus_start,
    input  wire               bus_write,
    input  wire  [ADDR_W-1:0] bus_address,
    input  wire  [ BUS_W-1:0] bus_wdata,
    output logic              bus_done,
    output logic              bus_error,
    output logic [ BUS_W-1:0] bus_rdata,

    output nc_resnn_pkg::access_t     access,
    input  wire [MEMORIES*BUS_W-1:0] rdata,
    output logic                      trace
);

  localparam int READ_CYCLES = nc_resnn_pkg::READ_CYCLES;
  localparam int STRIDE = nc_resnn_pkg::LAYER_STRIDE;
  localparam bit ROW_TABLES = ROWS > 1 && FORWARD == 0;

  // In words. Each window is aligned to its size, so an offset is the address's low bits.
  localparam int OPTIONS = 'h100 / 4;
  localparam int LAYER = 'h1000 / 4;
  localparam int BIAS = 'h10000 / 4;
  localparam int COSINE = 'h20000 / 4;
  localparam int BASIS_SUM = 'h30000 / 4;
  localparam int ROW_COSINE = 'h40000 / 4;
  localparam int ROW_SUM = 'h50000 / 4;
  localparam int PAIRED_WORDS = 'h80000 / 4;

  function automatic logic in_window(input logic [ADDR_W-1:0] address, input int base, words);
    in_window = (32'(address) >> $clog2(words)) == (base >> $clog2(words))
        && (32'(address) & (2 ** $clog2(words) - 1)) < words;
  endfunction

  logic [MEMORIES-1:0] mapped, select_q, write_q;
  logic [READ_CYCLES-1:0] waiting_q;

  wire options = in_window(bus_address, OPTIONS, 1);

  assign mapped[nc_resnn_pkg::MEM_LAYER] = in_window(bus_address, LAYER, LAYERS * STRIDE)
      && 32'(bus_address) % STRIDE < nc_resnn_pkg::LAYER_WORDS;
  assign mapped[nc_resnn_pkg::MEM_BIAS] = in_window(bus_address, BIAS, NEURONS);
  assign mapped[nc_resnn_pkg::MEM_COSINE] = in_window(bus_address, COSINE, TABLE_DEPTH);
  assign mapped[nc_resnn_pkg::MEM_BASIS_SUM] = FORWARD == 0
      && in_window(bus_address, BASIS_SUM, TABLE_DEPTH);
  assign mapped[nc_resnn_pkg::MEM_ROW_COSINE] = ROW_TABLES
      && in_window(bus_address, ROW_COSINE, ROWS);
  assign mapped[nc_resnn_pkg::MEM_ROW_SUM] = ROW_TABLES && in_window(bus_address, ROW_SUM, ROWS);
  assign mapped[nc_resnn_pkg::MEM_WORDS] = in_window(bus_address, PAIRED_WORDS, WORDS);

  assign access = {write_q, select_q, bus_address[nc_resnn_pkg::OFFSET_W-1:0], bus_wdata};

  always_ff @(posedge clk) begin
    {bus_done, waiting_q} <= {waiting_q, bus_start};
    write_q <= (bus_start && bus_write) ? mapped : '0;
    if (bus_start) begin
      select_q  <= mapped;
      bus_error <= mapped == '0 && !options;
      if (bus_write && options) trace <= bus_wdata[0];
    end
    if (waiting_q[READ_CYCLES-1]) begin
      select_q  <= '0;
      bus_rdata <= BUS_W'(trace);
      for (int i = 0; i < MEMORIES; i++) if (select_q[i]) bus_rdata <= rdata[i*BUS_W+:BUS_W];
    end
    if (rst) {bus_done, waiting_q, write_q, select_q, trace} <= '0;
  end

endmodule

`default_nettype wire
