// SPDX-License-Identifier: Apache-2.0
// The arithmetic of nc_elm: features in, a word a cycle, and results out, a word a cycle.
// A sample takes 1 + ceil(neurons / LANES) * max(ceil(inputs / TAPS), outputs) cycles, and the next
// follows it down the pipeline.
`default_nettype none

module nc_elm_engine #(
    parameter int INPUTS   = 5,   // max features in a sample
    parameter int NEURONS  = 10,  // max hidden neurons
    parameter int OUTPUTS  = 5,   // max outputs
    parameter int LANES    = 3,   // neurons worked on at a time
    parameter int TAPS     = 2,   // inputs that each of them takes a cycle
    parameter int RELU     = 1,   // 0: step activation, with no multiplier
    parameter int INPUT_W  = 12,  // bits of a feature
    parameter int HIDDEN_W = 12,  // bits of ReLU's result
    parameter int WEIGHT_W = 16,  // bits of an output weight
    parameter     INIT     = ""   // prefix of the init files' names; "": none
) (
    input wire clk,
    input wire rst,

    // The model. It may change only while no sample is inside. Each size is at least 1.
    input  wire  [ nc_pkg::count_w(INPUTS)-1:0] inputs,
    input  wire  [nc_pkg::count_w(NEURONS)-1:0] neurons,
    input  wire  [nc_pkg::count_w(OUTPUTS)-1:0] outputs,
    input  wire  [     nc_elm_pkg::SHIFT_W-1:0] shift,
    input  wire nc_elm_pkg::access_t            access,
    output logic [      nc_elm_pkg::WORD_W-1:0] rdata,

    input  wire                              in_valid,
    output logic                             in_ready,
    input  wire  [nc_elm_pkg::FEATURE_W-1:0] in_feature,
    input  wire                              in_last,
    input  wire  [ nc_elm_pkg::ERRORS_W-1:0] in_errors,   // valid with in_last

    output logic                            out_valid,
    input  wire                             out_ready,
    output logic [nc_elm_pkg::OUTPUT_W-1:0] out_data,
    output logic                            out_last
);

  generate
  if (INPUTS < 1 || INPUTS > nc_elm_pkg::MAX_INPUTS) begin : g_bad_inputs
    $fatal(1, "INPUTS must be 1 to 1024");
  end
  if (NEURONS < 1 || NEURONS > nc_elm_pkg::MAX_NEURONS) begin : g_bad_neurons
    $fatal(1, "NEURONS must be 1 to 2048");
  end
  if (OUTPUTS < 1 || OUTPUTS > nc_elm_pkg::MAX_OUTPUTS) begin : g_bad_outputs
    $fatal(1, "OUTPUTS must be 1 to 512");
  end
  if (LANES < 1 || LANES > 64) begin : g_bad_lanes
    $fatal(1, "LANES must be 1 to 64");
  end
  if (TAPS < 1 || TAPS > 16) begin : g_bad_taps
    $fatal(1, "TAPS must be 1 to 16");
  end
  if (RELU < 0 || RELU > 1) begin : g_bad_relu
    $fatal(1, "RELU must be 0 to 1");
  end
  if (INPUT_W < 2 || INPUT_W > 16) begin : g_bad_input_w
    $fatal(1, "INPUT_W must be 2 to 16");
  end
  if (HIDDEN_W < 2 || HIDDEN_W > 16) begin : g_bad_hidden_w
    $fatal(1, "HIDDEN_W must be 2 to 16");
  end
  if (WEIGHT_W < 2 || WEIGHT_W > 16) begin : g_bad_weight_w
    $fatal(1, "WEIGHT_W must be 2 to 16");
  end
  endgenerate

  localparam int ACTIVATION_W = RELU != 0 ? HIDDEN_W : 1;
  localparam int PRODUCT_W = RELU != 0 ? HIDDEN_W + WEIGHT_W : WEIGHT_W;
  localparam int PARTIAL_W = PRODUCT_W + nc_pkg::index_w(LANES);
  localparam int PARTIALS_W = nc_pkg::max(PRODUCT_W + $clog2(NEURONS), PARTIAL_W);
  localparam int TOTAL_W = nc_pkg::max(PARTIALS_W, nc_elm_pkg::OUTPUT_W) + 1;

  logic held, scanned;
  logic [nc_elm_pkg::ERRORS_W-1:0] errors;
  logic [nc_pkg::index_w(nc_pkg::ceil_div(INPUTS, TAPS))-1:0] address;
  logic [TAPS*INPUT_W-1:0] features;
  logic [TAPS-1:0] live_taps;
  logic [LANES-1:0] tail_lanes;
  nc_elm_pkg::step_t step, adding, next_output, added;
  logic [LANES*ACTIVATION_W-1:0] activations;
  logic signed [PARTIAL_W-1:0] partial;
  logic signed [TOTAL_W-1:0] total;
  logic [nc_elm_pkg::WORD_W-1:0] hidden_rdata, products_rdata, totals_rdata;
  logic reported_q;

  assign rdata = hidden_rdata | products_rdata | totals_rdata;

  always_ff @(posedge clk) reported_q <= out_valid && out_ready && out_last && !rst;

  nc_elm_samples #(
      .INPUTS (INPUTS),
      .TAPS   (TAPS),
      .INPUT_W(INPUT_W)
  ) u_samples (
      .clk, .rst, .in_valid, .in_ready, .in_feature, .in_last, .in_errors, .held, .errors, .address,
      .features, .scanned
  );

  nc_elm_scan #(
      .INPUTS (INPUTS),
      .NEURONS(NEURONS),
      .OUTPUTS(OUTPUTS),
      .LANES  (LANES),
      .TAPS   (TAPS)
  ) u_scan (
      .clk, .rst, .inputs, .neurons, .outputs, .held, .errors, .address, .scanned, .step,
      .live_taps, .tail_lanes,
      .reported(reported_q)
  );

  nc_elm_hidden #(
      .INPUTS      (INPUTS),
      .NEURONS     (NEURONS),
      .LANES       (LANES),
      .TAPS        (TAPS),
      .RELU        (RELU),
      .INPUT_W     (INPUT_W),
      .ACTIVATION_W(ACTIVATION_W),
      .INIT        (INIT)
  ) u_hidden (
      .clk, .rst, .access, .shift, .step, .features, .live_taps, .tail_lanes, .adding, .activations,
      .rdata(hidden_rdata)
  );

  nc_elm_products #(
      .NEURONS     (NEURONS),
      .OUTPUTS     (OUTPUTS),
      .LANES       (LANES),
      .RELU        (RELU),
      .ACTIVATION_W(ACTIVATION_W),
      .WEIGHT_W    (WEIGHT_W),
      .PRODUCT_W   (PRODUCT_W),
      .INIT        (INIT)
  ) u_products (
      .clk, .rst, .access, .outputs, .adding, .activations, .next_output, .partial,
      .rdata(products_rdata)
  );

  nc_elm_totals #(
      .OUTPUTS  (OUTPUTS),
      .PARTIAL_W(PARTIAL_W),
      .TOTAL_W  (TOTAL_W),
      .INIT     (INIT)
  ) u_totals (
      .clk, .rst, .access, .next_output, .partial, .added, .total,
      .rdata(totals_rdata)
  );

  nc_elm_report #(
      .OUTPUTS(OUTPUTS),
      .TOTAL_W(TOTAL_W)
  ) u_report (
      .clk, .rst, .added, .total, .out_valid, .out_ready, .out_data, .out_last
  );

endmodule

`default_nettype wire
