// SPDX-License-Identifier: Apache-2.0
// Splits a Szudzik word into the two signed integers that it holds, exactly.
// Latency WIDTH + 2, a word a cycle.
//
//   root = floor(sqrt(word)), rest = word - root^2
//   (X, Y) = rest >= root ? (root, rest - root) : (rest, root)
//   x = X / 2 for an even X, and -(X + 1) / 2 for an odd one; y likewise
`default_nettype none

module nc_unpair #(
    parameter int WIDTH = 24,  // bits of x and of y
    parameter int TAG_W = 4    // sideband bits that follow a word
) (
    input wire clk,
    input wire rst,

    input  wire                in_valid,
    output logic               in_ready,
    input  wire  [2*WIDTH-1:0] in_word,
    input  wire  [  TAG_W-1:0] in_tag,

    output logic                    out_valid,
    input  wire                     out_ready,
    output logic signed [WIDTH-1:0] out_x,
    output logic signed [WIDTH-1:0] out_y,
    output logic        [TAG_W-1:0] out_tag
);

  generate
  if (WIDTH < 1 || WIDTH > 32) begin : g_bad_width
    $fatal(1, "WIDTH must be 1 to 32");
  end
  endgenerate

  wire advance = in_ready;

  // The square root, a bit a stage from the top. The rest loses a bit at each.
  generate
  for (genvar stage = 0; stage < WIDTH; stage++) begin : g_root
    localparam int PLACE = WIDTH - 1 - stage;
    localparam int REST_W = 2 * WIDTH - stage;

    logic [WIDTH-1:0] root, root_q;
    logic [  REST_W:0] rest;
    logic [REST_W-1:0] rest_q;

    if (stage == 0) begin : g_first
      assign root = '0;
      assign rest = {1'b0, in_word};
    end else begin : g_later
      assign root = g_root[stage-1].root_q;
      assign rest = g_root[stage-1].rest_q;
    end

    // (root + 2^PLACE)^2 - root^2
    wire [REST_W:0] trial = ((REST_W + 1)'(root) << (PLACE + 1))
        | ((REST_W + 1)'(1) << (2 * PLACE));
    wire root_bit = rest >= trial;

    always_ff @(posedge clk) begin
      if (advance) begin
        root_q <= root | (WIDTH'(root_bit) << PLACE);
        rest_q <= REST_W'(root_bit ? rest - trial : rest);
      end
    end
  end
  endgenerate

  wire [WIDTH-1:0] root = g_root[WIDTH-1].root_q;
  wire [  WIDTH:0] rest = g_root[WIDTH-1].rest_q;
  wire             x_is_root = rest >= {1'b0, root};

  logic [WIDTH-1:0] folded_x_q, folded_y_q;

  always_ff @(posedge clk) begin
    if (advance) begin
      folded_x_q <= x_is_root ? root : rest[WIDTH-1:0];
      folded_y_q <= x_is_root ? rest[WIDTH-1:0] - root : root;
    end
  end

  function automatic logic [WIDTH-1:0] unfold(input logic [WIDTH-1:0] folded);
    unfold = (folded >> 1) ^ {WIDTH{folded[0]}};
  endfunction

  logic folded_valid;
  logic [TAG_W-1:0] folded_tag;

  nc_delay #(
      .CYCLES(WIDTH + 1)
  ) u_valid (
      .clk,
      .clear (rst),
      .enable(advance),
      .in    (in_valid),
      .out   (folded_valid)
  );

  nc_delay #(
      .WIDTH (TAG_W),
      .CYCLES(WIDTH + 1)
  ) u_tag (
      .clk,
      .clear (1'b0),
      .enable(advance),
      .in    (in_tag),
      .out   (folded_tag)
  );

  nc_skid #(
      .WIDTH(2 * WIDTH + TAG_W)
  ) u_out (
      .clk, .rst,
      .in_valid (folded_valid),
      .in_ready,
      .in_data  ({unfold(folded_x_q), unfold(folded_y_q), folded_tag}),
      .out_valid, .out_ready,
      .out_data ({out_x, out_y, out_tag})
  );

endmodule

`default_nettype wire
