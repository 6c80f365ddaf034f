// SPDX-License-Identifier: Apache-2.0
// The running total of each output, from its intercept on. Latency 1 from a partial sum, one a
// cycle.
//
// A total takes 4 cycles to go round through the RAM. When groups follow each other faster than
// that, it is taken from the stage that it has reached.
`default_nettype none

module nc_elm_totals #(
    parameter int OUTPUTS = 5,
    parameter int PARTIAL_W = 30,
    parameter int TOTAL_W = 33,
    parameter     INIT    = ""
) (
    input wire clk,
    input wire rst,

    input  wire nc_elm_pkg::access_t      access,
    output logic [nc_elm_pkg::WORD_W-1:0] rdata,

    input wire nc_elm_pkg::step_t   next_output,  // 3 cycles before its partial sum
    input wire signed [PARTIAL_W-1:0] partial,

    output nc_elm_pkg::step_t         added,
    output logic signed [TOTAL_W-1:0] total
);

  localparam int INDEX_W = nc_pkg::index_w(OUTPUTS);
  localparam int NEAR = 3;  // cycles since the group before, up to which the RAM is out of date

  nc_elm_pkg::step_t reading_q, choosing_q, adding_q;
  logic [INDEX_W-1:0] reading_index_q, added_index;
  logic [NEAR:1] starts_q;  // bit n: a group started n cycles before `reading_q`
  logic [NEAR:1] reading_gap, choosing_gap_q;  // the same, as it was at the start of this group
  logic back_to_back_q;
  logic signed [nc_elm_pkg::OUTPUT_W-1:0] intercept;
  logic signed [TOTAL_W-1:0] stored, earlier_q, base_q;

  assign reading_gap = reading_q.first ? starts_q : choosing_gap_q;

  always_ff @(posedge clk) begin
    {added, adding_q, choosing_q, reading_q} <= {adding_q, choosing_q, reading_q, next_output};
    reading_index_q <= next_output.first ? '0 : reading_index_q + 1'b1;
    starts_q <= {starts_q[NEAR-1:1], reading_q.valid && reading_q.first};
    choosing_gap_q <= reading_gap;

    back_to_back_q <= choosing_gap_q[1] && !choosing_q.first_group;
    if (choosing_q.first_group) base_q <= TOTAL_W'(intercept);
    else base_q <= choosing_gap_q[2] ? total : choosing_gap_q[3] ? earlier_q : stored;

    if (adding_q.valid) total <= (back_to_back_q ? total : base_q) + TOTAL_W'(partial);
    earlier_q <= total;

    if (rst) {added, adding_q, choosing_q, reading_q, starts_q} <= '0;
  end

  nc_delay #(
      .WIDTH (INDEX_W),
      .CYCLES(3)
  ) u_index (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    (reading_index_q),
      .out   (added_index)
  );

  nc_ram #(
      .WIDTH(TOTAL_W),
      .DEPTH(OUTPUTS)
  ) u_ram (
      .clk,
      .write        (added.valid),
      .write_address(added_index),
      .write_data   (total),
      .read         (reading_q.valid),
      .read_address (reading_index_q),
      .read_data    (stored)
  );

  nc_elm_table #(
      .TABLE(nc_elm_pkg::INTERCEPTS),
      .ROWS (OUTPUTS),
      .WIDTH(nc_elm_pkg::OUTPUT_W),
      .INIT (INIT),
      .NAME ("intercepts")
  ) u_intercepts (
      .clk, .rst, .access, .rdata,
      .next      (next_output.valid && next_output.first_group),
      .last      (1'b1),
      .last_group(next_output.last),
      .tile      (intercept)
  );

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  wire signed [TOTAL_W-1:0] so_far = back_to_back_q ? total : base_q;

  always @(posedge clk) begin
    if (!rst && choosing_q.valid && !choosing_q.first_group && choosing_gap_q == '0)
      assert (!u_ram.collided_q)
      else $error("a colliding read is used");
    if (!rst && adding_q.valid)
      assert ((TOTAL_W + 1)'(so_far) + (TOTAL_W + 1)'(partial)
              === (TOTAL_W + 1)'($signed(TOTAL_W'(so_far + TOTAL_W'(partial)))))
      else $error("a total wraps");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
