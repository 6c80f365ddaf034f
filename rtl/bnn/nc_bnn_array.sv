// SPDX-License-Identifier: Apache-2.0
// The lanes, what is broadcast to them, and bus access to their weights.
//
// Neuron n of a block is in lane n % LANES, at word n / LANES * ROWS + its row. The lanes spread
// over the whole chip, so each cluster of them has its own register for all that is broadcast.
`default_nettype none

module nc_bnn_array #(
    parameter int ROWS  = 32,
    parameter int LANES = 4,
    parameter int SUM_W = 16,
    parameter     INIT  = "",

    // Derived; do not set.
    parameter int PAIRS   = nc_bnn_pkg::PAIRS,
    parameter int PASS_W  = nc_bnn_pkg::PASS_W,
    parameter int COUNT_W = nc_bnn_pkg::COUNT_W
) (
    input wire clk,
    input wire rst,

    /* verilator lint_off UNUSEDSIGNAL */  // a small build has fewer rows, and a wide one fewer passes
    input  wire nc_bnn_pkg::access_t access,
    output logic [PAIRS-1:0]         rdata,
    input  wire nc_bnn_pkg::step_t   step,
    input  wire [PASS_W-1:0]         pass,
    /* verilator lint_on UNUSEDSIGNAL */

    input wire [  PAIRS-1:0] low,     // as nc_bnn_operands gives them
    input wire [  PAIRS-1:0] differ,
    input wire [COUNT_W-1:0] shared,

    output logic [LANES-1:0] fired,  // at TOTAL_STAGE + 1: the total is not negative

    input  wire              scan,       // pulse at TOTAL_STAGE - 1: give each lane's total in turn
    input  wire              stop_scan,
    output logic [SUM_W-1:0] scanned     // lane 0's comes 1 + select_cycles(LANES) after `scan`
);

  localparam int BLOCK = nc_bnn_pkg::BLOCK;
  localparam int WEIGHT_STAGE = nc_bnn_pkg::WEIGHT_STAGE;
  localparam int COUNT_CYCLES = nc_bnn_pkg::COUNT_CYCLES;
  localparam int PASSES = nc_pkg::ceil_div(BLOCK, LANES);
  localparam int PASS_INDEX_W = nc_pkg::index_w(PASSES);
  localparam int DEPTH = PASSES * ROWS;
  localparam int ADDR_W = nc_pkg::index_w(DEPTH);
  localparam int ROW_W = nc_pkg::index_w(ROWS);
  localparam int CLUSTER = 8;
  localparam int CLUSTERS = nc_pkg::ceil_div(LANES, CLUSTER);
  localparam int CLUSTER_RAMS = 2 * (LANES < CLUSTER ? nc_pkg::max(LANES, 1) : CLUSTER);

  // Tables, so that a LANES or ROWS that is no power of two needs no divider or multiplier.
  logic [2**PASS_INDEX_W*ADDR_W-1:0] pass_bases;
  logic [BLOCK*ADDR_W-1:0] neuron_bases;
  logic [BLOCK*PASS_W-1:0] neuron_lanes;

  generate
  for (genvar i = 0; i < 2 ** PASS_INDEX_W; i++) begin : g_pass
    assign pass_bases[i*ADDR_W+:ADDR_W] = ADDR_W'(i % PASSES * ROWS);
  end
  for (genvar i = 0; i < BLOCK; i++) begin : g_neuron
    assign neuron_bases[i*ADDR_W+:ADDR_W] = ADDR_W'(i / nc_pkg::max(LANES, 1) * ROWS);
    assign neuron_lanes[i*PASS_W+:PASS_W] = PASS_W'(i % nc_pkg::max(LANES, 1));
  end
  endgenerate

  logic [ROW_W-1:0] step_row, row_q;
  logic [PASS_INDEX_W-1:0] step_pass;
  logic [PASS_W-1:0] lane_q;
  logic [ADDR_W-1:0] base_q, address_q;
  logic [PAIRS-1:0] wdata_q;
  logic [1:0] write_q;
  logic [CLUSTER_RAMS-1:0] in_cluster_q;  // one-hot: the RAM that the bus addresses
  logic [CLUSTERS-1:0] cluster_q;  // likewise
  logic half_q, is_bias, early_update, early_planes, more_planes, update_early, restart_early;
  logic update_q, restart_q;
  logic [LANES-1:0] scan_q;  // one-hot
  logic [2*LANES*PAIRS-1:0] weights;
  logic [2*LANES-1:0] addressed_q;  // one-hot, among all RAMs
  logic [LANES*SUM_W-1:0] totals;

  wire [PASS_W-1:0] neuron = access.column[1+:PASS_W];

  nc_delay #(
      .WIDTH (ROW_W + PASS_INDEX_W),
      .CYCLES(WEIGHT_STAGE - 6)
  ) u_row (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    ({ROW_W'(step.row), PASS_INDEX_W'(pass)}),
      .out   ({step_row, step_pass})
  );

  nc_delay #(
      .WIDTH (3),
      .CYCLES(WEIGHT_STAGE - 1)
  ) u_to_weights (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    ({step.bias, step.update, step.more_planes}),
      .out   ({is_bias, early_update, early_planes})
  );

  nc_delay #(
      .WIDTH (3),
      .CYCLES(COUNT_CYCLES)
  ) u_to_count (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    ({is_bias, early_update, early_planes}),
      .out   ({restart_early, update_early, more_planes})
  );

  always_ff @(posedge clk) begin
    row_q <= access.weights ? ROW_W'(access.row) : step_row;
    base_q <= access.weights ? neuron_bases[neuron*ADDR_W+:ADDR_W]
                             : pass_bases[step_pass*ADDR_W+:ADDR_W];
    address_q <= base_q + ADDR_W'(row_q);

    {lane_q, half_q} <= {neuron_lanes[neuron*PASS_W+:PASS_W], access.column[0]};
    in_cluster_q <= CLUSTER_RAMS'(1) << {lane_q[0+:$clog2(CLUSTER)], half_q};
    cluster_q <= CLUSTERS'(1) << (lane_q >> $clog2(CLUSTER));
    wdata_q <= access.wdata;
    write_q <= rst ? '0 : {write_q[0], access.weights && access.write};

    {update_q, restart_q} <= {update_early, restart_early};
    scan_q <= LANES'({scan_q, scan}) & {LANES{!stop_scan}};
  end

  generate
  for (genvar c = 0; c < CLUSTERS; c++) begin : g_cluster
    logic [ADDR_W-1:0] near_address_q;
    logic [PAIRS-1:0] near_wdata_q, near_low_q, near_differ_q;
    logic [COUNT_W-1:0] near_shared_q;
    logic near_bias_q, near_planes_q, near_update_q, near_restart_q;

    (* keep *)
    always_ff @(posedge clk) begin
      {near_address_q, near_wdata_q} <= {address_q, wdata_q};
      {near_low_q, near_differ_q, near_shared_q} <= {low, differ, shared};
      {near_bias_q, near_planes_q} <= {is_bias, more_planes};
      {near_update_q, near_restart_q} <= {update_q, restart_q};
    end

    for (genvar i = c * CLUSTER; i < (c + 1) * CLUSTER && i < LANES; i++) begin : g_lane
      logic [1:0] lane_write_q;

      wire [1:0] addressed = in_cluster_q[2*(i%CLUSTER)+:2] & {2{cluster_q[c]}};

      always_ff @(posedge clk) begin
        lane_write_q <= addressed & {2{write_q[1]}};
        addressed_q[2*i+:2] <= addressed;
        fired[i] <= !totals[(i+1)*SUM_W-1];
      end

      nc_bnn_lane #(
          .LANE (i),
          .DEPTH(DEPTH),
          .SUM_W(SUM_W),
          .INIT (INIT)
      ) u_lane (
          .clk,
          .address    (near_address_q),
          .write      (lane_write_q),
          .wdata      (near_wdata_q),
          .weights    (weights[2*i*PAIRS+:2*PAIRS]),
          .low        (near_low_q),
          .differ     (near_differ_q),
          .is_bias    (near_bias_q),
          .shared     (near_shared_q),
          .more_planes(near_planes_q),
          .update     (near_update_q),
          .restart    (near_restart_q),
          .total      (totals[i*SUM_W+:SUM_W])
      );
    end
  end
  endgenerate

  nc_bnn_select #(
      .COUNT(2 * LANES),
      .WIDTH(PAIRS)
  ) u_read_back (
      .clk,
      .words (weights),
      .chosen(addressed_q),
      .result(rdata)
  );

  nc_bnn_select #(
      .COUNT(LANES),
      .WIDTH(SUM_W)
  ) u_scan (
      .clk,
      .words (totals),
      .chosen(scan_q),
      .result(scanned)
  );

endmodule

`default_nettype wire
