// SPDX-License-Identifier: Apache-2.0
// One lane of nc_dct: it sums value times cosine over the points of a line, for one order.
// A port's prefix is the stage in which it is needed:
//
//   phase -> (nc_cosine_table) -> entry -> factor -> operand -> (multiply) -> product -> result
//
// The operand stage is there for the wires to the multiplier, which may lie far from the table.
`default_nettype none

module nc_dct_lane #(
    parameter int LENGTH      = 20,  // the largest N
    parameter int TABLE_DEPTH = 20,
    parameter int BASIS_FRAC  = 12,
    parameter     INIT        = "",  // see nc_ram

    // Derived; do not set.
    parameter int N_W      = nc_pkg::count_w(LENGTH),
    parameter int TABLE_W  = nc_pkg::index_w(TABLE_DEPTH),
    parameter int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC,
    parameter int VALUE_W  = nc_resnn_pkg::SPECTRUM_W,
    parameter int RESULT_W = nc_resnn_pkg::dct_result_w(LENGTH)
) (
    input wire clk,
    input wire clear,  // drop the sum

    input wire [     N_W-1:0] length,
    input wire [ TABLE_W-1:0] table_base,
    input wire [COSINE_W-1:0] dc_basis,

    // As in nc_cosine_table.
    input  wire                 cosine_write,
    input  wire                 cosine_read,
    input  wire  [ TABLE_W-1:0] cosine_address,
    input  wire  [COSINE_W-1:0] cosine_wdata,
    output logic [COSINE_W-1:0] cosine_rdata,

    input wire        [        1:0] phase_quadrant,
    input wire        [    N_W-1:0] phase_offset,
    input wire                      entry_dc,       // the order is 0
    input wire signed [VALUE_W-1:0] factor_value,
    input wire                      early_valid,    // these two a cycle before the product
    input wire                      early_last,

    output logic                result_valid,
    output logic [RESULT_W-1:0] result         // rounded; zero unless valid
);

  localparam int SUM_W = RESULT_W + BASIS_FRAC;
  localparam logic [SUM_W-1:0] HALF = SUM_W'(1) << (BASIS_FRAC - 1);  // which rounds the sum

  logic signed [COSINE_W:0] cosine, factor_q, operand_factor_q;
  logic signed [VALUE_W-1:0] operand_value_q;
  logic signed [VALUE_W+COSINE_W:0] product;
  logic [SUM_W-1:0] sum_q;
  logic valid_q, ends_q;

  nc_cosine_table #(
      .LENGTH     (LENGTH),
      .TABLE_DEPTH(TABLE_DEPTH),
      .BASIS_FRAC (BASIS_FRAC),
      .INIT       (INIT),
      .NAME       ("cosine")
  ) u_table (
      .clk, .length, .table_base, .cosine_write, .cosine_read, .cosine_address, .cosine_wdata,
      .cosine_rdata, .cosine,
      .advance (1'b1),
      .quadrant(phase_quadrant),
      .offset  (phase_offset)
  );

  nc_mul #(
      .A_W(VALUE_W),
      .B_W(COSINE_W + 1)
  ) u_product (
      .clk, .product,
      .enable(1'b1),
      .a     (operand_value_q),
      .b     (operand_factor_q)
  );

  wire [SUM_W-1:0] sum = sum_q + SUM_W'(product);

  always_ff @(posedge clk) begin
    factor_q <= entry_dc ? {1'b0, dc_basis} : cosine;
    {operand_value_q, operand_factor_q} <= {factor_value, factor_q};

    {valid_q, ends_q} <= clear ? '0 : {early_valid, early_valid && early_last};
    if (clear || ends_q) sum_q <= HALF;
    else if (valid_q) sum_q <= sum;
    result_valid <= ends_q;
    result       <= ends_q ? sum[BASIS_FRAC+:RESULT_W] : '0;
  end

endmodule

`default_nettype wire
