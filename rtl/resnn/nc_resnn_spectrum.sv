// SPDX-License-Identifier: Apache-2.0
// Takes a layer's input times, and keeps the low orders of the DCT of their kernels.
//
// A pass transforms each line of its input, LANES orders at a time, and stores its results
// transposed. So the same walk takes the first pass along the rows and, for an image, a second
// along the columns. The first pass follows the times as they arrive. The second writes over
// them. The spectrum ends up at row order * column_orders + column order.
`default_nettype none

module nc_resnn_spectrum #(
    parameter int SYNAPSES    = 20,
    parameter int ROWS        = 1,
    parameter int ROW_LENGTH  = 20,
    parameter int TABLE_DEPTH = 32,
    parameter int LANES       = 3,
    parameter int BASIS_FRAC  = 12,
    parameter     INIT        = "",  // see nc_ram

    // Derived; do not set.
    parameter int ADDR_W     = nc_pkg::index_w(SYNAPSES),
    parameter int TABLE_W    = nc_pkg::index_w(TABLE_DEPTH),
    parameter int COSINE_W   = nc_resnn_pkg::COSINE_INT + BASIS_FRAC,
    parameter int TIME_W     = nc_resnn_pkg::TIME_W,
    parameter int SPECTRUM_W = nc_resnn_pkg::SPECTRUM_W
) (
    input wire clk,
    input wire rst,

    // As in nc_cosine_table.
    input  wire                 cosine_write,
    input  wire                 cosine_read,
    input  wire  [ TABLE_W-1:0] cosine_address,
    input  wire  [COSINE_W-1:0] cosine_wdata,
    output logic [COSINE_W-1:0] cosine_rdata,

    // These may change only while `clear` is high. When it falls, the first pass starts.
    input wire                                   clear,
    /* verilator lint_off UNUSEDSIGNAL */  // only its orders, its DC values and its time base
    input wire nc_resnn_pkg::layer_t             layer,
    /* verilator lint_on UNUSEDSIGNAL */
    input wire [      nc_pkg::count_w(ROWS)-1:0] rows,
    input wire [nc_pkg::count_w(ROW_LENGTH)-1:0] columns,
    input wire [                    TABLE_W-1:0] table_base,

    input wire              time_valid,
    input wire [TIME_W-1:0] time_data,
    input wire              time_last,
    input wire              complete,    // all the times have come

    output logic                  done,     // for one cycle
    input  wire  [    ADDR_W-1:0] address,
    output logic [SPECTRUM_W-1:0] spectrum  // SPECTRUM_READ_CYCLES later; Q6.10
);

  localparam int LENGTH = nc_pkg::max(ROW_LENGTH, ROWS);
  localparam int N_W = nc_pkg::count_w(LENGTH);
  localparam int LANES_W = nc_pkg::count_w(LANES);
  localparam int RAM_CYCLES = 3;  // a register before a RAM, and one after it
  localparam int VALUE_CYCLES = RAM_CYCLES + nc_resnn_pkg::KERNEL_TABLE_CYCLES;

  // The pass. Its settings follow `second_q` by a cycle, and its walk by two.

  logic second_q, settling_q, start_q, finished_q, pass_ends;
  logic [N_W-1:0] length_q, orders_q, last_point_q, last_line_q, last_order_q;
  logic [ADDR_W-1:0] lines_q;
  logic [TABLE_W-1:0] table_base_q;
  logic [COSINE_W-1:0] dc_basis_q;

  wire another_pass = ROWS > 1 && rows != 1 && !second_q;
  wire [N_W-1:0] length = second_q ? N_W'(rows) : N_W'(columns);
  wire [N_W-1:0] lines = second_q ? N_W'(layer.column_orders) : N_W'(rows);
  wire [N_W-1:0] orders = second_q ? N_W'(layer.row_orders) : N_W'(layer.column_orders);

  always_ff @(posedge clk) begin
    {length_q, lines_q, orders_q} <= {length, ADDR_W'(lines), orders};
    {last_point_q, last_line_q, last_order_q} <= {length - 1'b1, lines - 1'b1, orders - 1'b1};
    table_base_q <= second_q ? TABLE_W'(columns) : table_base;  // an image is the first layer's
    dc_basis_q <= second_q ? COSINE_W'(layer.row_dc_basis) : COSINE_W'(layer.dc_basis);

    settling_q <= clear || (pass_ends && another_pass);
    start_q <= settling_q && !clear;
    done <= pass_ends && !another_pass;
    if (pass_ends && another_pass) second_q <= 1'b1;
    if (done) finished_q <= 1'b1;
    if (rst) done <= 1'b0;
    if (clear) {second_q, finished_q, done} <= '0;
  end

  // Read: for each line, for each group of up to LANES orders, every point.

  logic reading_q;
  logic [ADDR_W-1:0] stored_q, read_q, line_start_q;
  logic [N_W-1:0] point_q, line_q, order_q, orders_left_q;

  wire reads = reading_q && (complete || read_q != stored_q);
  wire line_ends = point_q == last_point_q;
  wire more_groups = 32'(orders_left_q) > LANES;

  always_ff @(posedge clk) begin
    if (time_valid) stored_q <= stored_q + 1'b1;
    if (rst || (time_valid && time_last)) stored_q <= '0;

    if (reads) begin
      point_q <= line_ends ? '0 : point_q + 1'b1;
      read_q  <= (line_ends && more_groups) ? line_start_q : read_q + 1'b1;
      if (line_ends && more_groups) begin
        order_q       <= order_q + N_W'(LANES);
        orders_left_q <= orders_left_q - N_W'(LANES);
      end else if (line_ends) begin
        {order_q, orders_left_q} <= {N_W'(0), orders_q};
        line_start_q <= read_q + 1'b1;
        line_q <= line_q + 1'b1;
        reading_q <= line_q != last_line_q;
      end
    end
    if (start_q) begin
      {read_q, line_start_q, point_q, line_q, order_q} <= '0;
      {reading_q, orders_left_q} <= {1'b1, orders_q};
    end
    if (clear) reading_q <= 1'b0;
  end

  logic [TIME_W-1:0] time_q;
  logic [SPECTRUM_W-1:0] first_q, kernel;

  nc_kernel_table u_kernel (
      .clk, .kernel,
      .origin    (layer.elapsed_origin),
      .step      (layer.elapsed_step[15:0]),
      .spike_time(time_q)
  );

  // Transform

  logic [LANES_W-1:0] value_orders;
  logic [N_W-1:0] value_order, value_point;
  logic value_last, result_valid;
  logic [SPECTRUM_W-1:0] result;

  wire [LANES_W-1:0] group_orders = more_groups ? LANES_W'(LANES) : LANES_W'(orders_left_q);

  nc_delay #(
      .WIDTH (LANES_W),
      .CYCLES(VALUE_CYCLES)
  ) u_orders (
      .clk, .clear,
      .enable(1'b1),
      .in    (reads ? group_orders : '0),
      .out   (value_orders)
  );

  nc_delay #(
      .WIDTH (2 * N_W + 1),
      .CYCLES(VALUE_CYCLES)
  ) u_place (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    ({order_q, point_q, line_ends}),
      .out   ({value_order, value_point, value_last})
  );

  nc_dct #(
      .LENGTH     (LENGTH),
      .LANES      (LANES),
      .TABLE_DEPTH(TABLE_DEPTH),
      .BASIS_FRAC (BASIS_FRAC),
      .INIT       (INIT)
  ) u_dct (
      .clk, .clear, .cosine_write, .cosine_read, .cosine_address, .cosine_wdata, .cosine_rdata,
      .length    (length_q),
      .table_base(table_base_q),
      .dc_basis  (dc_basis_q),
      .in_orders (value_orders),
      .in_order  (value_order),
      .in_point  (value_point),
      .in_value  (second_q ? first_q : kernel),
      .in_last   (value_last),
      .out_valid (result_valid),
      .out_value (result)
  );

  // Write: a line's orders go `lines` apart.

  logic [N_W-1:0] written_order_q, written_line_q;
  logic [ADDR_W-1:0] write_q;

  wire orders_end = written_order_q == last_order_q;

  assign pass_ends = result_valid && orders_end && written_line_q == last_line_q;

  always_ff @(posedge clk) begin
    if (result_valid) begin
      written_order_q <= orders_end ? '0 : written_order_q + 1'b1;
      write_q <= orders_end ? ADDR_W'(written_line_q) + 1'b1 : write_q + lines_q;
      if (orders_end) written_line_q <= written_line_q + 1'b1;
    end
    if (start_q) {written_order_q, written_line_q, write_q} <= '0;
  end

  // The two RAMs

  logic [ADDR_W-1:0] second_read, times_read_q, first_read_q;
  logic [TIME_W-1:0] stored_time;
  logic [SPECTRUM_W-1:0] stored_first;

  wire second_write = result_valid && second_q;

  always_ff @(posedge clk) begin
    {times_read_q, first_read_q} <= finished_q ? {address, address} : {read_q, second_read};
    {time_q, first_q} <= {stored_time, stored_first};
    spectrum <= second_q ? time_q : first_q;
  end

  nc_delay #(
      .WIDTH (ADDR_W),
      .CYCLES(VALUE_CYCLES - RAM_CYCLES)
  ) u_second_read (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    (read_q),
      .out   (second_read)
  );

  nc_ram #(
      .WIDTH(TIME_W),
      .DEPTH(SYNAPSES)
  ) u_times (
      .clk,
      .write        (time_valid || second_write),
      .write_address(second_write ? write_q : stored_q),
      .write_data   (second_write ? result : time_data),
      .read         (1'b1),
      .read_address (times_read_q),
      .read_data    (stored_time)
  );

  nc_ram #(
      .WIDTH(SPECTRUM_W),
      .DEPTH(SYNAPSES)
  ) u_first_pass (
      .clk,
      .write        (result_valid && !second_q),
      .write_address(write_q),
      .write_data   (result),
      .read         (1'b1),
      .read_address (first_read_q),
      .read_data    (stored_first)
  );

endmodule

`default_nettype wire
