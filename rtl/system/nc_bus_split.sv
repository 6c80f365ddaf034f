// SPDX-License-Identifier: Apache-2.0
// Shares one AXI4-Lite port between a core and the blocks in front of it. Block i, if its bit of
// BLOCKS is set, has the MiB that starts at byte (i + 1) * 0x100000, where no core maps anything.
// Every other access goes on to the core.
`default_nettype none

module nc_bus_split #(
    parameter logic [1:0] BLOCKS = 2'b11
) (
    input wire clk,
    input wire rst,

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
    input  wire                        s_axil_rready,

    // The blocks, as nc_axil_slave serves one. An address counts from the block's own base.
    output logic [                    1:0] bus_start,
    output logic                           bus_write,
    output logic [nc_pkg::WORD_ADDR_W-1:0] bus_address,
    output logic [      nc_pkg::BUS_W-1:0] bus_wdata,
    input  wire  [                    1:0] bus_done,
    input  wire  [                    1:0] bus_error,
    input  wire  [    2*nc_pkg::BUS_W-1:0] bus_rdata,

    output logic [ nc_pkg::ADDR_W-1:0] m_axil_awaddr,
    output logic                       m_axil_awvalid,
    input  wire                        m_axil_awready,
    output logic [  nc_pkg::BUS_W-1:0] m_axil_wdata,
    output logic [nc_pkg::BUS_W/8-1:0] m_axil_wstrb,
    output logic                       m_axil_wvalid,
    input  wire                        m_axil_wready,
    input  wire  [                1:0] m_axil_bresp,
    input  wire                        m_axil_bvalid,
    output logic                       m_axil_bready,
    output logic [ nc_pkg::ADDR_W-1:0] m_axil_araddr,
    output logic                       m_axil_arvalid,
    input  wire                        m_axil_arready,
    input  wire  [  nc_pkg::BUS_W-1:0] m_axil_rdata,
    input  wire  [                1:0] m_axil_rresp,
    input  wire                        m_axil_rvalid,
    output logic                       m_axil_rready
);

  localparam int BUS_W = nc_pkg::BUS_W;
  localparam int ADDR_W = nc_pkg::WORD_ADDR_W;
  localparam int WINDOW_W = 18;  // a MiB, in words

  logic start, core_done, core_error;
  logic [ADDR_W-1:0] address;
  logic [BUS_W-1:0] core_rdata;

  wire [ADDR_W-WINDOW_W-1:0] window = address[ADDR_W-1:WINDOW_W];
  wire [1:0] chosen = BLOCKS & {window == 2, window == 1};
  wire [1:0] done = BLOCKS & bus_done;

  assign bus_start   = start ? chosen : '0;
  assign bus_address = ADDR_W'(address[WINDOW_W-1:0]);

  /* verilator lint_off PINCONNECTEMPTY */
  nc_axil_slave u_slave (
      .clk, .rst, .start, .address,
      .active(),
      .write (bus_write),
      .wdata (bus_wdata),
      .done  (core_done || done != '0),
      .error (done[0] ? bus_error[0] : done[1] ? bus_error[1] : core_error),
      .rdata (done[0] ? bus_rdata[0+:BUS_W] : done[1] ? bus_rdata[BUS_W+:BUS_W] : core_rdata),
      .*  // the AXI ports
  );
  /* verilator lint_on PINCONNECTEMPTY */

  nc_axil_master u_master (
      .clk, .rst, .address,
      .start(start && chosen == '0),
      .write(bus_write),
      .wdata(bus_wdata),
      .done (core_done),
      .error(core_error),
      .rdata(core_rdata),
      .*  // the AXI ports
  );

endmodule

`default_nettype wire
