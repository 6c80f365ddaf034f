// SPDX-License-Identifier: Apache-2.0
// AXI4-Lite slave. It takes one access at a time, reads and writes in turn if both wait, and hands
// it on as a pulse of `start`. Every AXI output is a register.
//
// Only whole words are written: a write with a strobe low gets SLVERR and is not passed on.
`default_nettype none

module nc_axil_slave (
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

    output logic                           active,   // from start until the response is taken
    output logic                           start,
    output logic                           write,    // these three are stable while active
    output logic [nc_pkg::WORD_ADDR_W-1:0] address,
    output logic [      nc_pkg::BUS_W-1:0] wdata,
    input  wire                            done,     // one pulse, with start or later
    input  wire                            error,    // these two are valid with done
    input  wire  [      nc_pkg::BUS_W-1:0] rdata
);

  localparam logic [1:0] OKAY = 2'b00;
  localparam logic [1:0] SLVERR = 2'b10;

  logic error_q;

  wire idle = !active && !s_axil_awready && !s_axil_arready;
  wire take_write = idle && s_axil_awvalid && s_axil_wvalid && !(s_axil_arvalid && write);
  wire take_read = idle && s_axil_arvalid && !take_write;
  wire partial = s_axil_awready && !(&s_axil_wstrb);

  assign s_axil_wready = s_axil_awready;
  assign s_axil_bresp  = error_q ? SLVERR : OKAY;
  assign s_axil_rresp  = s_axil_bresp;

  always_ff @(posedge clk) begin
    s_axil_awready <= take_write;
    s_axil_arready <= take_read;
    start <= (s_axil_awready && !partial) || s_axil_arready;

    if (s_axil_awready || s_axil_arready) begin
      active  <= 1'b1;
      write   <= s_axil_awready;
      address <= nc_pkg::WORD_ADDR_W'((s_axil_awready ? s_axil_awaddr : s_axil_araddr) >> 2);
    end
    if (s_axil_awready) wdata <= s_axil_wdata;

    if (partial || done) begin
      error_q       <= partial || error;
      s_axil_bvalid <= partial || write;
      s_axil_rvalid <= !partial && !write;
    end
    if (done) s_axil_rdata <= error ? '0 : rdata;

    if ((s_axil_bvalid && s_axil_bready) || (s_axil_rvalid && s_axil_rready)) begin
      active        <= 1'b0;
      s_axil_bvalid <= 1'b0;
      s_axil_rvalid <= 1'b0;
    end

    if (rst) begin
      s_axil_awready <= 1'b0;
      s_axil_arready <= 1'b0;
      s_axil_bvalid  <= 1'b0;
      s_axil_rvalid  <= 1'b0;
      active         <= 1'b0;
      start          <= 1'b0;
      write          <= 1'b0;
    end
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && done)
      assert (active && !s_axil_bvalid && !s_axil_rvalid)
      else $error("an answer with no access waiting");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
