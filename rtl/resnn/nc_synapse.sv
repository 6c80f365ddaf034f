// SPDX-License-Identifier: Apache-2.0
// Sums weight * alpha(read_time - time - delay) over the beats of a frame, to one current.
// A silent spike adds nothing, nor does one that arrives at or after the read time.
// Latency 16 from in_last, a synapse a cycle.
`default_nettype none

module nc_synapse #(
    parameter int SYNAPSES = 16,  // max beats in a frame
    parameter int SERIAL   = 0    // 1: serial multipliers, and so a beat in SERIAL_CYCLES
) (
    input wire clk,
    input wire rst,

    // Must be stable while a beat is inside.
    input wire signed [nc_resnn_pkg::VALUE_W-1:0] read_time,   // ms, Q12.12
    input wire        [ nc_resnn_pkg::RATE_W-1:0] decay_rate,  // log2(e) / tau, UQ2.28

    input  wire                                     in_valid,
    output logic                                    in_ready,
    input  wire         [ nc_resnn_pkg::TIME_W-1:0] in_time,    // ms, UQ8.8, or SILENT
    input  wire  signed [nc_resnn_pkg::VALUE_W-1:0] in_weight,  // Q12.12
    input  wire  signed [nc_resnn_pkg::VALUE_W-1:0] in_delay,   // ms, Q12.12
    input  wire                                     in_last,

    output logic                                      out_valid,
    input  wire                                       out_ready,
    output logic signed [nc_resnn_pkg::CURRENT_W-1:0] out_current  // Q18.14
);

  generate
  if (SYNAPSES < 1 || SYNAPSES > nc_resnn_pkg::MAX_SYNAPSES) begin : g_bad_synapses
    $fatal(1, "SYNAPSES must be 1 to 1024");
  end
  endgenerate

  localparam int MUL_CYCLES = nc_pkg::mul_cycles(SERIAL);
  localparam int VALUE_W = nc_resnn_pkg::VALUE_W;
  localparam int VALUE_FRAC = nc_resnn_pkg::VALUE_FRAC;
  localparam int KERNEL_W = nc_resnn_pkg::KERNEL_W;
  localparam int CURRENT_W = nc_resnn_pkg::CURRENT_W;
  localparam int ELAPSED_W = VALUE_W + 2;
  localparam int AGED_W = ELAPSED_W + nc_resnn_pkg::RATE_W + 1;
  localparam int TERM_W = VALUE_W + KERNEL_W + 1;
  localparam int SUM_W = TERM_W + $clog2(SYNAPSES);

  // Pipeline stages, in cycles after the input.
  localparam int AGE = 2 + MUL_CYCLES;
  localparam int KERNEL = AGE + nc_resnn_pkg::alpha_cycles(MUL_CYCLES);
  localparam int TERM = KERNEL + MUL_CYCLES;

  logic advance;

  assign in_ready = advance;

  // Age. Narrowing to an unsigned age turns a late spike into an age, and so a kernel, of zero.

  logic signed [ELAPSED_W-1:0] elapsed_q;  // ms, Q14.12
  logic signed [AGED_W-1:0] aged;
  logic [nc_resnn_pkg::AGE_W-1:0] age, age_q;

  wire [ELAPSED_W-1:0] sent = ELAPSED_W'(in_time) << (VALUE_FRAC - nc_resnn_pkg::TIME_FRAC);

  always_ff @(posedge clk) begin
    if (advance) begin
      if (in_time == nc_resnn_pkg::SILENT) elapsed_q <= '0;
      else elapsed_q <= ELAPSED_W'(read_time) - ELAPSED_W'(in_delay) - $signed(sent);
      age_q <= age;
    end
  end

  nc_mul #(
      .A_W   (ELAPSED_W),
      .B_W   (nc_resnn_pkg::RATE_W + 1),
      .SERIAL(SERIAL)
  ) u_aged (
      .clk,
      .enable (advance),
      .a      (elapsed_q),
      .b      ({1'b0, decay_rate}),
      .product(aged)
  );

  nc_narrow #(
      .IN_W      (AGED_W),
      .SHIFT     (VALUE_FRAC + nc_resnn_pkg::RATE_FRAC - nc_resnn_pkg::AGE_FRAC),
      .OUT_W     (nc_resnn_pkg::AGE_W),
      .OUT_SIGNED(0)
  ) u_age (
      .in (aged),
      .out(age)
  );

  // Kernel and term

  logic [KERNEL_W-1:0] kernel;
  logic signed [VALUE_W-1:0] kernel_weight;
  logic signed [TERM_W-1:0] term;
  logic term_valid, term_last;

  nc_alpha #(
      .SERIAL(SERIAL)
  ) u_alpha (
      .clk,
      .enable(advance),
      .age   (age_q),
      .kernel
  );

  nc_delay_ram #(
      .WIDTH (VALUE_W),
      .CYCLES(KERNEL),
      .IN_RAM(SERIAL)
  ) u_weight (
      .clk,
      .enable(advance),
      .in    (in_weight),
      .out   (kernel_weight)
  );

  nc_mul #(
      .A_W   (VALUE_W),
      .B_W   (KERNEL_W + 1),
      .SERIAL(SERIAL)
  ) u_term (
      .clk,
      .enable (advance),
      .a      (kernel_weight),
      .b      ({1'b0, kernel}),
      .product(term)
  );

  nc_delay #(
      .WIDTH (2),
      .CYCLES(TERM)
  ) u_valid (
      .clk,
      .clear (rst),
      .enable(advance),
      .in    ({in_valid, in_valid && in_last}),
      .out   ({term_valid, term_last})
  );

  // Sum

  logic signed [SUM_W-1:0] sum_q;
  logic sum_done_q;
  logic [CURRENT_W-1:0] current;

  always_ff @(posedge clk) begin
    if (advance) begin
      sum_q <= (sum_done_q ? SUM_W'(0) : sum_q) + (term_valid ? SUM_W'(term) : SUM_W'(0));
      sum_done_q <= term_last;
    end
    if (rst) begin
      sum_q      <= '0;
      sum_done_q <= 1'b0;
    end
  end

  nc_narrow #(
      .IN_W (SUM_W),
      .SHIFT(VALUE_FRAC + nc_resnn_pkg::KERNEL_FRAC - nc_resnn_pkg::CURRENT_FRAC),
      .OUT_W(CURRENT_W)
  ) u_current (
      .in (sum_q),
      .out(current)
  );

  nc_pipe_out #(
      .WIDTH (CURRENT_W),
      .SERIAL(SERIAL)
  ) u_out (
      .clk, .rst, .advance,
      .in_valid (sum_done_q),
      .in_data  (current),
      .out_valid, .out_ready,
      .out_data (out_current)
  );

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  wire [VALUE_W+nc_resnn_pkg::RATE_W-1:0] steady = {read_time, decay_rate};
  logic [$bits(steady)-1:0] steady_q;

  always @(posedge clk) begin
    steady_q <= steady;
    if (!rst && u_valid.line_q != '0)
      assert (steady === steady_q)
      else $error("read_time or decay_rate changed while a beat is inside");
    if (!rst && advance && term_valid && !sum_done_q)
      assert ((SUM_W + 1)'(sum_q) + (SUM_W + 1)'(term)
              === (SUM_W + 1)'($signed(SUM_W'(sum_q + SUM_W'(term)))))
      else $error("the sum wraps");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
