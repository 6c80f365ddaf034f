// SPDX-License-Identifier: Apache-2.0
// Joins each restored weight with its delay and its spike's time, as a beat of nc_synapse.
// The delays of a group come first, and wait here for the group's weights. Latency 2.
`default_nettype none

module nc_resnn_gather #(
    parameter int SYNAPSES = 20,
    parameter int LANES    = 3,

    // Derived; do not set.
    parameter int SPIKE_W = nc_pkg::index_w(SYNAPSES),
    parameter int TIME_W  = nc_resnn_pkg::TIME_W,
    parameter int VALUE_W = nc_resnn_pkg::VALUE_W
) (
    input wire clk,
    input wire rst,

    input wire               has_delays,
    input wire [VALUE_W-1:0] constant_delay,  // stands in when there are none

    // The list of nc_resnn_spikes.
    input  wire  [SPIKE_W-1:0] last_spike,
    output logic               time_read,
    output logic [SPIKE_W-1:0] time_address,
    input  wire  [ TIME_W-1:0] spike_time,

    input  wire                in_valid,
    output logic               in_ready,
    input  wire  [VALUE_W-1:0] in_value,
    input  wire                in_last,   // of a pass

    output logic               out_valid,
    input  wire                out_ready,
    output logic [ TIME_W-1:0] out_time,
    output logic [VALUE_W-1:0] out_weight,
    output logic [VALUE_W-1:0] out_delay,
    output logic               out_last     // of a neuron
);

  logic [nc_pkg::index_w(LANES)-1:0] lane_q;
  logic delays_held_q;

  logic read_valid_q, read_last_q;
  logic [VALUE_W-1:0] read_weight_q, read_delay;

  wire advance = out_ready;
  wire is_delay = has_delays && !delays_held_q;
  wire final_spike = time_address == last_spike;

  assign in_ready  = advance;
  assign time_read = advance;

  nc_ram #(
      .WIDTH(VALUE_W),
      .DEPTH(LANES)
  ) u_delays (
      .clk,
      .write        (in_valid && is_delay),
      .write_address(lane_q),
      .write_data   (in_value),
      .read         (advance),
      .read_address (lane_q),
      .read_data    (read_delay)
  );

  always_ff @(posedge clk) begin
    if (advance) begin
      if (in_valid) begin
        lane_q <= in_last ? '0 : lane_q + 1'b1;
        if (in_last) delays_held_q <= is_delay;
        if (!is_delay) time_address <= final_spike ? '0 : time_address + 1'b1;
      end
      read_valid_q  <= in_valid && !is_delay;
      read_weight_q <= in_value;
      read_last_q   <= final_spike;

      out_valid     <= read_valid_q;
      out_time      <= spike_time;
      out_weight    <= read_weight_q;
      out_delay     <= has_delays ? read_delay : constant_delay;
      out_last      <= read_last_q;
    end
    if (rst) begin
      lane_q        <= '0;
      delays_held_q <= 1'b0;
      time_address  <= '0;
      read_valid_q  <= 1'b0;
      out_valid     <= 1'b0;
    end
  end

`ifndef SYNTHESIS  // synthesis translate_off
  /* verilator coverage_off */
  always @(posedge clk) begin
    if (!rst && read_valid_q && has_delays)
      assert (!u_delays.collided_q)
      else $error("a colliding read is used");
  end
  /* verilator coverage_on */
`endif  // synthesis translate_on

endmodule

`default_nettype wire
