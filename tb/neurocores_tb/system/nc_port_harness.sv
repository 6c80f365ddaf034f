// SPDX-License-Identifier: Apache-2.0
// nc_port with its bus as two streams, for the kit: an access goes in, and its answer comes out.
// A read is repeated while it gives any of the bits in `wdata`, as a driver polls.
`default_nettype none

module nc_port_harness #(
    parameter int DATA_W = 32,
    parameter int SAMPLE_BYTES = 64,
    parameter int RESULT_BYTES = 16
) (
    input wire clk,
    input wire rst,

    input  wire                            access_write,
    input  wire  [nc_pkg::WORD_ADDR_W-1:0] access_address,
    input  wire  [      nc_pkg::BUS_W-1:0] access_wdata,
    input  wire                            access_last,
    input  wire                            access_valid,
    output logic                           access_ready,

    output logic                     answer_error,
    output logic [nc_pkg::BUS_W-1:0] answer_rdata,  // zero for a write, and with an error
    output logic                     answer_last,
    output logic                     answer_valid,
    input  wire                      answer_ready,

    output logic [DATA_W-1:0] core_s_axis_tdata,
    output logic              core_s_axis_tlast,
    output logic              core_s_axis_tvalid,
    input  wire               core_s_axis_tready,

    input  wire  [DATA_W-1:0] core_m_axis_tdata,
    input  wire               core_m_axis_tlast,
    input  wire               core_m_axis_tvalid,
    output logic              core_m_axis_tready
);

  localparam int ACCESS_W = 2 + nc_pkg::WORD_ADDR_W + nc_pkg::BUS_W;

  logic bus_write, bus_done, bus_error, last;
  logic [nc_pkg::WORD_ADDR_W-1:0] bus_address;
  logic [nc_pkg::BUS_W-1:0] bus_wdata, bus_rdata;
  logic [ACCESS_W-1:0] access_q;
  logic active_q, again_q;

  wire [ACCESS_W-1:0] access = active_q ? access_q
                             : {access_last, access_write, access_address, access_wdata};
  wire bus_start = (access_valid && access_ready) || again_q;
  wire [nc_pkg::BUS_W-1:0] rdata = bus_write || bus_error ? '0 : bus_rdata;
  wire answered = bus_done && (rdata & bus_wdata) == '0;

  assign {last, bus_write, bus_address, bus_wdata} = access;
  assign access_ready = !active_q && (answer_ready || !answer_valid);

  nc_port #(
      .DATA_W      (DATA_W),
      .SAMPLE_BYTES(SAMPLE_BYTES),
      .RESULT_BYTES(RESULT_BYTES)
  ) u_port (
      .*
  );

  always_ff @(posedge clk) begin
    access_q     <= access;
    active_q     <= bus_start || (active_q && !answered);
    again_q      <= bus_done && !answered;
    answer_valid <= answered || (answer_valid && !answer_ready);
    if (answered) {answer_error, answer_rdata, answer_last} <= {bus_error, rdata, last};
    if (rst) {active_q, again_q, answer_valid} <= '0;
  end

endmodule

`default_nettype wire
