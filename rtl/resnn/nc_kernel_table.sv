// SPDX-License-Identifier: Apache-2.0
// The alpha kernel x e^(1 - x) of a spike, where x is the time since it arrived in units of tau,
// from a ROM. Latency KERNEL_TABLE_CYCLES, a spike a cycle.
//
// The ROM has fine steps up to the kernel's peak at x = 1, and coarse ones from there to 9.
// A spike that is silent, late or older than that reads entry 0, which is zero.
`default_nettype none

module nc_kernel_table #(
    // Derived; do not set.
    parameter int TIME_W     = nc_resnn_pkg::TIME_W,
    parameter int SPECTRUM_W = nc_resnn_pkg::SPECTRUM_W
) (
    input wire clk,

    input wire signed [31:0] origin,  // x of a spike at the middle time code, Q8.24
    input wire signed [15:0] step,    // what each further code adds to x, with 24 fraction bits

    input  wire  [    TIME_W-1:0] spike_time,
    output logic [SPECTRUM_W-1:0] kernel       // Q6.10
);

  localparam int ELAPSED_W = 33, ELAPSED_FRAC = 24;
  localparam int HALF = 512, FINE_FRAC = 9, COARSE_FRAC = 6;  // entries, and steps, of each part
  localparam int ENTRY_W = nc_resnn_pkg::SPECTRUM_FRAC + 1;
  localparam int ADDR_W = $clog2(2 * HALF);
  localparam int ONE = 2 ** nc_resnn_pkg::SPECTRUM_FRAC;
  localparam int FINE = 2 ** FINE_FRAC, COARSE = 2 ** COARSE_FRAC;  // steps in one tau

  logic [ENTRY_W-1:0] kernels[2*HALF];

  initial begin
    for (int i = 0; i < HALF; i++) begin
      kernels[i] = ENTRY_W'($rtoi(0.5 + 1.0 * ONE * i / FINE * $exp(1.0 - 1.0 * i / FINE)));
      kernels[HALF+i] = ENTRY_W'($rtoi(
          0.5 + ONE * (1.0 + (i + 0.5) / COARSE) * $exp(-(i + 0.5) / COARSE)));
    end
  end

  logic signed [31:0] offset;
  /* verilator lint_off UNUSEDSIGNAL */  // the bits below a fine step
  logic signed [ELAPSED_W-1:0] elapsed_q;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [TIME_W-1:0] centred_q;
  logic signed [15:0] step_q;  // a copy that can be placed beside the multiplier
  logic silent;
  logic [ADDR_W-1:0] address_q;
  logic [ENTRY_W-1:0] entry_q;

  always_ff @(posedge clk) begin
    // With its top bit inverted a time counts from the middle code, and fits 16 signed bits.
    centred_q <= {!spike_time[TIME_W-1], spike_time[TIME_W-2:0]};
    step_q <= step;
  end

  nc_mul #(
      .A_W(16),
      .B_W(TIME_W)
  ) u_offset (
      .clk,
      .enable (1'b1),
      .a      (step_q),
      .b      (centred_q),
      .product(offset)
  );

  nc_delay #(
      .CYCLES(nc_pkg::mul_cycles(0) + 2)
  ) u_silent (
      .clk,
      .clear (1'b0),
      .enable(1'b1),
      .in    (spike_time == nc_resnn_pkg::SILENT),
      .out   (silent)
  );

  // As an unsigned number, a negative x is beyond the end of the table.
  wire [31:0] coarse = 32'(elapsed_q[ELAPSED_W-1:ELAPSED_FRAC-COARSE_FRAC]);

  always @(posedge clk) begin
    elapsed_q <= ELAPSED_W'(origin) + ELAPSED_W'(offset);

    if (silent || coarse >= COARSE + HALF) address_q <= '0;
    else if (coarse < COARSE) address_q <= elapsed_q[ELAPSED_FRAC-FINE_FRAC+:ADDR_W];
    else address_q <= ADDR_W'(coarse + HALF - COARSE);

    entry_q <= kernels[address_q];
    kernel  <= SPECTRUM_W'(entry_q);
  end

endmodule

`default_nettype wire
