// SPDX-License-Identifier: Apache-2.0
// Walks the orders (row, column) of a 2-D transform from the lowest frequency up, a diagonal at
// a time and turning at each edge, as JPEG does:
//
//   0 1 5 6
//   2 4 7 10      With one row, that is 0, 1, 2 ...
//   3 8 9 11
//
// Latency 1. It gives the move that it made, since nc_idct_cosine follows moves.
`default_nettype none

module nc_zigzag #(
    parameter int ROWS    = 3,
    parameter int COLUMNS = 4,

    // Derived; do not set.
    parameter int ROW_W    = nc_pkg::index_w(ROWS),
    parameter int COLUMN_W = nc_pkg::index_w(COLUMNS)
) (
    input wire clk,
    input wire enable,

    input wire [   ROW_W-1:0] last_row,
    input wire [COLUMN_W-1:0] last_column,

    input wire restart,  // go to (0, 0)
    input wire step,     // else, to the next

    output logic row_up,
    output logic row_down,
    output logic row_zero,
    output logic column_up,
    output logic column_down,
    output logic column_zero
);

  logic [ROW_W-1:0] row_q;
  logic [COLUMN_W-1:0] column_q;

  assign row_zero    = row_q == '0;
  assign column_zero = column_q == '0;

  // An odd diagonal runs towards the last row, and an even one towards the last column.
  wire odd = row_q[0] ^ column_q[0];
  wire at_last_row = row_q == last_row, at_last_column = column_q == last_column;

  wire to_next_row = step && (odd ? !at_last_row : at_last_column);
  wire to_next_column = step && (odd ? at_last_row : !at_last_column);
  wire to_row_before = to_next_column && !odd && !row_zero;
  wire to_column_before = to_next_row && odd && !column_zero;

  always_ff @(posedge clk) begin
    if (enable) begin
      {row_up, row_down}       <= {to_next_row, to_row_before};
      {column_up, column_down} <= {to_next_column, to_column_before};
      if (restart) {row_q, column_q} <= '0;
      else begin
        if (to_next_row) row_q <= row_q + 1'b1;
        if (to_row_before) row_q <= row_q - 1'b1;
        if (to_next_column) column_q <= column_q + 1'b1;
        if (to_column_before) column_q <= column_q - 1'b1;
      end
    end
  end

endmodule

`default_nettype wire
