// SPDX-License-Identifier: Apache-2.0
// Collects a packet's bytes in a buffer, and sends them, framed and with their CRC, as often as
// it is asked to.
`default_nettype none

module nc_packet_out (
    input wire clk,
    input wire rst,  // also empties the buffer

    input  wire        put,
    input  wire  [7:0] put_data,
    output logic       nearly_full,  // there is room for just one more byte

    input  wire  send,  // for one cycle, with the last put or after it
    output logic busy,

    output logic       out_valid,
    input  wire        out_ready,
    output logic [7:0] out_data
);

  localparam int BUFFER_W = nc_link_pkg::BUFFER_W;

  typedef enum logic [2:0] {
    IDLE,
    OPENING,
    FETCH,
    CONTENTS,
    CHECK,
    CLOSING
  } state_e;

  state_e state_q;
  logic [BUFFER_W:0] count_q, next_q;
  logic [31:0] crc_q;
  logic [1:0] crc_bytes_q;  // sent so far
  logic escaped_q;  // the first of this byte's two has been sent
  logic [7:0] stored;

  wire delimits = state_q == OPENING || state_q == CLOSING;
  wire [7:0] data = state_q == CHECK ? ~crc_q[7:0] : stored;
  wire is_end = data == nc_link_pkg::END;
  wire escapes = !delimits && !escaped_q && (is_end || data == nc_link_pkg::ESC);
  wire sent = out_valid && out_ready && !escapes;

  assign nearly_full = &count_q[BUFFER_W-1:0];
  assign busy = state_q != IDLE;
  assign out_valid = busy && state_q != FETCH;

  always_comb begin
    if (delimits) out_data = nc_link_pkg::END;
    else if (escapes) out_data = nc_link_pkg::ESC;
    else if (escaped_q) out_data = is_end ? nc_link_pkg::ESC_END : nc_link_pkg::ESC_ESC;
    else out_data = data;
  end

  nc_ram #(
      .WIDTH(8),
      .DEPTH(2 ** BUFFER_W)
  ) u_buffer (
      .clk,
      .write        (put),
      .write_address(count_q[BUFFER_W-1:0]),
      .write_data   (put_data),
      .read         (state_q == FETCH),
      .read_address (next_q[BUFFER_W-1:0]),
      .read_data    (stored)
  );

  always_ff @(posedge clk) begin
    if (put) count_q <= count_q + 1'b1;
    if (out_valid && out_ready) escaped_q <= escapes;

    case (state_q)
      IDLE: begin
        {next_q, crc_bytes_q} <= '0;
        crc_q <= '1;
        if (send) state_q <= OPENING;
      end
      OPENING: if (sent) state_q <= FETCH;
      FETCH: begin
        next_q <= next_q + 1'b1;
        if (next_q == count_q) state_q <= CHECK;
        else state_q <= CONTENTS;
      end
      CONTENTS: if (sent) state_q <= FETCH;
      CHECK:
      if (sent) begin
        crc_bytes_q <= crc_bytes_q + 1'b1;
        if (&crc_bytes_q) state_q <= CLOSING;
      end
      default: if (sent) state_q <= IDLE;
    endcase

    // A step with the register's own low byte only shifts it.
    if (sent && !delimits) begin
      crc_q <= nc_link_pkg::crc_step(crc_q, state_q == CHECK ? crc_q[7:0] : stored);
    end

    if (rst) begin
      state_q <= IDLE;
      {count_q, escaped_q} <= '0;
    end
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && put)
      assert (!busy && !count_q[BUFFER_W])
      else $error("a byte for a packet that is full, or on its way");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
