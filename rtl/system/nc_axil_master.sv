// SPDX-License-Identifier: Apache-2.0
// AXI4-Lite master. It makes one access of a whole word for each pulse of `start`, and is the
// mirror of nc_axil_slave. `done` follows the slave's response by a cycle.
`default_nettype none

module nc_axil_master (
    input wire clk,
    input wire rst,

    input  wire                            start,
    input  wire                            write,    // these three are stable until done
    input  wire  [nc_pkg::WORD_ADDR_W-1:0] address,
    input  wire  [      nc_pkg::BUS_W-1:0] wdata,
    output logic                           done,
    output logic                           error,    // these two are valid with done
    output logic [      nc_pkg::BUS_W-1:0] rdata,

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

  assign {m_axil_awaddr, m_axil_araddr} = {2{address, 2'b00}};
  assign {m_axil_wdata, m_axil_wstrb}   = {wdata, {(nc_pkg::BUS_W / 8) {1'b1}}};
  assign {m_axil_bready, m_axil_rready} = '1;

  always_ff @(posedge clk) begin
    m_axil_awvalid <= (start && write) || (m_axil_awvalid && !m_axil_awready);
    m_axil_wvalid  <= (start && write) || (m_axil_wvalid && !m_axil_wready);
    m_axil_arvalid <= (start && !write) || (m_axil_arvalid && !m_axil_arready);

    done  <= m_axil_bvalid || m_axil_rvalid;
    error <= (write ? m_axil_bresp : m_axil_rresp) != 2'b00;
    rdata <= m_axil_rdata;

    if (rst) {m_axil_awvalid, m_axil_wvalid, m_axil_arvalid, done} <= '0;
  end

endmodule

`default_nettype wire
