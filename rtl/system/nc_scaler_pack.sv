// SPDX-License-Identifier: Apache-2.0
// Packs headers and levels into the bytes of the core's sample. An item takes a cycle, and then
// one for each byte that it touches.
//
// A bad end adds PAD_BYTES of 0xFF, which makes the frame too long for any model. A frame that
// was merely cut off could be good by chance, as when a sample has only one beat.
`default_nettype none

module nc_scaler_pack #(
    parameter int PAD_BYTES = 34
) (
    input wire clk,
    input wire rst,

    input wire nc_scaler_pkg::packing_t     packing,
    input wire [                      10:0] bits,     // of a thermometer

    input  wire                               in_valid,
    output logic                              in_ready,
    input  wire  [                       1:0] in_item,
    input  wire  [nc_scaler_pkg::LEVEL_W-1:0] in_value,

    output logic       out_valid,
    input  wire        out_ready,
    output logic [7:0] out_data,
    output logic       out_last
);

  localparam int PLACE_W = 12;
  localparam int PAD_W = nc_pkg::count_w(PAD_BYTES);

  localparam logic [2:0] IDLE = 3'd0, LOW = 3'd1, HIGH = 3'd2, BITS = 3'd3;
  localparam logic [2:0] FLUSH = 3'd4, PAD = 3'd5, LAST = 3'd6;

  logic [2:0] state_q;
  logic [1:0] item_q;
  logic [15:0] element_q;
  logic silent_q;
  logic [PAD_W-1:0] padded_q;

  // A thermometer, in bits from the start of the current byte.
  logic [2:0] start_q;
  logic [PLACE_W-1:0] ones_end_q, end_q;
  logic [7:0] partial_q;  // the bits below start_q
  logic [15:0] grouped_q;  // thermometers since the last gap

  logic held_q;  // `out_data` waits for the next byte, or to be marked as the last

  wire is_level = in_item == nc_scaler_pkg::ITEM_LEVEL;
  wire [15:0] moved = in_value[15:0] << packing.shift;
  wire [15:0] element = packing.origin + (moved ^ {16{packing.falling}}) + 16'(packing.falling);

  wire in_bits = packing.thermometer && state_q == BITS;
  wire byte_full = end_q[PLACE_W-1:3] != '0;
  wire all_ones = ones_end_q[PLACE_W-1:3] != '0;
  wire [7:0] ones = all_ones ? 8'hFF : ~(8'hFF << ones_end_q[2:0]);
  wire [7:0] merged = partial_q | (ones & (8'hFF << start_q));

  wire emits = state_q == LOW || state_q == HIGH || state_q == PAD || (in_bits && byte_full)
      || (state_q == FLUSH && start_q != '0);
  wire [7:0] emitted = in_bits ? merged
      : state_q == FLUSH ? partial_q
      : state_q == PAD || silent_q ? 8'hFF : state_q == HIGH ? element_q[15:8] : element_q[7:0];

  assign in_ready  = out_ready && state_q == IDLE;
  assign out_last  = state_q == LAST;
  assign out_valid = out_last || (emits && held_q);

  always_ff @(posedge clk) begin
    if (out_ready) begin
      if (emits) {held_q, out_data} <= {1'b1, emitted};
      case (state_q)
        IDLE: begin
          item_q     <= in_item;
          element_q  <= is_level ? element : in_value[15:0];
          silent_q   <= is_level && in_value < {1'b0, packing.silent};
          ones_end_q <= PLACE_W'(start_q) + in_value[PLACE_W-1:0];
          end_q      <= PLACE_W'(start_q) + PLACE_W'(bits);
          if (in_valid) begin
            if (in_item >= nc_scaler_pkg::ITEM_END) state_q <= FLUSH;
            else if (is_level && packing.thermometer) state_q <= BITS;
            else state_q <= LOW;
            if (is_level) grouped_q <= grouped_q + 1'b1;
          end
        end
        LOW: state_q <= packing.wide || item_q == nc_scaler_pkg::ITEM_HEADER ? HIGH : IDLE;
        BITS: begin
          ones_end_q <= all_ones ? ones_end_q - PLACE_W'(8) : '0;
          end_q      <= end_q - PLACE_W'(8);
          {start_q, partial_q} <= in_bits && !byte_full ? {end_q[2:0], merged} : '0;
          if (!(in_bits && byte_full))
            state_q <= packing.group != '0 && grouped_q == packing.group ? FLUSH : IDLE;
        end
        FLUSH: begin
          {start_q, partial_q, grouped_q} <= '0;
          padded_q <= PAD_W'(1);
          state_q <= item_q == nc_scaler_pkg::ITEM_BAD_END ? PAD
              : item_q == nc_scaler_pkg::ITEM_END ? LAST : IDLE;
        end
        PAD: begin
          padded_q <= padded_q + 1'b1;
          if (padded_q == PAD_W'(PAD_BYTES)) state_q <= LAST;
        end
        LAST: {state_q, held_q} <= {IDLE, 1'b0};
        default: state_q <= IDLE;
      endcase
    end
    if (rst) begin
      state_q <= IDLE;
      {held_q, start_q, partial_q, grouped_q} <= '0;
    end
  end

endmodule

`default_nettype wire
