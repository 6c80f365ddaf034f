// SPDX-License-Identifier: Apache-2.0
// A PicoRV32 with RAM, a link to a host, and an export named `model` made with --mmio.
//
//   0x0000_0000  RAM, with no wait state; it starts from firmware.hex
//   0x1000_0000  the host: a read takes its next word, and a write gives it one
//   0x2000_0000  the export's 16 MiB window
`default_nettype none

module system #(
    parameter int RAM_WORDS = 1 << 20  // as in firmware.ld
) (
    input wire clk,
    input wire rst,

    output logic        host_read,
    input  wire  [31:0] host_rdata,
    output logic        host_write,
    output logic [31:0] host_wdata,

    output logic trap,    // the CPU has stopped
    output logic refused  // an access gets SLVERR, which PicoRV32 itself would ignore
);

  logic mem_valid, mem_instr, mem_la_read, mem_la_write, model_ready;
  logic [31:0] mem_addr, mem_wdata, mem_la_addr, mem_la_wdata, ram_rdata, model_rdata;
  logic [3:0] mem_wstrb, mem_la_wstrb;

  wire to_host = mem_valid && mem_addr[31:28] == 4'h1;
  wire to_model = mem_valid && mem_addr[31:28] == 4'h2;

  // Its fastest form, so that software is not at a disadvantage.
  picorv32 #(
      .BARREL_SHIFTER (1),
      .ENABLE_FAST_MUL(1),
      .ENABLE_DIV     (1),
      .STACKADDR      (4 * RAM_WORDS)
  ) u_cpu (
      .clk, .trap, .mem_valid, .mem_instr, .mem_addr, .mem_wdata, .mem_wstrb,
      .mem_la_read, .mem_la_write, .mem_la_addr, .mem_la_wdata, .mem_la_wstrb,
      .resetn    (!rst),
      .mem_ready (!to_model || model_ready),
      .mem_rdata (to_model ? model_rdata : to_host ? host_rdata : ram_rdata),
      .pcpi_wr   (1'b0),
      .pcpi_rd   (32'd0),
      .pcpi_wait (1'b0),
      .pcpi_ready(1'b0),
      .irq       (32'd0),
      .pcpi_valid(), .pcpi_insn(), .pcpi_rs1(), .pcpi_rs2(), .eoi(), .trace_valid(), .trace_data()
  );

  // RAM, on the look-ahead interface

  logic [31:0] ram[RAM_WORDS];

  wire [$clog2(RAM_WORDS)-1:0] ram_address = mem_la_addr[2+:$clog2(RAM_WORDS)];

  initial $readmemh("firmware.hex", ram);

  always @(posedge clk) begin
    if (mem_la_read) ram_rdata <= ram[ram_address];
    for (int lane = 0; lane < 4; lane++) begin
      if (mem_la_write && mem_la_wstrb[lane] && mem_la_addr[31:28] == 4'h0)
        ram[ram_address][8*lane+:8] <= mem_la_wdata[8*lane+:8];
    end
  end

  // The host

  assign host_read  = to_host && mem_wstrb == '0;
  assign host_write = to_host && mem_wstrb != '0;
  assign host_wdata = mem_wdata;

  // The model, through PicoRV32's own AXI4-Lite adapter

  logic [31:0] awaddr, araddr, s_axil_wdata, s_axil_rdata;
  logic [3:0] s_axil_wstrb;
  logic [1:0] s_axil_bresp, s_axil_rresp;
  logic s_axil_awvalid, s_axil_awready, s_axil_wvalid, s_axil_wready, s_axil_bvalid, s_axil_bready;
  logic s_axil_arvalid, s_axil_arready, s_axil_rvalid, s_axil_rready;

  assign refused = (s_axil_bvalid && s_axil_bresp != '0) || (s_axil_rvalid && s_axil_rresp != '0);

  picorv32_axi_adapter u_adapter (
      .clk, .mem_instr, .mem_addr, .mem_wdata, .mem_wstrb,
      .resetn         (!rst),
      .mem_valid      (to_model),
      .mem_ready      (model_ready),
      .mem_rdata      (model_rdata),
      .mem_axi_awvalid(s_axil_awvalid),
      .mem_axi_awready(s_axil_awready),
      .mem_axi_awaddr (awaddr),
      .mem_axi_awprot (),
      .mem_axi_wvalid (s_axil_wvalid),
      .mem_axi_wready (s_axil_wready),
      .mem_axi_wdata  (s_axil_wdata),
      .mem_axi_wstrb  (s_axil_wstrb),
      .mem_axi_bvalid (s_axil_bvalid),
      .mem_axi_bready (s_axil_bready),
      .mem_axi_arvalid(s_axil_arvalid),
      .mem_axi_arready(s_axil_arready),
      .mem_axi_araddr (araddr),
      .mem_axi_arprot (),
      .mem_axi_rvalid (s_axil_rvalid),
      .mem_axi_rready (s_axil_rready),
      .mem_axi_rdata  (s_axil_rdata)
  );

  model u_model (
      .s_axil_awaddr(awaddr[23:0]),
      .s_axil_araddr(araddr[23:0]),
      .*
  );

endmodule

`default_nettype wire
