// SPDX-License-Identifier: Apache-2.0
// Sequences the engine: for each group of LANES neurons, one sweep over the sample, TAPS inputs a
// step. A group lasts at least `outputs` cycles, which the output layer needs for the group before.
// One idle cycle lies between samples.
//
// Nothing after this can stall, so a scan starts only when the result queue has room.
`default_nettype none

module nc_elm_scan #(
    parameter int INPUTS  = 5,
    parameter int NEURONS = 10,
    parameter int OUTPUTS = 5,
    parameter int LANES   = 3,
    parameter int TAPS    = 2,

    // Derived; do not set.
    parameter int INPUTS_W  = nc_pkg::count_w(INPUTS),
    parameter int NEURONS_W = nc_pkg::count_w(NEURONS),
    parameter int OUTPUTS_W = nc_pkg::count_w(OUTPUTS),
    parameter int ADDR_W   = nc_pkg::index_w(nc_pkg::ceil_div(INPUTS, TAPS))
) (
    input wire clk,
    input wire rst,

    input wire [ INPUTS_W-1:0] inputs,
    input wire [NEURONS_W-1:0] neurons,
    input wire [OUTPUTS_W-1:0] outputs,

    input  wire                             held,
    input  wire  [nc_elm_pkg::ERRORS_W-1:0] errors,
    output logic [             ADDR_W-1:0] address,
    output logic                            scanned,
    input  wire                             reported,  // pulse: a result has left

    // A cycle after `address`, so beside its features.
    output nc_elm_pkg::step_t step,
    output logic [ TAPS-1:0]  live_taps,  // those that have an input
    output logic [LANES-1:0]  tail_lanes  // those that have a neuron in the last group
);

  localparam int SLOTS_W = nc_pkg::count_w(nc_elm_pkg::SLOTS);

  logic running_q, first_q, first_group_q;
  logic swept_q;  // the group only waits for the output layer
  logic [INPUTS_W-1:0] inputs_left_q;
  logic [NEURONS_W-1:0] neurons_left_q;
  logic [OUTPUTS_W-1:0] outputs_left_q;
  logic [SLOTS_W-1:0] slots_q;  // result slots in use

  wire start = !running_q && held && slots_q != SLOTS_W'(nc_elm_pkg::SLOTS);
  wire last = 32'(inputs_left_q) <= TAPS;
  wire last_group = 32'(neurons_left_q) <= LANES;
  wire last_output = outputs_left_q == OUTPUTS_W'(1);
  wire group_ends = running_q && last && last_output;

  assign scanned = group_ends && last_group;

  always_ff @(posedge clk) begin
    if (!running_q || group_ends) begin
      inputs_left_q <= inputs;
      outputs_left_q <= outputs;
      neurons_left_q <= running_q ? neurons_left_q - NEURONS_W'(LANES) : neurons;
      address <= '0;
      {first_q, first_group_q, swept_q} <= {1'b1, !running_q, 1'b0};
    end else begin
      if (!last) inputs_left_q <= inputs_left_q - INPUTS_W'(TAPS);
      if (!last) address <= address + 1'b1;
      if (!last_output) outputs_left_q <= outputs_left_q - 1'b1;
      {first_q, swept_q} <= {1'b0, last};
    end
    running_q <= start || (running_q && !scanned);
    slots_q <= slots_q + SLOTS_W'(start) - SLOTS_W'(reported);

    step <= {running_q && !swept_q, first_q, last, first_group_q, last_group, errors};
    for (int tap = 0; tap < TAPS; tap++) live_taps[tap] <= 32'(inputs_left_q) > tap;
    if (running_q && last_group) begin
      for (int lane = 0; lane < LANES; lane++) tail_lanes[lane] <= 32'(neurons_left_q) > lane;
    end

    if (rst) {running_q, slots_q, step} <= '0;
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  wire [INPUTS_W+NEURONS_W+OUTPUTS_W-1:0] steady = {inputs, neurons, outputs};
  logic [$bits(steady)-1:0] steady_q;

  always @(posedge clk) begin
    steady_q <= steady;
    if (!rst && running_q)
      assert (steady === steady_q)
      else $error("the model's sizes changed during a scan");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
