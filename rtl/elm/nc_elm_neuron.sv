// SPDX-License-Identifier: Apache-2.0
// One lane of the hidden layer: it shifts and adds TAPS inputs a cycle, and activates their sum.
// Each control input says in which cycle it acts; nc_elm_hidden times them.
`default_nettype none

module nc_elm_neuron #(
    parameter int TAPS         = 2,
    parameter int RELU         = 1,
    parameter int INPUT_W      = 12,
    parameter int BIAS_W       = 22,
    parameter int SUM_W        = 23,
    parameter int ACTIVATION_W = 12,

    // Derived; do not set.
    parameter int SIGNED_W = INPUT_W + 1,  // negating the minimum input needs one more bit
    parameter int CODE_W   = nc_elm_pkg::POWER_W + 1
) (
    input wire clk,

    input wire [TAPS*SIGNED_W-1:0] plus,
    input wire [TAPS*SIGNED_W-1:0] minus,
    input wire [  TAPS*CODE_W-1:0] codes,

    // 1 + index_w(TAPS) cycles later
    input wire                     add,
    input wire                     first,
    input wire signed [BIAS_W-1:0] bias,

    /* verilator lint_off UNUSEDSIGNAL */  // unused by the step activation
    input wire [nc_elm_pkg::SHIFT_W-1:0] shift,
    /* verilator lint_on UNUSEDSIGNAL */

    // 2 cycles after the last `add`
    input  wire                     activate,
    input  wire                     live,       // low: no neuron is in this lane, and it gives zero
    output logic [ACTIVATION_W-1:0] activation  // unsigned; it stays until the next
);

  localparam int POWER_W = nc_elm_pkg::POWER_W;
  localparam int TERM_W = SIGNED_W + nc_elm_pkg::MAX_POWER;

  logic [TAPS*TERM_W-1:0] terms_q;
  logic signed [TERM_W+nc_pkg::index_w(TAPS)-1:0] part;
  logic signed [SUM_W-1:0] sum_q;
  logic [ACTIVATION_W-1:0] activated;

  generate
  for (genvar tap = 0; tap < TAPS; tap++) begin : g_tap
    wire negative = codes[tap*CODE_W+POWER_W];
    wire [POWER_W-1:0] power = codes[tap*CODE_W+:POWER_W];
    wire signed [SIGNED_W-1:0] x = negative ? minus[tap*SIGNED_W+:SIGNED_W]
                                            : plus[tap*SIGNED_W+:SIGNED_W];

    always_ff @(posedge clk) terms_q[tap*TERM_W+:TERM_W] <= TERM_W'(x) << power;
  end
  endgenerate

  nc_elm_tree #(
      .COUNT(TAPS),
      .WIDTH(TERM_W)
  ) u_tree (
      .clk,
      .terms(terms_q),
      .sum  (part)
  );

  generate
  if (RELU != 0) begin : g_relu
    logic signed [SUM_W:0] scaled_q;  // one fraction bit

    always_ff @(posedge clk) scaled_q <= $signed({sum_q, 1'b0}) >>> shift;

    nc_narrow #(
        .IN_W      (SUM_W + 1),
        .SHIFT     (1),
        .OUT_W     (ACTIVATION_W),
        .OUT_SIGNED(0)
    ) u_narrow (
        .in (scaled_q),
        .out(activated)
    );
  end else begin : g_step
    always_ff @(posedge clk) activated <= !sum_q[SUM_W-1] && sum_q != '0;
  end
  endgenerate

  always_ff @(posedge clk) begin
    if (add) sum_q <= (first ? SUM_W'(bias) : sum_q) + SUM_W'(part);
    if (activate) activation <= live ? activated : '0;
  end

endmodule

`default_nettype wire
