// SPDX-License-Identifier: Apache-2.0
// ART-1 and ARTMAP: finds the category of a binary pattern, and learns categories on the chip. With
// a lane for each category and a whole sample in a beat and a slice, it takes a pattern a cycle
// when frozen. docs/art1.md has the frames, the registers and the cycles.
`default_nettype none

module nc_art1 #(
    parameter int DATA_W     = 64,  // tdata, in whole bytes
    parameter int INPUTS     = 45,  // max bits of a pattern
    parameter int CATEGORIES = 10,
    parameter int COMPLEMENT = 1,   // 1: templates have a second half, for complement coding
    parameter int LANES      = 10,  // templates compared at once
    parameter int SLICE_W    = 64,  // bits of each that are compared in a cycle
    parameter     INIT       = "",  // prefix of the init files' names; "": none
    parameter int COUNTER_W  = 32,  // bits of the shell's three counters
    parameter int LEARN      = 1    // 0 leaves learning out
) (
    input wire clk,
    input wire rst,  // synchronous; it keeps the loaded model

    input  wire  [DATA_W-1:0] s_axis_tdata,
    input  wire               s_axis_tlast,
    input  wire               s_axis_tvalid,
    output logic              s_axis_tready,

    output logic [DATA_W-1:0] m_axis_tdata,
    output logic              m_axis_tlast,
    output logic              m_axis_tvalid,
    input  wire               m_axis_tready,

    input  wire  [ nc_pkg::ADDR_W-1:0] s_axil_awaddr,
    input  wire                        s_axil_awvalid,
    output logic                       s_axil_awready,
    input  wire  [  nc_pkg::BUS_W-1:0] s_axil_wdata,
    input  wire  [nc_pkg::BUS_W/8-1:0] s_axil_wstrb,
    input  wire                        s_axil_wvalid,
    output logic                       s_axil_wready,
    output logic [                1:0] s_axil_bresp,
    output logic                       s_axil_bvalid,
    input  wire                        s_axil_bready,
    input  wire  [ nc_pkg::ADDR_W-1:0] s_axil_araddr,
    input  wire                        s_axil_arvalid,
    output logic                       s_axil_arready,
    output logic [  nc_pkg::BUS_W-1:0] s_axil_rdata,
    output logic [                1:0] s_axil_rresp,
    output logic                       s_axil_rvalid,
    input  wire                        s_axil_rready
);

  localparam int BUS_W = nc_pkg::BUS_W;
  localparam int RESULT_W = nc_art1_pkg::RESULT_W;
  localparam int ROW_W = nc_art1_pkg::LABEL_W + INPUTS;
  localparam int DEPTH = nc_pkg::ceil_div(CATEGORIES, LANES) * nc_pkg::ceil_div(ROW_W, SLICE_W);
  localparam int CHUNK_BYTES = nc_pkg::gcd(DATA_W / 8, SLICE_W / 8);  // see nc_art1_slicer
  localparam int CHUNKS = nc_pkg::ceil_div(ROW_W, 8 * CHUNK_BYTES);
  localparam int SLICER_SAMPLES = 3;  // two in its skid buffer, and one in its gearbox

  logic bus_start, bus_write, bus_done, bus_error;
  logic [nc_pkg::WORD_ADDR_W-1:0] bus_address;
  logic [BUS_W-1:0] bus_wdata, bus_rdata;
  logic settled, chunk_valid, chunk_ready, chunk_last, out_valid, out_ready;
  logic [nc_pkg::count_w(CHUNKS)-1:0] length;
  logic [8*CHUNK_BYTES-1:0] chunk_data;
  logic [nc_pkg::STATUS_W-1:0] chunk_status;
  logic [RESULT_W-1:0] out_data;

  nc_shell #(
      .DATA_W(DATA_W),
      .COUNTER_W(COUNTER_W),
      .WORD_BYTES(CHUNK_BYTES),
      .MAX_LENGTH(CHUNKS),
      .OUT_BYTES(RESULT_W / 8),
      .ENGINE_SAMPLES(SLICER_SAMPLES + nc_art1_pkg::PATTERNS + nc_art1_pkg::RESULTS),
      .ID("ART1"),
      .SIZES(7),
      .BUILT({
        BUS_W'(DATA_W),
        BUS_W'(INPUTS),
        BUS_W'(CATEGORIES),
        BUS_W'(COMPLEMENT),
        BUS_W'(LANES),
        BUS_W'(SLICE_W),
        BUS_W'(LEARN)
      })
  ) u_shell (
      .clk, .rst, .length, .out_valid, .out_ready, .out_data, .bus_start, .bus_write, .bus_address,
      .bus_wdata, .bus_done, .bus_error, .bus_rdata,
      .core_ready(settled),
      .in_valid  (chunk_valid),
      .in_ready  (chunk_ready),
      .in_data   (chunk_data),
      .in_last   (chunk_last),
      .in_status (chunk_status),
      .out_last  (1'b1),
      .*  // the AXI ports
  );

  logic setting_write, access_read, access_write;
  logic [nc_art1_pkg::SETTING_W-1:0] setting_index;
  logic [BUS_W-1:0] setting_rdata, access_rdata;
  logic [nc_pkg::index_w(LANES)-1:0] access_lane;
  logic [nc_pkg::index_w(DEPTH)-1:0] access_address;
  logic [(1+COMPLEMENT)*SLICE_W/BUS_W-1:0] access_word;

  nc_art1_regs #(
      .INPUTS    (INPUTS),
      .CATEGORIES(CATEGORIES),
      .COMPLEMENT(COMPLEMENT),
      .LANES     (LANES),
      .SLICE_W   (SLICE_W)
  ) u_regs (
      .clk, .rst, .bus_start, .bus_write, .bus_address, .bus_done, .bus_error, .bus_rdata,
      .setting_write, .setting_index, .setting_rdata, .access_read, .access_write, .access_lane,
      .access_address, .access_word, .access_rdata
  );

  logic [nc_pkg::index_w(ROW_W)-1:0] last_bit;
  logic in_valid, in_ready, in_last;
  logic [SLICE_W-1:0] in_data;
  logic [nc_pkg::STATUS_W-1:0] in_status;

  nc_art1_slicer #(
      .CHUNK_W(8 * CHUNK_BYTES),
      .ROW_W  (ROW_W),
      .SLICE_W(SLICE_W)
  ) u_slicer (
      .clk, .rst, .last_bit, .length, .chunk_valid, .chunk_ready, .chunk_data, .chunk_last,
      .chunk_status, .in_valid, .in_ready, .in_data, .in_last, .in_status
  );

  nc_art1_engine #(
      .INPUTS    (INPUTS),
      .CATEGORIES(CATEGORIES),
      .COMPLEMENT(COMPLEMENT),
      .LANES     (LANES),
      .SLICE_W   (SLICE_W),
      .LEARN     (LEARN),
      .INIT      (INIT)
  ) u_engine (
      .clk, .rst, .settled, .last_bit, .in_valid, .in_ready, .in_data, .in_last, .in_status,
      .out_valid, .out_ready, .out_data, .setting_write, .setting_index, .setting_rdata,
      .access_read, .access_write, .access_lane, .access_address, .access_word, .access_rdata,
      .access_wdata(bus_wdata)
  );

endmodule

`default_nettype wire
