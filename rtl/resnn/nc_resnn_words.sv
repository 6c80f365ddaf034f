// SPDX-License-Identifier: Apache-2.0
// The memory of paired words, packed with no gaps. It reads a word of any width, from any bit.
// Latency 3 enabled cycles, a word a cycle.
//
// Consecutive 32-bit entries lie in different banks, so all that a word touches are read at once.
`default_nettype none

module nc_resnn_words #(
    parameter int WORDS  = 512,  // 32-bit entries
    parameter int WORD_W = 48,   // the widest paired word
    parameter     INIT   = "",   // see nc_ram

    // Derived; do not set.
    parameter int ENTRY_W = nc_pkg::BUS_W,
    parameter int INDEX_W = nc_pkg::index_w(WORDS),
    parameter int POINTER_W = INDEX_W + $clog2(ENTRY_W)
) (
    input wire clk,
    input wire enable,

    // Whole entries, while no word is being read. A read takes two enabled cycles.
    input  wire                entry_write,
    input  wire                entry_read,
    input  wire  [INDEX_W-1:0] entry_index,
    input  wire  [ ENTRY_W-1:0] entry_wdata,
    output logic [ ENTRY_W-1:0] entry_rdata,

    input  wire  [           POINTER_W-1:0] pointer,  // of the word's lowest bit
    input  wire  [nc_resnn_pkg::BITS_W-1:0] bits,     // 0 reads as zero
    output logic [              WORD_W-1:0] word
);

  localparam int BANKS = WORD_W <= ENTRY_W ? 2 : 4;
  localparam int BANK_W = $clog2(BANKS);
  localparam int ROWS = nc_pkg::ceil_div(WORDS, BANKS);
  localparam int ROW_W = nc_pkg::index_w(ROWS);
  localparam int SHIFT_W = $clog2(ENTRY_W);
  localparam int SPAN_W = WORD_W + ENTRY_W - 1;  // from the start of a word's first entry

  wire [ROW_W+BANK_W-1:0] written = (ROW_W + BANK_W)'(entry_index);
  wire [ROW_W+BANK_W-1:0] first = entry_read ? written : (ROW_W + BANK_W)'(pointer >> SHIFT_W);

  logic [BANKS*ENTRY_W-1:0] entries;

  generate
  for (genvar bank = 0; bank < BANKS; bank++) begin : g_bank
    nc_ram #(
        .WIDTH(ENTRY_W),
        .DEPTH(ROWS),
        .INIT (INIT),
        .NAME ({"words", 8'("0" + bank)})
    ) u_entries (
        .clk,
        .write        (entry_write && written[BANK_W-1:0] == BANK_W'(bank)),
        .write_address(written[BANK_W+:ROW_W]),
        .write_data   (entry_wdata),
        .read         (enable),
        .read_address (ROW_W'((first + (ROW_W + BANK_W)'(BANKS - 1 - bank)) >> BANK_W)),
        .read_data    (entries[bank*ENTRY_W+:ENTRY_W])
    );
  end
  endgenerate

  logic [BANK_W-1:0] entries_bank_q;
  logic [SHIFT_W-1:0] entries_shift_q, span_shift_q;
  logic [nc_resnn_pkg::BITS_W-1:0] entries_bits_q;
  logic [SPAN_W-1:0] span_q;
  logic [WORD_W-1:0] span_mask_q;

  always_ff @(posedge clk) begin
    if (enable) begin
      entries_bank_q  <= first[BANK_W-1:0];
      entries_shift_q <= pointer[SHIFT_W-1:0];
      entries_bits_q  <= bits;

      span_q       <= SPAN_W'({entries, entries} >> (ENTRY_W * entries_bank_q));
      span_shift_q <= entries_shift_q;
      span_mask_q  <= ~({WORD_W{1'b1}} << entries_bits_q);

      word <= WORD_W'(span_q >> span_shift_q) & span_mask_q;
    end
  end

  assign entry_rdata = span_q[ENTRY_W-1:0];

endmodule

`default_nettype wire
