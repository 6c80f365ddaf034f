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

    localparam int GROUPS = nc_art1_pkg::pieces(CATEGORIES, LANES),
    localparam int LABEL_W = nc_art1_pkg::LABEL_W,
    localparam int STATUS_W = nc_pkg::STATUS_W,
    localparam int ONES_W = nc_pkg::count_w(INPUTS),
    localparam int CATEGORY_W = nc_pkg::count_w(CATEGORIES),
    localparam int LANE_W = nc_pkg::index_w(LANES),
    localparam int ADDR_W = nc_pkg::index_w(GROUPS * SLICES),
    localparam int SLICE_INDEX_W = nc_pkg::index_w(SLICES)
) (
    input wire clk,
    input wire rst,

    input  wire                      supervised,
    input  wire  [SLICE_INDEX_W-1:0] last_slice,
    input  wire  [   CATEGORY_W-1:0] committed,
    input  wire                      full,
    output logic                     commit,

    input  wire                 request_valid,
    output logic                request_done,
    input  wire  [STATUS_W-1:0] request_status,
    input  wire                 request_train,
    input  wire  [ LABEL_W-1:0] request_label,
    input  wire  [  ONES_W-1:0] request_ones,
    input  wire  [  ONES_W-1:0] request_min_overlap,

    output logic                     step_search,
    output logic                     step_learn,
    output logic [SLICE_INDEX_W-1:0] step_slice,
    output logic [       ADDR_W-1:0] step_address,
    output logic                     step_first,          // slice of its row
    output logic                     step_last,
    output logic                     step_last_group,
    output logic [   CATEGORY_W-1:0] step_category,       // of lane 0
    output logic [       ADDR_W-1:0] step_group_address,
    output logic [       ONES_W-1:0] step_min_overlap,

    input wire                  best_valid,
    input wire [  STATUS_W-1:0] best_status,    // these two were the request's
    input wire                  best_train,
    input wire                  best_found,
    input wire [    ONES_W-1:0] best_overlap,
    input wire [   LABEL_W-1:0] best_label,
    input wire [CATEGORY_W-1:0] best_category,
    input wire [    LANE_W-1:0] best_lane,
    input wire [    ADDR_W-1:0] best_address,

    output logic [LANE_W-1:0] update_lane,
    output logic              update_new,
    input  wire               update_done,

    output logic                             result_valid,
    output logic [nc_art1_pkg::RESULT_W-1:0] result,
    input  wire                              result_sent    // pulse: one has left the queue
);

  localparam int FIELD_W = nc_art1_pkg::FIELD_W;
  localparam int NEXT_W = nc_pkg::count_w(CATEGORIES + LANES);
  localparam int PENDING_W = nc_pkg::count_w(nc_art1_pkg::RESULTS);

  typedef enum logic [1:0] {
    SEARCH,
    AWAIT_BEST,
    LEARN,
    AWAIT_WRITE
  } state_t;

  state_t state_q;

  // The location of the next new category. It settles before any search can end.

  logic [nc_pkg::index_w(GROUPS)-1:0] free_group;
  logic [LANE_W-1:0] free_lane;

  nc_divide #(
      .WIDTH     (CATEGORY_W),
      .DIVISOR   (LANES),
      .QUOTIENT_W(nc_pkg::index_w(GROUPS))
  ) u_free (
      .clk,
      .value    (committed),
      .quotient (free_group),
      .remainder(free_lane)
  );

  logic [ADDR_W-1:0] free_address_q;

  always_ff @(posedge clk) free_address_q <= ADDR_W'(32'(free_group) * SLICES);

  // Decide what a training sample does with its best template.

  logic tracking_q;  // a wrong label has raised the minimum overlap
  logic [ONES_W-1:0] raised_q;

  wire decide = best_valid && best_train;
  wire wrong_label = best_found && supervised && best_label != request_label;
  wire perfect = best_overlap == request_ones;  // so no template, even a new one, can do better
  wire novel = !best_found && request_ones != '0;
  wire again = decide && wrong_label && !perfect;
  wire refine = decide && best_found && !wrong_label;
  wire found_new = decide && novel && !full;

  // Steps

  logic [PENDING_W-1:0] pending_q;  // results that the queue must have room for
  logic [NEXT_W-1:0] next_category_q;  // step_category + LANES, registered for timing
  logic pause_q;  // rows of one slice would bring groups to the final comparator too fast

  wire bad = request_status != nc_pkg::STATUS_GOOD;
  wire group_over = step_search && step_last;
  wire pass_over = group_over && step_last_group;
  wire unchanged = decide && !again && !refine && !found_new;

  assign step_search = state_q == SEARCH && request_valid && !pause_q && !pending_q[PENDING_W-1];
  assign step_learn = state_q == LEARN;
  assign step_first = SLICES == 1 || step_slice == '0;
  assign step_last = SLICES == 1 || step_slice == last_slice;
  assign step_last_group = GROUPS == 1 || bad || next_category_q >= NEXT_W'(committed);
  assign step_min_overlap = tracking_q ? raised_q : request_min_overlap;

  logic unchanged_q;

  assign request_done = (pass_over && !request_train) || (step_learn && step_last) || unchanged_q;
  assign commit = update_done && update_new;

  always_ff @(posedge clk) begin
    unchanged_q <= unchanged;
    pause_q <= group_over && step_first && !step_last_group;

    if (step_search || step_learn) begin
      step_slice   <= step_last ? '0 : step_slice + 1'b1;
      step_address <= step_last ? '0 : step_address + 1'b1;
    end
    if (pass_over) begin
      step_category      <= '0;
      step_group_address <= '0;
    end else if (group_over) begin
      step_category      <= CATEGORY_W'(next_category_q);
      step_group_address <= step_group_address + ADDR_W'(SLICES);
      step_address       <= step_group_address + ADDR_W'(SLICES);
    end

    if (pass_over || rst) next_category_q <= NEXT_W'(LANES);
    else if (group_over) next_category_q <= next_category_q + NEXT_W'(LANES);

    if (decide) begin
      tracking_q  <= again;
      raised_q    <= best_overlap + 1'b1;
      update_new  <= !best_found;
      update_lane <= best_found ? best_lane : free_lane;
    end
    if (refine || found_new) step_address <= best_found ? best_address : free_address_q;

    case (state_q)
      SEARCH: if (pass_over && request_train) state_q <= AWAIT_BEST;
      AWAIT_BEST: begin
        if (again || unchanged_q) state_q <= SEARCH;
        if (refine || found_new) state_q <= LEARN;
      end
      LEARN: if (step_last) state_q <= AWAIT_WRITE;
      AWAIT_WRITE: if (update_done) state_q <= SEARCH;
    endcase

    pending_q <= request_done ? pending_q + PENDING_W'(!result_sent)
                              : pending_q - PENDING_W'(result_sent);

    if (rst) begin
      state_q <= SEARCH;
      {step_slice, step_address, step_category, step_group_address} <= '0;
      {unchanged_q, pause_q, tracking_q, pending_q} <= '0;
    end
  end

  // The result. A training sample's result waits here until the row is written.

  logic [STATUS_W-1:0] status_q;
  logic [nc_art1_pkg::OUTCOME_W-1:0] outcome_q;
  logic [FIELD_W-1:0] category_q, overlap_q;
  logic [LABEL_W-1:0] label_q;

  assign result = {overlap_q, label_q, category_q, outcome_q, status_q};

  always_ff @(posedge clk) begin
    result_valid <= !rst && ((best_valid && !best_train) || unchanged || update_done);
    if (best_valid) begin
      status_q <= best_status;
      if (best_status != nc_pkg::STATUS_GOOD) begin
        {outcome_q, category_q, label_q, overlap_q} <= '0;
      end else if (best_found && !(best_train && wrong_label)) begin
        outcome_q <= nc_art1_pkg::OUTCOME_MATCHED;
        {category_q, label_q} <= {FIELD_W'(best_category), best_label};
        overlap_q <= FIELD_W'(best_overlap);
      end else if (found_new) begin
        outcome_q <= nc_art1_pkg::OUTCOME_NEW;
        {category_q, label_q} <= {FIELD_W'(committed), request_label};
        overlap_q <= FIELD_W'(request_ones);
      end else begin
        outcome_q <= best_train && novel ? nc_art1_pkg::OUTCOME_FULL : nc_art1_pkg::OUTCOME_NONE;
        {category_q, label_q} <= {nc_art1_pkg::NO_CATEGORY, nc_art1_pkg::NO_LABEL};
        overlap_q <= '0;
      end
    end
  end

endmodule

`default_nettype wire
