// SPDX-License-Identifier: Apache-2.0
// Sums coefficient times spectrum for each neuron of a layer, in order. It cannot stall.
//
// Each stored word is read and unpaired once, and serves both of its neurons. A pair takes K
// cycles and one more, which leaves time for two totals to leave even if K is 1.
`default_nettype none

module nc_resnn_products #(
    parameter int SYNAPSES   = 20,
    parameter int ROWS       = 1,
    parameter int ROW_LENGTH = 20,
    parameter int NEURONS    = 12,
    parameter int WORDS      = 512,
    parameter int COEF_W     = 8,
    parameter     INIT       = "",   // see nc_ram

    // Derived; do not set.
    parameter int ADDR_W     = nc_pkg::index_w(SYNAPSES),
    parameter int INDEX_W    = nc_pkg::index_w(WORDS),
    parameter int SPECTRUM_W = nc_resnn_pkg::SPECTRUM_W,
    parameter int TOTAL_W    = nc_resnn_pkg::total_w(SYNAPSES, COEF_W)
) (
    input wire clk,
    input wire rst,

    // The entry port of nc_resnn_words.
    input  wire                      entry_write,
    input  wire                      entry_read,
    input  wire  [      INDEX_W-1:0] entry_index,
    input  wire  [nc_pkg::BUS_W-1:0] entry_wdata,
    output logic [nc_pkg::BUS_W-1:0] entry_rdata,

    input wire                                   start,
    input wire                                   first_layer,  // low: go on from the last word
    /* verilator lint_off UNUSEDSIGNAL */  // only its shape, its coding and its orders
    input wire nc_resnn_pkg::layer_t             layer,
    /* verilator lint_on UNUSEDSIGNAL */
    input wire [      nc_pkg::count_w(ROWS)-1:0] rows,
    input wire [nc_pkg::count_w(ROW_LENGTH)-1:0] columns,

    // The read port of nc_resnn_spectrum.
    output logic [    ADDR_W-1:0] address,
    input  wire  [SPECTRUM_W-1:0] spectrum,

    output logic               out_valid,
    output logic [TOTAL_W-1:0] out_total   // signed, with the spectrum's 10 fraction bits
);

  localparam int BITS_W = nc_resnn_pkg::BITS_W;
  localparam int POINTER_W = INDEX_W + $clog2(nc_pkg::BUS_W);
  localparam int N_W = nc_pkg::count_w(SYNAPSES);
  localparam int COUNT_W = nc_pkg::count_w(NEURONS);
  localparam int ROW_W = nc_pkg::index_w(ROWS), COLUMN_W = nc_pkg::index_w(ROW_LENGTH);

  // Stages, in cycles after the walk. A zigzag's move takes two more to become an address.
  localparam int WORD = 3, COEF = WORD + COEF_W + 2, PRODUCT = COEF + nc_pkg::mul_cycles(0);
  localparam int ZIGZAG = COEF - nc_resnn_pkg::SPECTRUM_READ_CYCLES - 2;

  // Walk

  logic running_q, between_q;
  logic [COUNT_W-1:0] neurons_left_q;
  logic [N_W-1:0] coefs_left_q;
  logic [POINTER_W-1:0] pointer_q;

  wire [BITS_W-1:0] bits = {(BITS_W - 1)'(layer.weight_coef_bits), 1'b0};
  wire walks = running_q && !between_q;
  wire last = coefs_left_q == N_W'(1);

  always_ff @(posedge clk) begin
    between_q    <= start || (walks && last);
    coefs_left_q <= between_q ? N_W'(layer.weight_kept) : coefs_left_q - 1'b1;
    if (walks) pointer_q <= pointer_q + POINTER_W'(bits);
    if (walks && last) begin
      running_q      <= 32'(neurons_left_q) > 2;
      neurons_left_q <= neurons_left_q - COUNT_W'(2);
    end
    if (start) {running_q, neurons_left_q} <= {1'b1, COUNT_W'(layer.neurons)};
    if (start && first_layer) pointer_q <= '0;
    if (rst) running_q <= 1'b0;
  end

  logic [PRODUCT:1] valid_at, last_at, paired_at;

  always_ff @(posedge clk) begin
    valid_at  <= rst ? '0 : {valid_at[PRODUCT-1:1], walks};
    last_at   <= {last_at[PRODUCT-1:1], last};
    paired_at <= {paired_at[PRODUCT-1:1], neurons_left_q != COUNT_W'(1)};
  end

  // Coefficients

  logic [2*COEF_W-1:0] word;
  logic signed [COEF_W-1:0] x, y;

  nc_resnn_words #(
      .WORDS (WORDS),
      .WORD_W(2 * COEF_W),
      .INIT  (INIT)
  ) u_words (
      .clk, .entry_write, .entry_read, .entry_index, .entry_wdata, .entry_rdata, .bits, .word,
      .enable (1'b1),
      .pointer(pointer_q)
  );

  /* verilator lint_off PINCONNECTEMPTY */  // it is never stalled, so its latency is fixed
  nc_unpair #(
      .WIDTH(COEF_W),
      .TAG_W(1)
  ) u_unpair (
      .clk, .rst,
      .in_valid (1'b1),
      .in_ready (),
      .in_word  (word),
      .in_tag   (1'b0),
      .out_valid(),
      .out_ready(1'b1),
      .out_x    (x),
      .out_y    (y),
      .out_tag  ()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // Each coefficient's place in the spectrum

  logic row_up, row_down, column_up, column_down;
  logic [ROW_W-1:0] last_row_q;
  logic [COLUMN_W-1:0] last_column_q;
  logic [ADDR_W-1:0] move_q;

  wire [ADDR_W-1:0] stride = ADDR_W'(layer.column_orders);
  wire [ADDR_W-1:0] row_move = row_up ? stride : row_down ? -stride : '0;

  /* verilator lint_off PINCONNECTEMPTY */
  nc_zigzag #(
      .ROWS   (ROWS),
      .COLUMNS(ROW_LENGTH)
  ) u_zigzag (
      .clk, .row_up, .row_down, .column_up, .column_down,
      .enable     (1'b1),
      .last_row   (last_row_q),
      .last_column(last_column_q),
      .restart    (!valid_at[ZIGZAG]),
      .step       (valid_at[ZIGZAG]),
      .row_zero   (),
      .column_zero()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  always_ff @(posedge clk) begin
    last_row_q    <= ROW_W'(rows - 1'b1);
    last_column_q <= COLUMN_W'(columns - 1'b1);
    move_q        <= row_move + (column_down ? '1 : ADDR_W'(column_up));
    address       <= valid_at[ZIGZAG+2] ? address + move_q : '0;
  end

  // Sums

  wire ends = valid_at[PRODUCT] && last_at[PRODUCT];

  generate
  for (genvar neuron = 0; neuron < 2; neuron++) begin : g_neuron
    logic signed [SPECTRUM_W+COEF_W-1:0] product;
    logic [TOTAL_W-1:0] sum_q;

    nc_mul #(
        .A_W(SPECTRUM_W),
        .B_W(COEF_W)
    ) u_product (
        .clk, .product,
        .enable(1'b1),
        .a     (spectrum),
        .b     (neuron == 0 ? x : y)
    );

    always_ff @(posedge clk) sum_q <= valid_at[PRODUCT] ? sum_q + TOTAL_W'(product) : '0;
  end
  endgenerate

  logic first_done_q, paired_q, second_done_q;
  logic [TOTAL_W-1:0] second_q;

  always_ff @(posedge clk) begin
    {first_done_q, paired_q}  <= {ends, paired_at[PRODUCT]};
    {second_done_q, second_q} <= {first_done_q && paired_q, g_neuron[1].sum_q};
    out_valid <= first_done_q || second_done_q;
    out_total <= first_done_q ? g_neuron[0].sum_q : second_q;
    if (rst) {first_done_q, second_done_q, out_valid} <= '0;
  end

endmodule

`default_nettype wire
