// SPDX-License-Identifier: Apache-2.0
// A ReSNN-DCT network on plain valid/ready streams of 16-bit words. It takes one sample at a time
// and runs its layers in turn. Within a layer, the next neurons' currents are summed while the
// earlier neurons run. FORWARD chooses between two datapaths, and only that one is built.
`default_nettype none

module nc_resnn_engine #(
    parameter int SYNAPSES     = 20,    // the largest N: max synapses of one neuron
    parameter int NEURONS      = 12,    // all layers together
    parameter int LAYERS       = 2,
    parameter int WORDS        = 512,   // 32-bit words that hold the paired coefficients
    parameter int LANES        = 3,     // points, or with FORWARD orders, transformed at once
    parameter int NEURON_UNITS = 1,     // neuron steps a cycle; with FORWARD, for each 4 lanes
    parameter int COEF_W       = 18,    // bits of the widest coefficient code
    parameter int MEAN_FRAC    = 6,     // fraction bits of a tail mean
    parameter int BASIS_FRAC   = 17,    // of the DCT basis
    parameter int SCALE_FRAC   = 20,    // of the coefficient scale
    parameter int ROWS         = 1,     // max rows of an image; 1 leaves the 2-D transform out
    parameter int COLUMNS      = 1024,  // max inputs in one row of the first layer
    parameter int SERIAL       = 0,     // 1: no DSP and fewer registers, at 1/33 of the speed
    parameter int FORWARD      = 0,     // 1: transform a layer's inputs, and restore no weight
    parameter     INIT         = ""     // prefix of the init files' names; "": none
) (
    input wire clk,
    input wire rst,

    // The memories, while no sample is inside. Each answers within READ_CYCLES.
    input  wire nc_resnn_pkg::access_t                       access,
    output logic [nc_resnn_pkg::MEMORIES*nc_pkg::BUS_W-1:0] rdata,

    input  wire                                  trace,
    output logic                                 configured,  // `inputs` is up to date
    output logic [nc_pkg::count_w(SYNAPSES)-1:0] inputs,

    input  wire                              in_valid,
    output logic                             in_ready,
    input  wire  [nc_resnn_pkg::TIME_W-1:0]  in_time,
    input  wire                              in_last,
    input  wire  [    nc_pkg::STATUS_W-1:0]  in_status,  // with in_last; good means `inputs` times

    output logic                            out_valid,
    input  wire                             out_ready,
    output logic [nc_resnn_pkg::STEP_W-1:0] out_data,
    output logic                            out_last
);

  generate
  if (SYNAPSES < 1 || SYNAPSES > nc_resnn_pkg::MAX_SYNAPSES) begin : g_bad_synapses
    $fatal(1, "SYNAPSES must be 1 to 1024");
  end
  if (COLUMNS < 1 || COLUMNS > nc_resnn_pkg::MAX_SYNAPSES) begin : g_bad_columns
    $fatal(1, "COLUMNS must be 1 to 1024");
  end
  if (NEURONS < 1 || NEURONS > 4096) begin : g_bad_neurons
    $fatal(1, "NEURONS must be 1 to 4096");
  end
  if (LAYERS < 1 || LAYERS > 16) begin : g_bad_layers
    $fatal(1, "LAYERS must be 1 to 16");
  end
  if (WORDS < 1 || WORDS > 2 ** nc_resnn_pkg::OFFSET_W) begin : g_bad_words
    $fatal(1, "WORDS must be 1 to 131072");
  end
  if (NEURON_UNITS < 1 || NEURON_UNITS > 16) begin : g_bad_neuron_units
    $fatal(1, "NEURON_UNITS must be 1 to 16");
  end
  if (SERIAL < 0 || SERIAL > 1) begin : g_bad_serial
    $fatal(1, "SERIAL must be 0 to 1");
  end
  if (FORWARD < 0 || FORWARD > 1) begin : g_bad_forward
    $fatal(1, "FORWARD must be 0 to 1");
  end
  if (FORWARD == 1 && SERIAL == 1) begin : g_bad_serial_forward
    $fatal(1, "SERIAL must be 0 with FORWARD");
  end
  endgenerate

  localparam int BUS_W = nc_pkg::BUS_W;
  localparam int ROW_LENGTH = nc_resnn_pkg::row_length(SYNAPSES, COLUMNS, NEURONS);
  localparam int TABLE_DEPTH = nc_resnn_pkg::table_depth(
      SYNAPSES, COLUMNS, NEURONS, LAYERS, ROWS, FORWARD
  );
  localparam int TABLE_W = nc_pkg::index_w(TABLE_DEPTH);
  localparam int N_W = nc_pkg::count_w(SYNAPSES);
  localparam int NEURON_W = nc_pkg::index_w(NEURONS);
  localparam int COUNT_W = nc_pkg::count_w(NEURONS);
  localparam int DESCRIPTOR_W = nc_pkg::index_w(LAYERS * nc_resnn_pkg::LAYER_STRIDE);

  wire [nc_resnn_pkg::MEMORIES-1:0] write = access.write, select = access.select;

  // Control

  typedef enum logic [2:0] {
    LOAD,
    RECEIVE,
    RUN,
    RELAY,
    REPORT
  } state_e;

  state_e state_q, state_d;
  logic entered_q;  // the first cycle in a state, which starts its block

  logic [nc_pkg::index_w(LAYERS)-1:0] index_q;  // of the layer
  logic [NEURON_W-1:0] first_neuron_q, last_neuron_q;
  logic [COUNT_W-1:0] relayed_q;
  logic [TABLE_W-1:0] table_base_q;
  logic [nc_pkg::STATUS_W-1:0] status_q;

  nc_resnn_pkg::layer_t layer;
  logic [nc_pkg::count_w(ROWS)-1:0] rows;
  logic [nc_pkg::count_w(ROW_LENGTH)-1:0] columns;
  logic loaded, fits, layer_done;
  logic relay_valid, relay_last;

  wire first_layer = index_q == '0;
  wire received = in_valid && in_ready && in_last;
  wire reported = out_valid && out_ready && out_last;
  // An access to the descriptors takes their read port, and may change the first.
  wire reload = rst || select[nc_resnn_pkg::MEM_LAYER];
  wire [nc_pkg::STATUS_W-1:0] status = !fits ? nc_pkg::STATUS_NO_MODEL
                                     : first_layer ? in_status : nc_pkg::STATUS_GOOD;

  wire last_layer = layer.last;
  wire [TABLE_W-1:0] row_entries = (FORWARD != 0 && rows != 1) ? TABLE_W'(rows) : '0;

  assign in_ready = state_q == RECEIVE;

  always_comb begin
    state_d = state_q;
    if (reload) state_d = LOAD;
    else if (state_q == LOAD && loaded && first_layer) state_d = RECEIVE;
    else if (received || (state_q == LOAD && loaded)) begin
      if (status == nc_pkg::STATUS_GOOD) state_d = RUN;
      else state_d = REPORT;
    end else if (layer_done && last_layer) state_d = REPORT;
    else if (layer_done) state_d = RELAY;
    else if (relay_last || reported) state_d = LOAD;
  end

  always_ff @(posedge clk) begin
    state_q   <= state_d;
    entered_q <= state_d != state_q;

    if (loaded) last_neuron_q <= first_neuron_q + NEURON_W'(layer.neurons) - 1'b1;
    if (loaded && first_layer) begin
      configured <= 1'b1;
      inputs     <= fits ? N_W'(layer.synapses) : N_W'(1);
    end
    if (loaded || received) status_q <= status;
    if (relay_last) begin
      index_q        <= index_q + 1'b1;
      first_neuron_q <= last_neuron_q + 1'b1;
      relayed_q      <= COUNT_W'(layer.neurons);
      table_base_q   <= table_base_q + TABLE_W'(columns) + row_entries;
    end
    if (reported || reload) {index_q, first_neuron_q, table_base_q} <= '0;
    if (reload) configured <= 1'b0;
  end

  nc_resnn_layer #(
      .SYNAPSES(SYNAPSES),
      .ROWS    (ROWS),
      .COLUMNS (COLUMNS),
      .NEURONS (NEURONS),
      .LAYERS  (LAYERS),
      .COEF_W  (COEF_W),
      .MEAN_W  (COEF_W + MEAN_FRAC),
      .FORWARD (FORWARD),
      .INIT    (INIT)
  ) u_layer (
      .clk,
      .bus_write   (write[nc_resnn_pkg::MEM_LAYER]),
      .bus_read    (select[nc_resnn_pkg::MEM_LAYER]),
      .bus_address (DESCRIPTOR_W'(access.offset)),
      .bus_wdata   (access.wdata),
      .rdata       (rdata[nc_resnn_pkg::MEM_LAYER*BUS_W+:BUS_W]),
      .load        (reload || relay_last || reported),
      .index       (index_q),
      .first_neuron(first_neuron_q),
      .inputs      (relayed_q),
      .loaded, .layer, .rows, .columns, .fits
  );

  // Datapath

  localparam int CURRENT_W = FORWARD != 0 ? nc_resnn_pkg::NARROW_CURRENT_W : nc_resnn_pkg::CURRENT_W;
  localparam int SPIKES_W = FORWARD != 0 ? nc_resnn_pkg::NARROW_COUNT_W : nc_resnn_pkg::STEP_W;

  logic [nc_resnn_pkg::TIME_W-1:0] relay_time;
  logic current_valid, count_valid;
  logic signed [CURRENT_W-1:0] current, kept_current;
  logic [SPIKES_W-1:0] count, kept_count;
  logic [NEURON_W-1:0] winner, relay_neuron, report_neuron;
  logic [BUS_W-1:0] cosine, basis_sum;

  wire start = entered_q && state_q == RUN;
  wire time_valid = relay_valid || (in_valid && in_ready);
  wire [nc_resnn_pkg::TIME_W-1:0] time_data = relay_valid ? relay_time : in_time;
  wire time_last = relay_valid ? relay_last : in_last;

  assign rdata[nc_resnn_pkg::MEM_COSINE*BUS_W+:BUS_W]     = cosine;
  assign rdata[nc_resnn_pkg::MEM_ROW_COSINE*BUS_W+:BUS_W] = cosine;
  assign rdata[nc_resnn_pkg::MEM_BASIS_SUM*BUS_W+:BUS_W]  = basis_sum;
  assign rdata[nc_resnn_pkg::MEM_ROW_SUM*BUS_W+:BUS_W]    = basis_sum;

  generate
  if (FORWARD != 0) begin : g_forward
    assign basis_sum = '0;

    nc_resnn_forward #(
        .SYNAPSES   (SYNAPSES),
        .ROWS       (ROWS),
        .ROW_LENGTH (ROW_LENGTH),
        .NEURONS    (NEURONS),
        .WORDS      (WORDS),
        .TABLE_DEPTH(TABLE_DEPTH),
        .LANES      (LANES),
        .UNITS      (NEURON_UNITS * nc_pkg::ceil_div(LANES, nc_resnn_pkg::LANES_PER_UNIT)),
        .COEF_W     (COEF_W),
        .BASIS_FRAC (BASIS_FRAC),
        .INIT       (INIT)
    ) u_forward (
        .clk, .rst, .access, .time_valid, .time_data, .time_last, .first_layer, .layer, .rows,
        .columns, .current_valid, .current, .count_valid, .count,
        .words_rdata (rdata[nc_resnn_pkg::MEM_WORDS*BUS_W+:BUS_W]),
        .cosine_rdata(cosine),
        .bias_rdata  (rdata[nc_resnn_pkg::MEM_BIAS*BUS_W+:BUS_W]),
        .active      (fits && (state_q == RECEIVE || state_q == RUN)),
        .complete    (state_q == RUN),
        .first_neuron(first_neuron_q),
        .table_base  (table_base_q)
    );
  end else begin : g_inverse
    logic summed_valid, summed_ready;
    logic signed [CURRENT_W-1:0] summed;

    nc_resnn_currents #(
        .SYNAPSES   (SYNAPSES),
        .ROWS       (ROWS),
        .ROW_LENGTH (ROW_LENGTH),
        .NEURONS    (NEURONS),
        .WORDS      (WORDS),
        .TABLE_DEPTH(TABLE_DEPTH),
        .LANES      (LANES),
        .COEF_W     (COEF_W),
        .MEAN_FRAC  (MEAN_FRAC),
        .BASIS_FRAC (BASIS_FRAC),
        .SCALE_FRAC (SCALE_FRAC),
        .SERIAL     (SERIAL),
        .INIT       (INIT)
    ) u_currents (
        .clk, .rst, .access, .start, .time_valid, .time_data, .time_last,
        .words_rdata    (rdata[nc_resnn_pkg::MEM_WORDS*BUS_W+:BUS_W]),
        .cosine_rdata   (cosine),
        .basis_sum_rdata(basis_sum),
        .time_rows      (!relay_valid),
        .first_layer,
        .table_base     (table_base_q),
        .layer, .rows, .columns,
        .out_valid      (summed_valid),
        .out_ready      (summed_ready),
        .out_current    (summed)
    );

    nc_resnn_neurons #(
        .NEURONS     (NEURONS),
        .NEURON_UNITS(NEURON_UNITS),
        .SERIAL      (SERIAL),
        .INIT        (INIT)
    ) u_neurons (
        .clk, .rst, .start, .layer, .current_valid, .current, .count_valid, .count,
        .bias_write  (write[nc_resnn_pkg::MEM_BIAS]),
        .bias_read   (select[nc_resnn_pkg::MEM_BIAS]),
        .bias_address(NEURON_W'(access.offset)),
        .bias_wdata  (access.wdata),
        .bias        (rdata[nc_resnn_pkg::MEM_BIAS*BUS_W+:BUS_W]),
        .first_neuron(first_neuron_q),
        .in_valid    (summed_valid),
        .in_ready    (summed_ready),
        .in_current  (summed)
    );
  end
  endgenerate

  nc_resnn_counts #(
      .NEURONS  (NEURONS),
      .CURRENT_W(CURRENT_W),
      .COUNT_W  (SPIKES_W)
  ) u_counts (
      .clk, .rst, .start, .winner, .current_valid, .current, .count_valid, .count, .kept_current,
      .kept_count,
      .first_neuron(first_neuron_q),
      .last_neuron (last_neuron_q),
      .done        (layer_done),
      .kept_neuron (state_q == RELAY ? relay_neuron : report_neuron)
  );

  nc_resnn_relay #(
      .NEURONS(NEURONS),
      .COUNT_W(SPIKES_W),
      .SERIAL (FORWARD != 0 ? 32'(LANES == 1) : SERIAL)  // one lane is for a part with 8 DSPs
  ) u_relay (
      .clk, .rst,
      .start       (entered_q && state_q == RELAY),
      .first_neuron(first_neuron_q),
      .last_neuron (last_neuron_q),
      .origin      (layer.relay_origin),
      .slope       (layer.relay_slope),
      .cap         (layer.relay_cap),
      .neuron      (relay_neuron),
      .count       (kept_count),
      .out_valid   (relay_valid),
      .out_time    (relay_time),
      .out_last    (relay_last)
  );

  nc_resnn_report #(
      .NEURONS(NEURONS)
  ) u_report (
      .clk, .rst, .trace, .winner, .out_valid, .out_ready, .out_data, .out_last,
      .start       (entered_q && state_q == REPORT),
      .status      (status_q),
      .first_neuron(first_neuron_q),
      .last_neuron (last_neuron_q),
      .neuron      (report_neuron),
      .current     (nc_resnn_pkg::CURRENT_W'(kept_current)),
      .count       (nc_resnn_pkg::STEP_W'(kept_count))
  );

endmodule

`default_nettype wire
