// SPDX-License-Identifier: Apache-2.0
// Runs Izhikevich neurons as nc_izhikevich does, but on three 16-bit multipliers, and with the
// current on at every step. With x = (v + 62.5) / 50, y = (u + 16.25) / 100 and J = I / 100:
//
//   x >= threshold:  a spike, and then x' = reset, y' = y + jump
//   otherwise:       x' = x + x^2 - y + J,  y' = y + x_slope x + y_slope y + drift
//
// The pipeline is a ring of 5 stages, and each holds a different neuron. A new one enters whenever
// an empty slot comes round, and its count leaves 5 * steps cycles later. It cannot stall.
//
//   state -> operand -> product -> change -> next -> state
//
// The operand stage is there for the wires to the multipliers, which may lie far from the rest.
`default_nettype none

module nc_narrow_neuron #(
    // Derived; do not set.
    parameter int LEVEL_W = nc_resnn_pkg::LEVEL_W,
    parameter int COUNT_W = nc_resnn_pkg::NARROW_COUNT_W
) (
    input wire clk,
    input wire rst,

    // Must be stable while a neuron is inside.
    input wire signed [LEVEL_W-1:0] x_slope,    // with 18 fraction bits
    input wire signed [LEVEL_W-1:0] y_slope,    // with 18 fraction bits
    input wire signed [LEVEL_W-1:0] drift,      // with 17 fraction bits
    input wire signed [LEVEL_W-1:0] jump,       // Q3.13
    input wire signed [LEVEL_W-1:0] reset,      // Q3.13
    input wire signed [LEVEL_W-1:0] threshold,  // Q3.13
    input wire        [COUNT_W-1:0] steps,      // at least 1

    input  wire                in_valid,
    output logic               in_ready,
    input  wire  [LEVEL_W-1:0] in_current,  // J, Q3.13

    output logic               out_valid,
    output logic [COUNT_W-1:0] out_count
);

  localparam int LEVEL_FRAC = nc_resnn_pkg::LEVEL_FRAC;
  localparam int EXTRA = 4, Y_W = LEVEL_W + EXTRA;  // y is Q3.17
  localparam int CHANGE_SHIFT = 18 - EXTRA;
  localparam int DRIVE_W = LEVEL_W + 2, SUM_W = 2 * LEVEL_W - LEVEL_FRAC + 1;
  localparam int OPERAND = 1, CHANGE = 3, NEXT = 4;  // stages, in cycles after the state

  localparam logic [LEVEL_W-1:0] START_X = LEVEL_W'(-1229);  // v = -70
  localparam logic [Y_W-1:0] START_Y = 2949;  // u = -14

  logic [NEXT:0] valid_at;
  logic [NEXT:0][LEVEL_W-1:0] current_at;
  logic [NEXT:0][COUNT_W-1:0] left_at, count_at;  // steps to go, and spikes so far

  logic signed [LEVEL_W-1:0] x_q, operand_x_q, next_x_q;
  logic signed [Y_W-1:0] y_q, operand_y_q, product_y_q;
  logic operand_spike_q, operand_last_q, product_spike_q, change_spike_q, product_ends_q, ends_q;
  /* verilator lint_off UNUSEDSIGNAL */  // the bits below the one that rounds
  logic signed [2*LEVEL_W-1:0] square_q, of_x_q, of_y_q;
  logic signed [2*LEVEL_W:0] change_q;
  /* verilator lint_on UNUSEDSIGNAL */
  logic signed [DRIVE_W-1:0] drive_q, product_drive_q;  // x - y + J
  logic signed [SUM_W-1:0] sum_q;
  logic signed [Y_W:0] base_q;
  logic signed [Y_W+1:0] next_y_q;
  logic [LEVEL_W-1:0] saturated_x;
  logic [Y_W-1:0] saturated_y;

  wire signed [LEVEL_W-1:0] level = y_q[Y_W-1:EXTRA], operand_level = operand_y_q[Y_W-1:EXTRA];
  wire signed [LEVEL_W-1:0] current = current_at[0];
  wire again = valid_at[NEXT];

  assign in_ready  = !again;
  assign out_count = count_at[NEXT];

  nc_narrow #(
      .IN_W (SUM_W),
      .OUT_W(LEVEL_W)
  ) u_saturated_x (
      .in (sum_q),
      .out(saturated_x)
  );

  nc_narrow #(
      .IN_W (Y_W + 2),
      .OUT_W(Y_W)
  ) u_saturated_y (
      .in (next_y_q),
      .out(saturated_y)
  );

  always_ff @(posedge clk) begin
    valid_at   <= {valid_at[CHANGE:0], again || in_valid};
    current_at <= {current_at[CHANGE:0], again ? current_at[NEXT] : in_current};
    left_at    <= {left_at[CHANGE:0], again ? left_at[NEXT] : steps};
    count_at   <= {count_at[CHANGE:0], again ? count_at[NEXT] : COUNT_W'(0)};
    x_q        <= again ? next_x_q : START_X;
    y_q        <= again ? saturated_y : START_Y;

    {operand_x_q, operand_y_q} <= {x_q, y_q};
    drive_q <= DRIVE_W'(x_q) - DRIVE_W'(level) + DRIVE_W'(current);
    operand_spike_q <= x_q >= threshold;
    operand_last_q <= left_at[0] == COUNT_W'(1);
    left_at[OPERAND] <= left_at[0] - 1'b1;

    square_q <= operand_x_q * operand_x_q;
    of_x_q <= x_slope * operand_x_q;
    of_y_q <= y_slope * operand_level;
    {product_y_q, product_drive_q, product_spike_q} <= {operand_y_q, drive_q, operand_spike_q};
    count_at[OPERAND+1] <= count_at[OPERAND] + COUNT_W'(operand_spike_q);
    product_ends_q <= valid_at[OPERAND] && operand_last_q;
    if (operand_last_q) valid_at[OPERAND+1] <= 1'b0;

    sum_q <= SUM_W'(square_q >>> LEVEL_FRAC) + SUM_W'(product_drive_q)
        + SUM_W'(square_q[LEVEL_FRAC-1]);
    change_q <= product_spike_q ? '0 : (2 * LEVEL_W + 1)'(of_x_q) + (2 * LEVEL_W + 1)'(of_y_q);
    base_q <= (Y_W + 1)'(product_y_q)
        + (product_spike_q ? (Y_W + 1)'(jump) <<< EXTRA : (Y_W + 1)'(drift));
    change_spike_q <= product_spike_q;
    ends_q <= product_ends_q;

    next_x_q <= change_spike_q ? reset : saturated_x;
    next_y_q <= (Y_W + 2)'(base_q) + (Y_W + 2)'(change_q >>> CHANGE_SHIFT)
        + (Y_W + 2)'(change_q[CHANGE_SHIFT-1]);
    out_valid <= ends_q;

    if (rst) {valid_at, product_ends_q, ends_q, out_valid} <= '0;
  end

  // For waveforms only, as in nc_izhikevich: the state of the first neuron in an empty ring.

  logic [2:0] probe_turn_q;
  /* verilator lint_off UNUSEDSIGNAL */
  logic signed [LEVEL_W-1:0] probe_x, probe_y;
  /* verilator lint_on UNUSEDSIGNAL */

  always_ff @(posedge clk) begin
    probe_turn_q <= (valid_at == '0 || 32'(probe_turn_q) == NEXT) ? '0 : probe_turn_q + 1'b1;
    if (valid_at[0] && probe_turn_q == '0) {probe_x, probe_y} <= {x_q, level};
  end

endmodule

`default_nettype wire
