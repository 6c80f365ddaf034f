// SPDX-License-Identifier: Apache-2.0
// Delays a value by CYCLES enabled cycles, to keep it aligned with a pipeline.
`default_nettype none

module nc_delay #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 1   // at least 1
) (
    input  wire              clk,
    input  wire              clear,   // zeroes every stage: the reset of a valid bit, else tie low
    input  wire              enable,
    input  wire  [WIDTH-1:0] in,
    output logic [WIDTH-1:0] out
);

  generate
  if (WIDTH < 1 || CYCLES < 1) begin : g_bad_size
    $fatal(1, "nc_delay: WIDTH and CYCLES must be at least 1");
  end
  endgenerate

  localparam int LINE_W = CYCLES * WIDTH;

  logic [LINE_W-1:0] line_q;

  always_ff @(posedge clk) begin
    if (clear) line_q <= '0;
    else if (enable) line_q <= LINE_W'({line_q, in});
  end

  assign out = line_q[LINE_W-1-:WIDTH];

endmodule

`default_nettype wire
