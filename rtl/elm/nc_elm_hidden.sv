// SPDX-License-Identifier: Apache-2.0
// The hidden layer: LANES neurons, their input weights and their biases. It takes a step a cycle.
// A group's activations come 6 + index_w(TAPS) cycles after its last step.
`default_nettype none

module nc_elm_hidden #(
    parameter int INPUTS       = 5,
    parameter int NEURONS      = 10,
    parameter int LANES        = 3,
    parameter int TAPS         = 2,
    parameter int RELU         = 1,
    parameter int INPUT_W      = 12,
    parameter int ACTIVATION_W = 12,
    parameter     INIT         = ""
) (
    input wire clk,
    input wire rst,

    input  wire nc_elm_pkg::access_t       access,
    output logic [ nc_elm_pkg::WORD_W-1:0] rdata,
    input  wire  [nc_elm_pkg::SHIFT_W-1:0] shift,

    input wire nc_elm_pkg::step_t step,
    input wire [TAPS*INPUT_W-1:0] features,
    input wire [        TAPS-1:0] live_taps,
    input wire [       LANES-1:0] tail_lanes,

    output nc_elm_pkg::step_t             adding,      // its last step leads these by 3 cycles
    output logic [LANES*ACTIVATION_W-1:0] activations
);

  localparam int SIGNED_W = INPUT_W + 1;
  localparam int CODE_W = nc_elm_pkg::POWER_W + 1;
  localparam int DOT_W = INPUT_W + nc_elm_pkg::MAX_POWER + nc_pkg::count_w(INPUTS);
  localparam int BIAS_W = DOT_W < nc_elm_pkg::WORD_W ? DOT_W : nc_elm_pkg::WORD_W;
  localparam int PART_W = SIGNED_W + nc_elm_pkg::MAX_POWER + nc_pkg::index_w(TAPS);
  localparam int SUM_W = nc_pkg::max(DOT_W + 1, PART_W);

  // Each input and its negative, made once for all lanes while the weights are read.

  logic [TAPS*SIGNED_W-1:0] read_q, plus_q, minus_q;

  generate
  for (genvar tap = 0; tap < TAPS; tap++) begin : g_tap
    wire signed [INPUT_W-1:0] feature = live_taps[tap] ? features[tap*INPUT_W+:INPUT_W] : '0;

    always_ff @(posedge clk) begin
      read_q[tap*SIGNED_W+:SIGNED_W]  <= SIGNED_W'(feature);
      minus_q[tap*SIGNED_W+:SIGNED_W] <= -read_q[tap*SIGNED_W+:SIGNED_W];
    end
  end
  endgenerate

  always_ff @(posedge clk) plus_q <= read_q;

  // The step, delayed to the bias read, the addition and the activation.

  nc_elm_pkg::step_t fetching;
  logic activate, tail;

  nc_delay #(
      .WIDTH (nc_elm_pkg::STEP_W),
      .CYCLES(1 + nc_pkg::index_w(TAPS))
  ) u_fetching (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    (step),
      .out   (fetching)
  );

  nc_delay #(
      .WIDTH (nc_elm_pkg::STEP_W),
      .CYCLES(nc_elm_pkg::TILE_CYCLES)
  ) u_adding (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    (fetching),
      .out   (adding)
  );

  nc_delay #(
      .WIDTH (2),
      .CYCLES(2)
  ) u_activating (
      .clk,
      .clear (rst),
      .enable(1'b1),
      .in    ({adding.valid && adding.last, adding.last_group}),
      .out   ({activate, tail})
  );

  logic [LANES*TAPS*CODE_W-1:0] codes;
  logic [LANES*BIAS_W-1:0] biases;
  logic [nc_elm_pkg::WORD_W-1:0] weight_rdata, bias_rdata;

  assign rdata = weight_rdata | bias_rdata;

  nc_elm_table #(
      .TABLE  (nc_elm_pkg::INPUT_WEIGHTS),
      .ROWS   (NEURONS),
      .COLUMNS(INPUTS),
      .LANES  (LANES),
      .TAPS   (TAPS),
      .WIDTH  (CODE_W),
      .INIT   (INIT),
      .NAME   ("input_weights")
  ) u_weights (
      .clk, .rst, .access,
      .rdata     (weight_rdata),
      .next      (step.valid),
      .last      (step.last),
      .last_group(step.last_group),
      .tile      (codes)
  );

  nc_elm_table #(
      .TABLE(nc_elm_pkg::BIASES),
      .ROWS (NEURONS),
      .LANES(LANES),
      .WIDTH(BIAS_W),
      .INIT (INIT),
      .NAME ("biases")
  ) u_biases (
      .clk, .rst, .access,
      .rdata     (bias_rdata),
      .next      (fetching.valid && fetching.first),
      .last      (1'b1),
      .last_group(fetching.last_group),
      .tile      (biases)
  );

  generate
  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    nc_elm_neuron #(
        .TAPS        (TAPS),
        .RELU        (RELU),
        .INPUT_W     (INPUT_W),
        .BIAS_W      (BIAS_W),
        .SUM_W       (SUM_W),
        .ACTIVATION_W(ACTIVATION_W)
    ) u_neuron (
        .clk,
        .plus      (plus_q),
        .minus     (minus_q),
        .codes     (codes[lane*TAPS*CODE_W+:TAPS*CODE_W]),
        .add       (adding.valid),
        .first     (adding.first),
        .bias      (biases[lane*BIAS_W+:BIAS_W]),
        .shift, .activate,
        .live      (!tail || tail_lanes[lane]),
        .activation(activations[lane*ACTIVATION_W+:ACTIVATION_W])
    );
  end
  endgenerate

endmodule

`default_nettype wire
