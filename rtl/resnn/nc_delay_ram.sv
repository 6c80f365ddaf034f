// SPDX-License-Identifier: Apache-2.0
// Delay line for wide data, like nc_delay. With IN_RAM it is a ring buffer in a RAM.
`default_nettype none

module nc_delay_ram #(
    parameter int WIDTH  = 16,
    parameter int CYCLES = 2,   // at least 2
    parameter int IN_RAM = 0
) (
    input  wire              clk,
    input  wire              enable,
    input  wire  [WIDTH-1:0] in,
    output logic [WIDTH-1:0] out
);

  generate
  if (CYCLES < 2) begin : g_bad_cycles
    $fatal(1, "nc_delay_ram: CYCLES must be at least 2");
  end
  endgenerate

  generate
  if (IN_RAM == 0) begin : g_registers
    nc_delay #(
        .WIDTH (WIDTH),
        .CYCLES(CYCLES)
    ) u_line (
        .clk, .enable, .in, .out,
        .clear(1'b0)
    );
  end else begin : g_ram
    // A ring, at least as deep as the smallest RAM, so that it is not made of registers after all.
    localparam int ADDR_W = $clog2(nc_pkg::max(CYCLES, 16));

    logic [ADDR_W-1:0] address_q;

    initial address_q = '0;  // any start will do, but a simulator needs one
    always @(posedge clk) if (enable) address_q <= address_q + 1'b1;

    nc_ram #(
        .WIDTH(WIDTH),
        .DEPTH(2 ** ADDR_W)
    ) u_ring (
        .clk,
        .write        (enable),
        .write_address(address_q + ADDR_W'(CYCLES - 1)),
        .write_data   (in),
        .read         (enable),
        .read_address (address_q),
        .read_data    (out)
    );
  end
  endgenerate

endmodule

`default_nettype wire
