// SPDX-License-Identifier: Apache-2.0
// Single-pass search: finds the committed template with the greatest choice value among those that
// pass vigilance. A comparator tree takes a group a cycle, in COMPARE_CYCLES a level. With more
// than one group, nc_art1_running keeps the best so far, in COMPARE_CYCLES more.
`default_nettype none

module nc_art1_choice #(
    parameter int LANES      = 10,
    parameter int GROUPS     = 1,
    parameter int ONES_W     = 6,
    parameter int WEIGHT_W   = 7,
    parameter int CATEGORY_W = 4,
    parameter int ADDR_W     = 1,

    // Derived; do not set.
    parameter int TAG_W   = nc_pkg::STATUS_W + 1,  // the request's status and `train`
    parameter int LABEL_W = nc_art1_pkg::LABEL_W,
    parameter int LANE_W  = nc_pkg::index_w(LANES)
) (
    /* verilator lint_off UNUSEDSIGNAL */  // one category on one lane needs no comparator
    input wire clk,
    input wire rst,
    /* verilator lint_on UNUSEDSIGNAL */

    input wire [CATEGORY_W-1:0] committed,

    input wire                      group_valid,
    input wire                      group_last,         // of its pass
    input wire [    CATEGORY_W-1:0] group_category,     // of lane 0
    input wire [        ADDR_W-1:0] group_address,      // of its first slice
    input wire [        ONES_W-1:0] group_min_overlap,
    input wire [         TAG_W-1:0] group_tag,
    input wire [  LANES*ONES_W-1:0] overlaps,
    input wire [LANES*WEIGHT_W-1:0] weights,
    input wire [ LANES*LABEL_W-1:0] labels,

    output logic               best_valid,  // pulse: a pass is over
    output nc_art1_pkg::best_t best
);

  localparam int COMPARE_CYCLES = nc_art1_pkg::COMPARE_CYCLES;
  localparam int LEVELS = $clog2(LANES);
  localparam int SCORE_W = 1 + ONES_W + WEIGHT_W;
  localparam int PAYLOAD_W = LABEL_W + LANE_W;
  localparam int ENTRY_W = SCORE_W + PAYLOAD_W;
  localparam int PLACE_W = CATEGORY_W + ADDR_W;
  localparam int SIDEBAND_W = 2 + TAG_W + PLACE_W;

  wire [CATEGORY_W-1:0] remaining = committed - group_category;
  wire [LANES-1:0] free = {LANES{1'b1}} << remaining;

  generate
  for (genvar level = 0; level <= LEVELS; level++) begin : g_level
    logic [SIDEBAND_W-1:0] sideband;

    if (level == 0) begin : g_start
      assign sideband = {group_valid, group_last, group_tag, group_category, group_address};
    end else begin : g_later
      nc_delay #(
          .WIDTH (SIDEBAND_W),
          .CYCLES(COMPARE_CYCLES)
      ) u_sideband (
          .clk,
          .clear (rst),
          .enable(1'b1),
          .in    (g_level[level-1].sideband),
          .out   (sideband)
      );
    end

    for (genvar i = 0; (i << level) < LANES; i++) begin : g_node
      logic [  SCORE_W-1:0] score;
      logic [PAYLOAD_W-1:0] payload;  // a cycle behind the score, except at the root

      if (level == 0) begin : g_lane
        logic [LABEL_W-1:0] label;

        wire [ONES_W-1:0] overlap = overlaps[i*ONES_W+:ONES_W];
        wire eligible = !free[i] && overlap >= group_min_overlap;

        if (LEVELS > 0) begin : g_late
          always_ff @(posedge clk) label <= labels[i*LABEL_W+:LABEL_W];
        end else begin : g_root
          assign label = labels;
        end

        assign score   = {eligible, overlap, weights[i*WEIGHT_W+:WEIGHT_W]};
        assign payload = {label, LANE_W'(i)};
      end else if (((2 * i + 1) << (level - 1)) < LANES) begin : g_compare
        nc_art1_compare #(
            .ONES_W   (ONES_W),
            .WEIGHT_W (WEIGHT_W),
            .PAYLOAD_W(PAYLOAD_W),
            .LATE     (level < LEVELS ? 1 : 0)
        ) u_compare (
            .clk,
            .low           (g_level[level-1].g_node[2*i].score),
            .high          (g_level[level-1].g_node[2*i+1].score),
            .low_payload   (g_level[level-1].g_node[2*i].payload),
            .high_payload  (g_level[level-1].g_node[2*i+1].payload),
            .winner        (score),
            .winner_payload(payload)
        );
      end else begin : g_unpaired
        nc_delay #(
            .WIDTH (ENTRY_W),
            .CYCLES(COMPARE_CYCLES)
        ) u_unpaired (
            .clk,
            .clear (1'b0),
            .enable(1'b1),
            .in    ({g_level[level-1].g_node[2*i].score, g_level[level-1].g_node[2*i].payload}),
            .out   ({score, payload})
        );
      end
    end
  end
  endgenerate

  logic valid, last, best_found;
  logic [ONES_W-1:0] best_overlap;
  logic [LABEL_W-1:0] best_label;
  logic [LANE_W-1:0] best_lane;
  logic [ADDR_W-1:0] best_address;
  logic [TAG_W-1:0] tag, best_tag;
  logic [PLACE_W-1:0] place;
  logic [ENTRY_W+PLACE_W-1:0] winner;
  logic [CATEGORY_W-1:0] best_group;  // the category of its lane 0
  /* verilator lint_off UNUSEDSIGNAL */  // only a comparator needs it
  logic [WEIGHT_W-1:0] best_weight;
  /* verilator lint_on UNUSEDSIGNAL */

  // The best of one group.
  logic group_found;
  logic [ONES_W+WEIGHT_W+LABEL_W-1:0] group_fields;
  logic [LANE_W-1:0] group_lane;

  wire [ENTRY_W+PLACE_W-1:0] candidate = {group_found, group_fields, group_lane, place};

  assign {group_found, group_fields, group_lane} = {
    g_level[LEVELS].g_node[0].score, g_level[LEVELS].g_node[0].payload
  };
  assign {valid, last, tag, place} = g_level[LEVELS].sideband;

  generate
  if (GROUPS > 1) begin : g_over_groups
    nc_art1_running #(
        .ONES_W  (ONES_W),
        .WEIGHT_W(WEIGHT_W),
        .WIDTH   (ENTRY_W + PLACE_W)
    ) u_running (
        .clk, .rst, .valid, .last, .candidate,
        .best(winner)
    );

    nc_delay #(
        .WIDTH (1 + TAG_W),
        .CYCLES(COMPARE_CYCLES)
    ) u_sideband (
        .clk,
        .clear (rst),
        .enable(1'b1),
        .in    ({valid && last, tag}),
        .out   ({best_valid, best_tag})
    );
  end else begin : g_one_group
    assign {best_valid, best_tag, winner} = {valid && last, tag, candidate};
  end
  endgenerate

  assign {best_found, best_overlap, best_weight, best_label, best_lane, best_group, best_address} =
      winner;
  wire [CATEGORY_W-1:0] best_category = best_group + CATEGORY_W'(best_lane);

  assign best = {
    best_tag, best_found, nc_art1_pkg::MAX_COUNT_W'(best_overlap), best_label,
    nc_art1_pkg::MAX_COUNT_W'(best_category), nc_art1_pkg::MAX_INDEX_W'(best_lane),
    nc_art1_pkg::MAX_ADDR_W'(best_address)
  };

endmodule

`default_nettype wire
