// SPDX-License-Identifier: Apache-2.0
// Runs Izhikevich neurons, each on a constant current, by forward Euler in steps of 0.5 ms:
//
//   v >= threshold:  a spike, and then v' = c, u' = u + d
//   otherwise:       v' = v + ((0.04 v + 5) v + 140 - u + I) / 2,  u' = u + a (b v - u) / 2
//
// The pipeline is a ring of 8 stages, and each holds a different neuron. So one neuron takes
// 8 cycles a step, and 8 of them together take a step a cycle. A new one enters whenever an empty
// slot comes round. A beat leaves for each spike and for each neuron's last step; the beats of
// different neurons interleave, and neurons finish in the order in which they came.
// With SERIAL a multiply is one stage, and the ring has 6.
//
//   state -> (multiply) -> linear -> factor -> (multiply) -> quadratic -> slope -> next -> state
`default_nettype none

module nc_izhikevich #(
    parameter int TAG_W  = 8,  // bits that tell the neurons inside apart
    parameter int SERIAL = 0,  // 1: serial multipliers, and so a beat in SERIAL_CYCLES
    parameter int STALLS = 1,  // 0: `out_ready` is always high, so no stage need hold its value

    // Derived; do not set.
    parameter int STATE_W = nc_resnn_pkg::STATE_W,
    parameter int STEP_W  = nc_resnn_pkg::STEP_W
) (
    input wire clk,
    input wire rst,

    // Must be stable while a neuron is inside.
    input wire signed [nc_resnn_pkg::CONSTANT_W-1:0] a,             // Q2.30
    input wire signed [nc_resnn_pkg::CONSTANT_W-1:0] b,             // Q2.30
    input wire signed [                 STATE_W-1:0] c,             // Q12.20
    input wire signed [                 STATE_W-1:0] d,             // Q12.20
    input wire signed [                 STATE_W-1:0] threshold,     // Q12.20
    input wire        [                  STEP_W-1:0] window_start,  // the first step with I on
    input wire        [                  STEP_W-1:0] window_stop,   // the first with I off again
    input wire        [                  STEP_W-1:0] steps,         // at least 1

    input  wire                                       in_valid,
    output logic                                      in_ready,
    input  wire  signed [nc_resnn_pkg::CURRENT_W-1:0] in_current,  // Q18.14
    input  wire         [                  TAG_W-1:0] in_tag,

    output logic                      out_valid,
    input  wire                       out_ready,
    output logic        [  TAG_W-1:0] out_tag,
    output logic        [ STEP_W-1:0] out_step,   // the time, in steps from 0
    output logic                      out_spike,
    output logic                      out_done,   // this is the neuron's last step
    output logic        [ STEP_W-1:0] out_count,  // spikes so far, with this one
    output logic signed [STATE_W-1:0] out_v,      // Q12.20
    output logic signed [STATE_W-1:0] out_u       // Q12.20
);

  generate
  if (TAG_W < 3 || TAG_W > 16) begin : g_bad_tag_w
    $fatal(1, "TAG_W must be 3 to 16");
  end
  endgenerate

  localparam int MUL_CYCLES = nc_pkg::mul_cycles(SERIAL);
  localparam int STATE_FRAC = nc_resnn_pkg::STATE_FRAC;
  localparam int CONSTANT_W = nc_resnn_pkg::CONSTANT_W;
  localparam int CONSTANT_FRAC = nc_resnn_pkg::CONSTANT_FRAC;
  localparam int CURRENT_W = nc_resnn_pkg::CURRENT_W;
  localparam int CURRENT_SHIFT = STATE_FRAC - nc_resnn_pkg::CURRENT_FRAC;

  localparam int GAIN_W = 32, GAIN_FRAC = 24;  // Q8.24: 0.04 v + 5
  localparam int GAIN_SHIFT = CONSTANT_FRAC + STATE_FRAC - GAIN_FRAC;
  localparam int GAP_W = STATE_W + 2;  // Q14.20: b v - u
  localparam int WIDE_W = GAIN_W + STATE_W - GAIN_FRAC;  // Q20.20: holds every sum

  localparam logic signed [STATE_W-1:0] START_V = -70 <<< STATE_FRAC;
  localparam logic signed [STATE_W-1:0] START_U = -14 <<< STATE_FRAC;
  localparam logic signed [CONSTANT_W-1:0] QUADRATIC = 42949673;  // 0.04
  localparam logic signed [GAIN_W-1:0] LINEAR = 5 <<< GAIN_FRAC;
  localparam logic signed [WIDE_W-1:0] OFFSET = 140 <<< STATE_FRAC;

  // Pipeline stages, in cycles after the state.
  localparam int EVENT = 1, DRIVE = 2, LINEAR_AT = MUL_CYCLES, FACTOR = LINEAR_AT + 1;
  localparam int QUADRATIC_AT = FACTOR + MUL_CYCLES, SLOPE = QUADRATIC_AT + 1;
  localparam int NEXT = SLOPE + 1, SLOTS = NEXT + 1;

  logic advance;

  // What each stage holds of its neuron, from the state up. The slices below name the stages.
  logic [NEXT:0] valid_at;
  logic [NEXT:EVENT] spike_at;
  logic [FACTOR:0][STATE_W-1:0] v_at;
  logic [LINEAR_AT:0][STATE_W-1:0] u_at;
  logic [EVENT:0][CURRENT_W-1:0] current_at;
  logic [EVENT:0][STEP_W-1:0] step_at, count_at;
  logic [EVENT:0][TAG_W-1:0] tag_at;

  logic event_done_q, event_driven_q;
  logic signed [WIDE_W-1:0] drive_q;  // 140 - u + I
  logic signed [GAIN_W-1:0] gain_q;
  logic signed [GAP_W-1:0] gap_q;
  logic signed [WIDE_W-1:0] dv_q, du_q, next_v_q, next_u_q;

  // Values that are only delayed from there on.

  logic [WIDE_W-1:0] quadratic_drive;
  logic signed [STATE_W-1:0] slope_v, slope_u;
  logic [CURRENT_W-1:0] next_current;
  logic [STEP_W-1:0] next_step, next_count;
  logic [TAG_W-1:0] next_tag;

  wire [STEP_W-1:0] event_count = count_at[EVENT] + STEP_W'(spike_at[EVENT]);

  nc_delay #(
      .WIDTH (WIDE_W),
      .CYCLES(QUADRATIC_AT - DRIVE)
  ) u_drive (
      .clk,
      .clear (1'b0),
      .enable(advance),
      .in    (drive_q),
      .out   (quadratic_drive)
  );

  nc_delay_ram #(
      .WIDTH (STATE_W),
      .CYCLES(SLOPE - FACTOR),
      .IN_RAM(SERIAL)
  ) u_v (
      .clk,
      .enable(advance),
      .in    (v_at[FACTOR]),
      .out   (slope_v)
  );

  nc_delay_ram #(
      .WIDTH (STATE_W),
      .CYCLES(SLOPE - LINEAR_AT),
      .IN_RAM(SERIAL)
  ) u_u (
      .clk,
      .enable(advance),
      .in    (u_at[LINEAR_AT]),
      .out   (slope_u)
  );

  nc_delay_ram #(
      .WIDTH (TAG_W + CURRENT_W + 2 * STEP_W),
      .CYCLES(NEXT - EVENT),
      .IN_RAM(SERIAL)
  ) u_neuron (
      .clk,
      .enable(advance),
      .in    ({tag_at[EVENT], current_at[EVENT], step_at[EVENT] + 1'b1, event_count}),
      .out   ({next_tag, next_current, next_step, next_count})
  );

  // Products. Rounding adds the highest bit that is dropped.

  /* verilator lint_off UNUSEDSIGNAL */  // the bits below that one
  logic signed [CONSTANT_W+STATE_W-1:0] quadratic_v, b_v;
  logic signed [GAIN_W+STATE_W-1:0] gain_v;
  logic signed [CONSTANT_W+GAP_W-1:0] a_gap;
  /* verilator lint_on UNUSEDSIGNAL */

  nc_mul #(
      .A_W   (CONSTANT_W),
      .B_W   (STATE_W),
      .SERIAL(SERIAL)
  ) u_quadratic_v (
      .clk,
      .enable (advance),
      .a      (QUADRATIC),
      .b      (v_at[0]),
      .product(quadratic_v)
  );

  nc_mul #(
      .A_W   (STATE_W),
      .B_W   (CONSTANT_W),
      .SERIAL(SERIAL)
  ) u_b_v (
      .clk,
      .enable (advance),
      .a      (v_at[0]),
      .b      (b),
      .product(b_v)
  );

  nc_mul #(
      .A_W   (GAIN_W),
      .B_W   (STATE_W),
      .SERIAL(SERIAL)
  ) u_gain_v (
      .clk,
      .enable (advance),
      .a      (gain_q),
      .b      (v_at[FACTOR]),
      .product(gain_v)
  );

  nc_mul #(
      .A_W   (GAP_W),
      .B_W   (CONSTANT_W),
      .SERIAL(SERIAL)
  ) u_a_gap (
      .clk,
      .enable (advance),
      .a      (gap_q),
      .b      (a),
      .product(a_gap)
  );

  // The ring closes here: a neuron goes round again, or a new one takes the empty slot.

  logic [STATE_W-1:0] saturated_v, saturated_u;

  nc_narrow #(
      .IN_W (WIDE_W),
      .OUT_W(STATE_W)
  ) u_saturated_v (
      .in (next_v_q),
      .out(saturated_v)
  );

  nc_narrow #(
      .IN_W (WIDE_W),
      .OUT_W(STATE_W)
  ) u_saturated_u (
      .in (next_u_q),
      .out(saturated_u)
  );

  wire again = valid_at[NEXT];
  assign in_ready = advance && !again;

  wire [STATE_W-1:0] new_v = !again ? START_V : spike_at[NEXT] ? c : saturated_v;
  wire [STATE_W-1:0] new_u = again ? saturated_u : START_U;

  wire signed [STATE_W-1:0] v = v_at[0];
  wire signed [STATE_W-1:0] event_u = u_at[EVENT], linear_u = u_at[LINEAR_AT];
  wire signed [CURRENT_W-1:0] applied = event_driven_q ? current_at[EVENT] : '0;

  always_ff @(posedge clk) begin
    if (advance) begin
      valid_at <= {valid_at[NEXT-1:0], again || in_valid};
      if (event_done_q) valid_at[EVENT+1] <= 1'b0;
      spike_at <= {spike_at[NEXT-1:EVENT], v >= threshold};
      v_at <= {v_at[FACTOR-1:0], new_v};
      u_at <= {u_at[LINEAR_AT-1:0], new_u};
      current_at <= {current_at[0], again ? next_current : in_current};
      step_at <= {step_at[0], again ? next_step : STEP_W'(0)};
      count_at <= {count_at[0], again ? next_count : STEP_W'(0)};
      tag_at <= {tag_at[0], again ? next_tag : in_tag};

      event_done_q <= step_at[0] == steps - 1'b1;
      event_driven_q <= step_at[0] >= window_start && step_at[0] < window_stop;

      drive_q <= OFFSET - WIDE_W'(event_u) + (WIDE_W'(applied) <<< CURRENT_SHIFT);

      gain_q <= GAIN_W'(quadratic_v >>> GAIN_SHIFT) + GAIN_W'(quadratic_v[GAIN_SHIFT-1]) + LINEAR;
      gap_q <= GAP_W'(b_v >>> CONSTANT_FRAC) + GAP_W'(b_v[CONSTANT_FRAC-1]) - GAP_W'(linear_u);

      dv_q <= WIDE_W'(gain_v >>> GAIN_FRAC) + WIDE_W'(gain_v[GAIN_FRAC-1]) + quadratic_drive;
      if (spike_at[QUADRATIC_AT]) du_q <= WIDE_W'(d);
      else du_q <= WIDE_W'(a_gap >>> (CONSTANT_FRAC + 1)) + WIDE_W'(a_gap[CONSTANT_FRAC]);

      next_v_q <= WIDE_W'(slope_v) + WIDE_W'(dv_q >>> 1) + WIDE_W'(dv_q[0]);
      next_u_q <= WIDE_W'(slope_u) + du_q;
    end
    if (rst) valid_at <= '0;
  end

  nc_pipe_out #(
      .WIDTH (TAG_W + 2 * STEP_W + 2 + 2 * STATE_W),
      .SERIAL(SERIAL),
      .STALLS(STALLS)
  ) u_out (
      .clk, .rst, .advance,
      .in_valid(valid_at[EVENT] && (spike_at[EVENT] || event_done_q)),
      .in_data({
        tag_at[EVENT],
        step_at[EVENT],
        spike_at[EVENT],
        event_done_q,
        event_count,
        v_at[EVENT],
        u_at[EVENT]
      }),
      .out_valid, .out_ready,
      .out_data({out_tag, out_step, out_spike, out_done, out_count, out_v, out_u})
  );

  // For waveforms only. The ring's own signals jump from neuron to neuron each cycle; these follow
  // one slot, the one that the first neuron takes in an empty ring. Synthesis removes them.

  logic [$clog2(SLOTS)-1:0] probe_turn_q;
  /* verilator lint_off UNUSEDSIGNAL */
  logic signed [STATE_W-1:0] probe_v, probe_u;
  logic probe_spike;
  /* verilator lint_on UNUSEDSIGNAL */

  always_ff @(posedge clk) begin
    if (advance) begin
      probe_turn_q <= (valid_at == '0 || 32'(probe_turn_q) == NEXT) ? '0 : probe_turn_q + 1'b1;
      if (valid_at[0] && probe_turn_q == '0) begin
        {probe_v, probe_u, probe_spike} <= {v, u_at[0], v >= threshold};
      end
    end
    if (rst) {probe_v, probe_u, probe_spike} <= {START_V, START_U, 1'b0};
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  wire [2*CONSTANT_W+3*STATE_W+3*STEP_W-1:0] steady = {
    a, b, c, d, threshold, window_start, window_stop, steps
  };
  logic [$bits(steady)-1:0] steady_q;
  integer inside_q;  // neurons

  always @(posedge clk) begin
    steady_q <= steady;
    if (!rst && inside_q != 0)
      assert (steady === steady_q)
      else $error("a setting changed while a neuron is inside");
    if (rst) inside_q <= 0;
    else inside_q <= inside_q + int'(in_valid && in_ready) - int'(out_valid && out_ready && out_done);
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
