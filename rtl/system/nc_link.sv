// SPDX-License-Identifier: Apache-2.0
// Gives a host the bus and the streams of a core with DATA_W = 8, over a UART. docs/board.md has
// the protocol.
//
// A request takes effect only if it arrived whole. One with the number of the request before it
// gets the same reply again, and has no other effect, so the host may always repeat itself.
// Request 0 is heard at any time. It resets the core, which keeps its model.
`default_nettype none

module nc_link #(
    parameter int DIVISOR   = 12,    // cycles of one bit on the UART
    parameter int CLOCK_KHZ = 12000  // only reported, for the host's time-outs
) (
    input  wire  clk,
    input  wire  rst,
    input  wire  rx,
    output logic tx,

    output logic core_rst,

    output logic [7:0] core_s_axis_tdata,
    output logic       core_s_axis_tlast,
    output logic       core_s_axis_tvalid,
    input  wire        core_s_axis_tready,
    input  wire  [7:0] core_m_axis_tdata,
    input  wire        core_m_axis_tlast,
    input  wire        core_m_axis_tvalid,
    output logic       core_m_axis_tready,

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

  generate
    if (DIVISOR < 4 || DIVISOR > 1000000) begin : g_bad_divisor
      $fatal(1, "DIVISOR must be 4 to 1000000");
    end
    if (CLOCK_KHZ < 1 || CLOCK_KHZ >= 2 ** 24) begin : g_bad_clock
      $fatal(1, "CLOCK_KHZ must be 1 to 16777215");
    end
  endgenerate

  logic rx_valid, tx_valid, tx_ready;
  logic [7:0] rx_data, tx_data;
  logic arrived, stored, working, done, sending, opened_q;
  logic [7:0] number, number_q;  // of the packet that arrives, and of the last that took effect
  logic in_valid, in_ready, in_empty, put, nearly_full;
  logic [7:0] in_data, put_data;
  logic bus_start, bus_write, bus_done, bus_error;
  logic [nc_pkg::WORD_ADDR_W-1:0] bus_address;
  logic [nc_pkg::BUS_W-1:0] bus_wdata, bus_rdata;

  wire opens = arrived && number == '0;
  wire accepted = arrived && stored && !opens;
  wire start = opens || (accepted && number != number_q);

  assign core_rst = rst || opened_q;

  always_ff @(posedge clk) begin
    if (start) number_q <= number;
    opened_q <= opens;
    if (rst) {number_q, opened_q} <= '0;
  end

  nc_uart_rx #(
      .DIVISOR(DIVISOR)
  ) u_rx (
      .clk, .rst, .rx,
      .out_valid(rx_valid),
      .out_data (rx_data)
  );

  nc_packet_in u_request (
      .clk, .rst, .arrived, .stored, .number,
      .in_valid (rx_valid),
      .in_data  (rx_data),
      .in_use   (working || sending),
      .out_valid(in_valid),
      .out_ready(in_ready),
      .out_data (in_data),
      .empty    (in_empty)
  );

  nc_link_commands #(
      .IDENTITY({24'(CLOCK_KHZ), nc_link_pkg::VERSION})
  ) u_commands (
      .number(number_q),
      .busy  (working),
      .*
  );

  nc_axil_master u_master (
      .clk,
      .rst    (core_rst),
      .start  (bus_start),
      .write  (bus_write),
      .address(bus_address),
      .wdata  (bus_wdata),
      .done   (bus_done),
      .error  (bus_error),
      .rdata  (bus_rdata),
      .*  // the AXI ports
  );

  nc_packet_out u_reply (
      .clk, .put, .put_data, .nearly_full,
      .rst      (rst || start),
      .send     (done || accepted),
      .busy     (sending),
      .out_valid(tx_valid),
      .out_ready(tx_ready),
      .out_data (tx_data)
  );

  nc_uart_tx #(
      .DIVISOR(DIVISOR)
  ) u_tx (
      .clk, .rst, .tx,
      .in_valid(tx_valid),
      .in_ready(tx_ready),
      .in_data (tx_data)
  );

endmodule

`default_nettype wire
