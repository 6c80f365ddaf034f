// SPDX-License-Identifier: Apache-2.0
// Steps through the committed templates for each request, and acts on the best one.
//
// Inference requests run back to back. A training request waits for its winner, and then searches
// again (match tracking) or rewrites one row. Its result and the next request wait for that.
`default_nettype none

module nc_art1_control #(
    parameter int INPUTS     = 45,
    parameter int CATEGORIES = 10,
    parameter int LANES      = 10,
    parameter int SLICES     = 1,
    parameter int LEARN      = 1,

    // Derived; do not set.
    parameter int GROUPS = nc_pkg::ceil_div(CATEGORIES, LANES),
    parameter int LABEL_W = nc_art1_pkg::LABEL_W,
    parameter int STATUS_W = nc_pkg::STATUS_W,
    parameter int ONES_W = nc_pkg::count_w(INPUTS),
    parameter int CATEGORY_W = nc_pkg::count_w(CATEGORIES),
    parameter int LANE_W = nc_pkg::index_w(LANES),
    parameter int ADDR_W = nc_pkg::index_w(GROUPS * SLICES),
    parameter int SLICE_INDEX_W = nc_pkg::index_w(SLICES)
) (
    input wire clk,
    input wire rst,

    input  wire                      supervised,
    input  wire  [SLICE_INDEX_W-1:0] last_slice,
    input  wire  [   CATEGORY_W-1:0] committed,
    input  wire                      full,
    output logic                     commit,

    /* verilator lint_off UNUSEDSIGNAL */  // the upper bits of their numbers
    input  wire                         request_valid,
    output logic                        request_done,
    input  wire  nc_art1_pkg::request_t request,
    output nc_art1_pkg::step_t          step,
    input  wire                         best_valid,
    input  wire  nc_art1_pkg::best_t    best,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [LANE_W-1:0] update_lane,
    output logic              update_new,
    input  wire               update_done,

    output logic                             result_valid,
    output logic [nc_art1_pkg::RESULT_W-1:0] result,
    input  wire                              result_sent    // pulse: one has left the queue
);

  localparam int FIELD_W = nc_art1_pkg::FIELD_W;
  localparam int REACH_W = nc_pkg::count_w(CATEGORIES + 2 * LANES);
  localparam int PENDING_W = nc_pkg::count_w(nc_art1_pkg::RESULTS);
  localparam int PENDING_LAG = 2;  // more requests may end before one has stopped the search

  typedef enum logic [1:0] {
    SEARCH,
    AWAIT_BEST,
    UPDATE,
    AWAIT_WRITE
  } state_t;

  state_t state_q;

  // The location of the next new category. It settles before any search can end.

  logic [ADDR_W-1:0] free_address;
  logic [LANE_W-1:0] free_lane;

  nc_bank_map #(
      .COUNT    (CATEGORIES + 1),
      .BANKS    (LANES),
      .STRIDE   (SLICES),
      .ADDRESS_W(ADDR_W)
  ) u_free (
      .clk,
      .index  (committed),
      .bank   (free_lane),
      .address(free_address)
  );

  // Decide what a training sample does with its best template. Comparing the labels takes most of
  // the cycle, so only the state and a few flags wait for it.

  logic tracking_q;  // a wrong label has raised the minimum overlap
  logic [ONES_W-1:0] raised_q;

  wire [ONES_W-1:0] request_ones = ONES_W'(request.ones), best_overlap = ONES_W'(best.overlap);
  wire decide = LEARN != 0 && best_valid && best.train;
  wire wrong_label = best.found && supervised && best.label != request.label;
  wire perfect = best_overlap == request_ones;  // so no template, even a new one, can do better
  wire novel = !best.found && request_ones != '0;
  wire again = decide && wrong_label && !perfect;
  wire refine = decide && best.found && !wrong_label;
  wire found_new = decide && novel && !full;
  wire unchanged = decide && !again && !refine && !found_new;

  logic again_q, unchanged_q, no_room_q;

  always_ff @(posedge clk) begin
    {again_q, unchanged_q, no_room_q} <= {again, unchanged, decide && novel && full};
    tracking_q <= again_q || (tracking_q && !decide);
    if (decide) begin
      raised_q    <= best_overlap + 1'b1;
      update_new  <= !best.found;
      update_lane <= best.found ? LANE_W'(best.lane) : free_lane;
    end
    if (rst) {again_q, unchanged_q, tracking_q} <= '0;
  end

  // Steps. Whether one ends its row, and its pass, is worked out a cycle ahead.

  logic [SLICE_INDEX_W-1:0] step_slice;
  logic [ADDR_W-1:0] step_address, step_group_address;
  logic [CATEGORY_W-1:0] step_category;
  logic [PENDING_W-1:0] pending_q;  // results that the queue must have room for
  logic [REACH_W-1:0] reach_q;  // the categories up to the end of the next group
  logic searching_q;  // the state is SEARCH, and the queue has room
  logic last_slice_q, first_group_q, last_group_q;
  logic trained_q;  // a training request is no longer needed
  logic done_q, sent_q;  // request_done and result_sent, a cycle late

  wire step_search = searching_q && request_valid;
  wire step_learn = LEARN != 0 && state_q == UPDATE;
  wire step_first = SLICES == 1 || step_slice == '0;
  wire step_last = SLICES == 1 || last_slice_q;
  wire step_last_group = GROUPS == 1 || request.bad || last_group_q;
  wire [ONES_W-1:0] step_min_overlap = tracking_q ? raised_q : ONES_W'(request.min_overlap);
  wire stepping = step_search || step_learn;
  wire group_over = step_search && step_last;
  wire pass_over = group_over && step_last_group;
  wire [SLICE_INDEX_W-1:0] next_slice = step_last ? '0 : step_slice + 1'b1;

  // A search may start in the cycle after a commit, and must count that category.
  wire one_group = commit ? REACH_W'(committed) < REACH_W'(LANES)
                          : REACH_W'(committed) <= REACH_W'(LANES);

  assign step = {
    step_search, step_learn, step_first, step_last, step_last_group,
    nc_art1_pkg::MAX_INDEX_W'(step_slice),
    nc_art1_pkg::MAX_ADDR_W'(step_address), nc_art1_pkg::MAX_ADDR_W'(step_group_address),
    nc_art1_pkg::MAX_COUNT_W'(step_category), nc_art1_pkg::MAX_COUNT_W'(step_min_overlap)
  };

  assign request_done = (pass_over && !request.train) || trained_q;
  assign commit = update_done && update_new;

  wire will_search = state_q == SEARCH ? !(pass_over && request.train)
                                       : again_q || unchanged_q || update_done;

  always_ff @(posedge clk) begin
    last_slice_q <= stepping ? next_slice == last_slice : step_slice == last_slice;
    if (stepping) begin
      step_slice   <= next_slice;
      step_address <= step_last ? '0 : step_address + 1'b1;
    end

    if (pass_over || first_group_q) last_group_q <= one_group;
    if (group_over) first_group_q <= step_last_group;
    if (pass_over) begin
      step_category      <= '0;
      step_group_address <= '0;
      reach_q            <= REACH_W'(2 * LANES);
    end else if (group_over) begin
      step_category      <= step_category + CATEGORY_W'(LANES);
      step_group_address <= step_group_address + ADDR_W'(SLICES);
      step_address       <= step_group_address + ADDR_W'(SLICES);
      reach_q            <= reach_q + REACH_W'(LANES);
      last_group_q       <= reach_q >= REACH_W'(committed);
    end

    if (decide) step_address <= best.found ? ADDR_W'(best.address) : free_address;
    if (again_q || unchanged_q) step_address <= '0;

    if (will_search) state_q <= SEARCH;
    else if (state_q == SEARCH) state_q <= AWAIT_BEST;
    else if (refine || found_new) state_q <= UPDATE;
    else if (step_learn && step_last) state_q <= AWAIT_WRITE;

    searching_q <= will_search && pending_q < PENDING_W'(nc_art1_pkg::RESULTS - PENDING_LAG);
    trained_q <= unchanged || (step_learn && step_last);
    {done_q, sent_q} <= {request_done, result_sent};
    if (done_q != sent_q) pending_q <= pending_q + (done_q ? PENDING_W'(1) : '1);

    if (rst) begin
      state_q <= SEARCH;
      {searching_q, trained_q, done_q, sent_q} <= '0;
      {step_slice, step_address, step_category, step_group_address, pending_q} <= '0;
      {first_group_q, reach_q} <= {1'b1, REACH_W'(2 * LANES)};
    end
  end

  // The result. A training sample's is corrected after the decision, and waits for its row.

  logic [STATUS_W-1:0] status_q;
  logic [nc_art1_pkg::OUTCOME_W-1:0] outcome_q;
  logic [FIELD_W-1:0] category_q, overlap_q;
  logic [LABEL_W-1:0] label_q;

  assign result = {overlap_q, label_q, category_q, outcome_q, status_q};

  always_ff @(posedge clk) begin
    result_valid <= !rst && ((best_valid && !best.train) || unchanged_q || update_done);
    if (best_valid) status_q <= best.status;

    if (best_valid && best.status != nc_pkg::STATUS_GOOD) begin
      {outcome_q, category_q, label_q, overlap_q} <= '0;
    end else if (best_valid && best.found) begin
      outcome_q <= nc_art1_pkg::OUTCOME_MATCHED;
      {category_q, label_q} <= {FIELD_W'(best.category), best.label};
      overlap_q <= FIELD_W'(best_overlap);
    end else if (step_learn && update_new) begin
      outcome_q <= nc_art1_pkg::OUTCOME_NEW;
      {category_q, label_q} <= {FIELD_W'(committed), request.label};
      overlap_q <= FIELD_W'(request_ones);
    end else if (best_valid || unchanged_q) begin
      outcome_q <= no_room_q ? nc_art1_pkg::OUTCOME_FULL : nc_art1_pkg::OUTCOME_NONE;
      {category_q, label_q} <= {nc_art1_pkg::NO_CATEGORY, nc_art1_pkg::NO_LABEL};
      overlap_q <= '0;
    end
  end

endmodule

`default_nettype wire
