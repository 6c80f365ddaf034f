// SPDX-License-Identifier: Apache-2.0
// The sample buffer. It takes a byte a cycle, and packs each pixel into words of three bytes, with
// zeros after its last channel. It takes no more until the first layer is done. Read latency 1.
`default_nettype none

module nc_bnn_samples #(
    parameter int INPUT_WORDS = 64,

    // Derived; do not set.
    parameter int ADDR_W   = nc_pkg::index_w(INPUT_WORDS),
    parameter int WORD_W   = nc_bnn_pkg::INPUT_WORD_W,
    parameter int BYTES    = nc_bnn_pkg::INPUT_WORD_BYTES,
    parameter int LENGTH_W = nc_pkg::count_w(BYTES * INPUT_WORDS)
) (
    input wire clk,
    input wire rst,

    input wire [LENGTH_W-1:0] pixel_bytes,
    input wire [         7:0] last_mask,    // the bits in use of a pixel's last byte

    input  wire                             in_valid,
    output logic                            in_ready,
    input  wire  [                     7:0] in_byte,
    input  wire                             in_last,
    input  wire  [nc_bnn_pkg::ERRORS_W-1:0] in_errors,  // valid with in_last

    output logic                            held,     // a whole sample can be read
    output logic [nc_bnn_pkg::ERRORS_W-1:0] errors,
    input  wire  [              ADDR_W-1:0] address,
    output logic [              WORD_W-1:0] word,
    input  wire                             used      // pulse: the sample is needed no more
);

  logic [LENGTH_W-1:0] number_q;  // of the byte in its pixel, from 1
  logic valid_q, last_q, ends_pixel_q, write_q, restart_q;
  logic [7:0] byte_q;
  logic [BYTES-1:0] slot_q;  // one-hot
  logic [WORD_W-1:0] word_q;
  logic [ADDR_W-1:0] address_q;

  wire take = in_valid && in_ready;
  wire ends_pixel = number_q == pixel_bytes;
  wire ends_word = ends_pixel_q || last_q || slot_q[BYTES-1];

  assign in_ready = !held;

  always_ff @(posedge clk) begin
    if (take) number_q <= ends_pixel || in_last ? LENGTH_W'(1) : number_q + 1'b1;
    if (take && in_last) {held, errors} <= {1'b1, in_errors};
    if (used) held <= 1'b0;
    {valid_q, last_q, ends_pixel_q, byte_q} <= {take, in_last, ends_pixel, in_byte};

    for (int i = 0; i < BYTES; i++) begin
      if (slot_q[i]) word_q[8*i+:8] <= ends_pixel_q ? byte_q & last_mask : byte_q;
      else if (slot_q[0]) word_q[8*i+:8] <= '0;
    end
    if (valid_q) slot_q <= ends_word ? BYTES'(1) : slot_q << 1;
    write_q   <= valid_q && ends_word;
    restart_q <= valid_q && last_q;

    if (write_q) address_q <= address_q + 1'b1;
    if (rst || restart_q) address_q <= '0;

    if (rst) begin
      {held, valid_q, write_q} <= '0;
      number_q <= LENGTH_W'(1);
      slot_q <= BYTES'(1);
    end
  end

  nc_ram #(
      .WIDTH(WORD_W),
      .DEPTH(INPUT_WORDS)
  ) u_ram (
      .clk,
      .write        (write_q),
      .write_address(address_q),
      .write_data   (word_q),
      .read         (1'b1),
      .read_address (address),
      .read_data    (word)
  );

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && used)
      assert (held)
      else $error("a sample was released from an empty buffer");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
