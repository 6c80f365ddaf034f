// SPDX-License-Identifier: Apache-2.0
// Clamps each neuron's current, and runs the neuron on the next of the narrow neuron units in
// turn. A whole layer's currents can wait here, so nothing before it needs to stall. All neurons
// take equally long, so their counts leave in order, and no two in the same cycle.
`default_nettype none

module nc_resnn_units #(
    parameter int NEURONS = 12,
    parameter int UNITS   = 1,

    // Derived; do not set.
    parameter int LEVEL_W = nc_resnn_pkg::LEVEL_W,
    parameter int COUNT_W = nc_resnn_pkg::NARROW_COUNT_W
) (
    input wire clk,
    input wire rst,

    input wire                       start,
    /* verilator lint_off UNUSEDSIGNAL */  // only its clamp and its neuron's settings
    input wire nc_resnn_pkg::layer_t layer,
    /* verilator lint_on UNUSEDSIGNAL */

    input wire                      in_valid,
    input wire signed [LEVEL_W-1:0] in_current,  // I / 100, Q3.13

    output logic               out_valid,
    output logic [COUNT_W-1:0] out_count
);

  wire signed [LEVEL_W-1:0] min_level = layer.level_min, max_level = layer.level_max;

  logic valid_q, over_q, under_q, queued_valid, fetched_valid_q, fetched_ready, offer_valid;
  logic [LEVEL_W-1:0] current_q, queued, fetched_q, offer;
  logic [UNITS-1:0] turn_q, unit_ready, unit_valid;  // a bit for each unit
  logic [UNITS*COUNT_W-1:0] unit_count;
  logic [COUNT_W-1:0] count;

  wire queued_ready = fetched_ready || !fetched_valid_q;
  wire offer_ready = (turn_q & unit_ready) != '0;

  nc_queue #(
      .WIDTH(LEVEL_W),
      .DEPTH(2 ** nc_pkg::index_w(NEURONS))
  ) u_queue (
      .clk, .rst,
      .in_valid (valid_q),
      .in_data  (over_q ? max_level : under_q ? min_level : current_q),
      .out_valid(queued_valid),
      .out_ready(queued_ready),
      .out_data (queued)
  );

  // A block RAM's word comes late in the cycle, so it gets a register with no logic before it.
  always_ff @(posedge clk) begin
    if (queued_ready) {fetched_valid_q, fetched_q} <= {queued_valid, queued};
    if (rst) fetched_valid_q <= 1'b0;
  end

  nc_skid #(
      .WIDTH(LEVEL_W)
  ) u_offer (
      .clk, .rst,
      .in_valid (fetched_valid_q),
      .in_ready (fetched_ready),
      .in_data  (fetched_q),
      .out_valid(offer_valid),
      .out_ready(offer_ready),
      .out_data (offer)
  );

  generate
  for (genvar unit = 0; unit < UNITS; unit++) begin : g_unit
    logic [LEVEL_W-1:0] x_slope, y_slope;

    if (UNITS == 1) begin : g_shared
      assign {x_slope, y_slope} = {layer.x_slope, layer.y_slope};
    end else begin : g_copy
      // Copies that can lie beside this unit's multipliers. `keep` stops their merging.
      (* keep *)
      always_ff @(posedge clk) {x_slope, y_slope} <= {layer.x_slope, layer.y_slope};
    end

    nc_narrow_neuron u_neuron (
        .clk, .rst, .x_slope, .y_slope,
        .drift     (layer.drift),
        .jump      (layer.jump),
        .reset     (layer.x_reset),
        .threshold (layer.x_threshold),
        .steps     (COUNT_W'(layer.steps)),
        .in_valid  (offer_valid && turn_q[unit]),
        .in_ready  (unit_ready[unit]),
        .in_current(offer),
        .out_valid (unit_valid[unit]),
        .out_count (unit_count[unit*COUNT_W+:COUNT_W])
    );
  end
  endgenerate

  always_comb begin
    count = '0;
    for (int i = 0; i < UNITS; i++) if (unit_valid[i]) count |= unit_count[i*COUNT_W+:COUNT_W];
  end

  always_ff @(posedge clk) begin
    {valid_q, current_q} <= {in_valid, in_current};
    {over_q, under_q} <= {in_current > max_level, in_current < min_level};

    if (offer_valid && offer_ready) turn_q <= UNITS'({turn_q, turn_q[UNITS-1]});
    if (start || rst) turn_q <= UNITS'(1);

    {out_valid, out_count} <= {unit_valid != '0, count};
    if (rst) {valid_q, out_valid} <= '0;
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && unit_valid != '0)
      assert ((unit_valid & (unit_valid - 1'b1)) == '0)
      else $error("two neurons finish in the same cycle");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
