// SPDX-License-Identifier: Apache-2.0
// Items leave as they came: none lost, repeated, changed or reordered. A reset drops those inside.
//
// It follows one item from the input to the output. The solver chooses which, so what holds for
// that one holds for all.
`default_nettype none

module nc_order_rules #(
    parameter int WIDTH     = 8,  // of an item
    parameter int IN_ITEMS  = 1,  // the most that enter in a cycle
    parameter int OUT_ITEMS = 1,  // of a beat of the output
    parameter int CAPACITY  = 2,
    parameter int LATENCY   = 1,  // of a whole beat at the head; 0 if it may be kept back

    localparam int COUNT_W = $clog2(CAPACITY + IN_ITEMS + 1)
) (
    input  wire                                clk,
    input  wire                                rst,
    input  wire   [$clog2(IN_ITEMS + 1) - 1:0] in_count,
    input  wire  [         IN_ITEMS*WIDTH-1:0] in_items,   // the first is the lowest
    input  wire                                in_ready,
    input  wire                                out_valid,
    input  wire                                out_ready,
    input  wire  [        OUT_ITEMS*WIDTH-1:0] out_items,
    output logic                               empty,
    output logic                               full
);

  localparam logic [COUNT_W-1:0] BEAT = OUT_ITEMS;

  (* anyseq *) logic [$clog2(IN_ITEMS + 1) - 1:0] choice;  // of those entering; if beyond, none

  logic [COUNT_W-1:0] held_q;
  logic [COUNT_W-1:0] ahead_q;  // items between the followed one and the output
  logic [WIDTH-1:0] followed_q;
  logic following_q;
  logic [$clog2(LATENCY + 2) - 1:0] idle_q;  // cycles in a row with work to do and nothing offered

  wire pop = out_valid && out_ready;
  wire [COUNT_W-1:0] staying = pop ? held_q - BEAT : held_q;
  wire due = following_q && ahead_q < BEAT;
  wire idle = !out_valid && (held_q >= BEAT || !in_ready);

  logic [WIDTH-1:0] chosen, leaving;

  always_comb begin
    chosen  = in_items[WIDTH-1:0];
    leaving = out_items[WIDTH-1:0];
    for (int i = 1; i < IN_ITEMS; i++) if (choice == i) chosen = in_items[i*WIDTH+:WIDTH];
    for (int i = 1; i < OUT_ITEMS; i++) if (ahead_q == i) leaving = out_items[i*WIDTH+:WIDTH];
  end

  assign empty = held_q == 0;
  assign full  = held_q == CAPACITY;

  always_ff @(posedge clk) begin
    held_q <= staying + in_count;
    idle_q <= idle ? idle_q + 1'b1 : '0;
    if (!following_q) begin
      following_q <= choice < in_count;
      followed_q  <= chosen;
      ahead_q     <= staying + choice;
    end else if (pop) begin
      following_q <= !due;
      ahead_q     <= ahead_q - BEAT;
    end
    if (rst) {held_q, idle_q, following_q} <= '0;
  end

  always_comb begin
    if (!rst) begin
      none_invented : assert (!out_valid || held_q >= BEAT);
      none_swallowed : assert (held_q <= CAPACITY);
      none_stuck : assert (LATENCY == 0 || idle_q < LATENCY);
      in_order : assert (!(out_valid && due) || leaving == followed_q);
      followed_one_leaves : cover (pop && due && followed_q != 0);
    end
  end

endmodule

`default_nettype wire
