// SPDX-License-Identifier: Apache-2.0
// ART-1 and ARTMAP on plain valid/ready ports: the slices of a sample in, one result word out.
// A frozen search takes a cycle for each slice of each committed group; docs/art1.md has the rest.
//
// A good sample has exactly the slices that reach `last_bit`, and a bad one no more. Send none
// until `settled`, and access the settings and templates only while no sample is inside.
`default_nettype none

module nc_art1_engine #(
    parameter int INPUTS     = 45,
    parameter int CATEGORIES = 10,
    parameter int COMPLEMENT = 1,
    parameter int LANES      = 10,
    parameter int SLICE_W    = 64,
    parameter int LEARN      = 1,
    parameter     INIT       = "",

    // Derived; do not set.
    parameter int BUS_W = nc_pkg::BUS_W,
    parameter int STATUS_W = nc_pkg::STATUS_W,
    parameter int PLANES = 1 + COMPLEMENT,
    parameter int SLICES = nc_pkg::ceil_div(nc_art1_pkg::LABEL_W + INPUTS, SLICE_W),
    parameter int GROUPS = nc_pkg::ceil_div(CATEGORIES, LANES),
    parameter int ADDR_W = nc_pkg::index_w(GROUPS * SLICES),
    parameter int LANE_W = nc_pkg::index_w(LANES),
    parameter int BIT_W = nc_pkg::index_w(nc_art1_pkg::LABEL_W + INPUTS)
) (
    input wire clk,
    input wire rst,

    output logic             settled,
    output logic [BIT_W-1:0] last_bit,

    input  wire                 in_valid,
    output logic                in_ready,
    input  wire  [ SLICE_W-1:0] in_data,
    input  wire                 in_last,
    input  wire  [STATUS_W-1:0] in_status,  // valid with in_last

    output logic                             out_valid,
    input  wire                              out_ready,
    output logic [nc_art1_pkg::RESULT_W-1:0] out_data,

    // As nc_art1_regs drives them.
    input  wire                               setting_write,
    input  wire  [nc_art1_pkg::SETTING_W-1:0] setting_index,
    output logic [                 BUS_W-1:0] setting_rdata,
    input  wire                               access_read,
    input  wire                               access_write,
    input  wire  [                LANE_W-1:0] access_lane,
    input  wire  [                ADDR_W-1:0] access_address,
    input  wire  [  PLANES*SLICE_W/BUS_W-1:0] access_word,
    input  wire  [                 BUS_W-1:0] access_wdata,
    output logic [                 BUS_W-1:0] access_rdata
);

  localparam int LABEL_W = nc_art1_pkg::LABEL_W;
  localparam int ONES_W = nc_pkg::count_w(INPUTS);
  localparam int WEIGHT_W = nc_pkg::count_w(PLANES * INPUTS + nc_art1_pkg::CHOICE_BIAS);
  localparam int CATEGORY_W = nc_pkg::count_w(CATEGORIES);
  localparam int SLICE_INDEX_W = nc_pkg::index_w(SLICES);
  localparam int TAG_W = STATUS_W + 1;
  localparam int MEASURE_CYCLES =
      nc_art1_pkg::read_cycles(GROUPS * SLICES) + nc_art1_pkg::count_cycles(PLANES * SLICE_W);

  generate
  if (INPUTS < 1 || INPUTS > nc_art1_pkg::MAX_INPUTS) begin : g_bad_inputs
    $fatal(1, "INPUTS must be 1 to 2032");
  end
  if (CATEGORIES < 1 || CATEGORIES > nc_art1_pkg::MAX_CATEGORIES) begin : g_bad_categories
    $fatal(1, "CATEGORIES must be 1 to 1024");
  end
  if (COMPLEMENT < 0 || COMPLEMENT > 1) begin : g_bad_complement
    $fatal(1, "COMPLEMENT must be 0 to 1");
  end
  if (LEARN < 0 || LEARN > 1) begin : g_bad_learn
    $fatal(1, "LEARN must be 0 to 1");
  end
  if (LANES < 1 || LANES > nc_art1_pkg::MAX_LANES) begin : g_bad_lanes
    $fatal(1, "LANES must be 1 to 64");
  end
  if (SLICE_W < BUS_W || SLICE_W > nc_art1_pkg::MAX_SLICE_W || SLICE_W % BUS_W != 0)
  begin : g_bad_slice_w
    $fatal(1, "SLICE_W must be 32 to 512 in steps of 32");
  end
  endgenerate

  logic runnable, learning, supervised, complement, full, commit;
  logic [nc_art1_pkg::VIGILANCE_FRAC:0] vigilance;
  logic [ONES_W-1:0] inputs;
  logic [CATEGORY_W-1:0] committed;
  logic [SLICE_INDEX_W-1:0] last_slice;
  logic [SLICE_W-1:0] tail;

  nc_art1_settings #(
      .INPUTS    (INPUTS),
      .CATEGORIES(CATEGORIES),
      .COMPLEMENT(COMPLEMENT),
      .SLICE_W   (SLICE_W),
      .LEARN     (LEARN),
      .INIT      (INIT)
  ) u_settings (
      .clk, .rst, .setting_write, .setting_index, .access_wdata, .setting_rdata, .commit, .settled,
      .runnable, .learning, .supervised, .complement, .vigilance, .inputs, .committed, .full,
      .last_bit, .last_slice, .tail
  );

  logic request_valid, request_done;
  nc_art1_pkg::request_t request;
  nc_art1_pkg::step_t step;
  logic [SLICE_W-1:0] pattern;

  nc_art1_input #(
      .INPUTS (INPUTS),
      .SLICE_W(SLICE_W)
  ) u_input (
      .clk, .rst, .runnable, .learning, .supervised, .complement, .vigilance, .inputs, .tail,
      .in_valid, .in_ready, .in_data, .in_last, .in_status, .request_valid, .request_done, .request,
      .pattern,
      .step_slice(SLICE_INDEX_W'(step.slice))
  );

  logic best_valid, update_new, update_done, result_valid;
  nc_art1_pkg::best_t best;
  logic [LANE_W-1:0] update_lane;
  logic [nc_art1_pkg::RESULT_W-1:0] result;

  nc_art1_control #(
      .INPUTS    (INPUTS),
      .CATEGORIES(CATEGORIES),
      .LANES     (LANES),
      .SLICES    (SLICES),
      .LEARN     (LEARN)
  ) u_control (
      .clk, .rst, .supervised, .last_slice, .committed, .full, .commit, .request_valid,
      .request_done, .request, .step, .best_valid, .best, .update_lane, .update_new, .update_done,
      .result_valid, .result,
      .result_sent(out_valid && out_ready)
  );

  logic [  LANES*ONES_W-1:0] overlaps;
  logic [LANES*WEIGHT_W-1:0] weights;
  logic [ LANES*LABEL_W-1:0] labels;

  nc_art1_array #(
      .INPUTS (INPUTS),
      .PLANES (PLANES),
      .LANES  (LANES),
      .SLICE_W(SLICE_W),
      .DEPTH  (GROUPS * SLICES),
      .INIT   (INIT)
  ) u_array (
      .clk, .rst, .complement, .tail, .step, .pattern, .update_lane, .update_new, .update_done,
      .access_read, .access_write, .access_lane, .access_address, .access_word, .access_wdata,
      .access_rdata, .overlaps, .weights, .labels
  );

  logic group_valid, group_last;
  logic [CATEGORY_W-1:0] group_category;
  logic [ADDR_W-1:0] group_address;
  logic [ONES_W-1:0] group_min_overlap;
  logic [TAG_W-1:0] group_tag;

  nc_delay #(
      .WIDTH (2 + CATEGORY_W + ADDR_W + ONES_W + TAG_W),
      .CYCLES(MEASURE_CYCLES)
  ) u_group (
      .clk,
      .clear(rst),
      .enable(1'b1),
      .in({
        step.search && step.last, step.last_group, CATEGORY_W'(step.category),
        ADDR_W'(step.group_address), ONES_W'(step.min_overlap), request.status, request.train
      }),
      .out({group_valid, group_last, group_category, group_address, group_min_overlap, group_tag})
  );

  nc_art1_choice #(
      .LANES     (LANES),
      .GROUPS    (GROUPS),
      .ONES_W    (ONES_W),
      .WEIGHT_W  (WEIGHT_W),
      .CATEGORY_W(CATEGORY_W),
      .ADDR_W    (ADDR_W)
  ) u_choice (
      .clk, .rst, .committed, .group_valid, .group_last, .group_category, .group_address,
      .group_min_overlap, .group_tag, .overlaps, .weights, .labels, .best_valid, .best
  );

  nc_queue #(
      .WIDTH(nc_art1_pkg::RESULT_W),
      .DEPTH(nc_art1_pkg::RESULTS)
  ) u_results (
      .clk, .rst, .out_valid, .out_ready, .out_data,
      .in_valid(result_valid),
      .in_data (result)
  );

endmodule

`default_nettype wire
