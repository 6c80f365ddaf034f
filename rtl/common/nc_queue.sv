// SPDX-License-Identifier: Apache-2.0
// FIFO for the end of a pipeline that cannot stall. Latency 2, a word a cycle.
// It has no `in_ready`: the sender counts, and never has more than DEPTH words inside.
`default_nettype none

module nc_queue #(
    parameter int WIDTH = 8,
    parameter int DEPTH = 16  // a power of two, at least 2
) (
    input  wire              clk,
    input  wire              rst,
    input  wire              in_valid,
    input  wire  [WIDTH-1:0] in_data,
    output logic             out_valid,
    input  wire              out_ready,
    output logic [WIDTH-1:0] out_data
);

  generate
  if (DEPTH < 2 || (DEPTH & (DEPTH - 1)) != 0) begin : g_bad_depth
    $fatal(1, "nc_queue: DEPTH must be a power of two, at least 2");
  end
  endgenerate

  localparam int ADDR_W = nc_pkg::index_w(DEPTH);

  // The oldest word is in out_data, so the RAM is never full and equal addresses mean empty.
  logic [ADDR_W-1:0] head_q, tail_q;

  wire out_free = out_ready || !out_valid;
  wire stored = head_q != tail_q;

  nc_ram #(
      .WIDTH(WIDTH),
      .DEPTH(DEPTH)
  ) u_ram (
      .clk,
      .write        (in_valid),
      .write_address(tail_q),
      .write_data   (in_data),
      .read         (out_free),
      .read_address (head_q),
      .read_data    (out_data)
  );

  always_ff @(posedge clk) begin
    if (in_valid) tail_q <= tail_q + 1'b1;
    if (out_free && stored) head_q <= head_q + 1'b1;
    if (out_free) out_valid <= stored;
    if (rst) {head_q, tail_q, out_valid} <= '0;
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && out_valid) begin
      assert (!u_ram.collided_q)
      else $error("a colliding read is used");
      if (in_valid && !out_ready)
        assert (ADDR_W'(tail_q + 1'b1) != head_q)
        else $error("a push to a full queue");
    end
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
