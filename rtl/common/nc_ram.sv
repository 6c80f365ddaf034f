// SPDX-License-Identifier: Apache-2.0
// RAM with one write port and one read port. Read latency 1. Reset does not touch it.
//
// A read of the word being written is undefined, as is one beyond the end. To promise the old word
// or the new would cost a register and a multiplexer on each bit of a block RAM.
`default_nettype none

module nc_ram #(
    parameter int WIDTH = 32,
    parameter int DEPTH = 16,
    parameter     INIT  = "",  // the RAM starts from the file {INIT, NAME, ".hex"}; "": from zero
    parameter     NAME  = "",

    // Derived; do not set.
    parameter int ADDR_W = nc_pkg::index_w(DEPTH)
) (
    input  wire               clk,
    input  wire               write,
    input  wire  [ADDR_W-1:0] write_address,
    input  wire  [ WIDTH-1:0] write_data,
    input  wire               read,           // low: read_data keeps its value
    input  wire  [ADDR_W-1:0] read_address,
    output logic [ WIDTH-1:0] read_data
);

  generate
  if (WIDTH < 1 || DEPTH < 1) begin : g_bad_size
    $fatal(1, "nc_ram: WIDTH and DEPTH must be at least 1");
  end
  endgenerate

  // The same hint, that collisions do not matter, for Yosys, Quartus, Synplify and Vivado.
  (* no_rw_check, ramstyle = "no_rw_check", syn_ramstyle = "no_rw_check",
     rw_addr_collision = "no" *)
  logic [WIDTH-1:0] words[DEPTH];

  generate
  if (INIT != "") begin : g_from_file
    initial $readmemh({INIT, NAME, ".hex"}, words, 0, DEPTH - 1);
  end else begin : g_from_zero
    initial for (int i = 0; i < DEPTH; i++) words[i] = '0;
  end
  endgenerate

  always @(posedge clk) begin
    if (write) words[write_address] <= write_data;
    if (read) read_data <= words[read_address];
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  /* verilator lint_off UNUSEDSIGNAL */  // for the assertions of the block that reads
  logic collided_q;  // read_data is undefined
  /* verilator lint_on UNUSEDSIGNAL */

  always @(posedge clk) if (read) collided_q <= write && write_address == read_address;
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
