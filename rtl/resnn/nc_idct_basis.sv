// SPDX-License-Identifier: Apache-2.0
// The basis of each of nc_idct's beats, at each lane's point: for a mean, its sum over all k, and
// for a coefficient, b_k. It is a row's factor times a column's. With ROWS = 1 the row's is always
// one, and neither its tables nor the multipliers are built.
//
// Latency basis_cycles from the beat. nc_idct describes the ports that it passes on.
`default_nettype none

module nc_idct_basis #(
    parameter int COLUMNS     = 20,
    parameter int ROWS        = 1,
    parameter int LANES       = 3,
    parameter int BASIS_FRAC  = 17,
    parameter int TABLE_DEPTH = 20,
    parameter int SERIAL      = 0,   // see nc_mul
    parameter     INIT        = "",  // see nc_ram

    // Derived; do not set.
    parameter int ROW_W    = nc_pkg::index_w(ROWS),
    parameter int COLUMN_W = nc_pkg::index_w(COLUMNS),
    parameter int TABLE_W  = nc_pkg::index_w(TABLE_DEPTH),
    parameter int ACCESS_W = nc_pkg::max(TABLE_W, ROW_W),
    parameter int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC,
    parameter int BASIS_W  = nc_resnn_pkg::BASIS_INT + BASIS_FRAC
) (
    input wire clk,
    input wire advance,

    input wire [nc_pkg::count_w(COLUMNS)-1:0] columns,
    input wire [                 TABLE_W-1:0] table_base,
    input wire [                COSINE_W-1:0] dc_basis,

    /* verilator lint_off UNUSEDSIGNAL */  // with ROWS = 1
    input wire [nc_pkg::count_w(ROWS)-1:0] rows,
    input wire [             COSINE_W-1:0] row_dc_basis,
    input wire [                ROW_W-1:0] in_row,
    /* verilator lint_on UNUSEDSIGNAL */

    input  wire                 table_rows,
    input  wire                 cosine_write,
    input  wire                 basis_sum_write,
    input  wire                 table_read,
    input  wire  [ACCESS_W-1:0] table_address,
    input  wire  [ BASIS_W-1:0] table_wdata,
    output logic [COSINE_W-1:0] cosine_rdata,
    output logic [ BASIS_W-1:0] basis_sum_rdata,

    // A stage before the beat.
    input wire [COLUMN_W-1:0] in_column,
    input wire                in_mean,
    input wire                in_ac,      // a coefficient after the first of its pass

    input wire [LANES-1:0] beat_load,  // the lane that takes the point

    output logic [LANES*BASIS_W-1:0] bases  // each Q6.BASIS_FRAC
);

  logic beat_mean_q, column_up, column_down, column_zero;
  logic [LANES*BASIS_W-1:0] column_factors;
  logic [COSINE_W-1:0] column_cosine;
  logic [BASIS_W-1:0] column_sum;

  wire to_columns = ROWS == 1 || !table_rows;

  always_ff @(posedge clk) if (advance) beat_mean_q <= in_mean;

  nc_idct_axis #(
      .LENGTH     (COLUMNS),
      .LANES      (LANES),
      .TABLE_DEPTH(TABLE_DEPTH),
      .BASIS_FRAC (BASIS_FRAC),
      .INIT       (INIT),
      .COSINE_NAME("cosine"),
      .SUM_NAME   ("basis_sum")
  ) u_columns (
      .clk, .advance, .table_base, .dc_basis, .table_read, .table_wdata, .beat_load,
      .length         (columns),
      .cosine_write   (cosine_write && to_columns),
      .basis_sum_write(basis_sum_write && to_columns),
      .table_address  (table_address[TABLE_W-1:0]),
      .cosine_rdata   (column_cosine),
      .basis_sum_rdata(column_sum),
      .in_point       (in_column),
      .beat_restart   (beat_mean_q),
      .beat_up        (column_up),
      .beat_down      (column_down),
      .beat_summed    (beat_mean_q),
      .beat_dc        (column_zero),
      .factors        (column_factors)
  );

  generate
  if (ROWS == 1) begin : g_one_row
    always_ff @(posedge clk) if (advance) column_up <= in_ac;

    assign {column_down, column_zero}      = {1'b0, !column_up};
    assign {cosine_rdata, basis_sum_rdata} = {column_cosine, column_sum};
    assign bases                           = column_factors;
  end else begin : g_rows
    localparam logic [COSINE_W-1:0] ONE = 1 << BASIS_FRAC;

    logic one_row_q;  // its factor is one, whatever the row tables hold
    logic [ROW_W-1:0] last_row_q;
    logic [COLUMN_W-1:0] last_column_q;
    logic [COSINE_W-1:0] row_dc_q, row_cosine;
    logic [BASIS_W-1:0] row_sum;
    logic row_up, row_down, row_zero;
    logic [LANES*BASIS_W-1:0] row_factors;

    // These settle while the first point is taken.
    always_ff @(posedge clk) begin
      one_row_q     <= rows == 1;
      row_dc_q      <= rows == 1 ? ONE : row_dc_basis;
      last_row_q    <= ROW_W'(rows - 1'b1);
      last_column_q <= COLUMN_W'(columns - 1'b1);
    end

    nc_zigzag #(
        .ROWS   (ROWS),
        .COLUMNS(COLUMNS)
    ) u_zigzag (
        .clk, .row_up, .row_down, .row_zero, .column_up, .column_down, .column_zero,
        .enable     (advance),
        .last_row   (last_row_q),
        .last_column(last_column_q),
        .restart    (in_mean),
        .step       (in_ac)
    );

    nc_idct_axis #(
        .LENGTH     (ROWS),
        .LANES      (LANES),
        .TABLE_DEPTH(ROWS),
        .BASIS_FRAC (BASIS_FRAC),
        .INIT       (INIT),
        .COSINE_NAME("row_cosine"),
        .SUM_NAME   ("row_sum")
    ) u_rows (
        .clk, .advance, .table_read, .table_wdata, .beat_load,
        .length         (rows),
        .table_base     (ROW_W'(0)),
        .dc_basis       (row_dc_q),
        .cosine_write   (cosine_write && table_rows),
        .basis_sum_write(basis_sum_write && table_rows),
        .table_address  (table_address[ROW_W-1:0]),
        .cosine_rdata   (row_cosine),
        .basis_sum_rdata(row_sum),
        .in_point       (in_row),
        .beat_restart   (beat_mean_q),
        .beat_up        (row_up),
        .beat_down      (row_down),
        .beat_summed    (beat_mean_q && !one_row_q),
        .beat_dc        (row_zero),
        .factors        (row_factors)
    );

    assign cosine_rdata    = table_rows ? row_cosine : column_cosine;
    assign basis_sum_rdata = table_rows ? row_sum : column_sum;

    for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
      logic signed [2*BASIS_W-1:0] product;
      logic [BASIS_W-1:0] basis;

      nc_mul #(
          .A_W   (BASIS_W),
          .B_W   (BASIS_W),
          .SERIAL(SERIAL)
      ) u_product (
          .clk,
          .enable(advance),
          .a     (row_factors[lane*BASIS_W+:BASIS_W]),
          .b     (column_factors[lane*BASIS_W+:BASIS_W]),
          .product
      );

      nc_narrow #(
          .IN_W (2 * BASIS_W),
          .SHIFT(BASIS_FRAC),
          .OUT_W(BASIS_W)
      ) u_basis (
          .in (product),
          .out(basis)
      );

      always_ff @(posedge clk) if (advance) bases[lane*BASIS_W+:BASIS_W] <= basis;
    end
  end
  endgenerate

endmodule

`default_nettype wire
