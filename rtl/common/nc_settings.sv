// SPDX-License-Identifier: Apache-2.0
// A model's settings: WORDS registers, of which the bits set in MASKS exist. Like a RAM they start
// from an init file or from zero, and reset does not touch them. A read takes one cycle.
`default_nettype none

module nc_settings #(
    parameter int WORDS = 1,
    parameter logic [WORDS*nc_pkg::BUS_W-1:0] MASKS = '1,  // word 0 is the lowest
    parameter INIT = ""  // it starts from the file {INIT, "settings.hex"}; "": from zero
) (
    input  wire                               clk,
    input  wire                               write,
    input  wire  [nc_pkg::index_w(WORDS)-1:0] address,
    input  wire  [         nc_pkg::BUS_W-1:0] wdata,
    output logic [         nc_pkg::BUS_W-1:0] rdata,
    output logic [   WORDS*nc_pkg::BUS_W-1:0] settings
);

  generate
  if (WORDS < 1) begin : g_bad_words
    $fatal(1, "nc_settings: WORDS must be at least 1");
  end
  endgenerate

  localparam int BUS_W = nc_pkg::BUS_W;

  (* ram_style = "registers", ramstyle = "logic", syn_ramstyle = "registers" *)
  logic [BUS_W-1:0] words[WORDS];

  generate
  if (INIT != "") begin : g_from_file
    initial $readmemh({INIT, "settings.hex"}, words, 0, WORDS - 1);
  end else begin : g_from_zero
    initial for (int i = 0; i < WORDS; i++) words[i] = '0;
  end
  endgenerate

  generate
  for (genvar i = 0; i < WORDS; i++) begin : g_word
    assign settings[i*BUS_W+:BUS_W] = words[i] & MASKS[i*BUS_W+:BUS_W];
  end
  endgenerate

  always @(posedge clk) begin
    if (write) words[address] <= wdata;
    rdata <= settings[address*BUS_W+:BUS_W];
  end

endmodule

`default_nettype wire
