// SPDX-License-Identifier: Apache-2.0
// The arithmetic of nc_bnn, on plain streams: a sample's bytes in, and a result's words out.
// It runs one layer at a time, at 64 weights a cycle in each lane. The next sample arrives while
// the layers after the first run. The settings must be stable while a sample is inside.
`default_nettype none

module nc_bnn_engine #(
    parameter int LAYERS      = 4,
    parameter int INPUT_WORDS = 64,
    parameter int MAP_WORDS   = 64,
    parameter int ROWS        = 32,
    parameter int OUTPUTS     = 10,
    parameter int LANES       = 4,
    parameter int SUM_W       = 16,
    parameter     INIT        = "",

    // Derived; do not set.
    parameter int WORD_W   = nc_bnn_pkg::WORD_W,
    parameter int ERRORS_W = nc_bnn_pkg::ERRORS_W,
    parameter int LENGTH_W = nc_pkg::count_w(nc_bnn_pkg::INPUT_WORD_BYTES * INPUT_WORDS)
) (
    input wire clk,
    input wire rst,

    input wire [ nc_pkg::index_w(LAYERS)-1:0] last_layer,
    input wire [nc_pkg::index_w(OUTPUTS)-1:0] last_output,
    input wire                                binary_input,
    input wire [                LENGTH_W-1:0] pixel_bytes,
    input wire [                         7:0] last_mask,     // of a pixel's last byte

    input  wire nc_bnn_pkg::access_t access,
    output logic [WORD_W-1:0]        layers_rdata,
    output logic [WORD_W-1:0]        weights_rdata,

    input  wire                 in_valid,
    output logic                in_ready,
    input  wire  [         7:0] in_byte,
    input  wire                 in_last,
    input  wire  [ERRORS_W-1:0] in_errors,  // valid with in_last

    output logic              out_valid,
    input  wire               out_ready,
    output logic [WORD_W-1:0] out_data,
    output logic              out_last
);

  generate
  if (LAYERS < 1 || LAYERS > nc_bnn_pkg::MAX_LAYERS) begin : g_bad_layers
    $fatal(1, "LAYERS must be 1 to 64");
  end
  if (INPUT_WORDS < 1 || INPUT_WORDS > nc_bnn_pkg::MAX_WORDS) begin : g_bad_input_words
    $fatal(1, "INPUT_WORDS must be 1 to 16384");
  end
  if (MAP_WORDS < 1 || MAP_WORDS > nc_bnn_pkg::MAX_WORDS) begin : g_bad_map_words
    $fatal(1, "MAP_WORDS must be 1 to 16384");
  end
  if (ROWS < 2 || ROWS > nc_bnn_pkg::MAX_WORDS) begin : g_bad_rows
    $fatal(1, "ROWS must be 2 to 16384");
  end
  if (OUTPUTS < 1 || OUTPUTS > nc_bnn_pkg::MAX_OUTPUTS) begin : g_bad_outputs
    $fatal(1, "OUTPUTS must be 1 to 1024");
  end
  if (LANES < 1 || LANES > nc_bnn_pkg::BLOCK) begin : g_bad_lanes
    $fatal(1, "LANES must be 1 to 64");
  end
  if (SUM_W < 16 || SUM_W > WORD_W) begin : g_bad_sum_w
    $fatal(1, "SUM_W must be 16 to 32");
  end
  endgenerate

  localparam int SAMPLE_ADDR_W = nc_pkg::index_w(INPUT_WORDS);
  localparam int MAP_ADDR_W = nc_pkg::index_w(MAP_WORDS);
  localparam int ADDR_W = nc_pkg::max(SAMPLE_ADDR_W, MAP_ADDR_W);
  localparam int ROW_W = nc_pkg::index_w(ROWS);
  localparam int SIZE_W = nc_bnn_pkg::SIZE_W;

  nc_bnn_pkg::layer_t layer;
  nc_bnn_pkg::window_t window;
  nc_bnn_pkg::place_t window_place, step_place, place;
  nc_bnn_pkg::read_t read;
  nc_bnn_pkg::step_t step;
  logic held, begun, used, start, done, window_valid, take, last_step, ended, scores_next;
  logic refused, reported_q;
  logic [ERRORS_W-1:0] errors;
  logic [nc_bnn_pkg::INPUT_WORD_W-1:0] sample_word;
  logic [nc_bnn_pkg::BLOCK-1:0] map_word;
  logic [nc_bnn_pkg::PAIRS-1:0] low, differ;
  logic [nc_bnn_pkg::COUNT_W-1:0] shared;
  logic [LANES-1:0] fired;
  logic [SUM_W-1:0] scanned;

  wire scan = ended && layer.last;

  nc_bnn_samples #(
      .INPUT_WORDS(INPUT_WORDS)
  ) u_samples (
      .clk, .rst, .pixel_bytes, .last_mask, .in_valid, .in_ready, .in_byte, .in_last, .in_errors,
      .held, .errors, .used,
      .address(SAMPLE_ADDR_W'(read.address)),
      .word   (sample_word)
  );

  nc_bnn_layers #(
      .LAYERS     (LAYERS),
      .INPUT_WORDS(INPUT_WORDS),
      .MAP_WORDS  (MAP_WORDS),
      .ROWS       (ROWS),
      .ADDR_W     (ADDR_W),
      .INIT       (INIT)
  ) u_layers (
      .clk, .rst, .last_layer, .binary_input, .access, .held, .begun, .used, .layer, .start, .done,
      .refused,
      .last_output(SIZE_W'(last_output)),
      .word       (layers_rdata),
      .bad        (errors != '0),
      .reported   (reported_q)
  );

  nc_bnn_windows #(
      .LANES (LANES),
      .ADDR_W(ADDR_W),
      .ROW_W (ROW_W)
  ) u_windows (
      .clk, .rst, .layer, .start, .window, .take,
      .valid(window_valid),
      .place(window_place)
  );

  nc_bnn_steps #(
      .LANES (LANES),
      .ADDR_W(ADDR_W),
      .ROW_W (ROW_W)
  ) u_steps (
      .clk, .rst, .layer, .start, .window, .window_place, .take, .read, .step,
      .valid(window_valid),
      .place(step_place),
      .last (last_step)
  );

  nc_bnn_operands u_operands (.clk, .layer, .read, .sample_word, .map_word, .low, .differ, .shared);

  nc_bnn_array #(
      .ROWS (ROWS),
      .LANES(LANES),
      .SUM_W(SUM_W),
      .INIT (INIT)
  ) u_array (
      .clk, .rst, .access, .step, .low, .differ, .shared, .fired, .scan, .scanned,
      .rdata    (weights_rdata),
      .pass     (step_place.pass),
      .stop_scan(start)
  );

  nc_delay #(
      .WIDTH (1 + nc_bnn_pkg::PLACE_W),
      .CYCLES(nc_bnn_pkg::TOTAL_STAGE - 1)
  ) u_place (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    ({last_step, step_place}),
      .out   ({ended, place})
  );

  nc_bnn_maps #(
      .MAP_WORDS(MAP_WORDS),
      .LANES    (LANES)
  ) u_maps (
      .clk, .rst, .layer, .start, .ended, .place, .fired, .done,
      .address(MAP_ADDR_W'(read.address)),
      .word   (map_word)
  );

  nc_delay #(
      .CYCLES(nc_bnn_pkg::select_cycles(LANES))
  ) u_scan (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    (scan),
      .out   (scores_next)
  );

  nc_bnn_report #(
      .OUTPUTS(OUTPUTS),
      .LANES  (LANES),
      .SUM_W  (SUM_W)
  ) u_report (
      .clk, .rst, .last_output, .begun, .errors, .refused, .out_valid, .out_ready, .out_data,
      .out_last,
      .scan   (scores_next),
      .total  (scanned),
      .doubled(layer.takes_bytes)
  );

  always_ff @(posedge clk) reported_q <= !rst && out_valid && out_ready && out_last;

endmodule

`default_nettype wire
