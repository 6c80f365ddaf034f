// SPDX-License-Identifier: Apache-2.0
// nc_axil_slave, between any master and any core that keep their rules.
`default_nettype none

module nc_axil_slave_proof (
    input wire clk, rst, done, error,
    input wire s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready,
    input wire [23:0] s_axil_awaddr, s_axil_araddr,
    input wire [31:0] s_axil_wdata, rdata,
    input wire [3:0] s_axil_wstrb
);

  wire s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  wire active, start, write, accessing;
  wire [1:0] s_axil_bresp, s_axil_rresp;
  wire [21:0] address;
  wire [31:0] s_axil_rdata, wdata;

  initial assume (rst);

  nc_axil_slave u_block (.*);

  nc_axil_rules #(.PATIENCE(8)) u_rules (.busy(1'b0), .*);

  always_comb begin
    if (!rst) active_to_the_end : assert (active == (accessing || s_axil_bvalid || s_axil_rvalid));
  end

endmodule

`default_nettype wire
