// SPDX-License-Identifier: Apache-2.0
// The memory of layer descriptors, and a copy in registers of the one in use.
// `loaded` pulses 6 cycles more than it has words to load after the last cycle of `load`.
`default_nettype none

module nc_resnn_layer #(
    parameter int SYNAPSES = 20,
    parameter int ROWS     = 1,
    parameter int COLUMNS  = 20,
    parameter int NEURONS  = 12,
    parameter int LAYERS   = 2,
    parameter int COEF_W   = 18,
    parameter int MEAN_W   = 24,
    parameter int FORWARD  = 0,
    parameter     INIT     = "",  // see nc_ram

    // Derived; do not set.
    parameter int ADDR_W    = nc_pkg::index_w(LAYERS * nc_resnn_pkg::LAYER_STRIDE),
    parameter int ROWS_W    = nc_pkg::count_w(ROWS),
    parameter int COLUMNS_W = nc_pkg::count_w(nc_resnn_pkg::row_length(SYNAPSES, COLUMNS, NEURONS))
) (
    input wire clk,

    // The bus shares the read port, so hold `load` high with bus_read. A read takes two cycles.
    input  wire                      bus_write,
    input  wire                      bus_read,
    input  wire  [       ADDR_W-1:0] bus_address,
    input  wire  [nc_pkg::BUS_W-1:0] bus_wdata,
    output logic [nc_pkg::BUS_W-1:0] rdata,

    input  wire                                 load,          // also serves as the reset
    input  wire  [ nc_pkg::index_w(LAYERS)-1:0] index,
    input  wire  [nc_pkg::index_w(NEURONS)-1:0] first_neuron,  // the neurons of the layers before
    input  wire  [nc_pkg::count_w(NEURONS)-1:0] inputs,        // and of the one just before
    output logic                                loaded,
    output nc_resnn_pkg::layer_t                layer,
    output logic [                  ROWS_W-1:0] rows,          // of its inputs; 1 unless an image
    output logic [               COLUMNS_W-1:0] columns,
    output logic                                fits           // this build can run the layer
);

  localparam int BUS_W = nc_pkg::BUS_W;
  localparam int WORDS = FORWARD != 0 ? nc_resnn_pkg::LAYER_WORDS : nc_resnn_pkg::INVERSE_WORDS;
  localparam int WORD_W = $clog2(nc_resnn_pkg::LAYER_STRIDE);
  localparam int SETTLED = WORDS + 4;
  localparam int LONGEST = COLUMNS < SYNAPSES ? COLUMNS : SYNAPSES;  // row of the first layer

  logic [WORD_W:0] word_q;  // being read; the one two before it is in rdata
  logic [BUS_W-1:0] read_word;
  logic [WORDS-1:0][BUS_W-1:0] words_q;

  nc_ram #(
      .WIDTH(BUS_W),
      .DEPTH(LAYERS * nc_resnn_pkg::LAYER_STRIDE),
      .INIT (INIT),
      .NAME ("layer")
  ) u_descriptors (
      .clk,
      .write        (bus_write),
      .write_address(bus_address),
      .write_data   (bus_wdata),
      .read         (1'b1),
      .read_address (bus_read ? bus_address : ADDR_W'({index, word_q[WORD_W-1:0]})),
      .read_data    (read_word)
  );

  assign layer = (nc_resnn_pkg::LAYER_WORDS * BUS_W)'(words_q);

  // Every size counts from 1, and a layer that is not the last leaves a neuron for the next.
  wire shape_fits = layer.synapses <= 16'(SYNAPSES) && layer.neurons != '0
      && 16'(layer.neurons) + 16'(first_neuron) + 16'(!layer.last) <= 16'(NEURONS);
  wire place_fits = (index == '0 || layer.synapses == 16'(inputs))
      && (layer.last || 32'(index) != LAYERS - 1);
  wire weights_fit = layer.weight_kept != '0 && layer.weight_kept <= layer.synapses
      && layer.weight_coef_bits <= 8'(COEF_W);
  wire inverse_fits = layer.weight_mean_bits <= 8'(MEAN_W) && layer.delay_kept <= layer.synapses
      && layer.delay_coef_bits <= 8'(COEF_W) && layer.delay_mean_bits <= 8'(MEAN_W);
  wire forward_fits = layer.weight_mean_bits == '0 && layer.steps < 2 ** nc_resnn_pkg::NARROW_COUNT_W
      && layer.row_orders != '0 && layer.row_orders <= 16'(rows)
      && layer.column_orders != '0 && layer.column_orders <= 16'(columns);
  wire method_fits = FORWARD != 0 ? forward_fits : inverse_fits;

  // Only the first layer's inputs can be an image, and only they can be longer than NEURONS.
  wire image = layer.rows > 16'd1;
  wire image_fits = index == '0 && layer.rows <= 16'(ROWS) && layer.columns <= 16'(LONGEST);
  wire row_fits = index != '0 || layer.synapses <= 16'(LONGEST);

  // The checks settle in the cycles after the last word.
  logic [5:0] checks_q;
  logic [ROWS_W+COLUMNS_W-1:0] points, points_q;
  logic grid_fits_q;

  // rows * columns, as additions. A DSP would lie far from here, and an iCE40 has none to spare.
  always_comb begin
    points = '0;
    for (int i = 0; i < ROWS_W; i++) points += (ROWS_W + COLUMNS_W)'(rows[i] ? columns : '0) << i;
  end

  wire points_fit = ROWS == 1 || 32'(points_q) == 32'(layer.synapses);
  wire loading = 32'(word_q) <= SETTLED;

  always_ff @(posedge clk) begin
    rdata <= read_word;
    for (int i = 0; i < WORDS; i++) if (32'(word_q) == i + 2) words_q[i] <= rdata;
    if (loading) word_q <= word_q + 1'b1;

    rows        <= (ROWS > 1 && image) ? ROWS_W'(layer.rows) : ROWS_W'(1);
    columns     <= COLUMNS_W'((ROWS > 1 && image) ? layer.columns : layer.synapses);
    grid_fits_q <= image ? image_fits : row_fits;
    points_q    <= points;
    checks_q    <= {shape_fits, place_fits, weights_fit, method_fits, grid_fits_q, points_fit};
    fits        <= &checks_q && layer.steps != '0;

    loaded <= 32'(word_q) == SETTLED && !load;
    if (load) word_q <= '0;
  end

endmodule

`default_nettype wire
