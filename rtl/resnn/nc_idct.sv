// SPDX-License-Identifier: Apache-2.0
// Restores chosen points of a vector of N values from its first K DCT coefficients and the mean
// of the others. With b_k the orthonormal basis, and S its sum over all k:
//
//   x[n] = scale * (mean * S[n] + sum over k < K of (C_k - mean) * b_k[n])
//
// The vector may be an image, row after row. Then b_k is the separable 2-D basis, and k counts in
// nc_zigzag's order.
//
// Each lane works on one point. Send 1 to LANES beats of KIND_POINT, then any number of passes
// over those points. A pass is one KIND_MEAN and K of KIND_COEF, the last with in_last; it gives
// one value for each point, in order, the last with out_last. A beat a cycle, except that a pass
// ends no sooner than the values of the one before have left. Latency 14 from in_last, or 17 if
// ROWS > 1.
`default_nettype none

module nc_idct #(
    parameter int SYNAPSES    = 20,        // max points in a row: with one row, the largest N
    parameter int ROWS        = 1,         // max rows
    parameter int LANES       = 3,
    parameter int COEF_W      = 18,        // bits of a coefficient
    parameter int MEAN_FRAC   = 6,         // fraction bits of the mean
    parameter int BASIS_FRAC  = 17,
    parameter int SCALE_FRAC  = 20,
    parameter int TABLE_DEPTH = SYNAPSES,  // more holds the tables of several N
    parameter int SERIAL      = 0,         // 1: serial multipliers, and so a beat in SERIAL_CYCLES
    parameter     INIT        = "",        // see nc_ram

    // Derived; do not set.
    parameter int N_W      = nc_pkg::count_w(SYNAPSES),
    parameter int POINT_W  = nc_pkg::index_w(SYNAPSES),
    parameter int ROWS_W   = nc_pkg::count_w(ROWS),
    parameter int ROW_W    = nc_pkg::index_w(ROWS),
    parameter int TABLE_W  = nc_pkg::index_w(TABLE_DEPTH),
    parameter int ACCESS_W = nc_pkg::max(TABLE_W, ROW_W),
    parameter int MEAN_W   = COEF_W + MEAN_FRAC,
    parameter int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC,
    parameter int BASIS_W  = nc_resnn_pkg::BASIS_INT + BASIS_FRAC,
    parameter int SCALE_W  = nc_resnn_pkg::SCALE_INT + SCALE_FRAC
) (
    input wire clk,
    input wire rst,

    // Must be stable while a beat is inside. With ROWS = 1, the ports that name rows are ignored.
    input wire [     N_W-1:0] synapses,      // C, the points in a row
    input wire [ TABLE_W-1:0] table_base,    // where the C entries of each table start
    input wire [COSINE_W-1:0] dc_basis,      // sqrt(1/C), UQ1.BASIS_FRAC
    input wire [  ROWS_W-1:0] rows,          // R; one row needs no row tables, nor the next port
    input wire [COSINE_W-1:0] row_dc_basis,  // sqrt(1/R)

    // The tables, while no beat is inside. A read takes one cycle.
    input  wire                 table_rows,       // those of the rows: the same with R for C
    input  wire                 cosine_write,     // sqrt(2/C) cos(pi m / 2C), UQ1.BASIS_FRAC
    input  wire                 basis_sum_write,  // S of one row, Q6.BASIS_FRAC
    input  wire                 table_read,
    input  wire  [ACCESS_W-1:0] table_address,
    input  wire  [ BASIS_W-1:0] table_wdata,
    output logic [COSINE_W-1:0] cosine_rdata,
    output logic [ BASIS_W-1:0] basis_sum_rdata,

    input  wire                                    in_valid,
    output logic                                   in_ready,
    input  wire         [nc_resnn_pkg::KIND_W-1:0] in_kind,
    input  wire         [             POINT_W-1:0] in_point,  // its column, with KIND_POINT
    input  wire         [               ROW_W-1:0] in_row,    // and its row
    input  wire  signed [              MEAN_W-1:0] in_value,  // QCOEF_W.MEAN_FRAC, or a whole C_k
    input  wire         [             SCALE_W-1:0] in_scale,  // UQ6.SCALE_FRAC, with in_last
    input  wire                                    in_last,

    output logic                                    out_valid,
    input  wire                                     out_ready,
    output logic signed [nc_resnn_pkg::VALUE_W-1:0] out_value,  // Q12.12
    output logic                                    out_last
);

  generate
  if (SYNAPSES < 1 || SYNAPSES > nc_resnn_pkg::MAX_SYNAPSES) begin : g_bad_synapses
    $fatal(1, "SYNAPSES must be 1 to 1024");
  end
  if (ROWS < 1 || ROWS > nc_resnn_pkg::MAX_SYNAPSES) begin : g_bad_rows
    $fatal(1, "ROWS must be 1 to 1024");
  end
  if (LANES < 1 || LANES > 64) begin : g_bad_lanes
    $fatal(1, "LANES must be 1 to 64");
  end
  if (COEF_W < 2 || COEF_W > 22) begin : g_bad_coef_w
    $fatal(1, "COEF_W must be 2 to 22");
  end
  if (MEAN_FRAC < 0 || MEAN_FRAC > 8) begin : g_bad_mean_frac
    $fatal(1, "MEAN_FRAC must be 0 to 8");
  end
  if (BASIS_FRAC < 8 || BASIS_FRAC > 20) begin : g_bad_basis_frac
    $fatal(1, "BASIS_FRAC must be 8 to 20");
  end
  if (SCALE_FRAC < 8 || SCALE_FRAC > 24) begin : g_bad_scale_frac
    $fatal(1, "SCALE_FRAC must be 8 to 24");
  end
  endgenerate

  localparam int MUL_CYCLES = nc_pkg::mul_cycles(SERIAL);
  localparam int VALUE_W = nc_resnn_pkg::VALUE_W;
  localparam int COUNT_W = nc_pkg::count_w(LANES);
  localparam int TERM_W = MEAN_W + 1;  // C_k - mean
  // The mean's product, and up to N more of a term and a cosine, or two.
  localparam int COSINES_W = COSINE_W + POINT_W + (ROWS > 1 ? nc_resnn_pkg::COSINE_INT + ROW_W : 0);
  localparam int SUM_W = TERM_W + nc_pkg::max(BASIS_W, COSINES_W) + 1;
  // A point before scaling is up to sqrt(N) times the largest coefficient.
  localparam int UNSCALED_FRAC = 8;
  localparam int UNSCALED_W = COEF_W + nc_resnn_pkg::BASIS_INT + UNSCALED_FRAC;

  // Pipeline stages, in cycles after the beat's register.
  localparam int BASIS = nc_resnn_pkg::basis_cycles(ROWS, MUL_CYCLES);
  localparam int PRODUCT = BASIS + MUL_CYCLES, SUM = PRODUCT + 1;

  logic advance;

  // Beat: count the points, and form each term.

  logic [COUNT_W-1:0] points_q;
  logic [COUNT_W-1:0] draining_q;  // cycles until another pass may end
  logic fresh_q;  // the next point is the first of its group
  logic after_mean_q;
  logic signed [MEAN_W-1:0] mean_q;

  assign in_ready = advance && !(draining_q != '0 && in_last);

  wire taken = in_valid && in_ready;
  wire is_point = taken && in_kind == nc_resnn_pkg::KIND_POINT;
  wire is_mean = taken && in_kind == nc_resnn_pkg::KIND_MEAN;
  wire is_coef = taken && in_kind == nc_resnn_pkg::KIND_COEF;
  wire signed [MEAN_W-1:0] aligned = in_value << MEAN_FRAC;

  // What each stage holds, one bit a stage from the beat up.
  logic [PRODUCT:0] mean_at, coef_at;
  logic [SUM:0] last_at;

  logic beat_point_q;
  logic signed [TERM_W-1:0] beat_term_q;
  logic [SCALE_W-1:0] beat_scale_q;

  always_ff @(posedge clk) begin
    if (advance) begin
      mean_at <= {mean_at[PRODUCT-1:0], is_mean};
      coef_at <= {coef_at[PRODUCT-1:0], is_coef};
      last_at <= {last_at[SUM-1:0], taken && in_last};

      if (taken) {fresh_q, after_mean_q} <= {!is_point, is_mean};
      if (is_point) points_q <= fresh_q ? COUNT_W'(1) : points_q + 1'b1;
      if (is_mean) mean_q <= in_value;
      if (taken && in_last) draining_q <= points_q - 1'b1;
      else if (draining_q != '0) draining_q <= draining_q - 1'b1;

      beat_point_q <= is_point;
      beat_term_q  <= is_mean ? TERM_W'(in_value) : TERM_W'(aligned) - TERM_W'(mean_q);
      beat_scale_q <= in_scale;
    end
    if (rst) begin
      last_at    <= '0;
      fresh_q    <= 1'b1;
      draining_q <= '0;
    end
  end

  // Basis, and what the lanes share, each delayed to the stage that needs it.

  logic [LANES-1:0] beat_load;
  logic [LANES*BASIS_W-1:0] bases;
  logic [COUNT_W-1:0] sum_points;
  logic signed [TERM_W-1:0] early_term;  // a stage before the basis
  logic [SCALE_W-1:0] sum_scale;

  nc_idct_basis #(
      .COLUMNS    (SYNAPSES),
      .ROWS       (ROWS),
      .LANES      (LANES),
      .BASIS_FRAC (BASIS_FRAC),
      .TABLE_DEPTH(TABLE_DEPTH),
      .SERIAL     (SERIAL),
      .INIT       (INIT)
  ) u_basis (
      .clk, .advance, .table_base, .dc_basis, .rows, .row_dc_basis, .in_row, .table_rows,
      .cosine_write, .basis_sum_write, .table_read, .table_address, .table_wdata, .cosine_rdata,
      .basis_sum_rdata, .beat_load, .bases,
      .columns  (synapses),
      .in_column(in_point),
      .in_mean  (is_mean),
      .in_ac    (is_coef && !after_mean_q)
  );

  nc_delay #(
      .WIDTH (TERM_W),
      .CYCLES(BASIS - 1)
  ) u_term (
      .clk,
      .clear (1'b0),
      .enable(advance),
      .in    (beat_term_q),
      .out   (early_term)
  );

  nc_delay_ram #(
      .WIDTH (COUNT_W + SCALE_W),
      .CYCLES(SUM),
      .IN_RAM(SERIAL)
  ) u_sum_scale (
      .clk,
      .enable(advance),
      .in    ({points_q, beat_scale_q}),
      .out   ({sum_points, sum_scale})
  );

  // Lanes. When a pass ends their sums move to a chain, which empties through lane 0.

  generate
  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    logic signed [TERM_W-1:0] term_q;
    logic signed [TERM_W+BASIS_W-1:0] product;
    logic signed [SUM_W-1:0] sum_q, chain_q, behind;

    wire signed [BASIS_W-1:0] basis = bases[lane*BASIS_W+:BASIS_W];

    assign beat_load[lane] = beat_point_q && points_q == COUNT_W'(lane + 1);

    // The lanes' multipliers lie far apart, so each has a copy of the term beside it.
    (* keep *) always_ff @(posedge clk) if (advance) term_q <= early_term;

    nc_mul #(
        .A_W   (TERM_W),
        .B_W   (BASIS_W),
        .SERIAL(SERIAL)
    ) u_product (
        .clk,
        .enable (advance),
        .a      (term_q),
        .b      (basis),
        .product
    );

    if (lane == LANES - 1) begin : g_end
      assign behind = chain_q;
    end else begin : g_inner
      assign behind = g_lane[lane+1].chain_q;
    end

    always_ff @(posedge clk) begin
      if (advance) begin
        if (mean_at[PRODUCT]) sum_q <= SUM_W'(product);
        else if (coef_at[PRODUCT]) sum_q <= sum_q + SUM_W'(product);
        chain_q <= last_at[SUM] ? sum_q : behind;
      end
    end

`ifndef SYNTHESIS  // synthesis translate_off
    /* verilator coverage_off */
    always @(posedge clk) begin
      if (coef_at[PRODUCT] && advance && !rst)
        assert ((SUM_W + 1)'(sum_q) + (SUM_W + 1)'(product)
                === (SUM_W + 1)'($signed(SUM_W'(sum_q + SUM_W'(product)))))
        else $error("a sum wraps");
    end
    /* verilator coverage_on */
`endif  // synthesis translate_on
  end
  endgenerate

  // Scale

  logic [COUNT_W-1:0] chain_points_q;
  logic [SCALE_W-1:0] chain_scale_q, unscaled_scale_q;
  logic signed [UNSCALED_W-1:0] unscaled, unscaled_q;
  logic signed [UNSCALED_W+SCALE_W:0] scaled;
  logic scaled_valid, scaled_last;
  logic [VALUE_W-1:0] value;

  nc_narrow #(
      .IN_W (SUM_W),
      .SHIFT(MEAN_FRAC + BASIS_FRAC - UNSCALED_FRAC),
      .OUT_W(UNSCALED_W)
  ) u_unscaled (
      .in (g_lane[0].chain_q),
      .out(unscaled)
  );

  always_ff @(posedge clk) begin
    if (advance) begin
      if (last_at[SUM]) {chain_points_q, chain_scale_q} <= {sum_points, sum_scale};
      else if (chain_points_q != '0) chain_points_q <= chain_points_q - 1'b1;
      unscaled_q       <= unscaled;
      unscaled_scale_q <= chain_scale_q;
    end
    if (rst) chain_points_q <= '0;
  end

  nc_mul #(
      .A_W   (UNSCALED_W),
      .B_W   (SCALE_W + 1),
      .SERIAL(SERIAL)
  ) u_scaled (
      .clk,
      .enable (advance),
      .a      (unscaled_q),
      .b      ({1'b0, unscaled_scale_q}),
      .product(scaled)
  );

  nc_delay #(
      .WIDTH (2),
      .CYCLES(1 + MUL_CYCLES)
  ) u_scaled_valid (
      .clk,
      .clear (rst),
      .enable(advance),
      .in    ({chain_points_q != '0, chain_points_q == COUNT_W'(1)}),
      .out   ({scaled_valid, scaled_last})
  );

  nc_narrow #(
      .IN_W (UNSCALED_W + SCALE_W + 1),
      .SHIFT(UNSCALED_FRAC + SCALE_FRAC - nc_resnn_pkg::VALUE_FRAC),
      .OUT_W(VALUE_W)
  ) u_value (
      .in (scaled),
      .out(value)
  );

  nc_pipe_out #(
      .WIDTH (VALUE_W + 1),
      .SERIAL(SERIAL)
  ) u_out (
      .clk, .rst, .advance,
      .in_valid (scaled_valid),
      .in_data  ({value, scaled_last}),
      .out_valid, .out_ready,
      .out_data ({out_value, out_last})
  );

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  wire [N_W+TABLE_W+COSINE_W-1:0] steady = {synapses, table_base, dc_basis};
  logic [$bits(steady)-1:0] steady_q;
  logic mid_pass_q;

  always @(posedge clk) begin
    steady_q <= steady;
    if (!rst && (mid_pass_q || last_at != '0))
      assert (steady === steady_q)
      else $error("a setting changed while a beat is inside");
    if (rst || is_mean || is_coef) mid_pass_q <= !rst && !in_last;
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
