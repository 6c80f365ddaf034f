// SPDX-License-Identifier: Apache-2.0
// The alpha kernel (t / tau) e^(1 - t / tau), from the age y = log2(e) t / tau.
// Latency alpha_cycles enabled cycles, one value a cycle.
//
// In y it is y * e ln(2) * 2^-y. The whole part of y is a shift, and the rest is read off
// straight lines between 33 knots.
`default_nettype none

module nc_alpha #(
    parameter int SERIAL = 0  // see nc_mul
) (
    input  wire                               clk,
    input  wire                               enable,
    input  wire  [   nc_resnn_pkg::AGE_W-1:0] age,     // UQ5.16
    output logic [nc_resnn_pkg::KERNEL_W-1:0] kernel   // UQ1.16
);

  localparam int MUL_CYCLES = nc_pkg::mul_cycles(SERIAL);
  localparam int AGE_W = nc_resnn_pkg::AGE_W;
  localparam int AGE_FRAC = nc_resnn_pkg::AGE_FRAC;
  localparam int KERNEL_W = nc_resnn_pkg::KERNEL_W;
  localparam int SEGMENT_W = 5;
  localparam int SEGMENTS = 2 ** SEGMENT_W;
  localparam int OFFSET_W = AGE_FRAC - SEGMENT_W;
  localparam int FALL_W = 12;  // from one knot to the next
  localparam int DROP_W = FALL_W + OFFSET_W + 2;
  localparam int PRODUCT_W = AGE_W + KERNEL_W + 2;

  // e ln(2) 2^(-i/32) in UQ1.16, from i = 32 down to 0.
  localparam logic [(SEGMENTS+1)*KERNEL_W-1:0] KNOTS = {
    17'd61740, 17'd63092, 17'd64474, 17'd65886, 17'd67328, 17'd68803, 17'd70309,
    17'd71849, 17'd73422, 17'd75030, 17'd76673, 17'd78352, 17'd80067, 17'd81821,
    17'd83612, 17'd85443, 17'd87314, 17'd89226, 17'd91180, 17'd93177, 17'd95217,
    17'd97302, 17'd99432, 17'd101610, 17'd103835, 17'd106108, 17'd108432, 17'd110806,
    17'd113233, 17'd115712, 17'd118246, 17'd120835, 17'd123481
  };

  logic [AGE_W-1:0] knot_age_q, drop_age, decay_age_q;
  logic [KERNEL_W-1:0] knot_q, drop_knot;
  // Without `keep`, Yosys 0.69's synth_xilinx moves this register's subtraction into the pre-adder
  // of one DSP48, and leaves the other one that reads it with no driver.
  (* keep *) logic [KERNEL_W-1:0] decay_q;
  logic [FALL_W-1:0] fall_q;
  /* verilator lint_off UNUSEDSIGNAL */  // its signs, and the bits below the one that rounds it
  logic [DROP_W-1:0] drop;
  /* verilator lint_on UNUSEDSIGNAL */
  logic signed [PRODUCT_W-1:0] product, halved_q;
  logic [AGE_W-AGE_FRAC-1:0] product_halvings;
  logic [KERNEL_W-1:0] rounded;

  // Two tables of constants, so that a look-up needs no arithmetic.
  wire [KERNEL_W-1:0] knots[SEGMENTS];
  wire [  FALL_W-1:0] falls[SEGMENTS];

  generate
  for (genvar i = 0; i < SEGMENTS; i++) begin : g_segment
    assign knots[i] = KNOTS[i*KERNEL_W+:KERNEL_W];
    assign falls[i] = FALL_W'(KNOTS[i*KERNEL_W+:KERNEL_W] - KNOTS[(i+1)*KERNEL_W+:KERNEL_W]);
  end
  endgenerate

  wire [SEGMENT_W-1:0] segment = age[OFFSET_W+:SEGMENT_W];

  always_ff @(posedge clk) begin
    if (enable) begin
      knot_q      <= knots[segment];
      fall_q      <= falls[segment];
      knot_age_q  <= age;

      decay_q     <= drop_knot - KERNEL_W'(drop[OFFSET_W+:FALL_W]) - KERNEL_W'(drop[OFFSET_W-1]);
      decay_age_q <= drop_age;

      halved_q    <= product >> product_halvings;
      kernel      <= rounded;
    end
  end

  nc_mul #(
      .A_W   (FALL_W + 1),
      .B_W   (OFFSET_W + 1),
      .SERIAL(SERIAL)
  ) u_drop (
      .clk, .enable,
      .a      ({1'b0, fall_q}),
      .b      ({1'b0, knot_age_q[OFFSET_W-1:0]}),
      .product(drop)
  );

  nc_delay #(
      .WIDTH (KERNEL_W + AGE_W),
      .CYCLES(MUL_CYCLES)
  ) u_knot (
      .clk,
      .clear(1'b0),
      .enable,
      .in   ({knot_q, knot_age_q}),
      .out  ({drop_knot, drop_age})
  );

  nc_mul #(
      .A_W   (AGE_W + 1),
      .B_W   (KERNEL_W + 1),
      .SERIAL(SERIAL)
  ) u_product (
      .clk, .enable,
      .a({1'b0, decay_age_q}),
      .b({1'b0, decay_q}),
      .product
  );

  nc_delay #(
      .WIDTH (AGE_W - AGE_FRAC),
      .CYCLES(MUL_CYCLES)
  ) u_halvings (
      .clk,
      .clear(1'b0),
      .enable,
      .in   (decay_age_q[AGE_W-1:AGE_FRAC]),
      .out  (product_halvings)
  );

  nc_narrow #(
      .IN_W      (PRODUCT_W),
      .SHIFT     (AGE_FRAC),
      .OUT_W     (KERNEL_W),
      .OUT_SIGNED(0)
  ) u_rounded (
      .in (halved_q),
      .out(rounded)
  );

endmodule

`default_nettype wire
