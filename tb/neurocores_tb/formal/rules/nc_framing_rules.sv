// SPDX-License-Identifier: Apache-2.0
// A frame leaves as its first `length` words, or as all that it has, filled up with zeros. The last
// of them waits for the frame's end, and says whether it had the fewest beats that hold `length`.
`default_nettype none

module nc_framing_rules #(
    parameter int BEAT_BYTES = 2,
    parameter int WORD_BYTES = 2,
    parameter int MAX_LENGTH = 4,
    parameter int SLICES     = 0   // register slices before the framing
) (
    input wire                                clk,
    input wire                                rst,
    input wire [$clog2(MAX_LENGTH + 1) - 1:0] length,
    input wire                                in_valid,
    input wire                                in_ready,
    input wire                                in_gated,   // in_ready may stay low while empty
    input wire [            8*BEAT_BYTES-1:0] in_data,
    input wire                                in_last,
    input wire                                out_valid,
    input wire                                out_ready,
    input wire [            8*WORD_BYTES-1:0] out_data,
    input wire                                out_last,
    input wire [                         7:0] out_status
);

  localparam logic [7:0] GOOD = 0, SHORT = 1, LONG = 2;
  localparam int MARK_W = 9;  // of a word: whether it is the last, and if so the status
  localparam int BEAT_WORDS = (BEAT_BYTES + WORD_BYTES - 1) / WORD_BYTES + 1;  // a beat may touch
  localparam int PADDED = BEAT_BYTES + WORD_BYTES - 1;
  localparam int CAPACITY = (1 + 2 * SLICES) * BEAT_WORDS + 1;  // words
  localparam int SIZE_W = $clog2(MAX_LENGTH * WORD_BYTES + 2 * BEAT_BYTES + WORD_BYTES);

  typedef logic [SIZE_W-1:0] size_t;

  localparam size_t WORD = WORD_BYTES;

  function automatic size_t least(input size_t a, input size_t b);
    least = a < b ? a : b;
  endfunction

  size_t seen_q;  // bytes of the frame before the beat on offer; it stops once they are enough
  logic [$bits(length)-1:0] length_q;
  logic no_words;

  wire push = in_valid && in_ready;
  wire size_t wanted = length * WORD_BYTES;
  wire size_t seen = seen_q + BEAT_BYTES;
  wire [7:0] status = seen_q >= wanted ? LONG : seen < wanted ? SHORT : GOOD;

  always_ff @(posedge clk) begin
    length_q <= length;
    if (push && seen_q < wanted) seen_q <= seen;
    if (rst || (push && in_last)) seen_q <= '0;
  end

  always_comb begin
    assume (length >= 1 && length <= MAX_LENGTH);
    if (seen_q != 0 || !no_words) assume (length == length_q);
  end

  // What the frame has earned at the output, before the beat on offer and with it.
  wire size_t words_before = least(seen_q / WORD, length - 1'b1);
  wire size_t words = in_last ? least((seen + WORD - 1'b1) / WORD, length)
                              : least(seen / WORD, length - 1'b1);
  wire size_t bytes_before = least(seen_q, wanted);
  wire size_t bytes = in_last ? words * WORD_BYTES : least(seen, wanted);

  wire [$clog2(BEAT_WORDS + 1) - 1:0] new_words = push ? words - words_before : 0;
  wire [$clog2(PADDED + 1) - 1:0] new_bytes = push ? bytes - bytes_before : 0;
  wire [MARK_W-1:0] out_mark = out_last ? {1'b1, out_status} : '0;
  logic [BEAT_WORDS*MARK_W-1:0] in_marks;

  for (genvar i = 0; i < BEAT_WORDS; i++) begin : g_mark
    assign in_marks[i*MARK_W+:MARK_W] = in_last && new_words == i + 1 ? {1'b1, status} : '0;
  end

  nc_handshake_rules #(
      .WIDTH(MARK_W + 8 * WORD_BYTES)
  ) u_handshake (
      .clk,
      .rst,
      .valid(out_valid),
      .ready(out_ready),
      .data ({out_mark, out_data})
  );

  nc_order_rules #(
      .WIDTH   (MARK_W),
      .IN_ITEMS(BEAT_WORDS),
      .CAPACITY(CAPACITY),
      .LATENCY (CAPACITY + SLICES)  // surplus words are dropped, one a cycle
  ) u_marks (
      .in_count (new_words),
      .in_items (in_marks),
      .in_ready (in_ready || in_gated),
      .out_items(out_mark),
      .empty    (no_words),
      .full     (),
      .*
  );

  nc_order_rules #(
      .WIDTH    (8),
      .IN_ITEMS (PADDED),
      .OUT_ITEMS(WORD_BYTES),
      .CAPACITY ((CAPACITY + 1) * WORD_BYTES),
      .LATENCY  (0)  // a word leaves with its mark
  ) u_bytes (
      .in_count (new_bytes),
      .in_items ((8 * PADDED)'(in_data)),
      .out_items(out_data),
      .empty    (),
      .full     (),
      .*
  );

  always_comb begin
    if (!rst && out_valid && out_ready && out_last) begin
      good_frame : cover (out_status == GOOD);
      short_frame : cover (out_status == SHORT);
      long_frame : cover (out_status == LONG);
    end
  end

endmodule

`default_nettype wire
