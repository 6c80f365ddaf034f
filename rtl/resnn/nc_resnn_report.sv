// SPDX-License-Identifier: Apache-2.0
// Sends a result, a 16-bit word every three cycles: the status and, if that is good, the winner,
// the last layer's counts and, with `trace`, the current and count of every neuron.
`default_nettype none

module nc_resnn_report #(
    parameter int NEURONS = 12,

    // Derived; do not set.
    parameter int NEURON_W = nc_pkg::index_w(NEURONS),
    parameter int WORD_W   = nc_resnn_pkg::STEP_W
) (
    input wire clk,
    input wire rst,

    // Stable from start to the last word.
    input wire                        start,
    input wire [nc_pkg::STATUS_W-1:0] status,
    input wire                        trace,
    input wire [        NEURON_W-1:0] winner,
    input wire [        NEURON_W-1:0] first_neuron,  // of the last layer
    input wire [        NEURON_W-1:0] last_neuron,

    output logic [               NEURON_W-1:0] neuron,
    input  wire  [nc_resnn_pkg::CURRENT_W-1:0] current,  // of that neuron, two cycles later
    input  wire  [                 WORD_W-1:0] count,

    output logic              out_valid,
    input  wire               out_ready,
    output logic [WORD_W-1:0] out_data,
    output logic              out_last
);

  typedef enum logic [2:0] {
    IDLE,
    STATUS,
    WINNER,
    COUNT,
    TRACE_LOW,
    TRACE_HIGH,
    TRACE_COUNT
  } field_e;

  field_e field_q;  // the next to send

  wire at_last = neuron == last_neuron;

  logic sent_q;

  // A word is loaded a cycle after the previous one is sent, which gives the RAMs their two cycles.
  always_ff @(posedge clk) begin
    sent_q <= out_valid;
    if (out_valid) begin
      out_valid <= !out_ready;
    end else if (field_q == IDLE) begin
      if (start) field_q <= STATUS;
    end else if (!sent_q) begin
      out_valid <= 1'b1;
      out_last  <= 1'b0;
      case (field_q)
        STATUS: begin
          out_data <= WORD_W'(status);
          out_last <= status != nc_pkg::STATUS_GOOD;
          neuron   <= first_neuron;
          if (status != nc_pkg::STATUS_GOOD) field_q <= IDLE;
          else field_q <= WINNER;
        end
        WINNER: begin
          out_data <= WORD_W'(winner);
          field_q  <= COUNT;
        end
        COUNT: begin
          out_data <= count;
          out_last <= at_last && !trace;
          neuron   <= at_last ? '0 : neuron + 1'b1;
          if (at_last && trace) field_q <= TRACE_LOW;
          else if (at_last) field_q <= IDLE;
        end
        TRACE_LOW: begin
          out_data <= current[0+:WORD_W];
          field_q  <= TRACE_HIGH;
        end
        TRACE_HIGH: begin
          out_data <= current[WORD_W+:WORD_W];
          field_q  <= TRACE_COUNT;
        end
        default: begin
          out_data <= count;
          out_last <= at_last;
          neuron   <= neuron + 1'b1;
          if (at_last) field_q <= IDLE;
          else field_q <= TRACE_LOW;
        end
      endcase
    end
    if (rst) begin
      field_q   <= IDLE;
      out_valid <= 1'b0;
    end
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  wire [nc_pkg::STATUS_W+1+3*NEURON_W-1:0] steady = {
    status, trace, winner, first_neuron, last_neuron
  };
  logic [$bits(steady)-1:0] steady_q;

  always @(posedge clk) begin
    steady_q <= steady;
    if (!rst && field_q != IDLE)
      assert (steady === steady_q)
      else $error("the result changed while it is sent");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
