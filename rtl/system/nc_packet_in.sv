// SPDX-License-Identifier: Apache-2.0
// Receives a packet into a buffer, and offers its bytes only once its CRC has proved right.
// A packet is a number, its contents and the CRC. One that is damaged or too long has no effect.
`default_nettype none

module nc_packet_in (
    input wire clk,
    input wire rst,

    input wire       in_valid,  // at most one cycle in four
    input wire [7:0] in_data,

    input  wire        in_use,   // keep the buffer as it is, and offer its contents
    output logic       arrived,  // a good packet has ended; for one cycle
    output logic       stored,   // with arrived: none of it came while the buffer was in use
    output logic [7:0] number,   // with arrived

    output logic       out_valid,  // at most every other cycle
    input  wire        out_ready,
    output logic [7:0] out_data,
    output logic       empty       // all the contents have been taken
);

  localparam int BUFFER_W = nc_link_pkg::BUFFER_W;

  logic [BUFFER_W:0] count_q;
  logic [BUFFER_W-1:0] next_q, end_q;
  logic [31:0] crc_q;
  logic escaped_q, damaged_q, missed_q, fetched_q;

  wire ends = in_valid && in_data == nc_link_pkg::END;
  wire escapes = in_data == nc_link_pkg::ESC && !escaped_q;
  wire takes = in_valid && !ends && !escapes;
  wire is_escaped_end = in_data == nc_link_pkg::ESC_END;
  wire bad_escape = escaped_q && !is_escaped_end && in_data != nc_link_pkg::ESC_ESC;
  wire [7:0] data = !escaped_q ? in_data : is_escaped_end ? nc_link_pkg::END : nc_link_pkg::ESC;
  wire has_number = count_q > (BUFFER_W + 1)'(nc_link_pkg::CRC_BYTES);

  assign empty = next_q == end_q;
  assign out_valid = fetched_q && !empty;

  nc_ram #(
      .WIDTH(8),
      .DEPTH(2 ** BUFFER_W)
  ) u_buffer (
      .clk,
      .write        (takes && !in_use),
      .write_address(count_q[BUFFER_W-1:0]),
      .write_data   (data),
      .read         (in_use),
      .read_address (next_q),
      .read_data    (out_data)
  );

  always_ff @(posedge clk) begin
    if (in_valid) escaped_q <= escapes;
    if (takes) begin
      count_q <= count_q + 1'b1;
      crc_q   <= nc_link_pkg::crc_step(crc_q, data);
      if (count_q == '0) number <= data;
      if (count_q[BUFFER_W] || bad_escape) damaged_q <= 1'b1;
      if (in_use) missed_q <= 1'b1;
    end

    arrived <= ends && has_number && !damaged_q && !escaped_q && crc_q == nc_link_pkg::CRC_RESIDUE;
    stored  <= !missed_q;

    fetched_q <= in_use && !(out_valid && out_ready);
    if (out_valid && out_ready) next_q <= next_q + 1'b1;
    if (ends && !in_use) begin
      next_q <= BUFFER_W'(1);
      end_q  <= count_q[BUFFER_W-1:0] - BUFFER_W'(nc_link_pkg::CRC_BYTES);
    end

    if (ends || rst) begin
      {count_q, damaged_q, missed_q} <= '0;
      crc_q <= '1;
    end
    if (rst) {escaped_q, arrived, fetched_q} <= '0;
  end

endmodule

`default_nettype wire
