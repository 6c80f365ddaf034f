// SPDX-License-Identifier: Apache-2.0
// Register slice for a valid/ready stream. Latency 1, one beat a cycle.
//
// Every output is a register, in_ready too, so it can serve as the enable of a whole pipeline.
`default_nettype none

module nc_skid #(
    parameter int WIDTH = 8
) (
    input  wire              clk,
    input  wire              rst,
    input  wire              in_valid,
    output logic             in_ready,
    input  wire  [WIDTH-1:0] in_data,
    output logic             out_valid,
    input  wire              out_ready,
    output logic [WIDTH-1:0] out_data
);

  generate
  if (WIDTH < 1) begin : g_bad_width
    $fatal(1, "nc_skid: WIDTH must be at least 1");
  end
  endgenerate

  logic [WIDTH-1:0] spare_q;  // holds a beat while in_ready is low

  wire out_free = out_ready || !out_valid;

  always_ff @(posedge clk) begin
    if (in_ready) spare_q <= in_data;
    if (out_free) begin
      out_data  <= in_ready ? in_data : spare_q;
      out_valid <= in_valid || !in_ready;
      in_ready  <= 1'b1;
    end else if (in_valid) begin
      in_ready <= 1'b0;
    end
    if (rst) begin
      out_valid <= 1'b0;
      in_ready  <= 1'b1;
    end
  end

endmodule

`default_nettype wire
