// SPDX-License-Identifier: Apache-2.0
// Memory-mapped port for samples and results, one sample at a time. nc_port.rdl is its map.
// Every access is answered in the cycle after `bus_start`, whatever the streams do.
//
// A sample's words go on to the core while the rest are being written. A write to `start` drops
// the sample before. If the core has a part of that one, zeros make it longer than any sample,
// so the core learns nothing from it, and its result is thrown away.
`default_nettype none

module nc_port #(
    parameter int DATA_W = 32,
    parameter int SAMPLE_BYTES = 64,  // of the longest sample that the core takes
    parameter int RESULT_BYTES = 16   // the rest of a longer result is lost
) (
    input wire clk,
    input wire rst,

    input  wire                            bus_start,
    input  wire                            bus_write,    // these three are stable until done
    input  wire  [nc_pkg::WORD_ADDR_W-1:0] bus_address,
    input  wire  [      nc_pkg::BUS_W-1:0] bus_wdata,
    output logic                           bus_done,
    output logic                           bus_error,    // these two are valid with done
    output logic [      nc_pkg::BUS_W-1:0] bus_rdata,

    output logic [DATA_W-1:0] core_s_axis_tdata,
    output logic              core_s_axis_tlast,
    output logic              core_s_axis_tvalid,
    input  wire               core_s_axis_tready,

    input  wire  [DATA_W-1:0] core_m_axis_tdata,
    input  wire               core_m_axis_tlast,
    input  wire               core_m_axis_tvalid,
    output logic              core_m_axis_tready
);

  localparam int BUS_W = nc_pkg::BUS_W;
  localparam int ADDR_W = nc_pkg::WORD_ADDR_W;
  localparam int WORD_BYTES = BUS_W / 8;
  localparam int WINDOW_W = 17;  // the words of `result`, which start at word 2^WINDOW_W
  localparam int MAX_BYTES = WORD_BYTES << WINDOW_W;

  generate
    if (DATA_W < 8 || DATA_W > nc_pkg::MAX_DATA_W || DATA_W % 8 != 0) begin : g_bad_data_w
      $fatal(1, "DATA_W must be 8 to 2048 in steps of 8");
    end
    if (SAMPLE_BYTES < 1 || SAMPLE_BYTES > MAX_BYTES) begin : g_bad_sample_bytes
      $fatal(1, "SAMPLE_BYTES must be 1 to 524288");
    end
    if (RESULT_BYTES < 1 || RESULT_BYTES > MAX_BYTES) begin : g_bad_result_bytes
      $fatal(1, "RESULT_BYTES must be 1 to 524288");
    end
  endgenerate

  localparam logic [ADDR_W-1:0] REG_START = 0;
  localparam logic [ADDR_W-1:0] REG_DATA = 1;
  localparam logic [ADDR_W-1:0] REG_HEAD = 2;
  localparam logic [ADDR_W-1:0] REG_STATUS = 3;
  localparam logic [ADDR_W-1:0] REG_SAMPLE_BYTES = 4;
  localparam logic [ADDR_W-1:0] REG_RESULT_BYTES = 5;
  localparam logic [BUS_W-1:0] HEAD_NO_SAMPLE = 'h20;
  localparam logic [BUS_W-1:0] HEAD_WAITING = 'h40;

  // A sample moves in chunks, the largest size that divides both a word and a beat.
  localparam int BEAT_BYTES = nc_pkg::ceil_div(DATA_W, 8);
  localparam int CHUNK_BYTES = nc_pkg::gcd(WORD_BYTES, BEAT_BYTES);
  localparam int CHUNK_W = 8 * CHUNK_BYTES;
  localparam int WORD_CHUNKS = WORD_BYTES / CHUNK_BYTES;
  localparam int MAX_CHUNKS = nc_pkg::ceil_div(SAMPLE_BYTES, BEAT_BYTES) * BEAT_BYTES / CHUNK_BYTES;
  localparam int CHUNKS_W = nc_pkg::count_w(nc_pkg::max(MAX_CHUNKS, WORD_CHUNKS));
  localparam int SAMPLE_WORDS = nc_pkg::ceil_div(SAMPLE_BYTES, WORD_BYTES);
  localparam int WANTED_W = nc_pkg::count_w(SAMPLE_WORDS);
  localparam int LENGTH_W = nc_pkg::count_w(SAMPLE_BYTES + WORD_BYTES);
  localparam int RESULT_WORDS = nc_pkg::ceil_div(RESULT_BYTES, WORD_BYTES);
  localparam int INDEX_W = nc_pkg::index_w(RESULT_WORDS);
  localparam int STORED_W = nc_pkg::count_w(RESULT_WORDS);

  logic restart_q, push_q;  // pulses, with bus_done: a write to `start`, and one to `data`
  logic [WANTED_W-1:0] wanted_q;  // words of the sample still to be written
  logic waiting_q;  // the whole sample has been written, and its result has not come
  logic ready_q;  // its result has come

  // The frame that the core is on

  logic [CHUNKS_W-1:0] sent_q, last_chunk_q;
  logic begun_q, ended_q;
  logic dropped_q;  // it belongs to an earlier `start`

  // Samples

  logic word_valid, chunk_ready;
  logic [BUS_W-1:0] word;

  wire [CHUNKS_W-1:0] place = sent_q & CHUNKS_W'(WORD_CHUNKS - 1);
  wire [CHUNK_W-1:0] chunk = dropped_q ? '0 : word[CHUNK_W*place+:CHUNK_W];
  wire chunk_valid = !ended_q && (dropped_q || word_valid);
  wire chunk_last = sent_q == (dropped_q ? CHUNKS_W'(MAX_CHUNKS) : last_chunk_q);
  wire chunk_sent = chunk_valid && chunk_ready;
  wire word_sent = chunk_sent && !dropped_q && (chunk_last || place == CHUNKS_W'(WORD_CHUNKS - 1));

  nc_queue #(
      .WIDTH(BUS_W),
      .DEPTH(1 << nc_pkg::index_w(SAMPLE_WORDS))
  ) u_sample (
      .clk,
      .rst      (rst || restart_q),
      .in_valid (push_q),
      .in_data  (bus_wdata),
      .out_valid(word_valid),
      .out_ready(word_sent),
      .out_data (word)
  );

  nc_gearbox #(
      .IN_BYTES (CHUNK_BYTES),
      .OUT_BYTES(BEAT_BYTES)
  ) u_to_beats (
      .clk, .rst,
      .in_valid (chunk_valid),
      .in_ready (chunk_ready),
      .in_data  (chunk),
      .in_last  (chunk_last),
      .out_valid(core_s_axis_tvalid),
      .out_ready(core_s_axis_tready),
      .out_data (core_s_axis_tdata),
      .out_last (core_s_axis_tlast)
  );

  // Results

  logic result_valid, result_last;
  logic [BUS_W-1:0] result_word, stored_word;
  logic [STORED_W-1:0] stored_q;  // words; it stops at RESULT_WORDS

  wire store = result_valid && ended_q && stored_q != STORED_W'(RESULT_WORDS);
  wire answered = result_valid && ended_q && result_last;
  wire [WINDOW_W-1:0] index = bus_address[WINDOW_W-1:0];
  wire [INDEX_W-1:0] read_address = bus_address[WINDOW_W] ? index[INDEX_W-1:0] : '0;

  nc_gearbox #(
      .IN_BYTES (BEAT_BYTES),
      .OUT_BYTES(WORD_BYTES)
  ) u_to_words (
      .clk, .rst,
      .in_valid (core_m_axis_tvalid),
      .in_ready (core_m_axis_tready),
      .in_data  (core_m_axis_tdata),
      .in_last  (core_m_axis_tlast),
      .out_valid(result_valid),
      .out_ready(ended_q),
      .out_data (result_word),
      .out_last (result_last)
  );

  nc_ram #(
      .WIDTH(BUS_W),
      .DEPTH(RESULT_WORDS)
  ) u_result (
      .clk,
      .write        (store),
      .write_address(stored_q[INDEX_W-1:0]),
      .write_data   (result_word),
      .read         (1'b1),
      .read_address,
      .read_data    (stored_word)
  );

  // Bus

  logic from_result_q;
  logic [BUS_W-1:0] register_q;

  wire [LENGTH_W-1:0] last_byte = LENGTH_W'(bus_wdata) - 1'b1;
  wire [LENGTH_W-1:0] rounded_up = LENGTH_W'(bus_wdata) + LENGTH_W'(WORD_BYTES - 1);
  wire to_start = bus_write && bus_address == REG_START;
  wire to_data = bus_write && bus_address == REG_DATA && wanted_q != '0;
  wire of_head = !bus_write && bus_address == REG_HEAD;
  wire of_register = !bus_write && bus_address >= REG_HEAD && bus_address <= REG_RESULT_BYTES;
  wire of_result = !bus_write && bus_address >> WINDOW_W == ADDR_W'(1) && ready_q
                 && 32'(index) < RESULT_WORDS;
  wire fits = bus_wdata <= BUS_W'(SAMPLE_BYTES);

  assign bus_rdata = from_result_q ? stored_word : register_q;

  always_ff @(posedge clk) begin
    bus_done <= bus_start;
    bus_error <= !((to_start && fits) || to_data || of_register || of_result);
    restart_q <= bus_start && to_start;
    push_q <= bus_start && to_data;
    from_result_q <= ready_q && (of_head || (of_result && 32'(index) < 32'(stored_q)));
    case (bus_address)
      REG_HEAD:         register_q <= waiting_q ? HEAD_WAITING : HEAD_NO_SAMPLE;
      REG_STATUS:       register_q <= BUS_W'({begun_q || waiting_q, wanted_q != '0, ready_q});
      REG_SAMPLE_BYTES: register_q <= BUS_W'(SAMPLE_BYTES);
      REG_RESULT_BYTES: register_q <= BUS_W'(RESULT_BYTES);
      default:          register_q <= '0;
    endcase

    if (push_q) begin
      wanted_q  <= wanted_q - 1'b1;
      waiting_q <= wanted_q == WANTED_W'(1);
    end
    if (chunk_sent) begin
      sent_q   <= sent_q + 1'b1;
      begun_q  <= 1'b1;
      ended_q  <= chunk_last;
      stored_q <= '0;
    end
    if (store) stored_q <= stored_q + 1'b1;
    if (answered && !dropped_q) {waiting_q, ready_q} <= 2'b01;
    if (restart_q) begin
      wanted_q <= bus_error ? '0 : WANTED_W'(rounded_up >> $clog2(WORD_BYTES));
      last_chunk_q <= CHUNKS_W'(32'(last_byte) >> $clog2(CHUNK_BYTES));
      dropped_q <= begun_q || chunk_sent;
      {waiting_q, ready_q} <= '0;
    end
    if (answered || rst) {sent_q, begun_q, ended_q, dropped_q} <= '0;
    if (rst) {bus_done, restart_q, push_q, wanted_q, waiting_q, ready_q} <= '0;
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && bus_start)
      assert (!bus_done)
      else $error("an access starts before the last one is done");
    if (!rst && result_valid)
      assert (begun_q)
      else $error("a result with no sample inside");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
