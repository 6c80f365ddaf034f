// One lane of nc_idct. It holds a point n, and sums term * basis over the beats of a pass.
//
// The basis of coefficient k is the cosine at phase k (2n + 1), where 4N is a full turn. The
// phase is kept as a quadrant and an offset below N, so that it grows by addition alone and
// the offset addresses a table of a quarter wave.
//
// A port's prefix is the stage in which the lane needs it:
//   beat -> phase -> address -> table -> basis -> (multiply) -> product -> sum
`default_nettype none

module nc_idct_lane #(
    parameter int SYNAPSES    = 20,
    parameter int TABLE_DEPTH = 20,
    parameter int BASIS_FRAC  = 17,
    parameter int TERM_W      = 25,
    parameter int SUM_W       = 53,
    parameter     INIT        = "",

    localparam int N_W      = nc_pkg::count_w(SYNAPSES),
    localparam int TABLE_W  = nc_pkg::index_w(TABLE_DEPTH),
    localparam int COSINE_W = nc_resnn_pkg::COSINE_INT + BASIS_FRAC,
    localparam int BASIS_W  = nc_resnn_pkg::BASIS_INT + BASIS_FRAC
) (
    input wire clk,
    input wire advance,

    input wire [     N_W-1:0] synapses,
    input wire [ TABLE_W-1:0] table_base,
    input wire [COSINE_W-1:0] dc_basis,

    input  wire                 cosine_write,
    input  wire                 cosine_read,
    input  wire  [ TABLE_W-1:0] cosine_address,
    input  wire  [COSINE_W-1:0] cosine_wdata,
    output logic [COSINE_W-1:0] cosine,

    input wire           beat_load,         // take a new point, whose 2n + 1 is:
    input wire           beat_step_turns,   //   N or more
    input wire [N_W-1:0] beat_step_offset,  //   and this much besides
    input wire           beat_mean,         // a pass starts
    input wire           beat_ac,           // a coefficient after the first

    input wire               table_load,  // take the new point's sum of the basis
    input wire [BASIS_W-1:0] table_sum,
    input wire               table_mean,
    input wire               table_dc,

    input wire signed [TERM_W-1:0] basis_term,

    input  wire                     product_valid,
    input  wire                     product_mean,
    output logic signed [SUM_W-1:0] sum
);

  // Phase

  logic step_turns_q;
  logic [N_W-1:0] step_offset_q, offset_q;
  logic [1:0] quadrant_q;

  wire [N_W:0] stepped = offset_q + step_offset_q;
  wire wraps = stepped >= {1'b0, synapses};

  always_ff @(posedge clk) begin
    if (advance) begin
      if (beat_load) {step_turns_q, step_offset_q} <= {beat_step_turns, beat_step_offset};
      if (beat_mean) begin
        quadrant_q <= '0;
        offset_q   <= '0;
      end else if (beat_ac) begin
        quadrant_q <= quadrant_q + 2'(step_turns_q) + 2'(wraps);
        offset_q   <= wraps ? N_W'(stepped) - synapses : N_W'(stepped);
      end
    end
  end

  // Address and table. The odd quadrants read the table backwards, from a zero that it lacks.

  logic [TABLE_W-1:0] address_q;
  logic address_zero_q, table_zero_q;
  logic [BASIS_W-1:0] point_sum_q;
  logic signed [BASIS_W-1:0] basis_q;  // Q6.BASIS_FRAC, without the quadrant's sign

  wire backwards = quadrant_q[0];
  wire [TABLE_W-1:0] entry = TABLE_W'(backwards ? N_W'(synapses - offset_q) : offset_q);

  nc_ram #(
      .WIDTH(COSINE_W),
      .DEPTH(TABLE_DEPTH),
      .INIT (INIT),
      .NAME ("cosine")
  ) u_cosines (
      .clk,
      .write        (cosine_write),
      .write_address(cosine_address),
      .write_data   (cosine_wdata),
      .read         (advance),
      .read_address (cosine_read ? cosine_address : address_q),
      .read_data    (cosine)
  );

  always_ff @(posedge clk) begin
    if (advance) begin
      address_q      <= table_base + entry;
      address_zero_q <= backwards && offset_q == '0;
      table_zero_q   <= address_zero_q;
      if (table_load) point_sum_q <= table_sum;
      if (table_mean) basis_q <= point_sum_q;
      else if (table_dc) basis_q <= BASIS_W'(dc_basis);
      else basis_q <= table_zero_q ? '0 : BASIS_W'(cosine);
    end
  end

  // Product and sum

  logic signed [TERM_W+BASIS_W-1:0] product;
  logic product_negative;

  nc_mul #(
      .A_W(TERM_W),
      .B_W(BASIS_W)
  ) u_product (
      .clk,
      .enable(advance),
      .a     (basis_term),
      .b     (basis_q),
      .product
  );

  nc_delay #(
      .CYCLES(3 + nc_pkg::MUL_CYCLES)  // through address, table and basis
  ) u_sign (
      .clk,
      .clear (1'b0),
      .enable(advance),
      .in    (^quadrant_q),
      .out   (product_negative)
  );

  always_ff @(posedge clk) begin
    if (advance && product_valid) begin
      if (product_mean) sum <= SUM_W'(product);
      else sum <= product_negative ? sum - SUM_W'(product) : sum + SUM_W'(product);
    end
  end

endmodule

`default_nettype wire
