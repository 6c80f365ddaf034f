// SPDX-License-Identifier: Apache-2.0
// nc_unpair gives back every x and y that were paired, in order and under any stalls.
//
// The solver fixes one x and y, and sends their word whenever it likes, among any other words. No
// engine finds a square root's invariant itself, so the harness takes that one root step by step,
// and a lemma for each stage says that the block holds the same step. The lemmas are proved too.
`default_nettype none

module nc_unpair_proof #(
    parameter int WIDTH = 8,
    parameter int TAG_W = 1
) (
    input wire               clk,
    input wire               rst,
    input wire               in_valid,
    input wire               send_pair,
    input wire [2*WIDTH-1:0] other_word,
    input wire [  TAG_W-1:0] in_tag,
    input wire               out_ready
);

  typedef logic [WIDTH-1:0] folded_t;
  typedef logic [2*WIDTH-1:0] word_t;

  function automatic folded_t fold(input logic signed [WIDTH-1:0] n);
    fold = n >= 0 ? 2 * n : -2 * n - 1;
  endfunction

  // a^2 + a + b if a >= b, else b^2 + a.
  function automatic word_t pair(input folded_t a, input folded_t b);
    folded_t greater;
    greater = a >= b ? a : b;
    pair = greater * greater + a + (a >= b ? b : 1'b0);
  endfunction

  (* anyconst *) logic signed [WIDTH-1:0] x, y;

  wire word_t word = pair(fold(x), fold(y));
  wire in_ready, out_valid;
  wire [WIDTH-1:0] out_x, out_y;
  wire [TAG_W-1:0] out_tag;

  initial assume (rst);

  nc_unpair u_block (
      .in_word(send_pair ? word : other_word),
      .*
  );

  // Beside each stage: whether it holds a word, whether that is the pair's, and its tag.
  logic [WIDTH:0] valids_q, paired_q;
  logic [(WIDTH+1)*TAG_W-1:0] tags_q;

  always_ff @(posedge clk) begin
    if (in_ready) begin
      valids_q <= {valids_q, in_valid};
      paired_q <= {paired_q, in_valid && send_pair};
      tags_q   <= {tags_q, in_tag};
    end
    if (rst) {valids_q, paired_q} <= '0;
  end

  wire [WIDTH-1:0] roots[WIDTH+1];
  wire [2*WIDTH-1:0] rests[WIDTH+1];

  assign roots[0] = '0;
  assign rests[0] = word;

  for (genvar stage = 0; stage < WIDTH; stage++) begin : g_stage
    localparam int PLACE = WIDTH - 1 - stage;
    localparam int REST_W = 2 * WIDTH - stage;

    wire folded_t root;  // these two are joined to the stage's registers
    wire [REST_W-1:0] rest;
    wire word_t cost = word_t'(roots[stage]) << (PLACE + 1) | word_t'(1) << (2 * PLACE);
    wire affordable = rests[stage] >= cost;

    assign roots[stage+1] = roots[stage] | folded_t'(affordable) << PLACE;
    assign rests[stage+1] = REST_W'(affordable ? rests[stage] - cost : rests[stage]);

    always_comb begin
      if (!rst && paired_q[stage]) assert (root == roots[stage+1] && rest == rests[stage+1]);
    end
  end

  wire x_is_root = rests[WIDTH] >= roots[WIDTH];
  wire folded_t folded_x = x_is_root ? roots[WIDTH] : rests[WIDTH];
  wire folded_t folded_y = x_is_root ? rests[WIDTH] - roots[WIDTH] : roots[WIDTH];

  wire [2*WIDTH+TAG_W-1:0] result;  // joined to what the last stage gives the output's slice
  wire [WIDTH-1:0] result_x, result_y;

  assign {result_x, result_y} = result >> TAG_W;

  // Folding is one to one, so these two say that the result is x and y.
  always_comb begin
    steps_undo_the_pairing : assert (folded_x == fold(x) && folded_y == fold(y));
    if (!rst && paired_q[WIDTH]) begin
      result_of_the_steps : assert (fold(result_x) == folded_x && fold(result_y) == folded_y);
      pair_comes_back : cover (in_ready && x < 0 && y > 0);
    end
  end

  nc_stream_rules #(
      .WIDTH(2 * WIDTH + TAG_W)
  ) u_rules (
      .in_valid(valids_q[WIDTH]),
      .in_gated(1'b0),
      .in_data ({result_x, result_y, tags_q[WIDTH*TAG_W+:TAG_W]}),
      .out_data({out_x, out_y, out_tag}),
      .full    (),
      .*
  );

endmodule

`default_nettype wire
