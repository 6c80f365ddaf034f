// SPDX-License-Identifier: Apache-2.0
// Adds each neuron's bias to its summed current, clamps it, and runs the neuron on the next of
// the neuron units in turn. The counts leave in the order of the neurons.
`default_nettype none

module nc_resnn_neurons #(
    parameter int NEURONS      = 12,
    parameter int NEURON_UNITS = 1,
    parameter int SERIAL       = 0,
    parameter     INIT         = "",  // see nc_ram

    // Derived; do not set.
    parameter int NEURON_W  = nc_pkg::index_w(NEURONS),
    parameter int CURRENT_W = nc_resnn_pkg::CURRENT_W,
    parameter int STEP_W    = nc_resnn_pkg::STEP_W
) (
    input wire clk,
    input wire rst,

    // The biases, while no layer runs. A read takes two cycles.
    input  wire                         bias_write,
    input  wire                         bias_read,
    input  wire         [ NEURON_W-1:0] bias_address,
    input  wire         [CURRENT_W-1:0] bias_wdata,
    output logic signed [CURRENT_W-1:0] bias,

    input  wire                       start,
    input  wire  [NEURON_W-1:0]       first_neuron,
    /* verilator lint_off UNUSEDSIGNAL */  // only its clamp and its neuron's settings
    input  wire nc_resnn_pkg::layer_t layer,
    /* verilator lint_on UNUSEDSIGNAL */

    input  wire                         in_valid,
    output logic                        in_ready,
    input  wire  signed [CURRENT_W-1:0] in_current,  // Q18.14

    output logic                 current_valid,
    output logic [CURRENT_W-1:0] current,        // with the bias, before the clamp
    output logic                 count_valid,
    output logic [   STEP_W-1:0] count
);

  localparam int UNIT_W = nc_pkg::index_w(NEURON_UNITS);

  function automatic logic [UNIT_W-1:0] unit_after(input logic [UNIT_W-1:0] unit);
    unit_after = unit == UNIT_W'(NEURON_UNITS - 1) ? '0 : unit + 1'b1;
  endfunction

  // Feed. One current is here at a time: it is summed, then biased, then clamped and on offer.

  logic summed_valid_q, biased_valid_q, clamped_valid_q;
  logic signed [CURRENT_W-1:0] summed_q, read_bias, biased, biased_q;
  logic over_q, under_q;
  logic [NEURON_W-1:0] fed_q;  // moves on early, so that the next bias is read in time
  logic [UNIT_W-1:0] feed_turn_q;
  logic [NEURON_UNITS-1:0] unit_ready;

  wire signed [CURRENT_W-1:0] min_current = layer.current_min, max_current = layer.current_max;
  wire signed [CURRENT_W-1:0] clamped = over_q ? max_current : under_q ? min_current : biased_q;
  wire accepted = clamped_valid_q && unit_ready[feed_turn_q];

  assign in_ready = !(summed_valid_q || biased_valid_q || clamped_valid_q);
  assign {current_valid, current} = {biased_valid_q, biased_q};

  nc_ram #(
      .WIDTH(CURRENT_W),
      .DEPTH(NEURONS),
      .INIT (INIT),
      .NAME ("bias")
  ) u_biases (
      .clk,
      .write        (bias_write),
      .write_address(bias_address),
      .write_data   (bias_wdata),
      .read         (1'b1),
      .read_address (bias_read ? bias_address : fed_q),
      .read_data    (read_bias)
  );

  nc_narrow #(
      .IN_W (CURRENT_W + 1),
      .OUT_W(CURRENT_W)
  ) u_biased (
      .in ((CURRENT_W + 1)'(summed_q) + (CURRENT_W + 1)'($signed(bias))),
      .out(biased)
  );

  always_ff @(posedge clk) begin
    summed_valid_q  <= in_valid && in_ready;
    biased_valid_q  <= summed_valid_q;
    clamped_valid_q <= biased_valid_q || (clamped_valid_q && !accepted);
    {summed_q, bias} <= {in_current, read_bias};
    if (summed_valid_q) biased_q <= biased;
    if (biased_valid_q) {over_q, under_q} <= {biased_q > max_current, biased_q < min_current};

    if (biased_valid_q) fed_q <= fed_q + 1'b1;
    if (accepted) feed_turn_q <= unit_after(feed_turn_q);
    if (start) {fed_q, feed_turn_q} <= {first_neuron, UNIT_W'(0)};

    if (rst) {summed_valid_q, biased_valid_q, clamped_valid_q, feed_turn_q} <= '0;
  end

  // Units. Their spike events are dropped. Every neuron takes as long, so they finish in turn.

  logic [UNIT_W-1:0] collect_turn_q;
  logic [NEURON_UNITS-1:0] unit_valid, unit_done;
  logic [NEURON_UNITS*STEP_W-1:0] unit_count;

  generate
  for (genvar unit = 0; unit < NEURON_UNITS; unit++) begin : g_unit
    /* verilator lint_off PINCONNECTEMPTY */
    nc_izhikevich #(
        .TAG_W (3),
        .SERIAL(SERIAL),
        .STALLS(0)
    ) u_izhikevich (
        .clk, .rst,
        .a           (layer.a),
        .b           (layer.b),
        .c           (layer.c),
        .d           (layer.d),
        .threshold   (layer.threshold),
        .window_start(layer.window_start),
        .window_stop (layer.window_stop),
        .steps       (layer.steps),
        .in_valid    (clamped_valid_q && feed_turn_q == UNIT_W'(unit)),
        .in_ready    (unit_ready[unit]),
        .in_current  (clamped),
        .in_tag      (3'b0),
        .out_valid   (unit_valid[unit]),
        .out_ready   (1'b1),
        .out_done    (unit_done[unit]),
        .out_count   (unit_count[unit*STEP_W+:STEP_W]),
        .out_tag     (),
        .out_step    (),
        .out_spike   (),
        .out_v       (),
        .out_u       ()
    );
    /* verilator lint_on PINCONNECTEMPTY */
  end
  endgenerate

  // Collect

  wire finished = unit_valid[collect_turn_q] && unit_done[collect_turn_q];

  always_ff @(posedge clk) begin
    count_valid <= finished && !rst;
    if (finished) begin
      count          <= unit_count[collect_turn_q*STEP_W+:STEP_W];
      collect_turn_q <= unit_after(collect_turn_q);
    end
    if (start || rst) collect_turn_q <= '0;
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst)
      assert ((unit_valid & unit_done & ~(NEURON_UNITS'(1) << collect_turn_q)) == '0)
      else $error("a neuron finished out of turn");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
