// SPDX-License-Identifier: Apache-2.0
// The forward DCT of a line of N values, a value a cycle, for up to LANES consecutive orders.
// It cannot stall. The lowest order's result leaves 13 cycles after the last value, and the
// others follow it a cycle apart.
//
// The lanes are a systolic chain: each hands its value to the next a cycle later. Order k at point
// n has the phase k (2n + 1), so each lane also hands on its phase plus 2n + 1. Lane 0's own phase
// starts at k, and rises by 2k from point to point.
`default_nettype none

module nc_dct #(
    parameter int LENGTH      = 20,  // the largest N
    parameter int LANES       = 3,
    parameter int TABLE_DEPTH = 20,
    parameter int BASIS_FRAC  = 12,
    parameter     INIT        = "",  // see nc_ram

    // Derived; do not set.
    parameter int N_W      = nc_pkg::count_w(LENGTH),
    parameter int LANES_W  = nc_pkg::count_w(LANES),
    parameter int TABLE_W  = nc_pkg::index_w(TABLE_DEPTH),
    parameter int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC,
    parameter int VALUE_W  = nc_resnn_pkg::SPECTRUM_W
) (
    input wire clk,
    input wire clear,  // drop the lines inside; it takes 5 cycles

    // Must be stable while a line is inside.
    input wire [     N_W-1:0] length,
    input wire [ TABLE_W-1:0] table_base,
    input wire [COSINE_W-1:0] dc_basis,

    // As in nc_cosine_table.
    input  wire                 cosine_write,
    input  wire                 cosine_read,
    input  wire  [ TABLE_W-1:0] cosine_address,
    input  wire  [COSINE_W-1:0] cosine_wdata,
    output logic [COSINE_W-1:0] cosine_rdata,

    input wire [LANES_W-1:0] in_orders,  // how many, and at most N; 0: there is no value
    input wire [    N_W-1:0] in_order,   // the lowest
    input wire [    N_W-1:0] in_point,
    input wire [VALUE_W-1:0] in_value,   // Q6.10
    input wire               in_last,

    output logic               out_valid,
    output logic [VALUE_W-1:0] out_value   // Q6.10
);

  localparam int PHASE_W = 2 + N_W;  // a quadrant, above an offset that is below N
  localparam int RESULT_W = nc_resnn_pkg::dct_result_w(LENGTH);
  localparam int GROUP = 4, GROUPS = nc_pkg::ceil_div(LANES, GROUP);  // results share a register

  // Stages of lane 0, in cycles after the input.
  localparam int PHASE = 2, ENTRY = PHASE + 3, FACTOR = ENTRY + 1;
  localparam int PRODUCT = FACTOR + 1 + nc_pkg::mul_cycles(0);

  // A number below 2N as a phase.
  function automatic logic [PHASE_W-1:0] phase_of(input logic [N_W:0] number,
                                                  input logic [N_W-1:0] n);
    logic [N_W+1:0] over;
    over = {1'b0, number} - {2'b0, n};
    phase_of = over[N_W+1] ? {2'd0, number[N_W-1:0]} : {2'd1, over[N_W-1:0]};
  endfunction

  function automatic logic [PHASE_W-1:0] phase_sum(input logic [PHASE_W-1:0] a, b,
                                                   input logic [N_W-1:0] n);
    logic [PHASE_W-1:0] offsets;
    offsets   = phase_of({1'b0, a[N_W-1:0]} + {1'b0, b[N_W-1:0]}, n);
    phase_sum = {offsets[N_W+:2] + a[N_W+:2] + b[N_W+:2], offsets[N_W-1:0]};
  endfunction

  // Lane 0's inputs

  logic valid_q, first_q, entry_dc;
  logic [N_W-1:0] order_q;
  logic [PHASE_W-1:0] point_step_q, order_step_q;
  logic [VALUE_W-1:0] value;
  logic [LANES_W:0] tag;

  always_ff @(posedge clk) begin
    {valid_q, first_q, order_q} <= {in_orders != '0, in_point == '0, in_order};
    point_step_q <= phase_of({in_point, 1'b1}, length);
    order_step_q <= phase_of({in_order, 1'b0}, length);
  end

  nc_delay #(
      .CYCLES(ENTRY)
  ) u_dc (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    (in_order == '0),
      .out   (entry_dc)
  );

  nc_delay #(
      .WIDTH (VALUE_W),
      .CYCLES(FACTOR - 1)
  ) u_value (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    (in_value),
      .out   (value)
  );

  nc_delay #(
      .WIDTH (LANES_W + 1),
      .CYCLES(PRODUCT - 2)
  ) u_tag (
      .clk, .clear,
      .enable(1'b1),
      .in    ({in_last, in_orders}),
      .out   (tag)
  );

  // Lanes

  logic [LANES*(RESULT_W+1)-1:0] results;  // each with its valid bit on top

  generate
  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    /* verilator lint_off UNUSEDSIGNAL */  // the last lane hands nothing on, and lane 0 is read back
    logic [PHASE_W-1:0] step_q;
    logic [COSINE_W-1:0] entry;
    /* verilator lint_on UNUSEDSIGNAL */
    logic [PHASE_W-1:0] phase_q;
    logic [VALUE_W-1:0] value_q;
    logic [LANES_W-1:0] orders_q;  // from this lane's on
    logic last_q;

    if (lane == 0) begin : g_first
      always_ff @(posedge clk) begin
        if (valid_q) phase_q <= first_q ? {2'd0, order_q} : phase_sum(phase_q, order_step_q, length);
        {step_q, value_q, last_q, orders_q} <= {point_step_q, value, tag};
      end
    end else begin : g_later
      wire [LANES_W-1:0] earlier = g_lane[lane-1].orders_q;

      always_ff @(posedge clk) begin
        phase_q  <= phase_sum(g_lane[lane-1].phase_q, g_lane[lane-1].step_q, length);
        step_q   <= g_lane[lane-1].step_q;
        value_q  <= g_lane[lane-1].value_q;
        last_q   <= g_lane[lane-1].last_q;
        orders_q <= (clear || earlier == '0) ? '0 : earlier - 1'b1;
      end
    end

    nc_dct_lane #(
        .LENGTH     (LENGTH),
        .TABLE_DEPTH(TABLE_DEPTH),
        .BASIS_FRAC (BASIS_FRAC),
        .INIT       (INIT)
    ) u_lane (
        .clk, .clear, .length, .table_base, .dc_basis, .cosine_write, .cosine_address, .cosine_wdata,
        .cosine_read   (cosine_read && lane == 0),
        .cosine_rdata  (entry),
        .phase_quadrant(phase_q[N_W+:2]),
        .phase_offset  (phase_q[N_W-1:0]),
        .entry_dc      (entry_dc && lane == 0),
        .factor_value  (value_q),
        .early_valid   (orders_q != '0),
        .early_last    (last_q),
        .result_valid  (results[lane*(RESULT_W+1)+RESULT_W]),
        .result        (results[lane*(RESULT_W+1)+:RESULT_W])
    );
  end
  endgenerate

  assign cosine_rdata = g_lane[0].entry;

  // Results. A line has no more orders than points, so no two lanes finish in the same cycle.

  logic [GROUPS*(RESULT_W+1)-1:0] groups, groups_q;
  logic [RESULT_W:0] merged, merged_q;
  logic [VALUE_W-1:0] saturated;

  always_comb begin
    {groups, merged} = '0;
    for (int i = 0; i < LANES; i++) begin
      groups[i/GROUP*(RESULT_W+1)+:RESULT_W+1] |= results[i*(RESULT_W+1)+:RESULT_W+1];
    end
    for (int i = 0; i < GROUPS; i++) merged |= groups_q[i*(RESULT_W+1)+:RESULT_W+1];
  end

  nc_narrow #(
      .IN_W (RESULT_W),
      .OUT_W(VALUE_W)
  ) u_saturated (
      .in (merged_q[RESULT_W-1:0]),
      .out(saturated)
  );

  always_ff @(posedge clk) begin
    {groups_q, merged_q}   <= {groups, merged};
    {out_valid, out_value} <= {merged_q[RESULT_W] && !clear, saturated};
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (clear === 1'b0 && in_orders != '0)
      assert (32'(in_order) + 32'(in_orders) <= 32'(length))
      else $error("an order of N or more");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
