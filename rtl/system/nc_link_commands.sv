// SPDX-License-Identifier: Apache-2.0
// Carries out the commands of one request, and writes its reply: the request's number, the bytes
// that the commands gave, and a status. It stops at the first command that fails.
`default_nettype none

module nc_link_commands #(
    parameter logic [nc_pkg::BUS_W-1:0] IDENTITY = '0  // the reply to request 0
) (
    input wire clk,
    input wire rst,

    input  wire        start,   // for one cycle; it abandons a request that is under way
    input  wire  [7:0] number,  // stable from the cycle after start
    output logic       busy,
    output logic       done,    // with the reply's last byte

    input  wire        in_valid,
    output logic       in_ready,
    input  wire  [7:0] in_data,
    input  wire        in_empty,

    output logic       put,
    output logic [7:0] put_data,
    input  wire        nearly_full,

    output logic                           bus_start,
    output logic                           bus_write,
    output logic [nc_pkg::WORD_ADDR_W-1:0] bus_address,
    output logic [      nc_pkg::BUS_W-1:0] bus_wdata,
    input  wire                            bus_done,
    input  wire                            bus_error,
    input  wire  [      nc_pkg::BUS_W-1:0] bus_rdata,

    output logic [7:0] core_s_axis_tdata,
    output logic       core_s_axis_tlast,
    output logic       core_s_axis_tvalid,
    input  wire        core_s_axis_tready,
    input  wire  [7:0] core_m_axis_tdata,
    input  wire        core_m_axis_tlast,
    input  wire        core_m_axis_tvalid,
    output logic       core_m_axis_tready
);

  localparam logic [7:0] COMMANDS = 8'd6;
  localparam logic [2:0] GOOD = 3'd0, CLOSED = 3'd1, MALFORMED = 3'd2, REFUSED = 3'd3, LENGTH = 3'd4;

  typedef enum logic [3:0] {
    IDLE,
    NUMBER,
    COMMAND,
    COUNT,
    ADDRESS,
    WORD_IN,
    ACCESS,
    WORD_OUT,
    SAMPLE,
    RESULT,
    STATUS
  } state_e;

  state_e state_q;
  logic [2:0] status_q;
  logic open_q;  // request 0 has come since the reset
  logic [2:0] command_q;  // 0 read, 1 write; 2 and 3 send; 4 and 5 receive
  logic [7:0] left_q;  // the command's words or bytes after this one
  logic [1:0] byte_q;  // of the address or the word
  logic [nc_pkg::ADDR_W-1:0] address_q;  // in words
  logic [nc_pkg::BUS_W-1:0] word_q;

  wire is_last = left_q == '0;
  wire ends_frame = command_q[0] && is_last;
  wire parses = state_q == COMMAND || state_q == COUNT || state_q == ADDRESS || state_q == WORD_IN;
  wire gives = state_q == WORD_OUT || state_q == RESULT;
  wire taken = in_valid && in_ready;

  // The end of one of the command's words or bytes.
  wire steps = (state_q == ACCESS && bus_done && bus_write) || (state_q == SAMPLE && taken) ||
      (state_q == WORD_OUT && &byte_q) || (state_q == RESULT && put);

  assign busy = state_q != IDLE;
  assign done = state_q == STATUS;
  assign in_ready = parses || (state_q == SAMPLE && core_s_axis_tready);

  assign {bus_write, bus_wdata} = {command_q[0], word_q};
  assign bus_address = address_q[nc_pkg::WORD_ADDR_W-1:0];

  assign {core_s_axis_tdata, core_s_axis_tlast} = {in_data, ends_frame};
  assign core_s_axis_tvalid = state_q == SAMPLE && in_valid;
  assign core_m_axis_tready = state_q == RESULT && !nearly_full;

  always_comb begin
    case (state_q)
      NUMBER:   {put, put_data} = {1'b1, number};
      WORD_OUT: {put, put_data} = {!nearly_full, 8'(word_q)};
      RESULT:   {put, put_data} = {!nearly_full && core_m_axis_tvalid, core_m_axis_tdata};
      default:  {put, put_data} = {done, 8'(status_q)};
    endcase
  end

  always_ff @(posedge clk) begin
    bus_start <= 1'b0;

    case (state_q)
      NUMBER: begin
        {left_q, byte_q} <= '0;
        word_q <= IDENTITY;
        status_q <= open_q || number == '0 ? GOOD : CLOSED;
        if (number == '0) open_q <= 1'b1;
        if (number == '0) state_q <= WORD_OUT;
        else if (open_q) state_q <= COMMAND;
        else state_q <= STATUS;
      end
      COMMAND:
      if (in_empty) state_q <= STATUS;
      else if (taken) begin
        command_q <= in_data[2:0];
        if (in_data < COMMANDS) state_q <= COUNT;
        else begin
          status_q <= MALFORMED;
          state_q  <= STATUS;
        end
      end
      COUNT:
      if (taken) begin
        left_q <= in_data;
        if (command_q[2]) state_q <= RESULT;
        else if (command_q[1]) state_q <= SAMPLE;
        else state_q <= ADDRESS;
      end
      ADDRESS:
      if (taken) begin
        address_q <= {in_data, address_q[nc_pkg::ADDR_W-1:8]};
        byte_q <= byte_q[1] ? '0 : byte_q + 1'b1;
        bus_start <= byte_q[1] && !bus_write;
        if (byte_q[1] && bus_write) state_q <= WORD_IN;
        else if (byte_q[1]) state_q <= ACCESS;
      end
      WORD_IN:
      if (taken) begin
        word_q <= {in_data, word_q[nc_pkg::BUS_W-1:8]};
        byte_q <= byte_q + 1'b1;
        bus_start <= &byte_q;
        if (&byte_q) state_q <= ACCESS;
      end
      ACCESS:
      if (bus_done) begin
        word_q <= bus_rdata;
        address_q <= address_q + 1'b1;
        if (bus_write) state_q <= WORD_IN;
        else state_q <= WORD_OUT;
      end
      WORD_OUT: begin
        word_q <= {in_data, word_q[nc_pkg::BUS_W-1:8]};  // as in WORD_IN, to save a multiplexer
        byte_q <= byte_q + 1'b1;
        bus_start <= &byte_q && !is_last && !nearly_full;
        if (&byte_q) state_q <= ACCESS;
      end
      STATUS:  state_q <= IDLE;
      default: ;
    endcase

    if (steps) begin
      left_q <= left_q - 1'b1;
      if (number == '0) state_q <= STATUS;
      else if (is_last) state_q <= COMMAND;
    end

    if ((in_empty && ((parses && state_q != COMMAND) || state_q == SAMPLE)) || (gives && nearly_full)) begin
      status_q <= MALFORMED;
      state_q  <= STATUS;
    end
    if (state_q == ACCESS && bus_done && bus_error) begin
      status_q <= REFUSED;
      state_q  <= STATUS;
    end
    if (state_q == RESULT && put && core_m_axis_tlast != ends_frame) begin
      status_q <= LENGTH;
      state_q  <= STATUS;
    end

    if (start) state_q <= NUMBER;
    if (start || rst) bus_start <= 1'b0;
    if (rst) begin
      state_q <= IDLE;
      open_q  <= 1'b0;
    end
  end

endmodule

`default_nettype wire
