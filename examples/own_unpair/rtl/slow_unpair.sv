// SPDX-License-Identifier: Apache-2.0
// Szudzik's unpairing in the least logic: it finds the square root by subtracting odd numbers.
// A word z takes floor(sqrt(z)) + 2 cycles.

module slow_unpair #(
    parameter int WIDTH = 6  // bits of x and of y
) (
    input logic clk,
    input logic rst,

    input  logic               in_valid,
    output logic               in_ready,
    input  logic [2*WIDTH-1:0] in_word,

    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_x,
    output logic [WIDTH-1:0] out_y
);

  logic [  WIDTH-1:0] root_q;
  logic [2*WIDTH-1:0] rest_q;  // the word, less the square of root_q
  logic [2*WIDTH-1:0] odd;  // from that square to the next
  logic x_is_root;

  // Even numbers stand for 0, 1, 2 ..., and odd ones for -1, -2, -3 ...
  function automatic logic [WIDTH-1:0] unfold(input logic [WIDTH-1:0] folded);
    unfold = (folded >> 1) ^ {WIDTH{folded[0]}};
  endfunction

  assign odd = (2 * WIDTH)'({root_q, 1'b1});
  assign x_is_root = rest_q >= (2 * WIDTH)'(root_q);

  assign out_valid = !in_ready && rest_q < odd;
  assign out_x = unfold(x_is_root ? root_q : WIDTH'(rest_q));
  assign out_y = unfold(x_is_root ? WIDTH'(rest_q) - root_q : root_q);

  always_ff @(posedge clk) begin
    if (in_ready) begin
      in_ready <= !in_valid;
      root_q   <= '0;
      rest_q   <= in_word;
    end else if (out_valid) begin
      in_ready <= out_ready;
    end else begin
      root_q <= root_q + 1'b1;
      rest_q <= rest_q - odd;
    end
    if (rst) in_ready <= 1'b1;
  end

endmodule
