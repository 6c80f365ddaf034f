// Steps through the committed templates for each ticket, and acts on the best one.
//
// A question is over for this block with its last step, so questions follow each other with no gap.
// A lesson waits for its best template, and then searches again (match tracking), or rewrites one
// row, before the next sample starts. Its result comes only after that.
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

    input  wire                 ticket_valid,
    output logic                ticket_done,
    input  wire  [STATUS_W-1:0] ticket_status,
    input  wire                 ticket_lesson,
    input  wire  [ LABEL_W-1:0] ticket_label,
    input  wire  [  ONES_W-1:0] ticket_ones,
    input  wire  [  ONES_W-1:0] ticket_least,

    output logic                     step_search,
    output logic                     step_learn,
    output logic [SLICE_INDEX_W-1:0] step_slice,
    output logic [       ADDR_W-1:0] step_address,
    output logic                     step_first,          // slice of its row
    output logic                     step_last,
    output logic                     step_last_group,
    output logic [   CATEGORY_W-1:0] step_category,       // of lane 0
    output logic [       ADDR_W-1:0] step_group_address,
    output logic [       ONES_W-1:0] step_least,

    input wire                  best_valid,
    input wire [  STATUS_W-1:0] best_status,    // these two were the ticket's
    input wire                  best_lesson,
    input wire                  best_found,
    input wire [    ONES_W-1:0] best_overlap,
    input wire [   LABEL_W-1:0] best_label,
    input wire [CATEGORY_W-1:0] best_category,
    input wire [    LANE_W-1:0] best_lane,
    input wire [    ADDR_W-1:0] best_address,

    output logic [LANE_W-1:0] lesson_lane,
    output logic              lesson_new,
    input  wire               learnt,

    output logic                             result_valid,
    output logic [nc_art1_pkg::RESULT_W-1:0] result,
    input  wire                              result_left    // pulse: one has left the queue
);

  localparam int FIELD_W = nc_art1_pkg::FIELD_W;
  localparam int REACH_W = nc_pkg::count_w(CATEGORIES + LANES);
  localparam int OWED_W = nc_pkg::count_w(nc_art1_pkg::RESULTS);

  typedef enum logic [1:0] {
    SEARCH,
    AWAIT_BEST,
    LEARN,
    AWAIT_WRITE
  } state_t;

  state_t state_q;

  // Where the next new category goes. It is right again before any search can end.

  logic [nc_pkg::index_w(GROUPS)-1:0] vacant_group;
  logic [LANE_W-1:0] vacant_lane;

  nc_divide #(
      .WIDTH     (CATEGORY_W),
      .DIVISOR   (LANES),
      .QUOTIENT_W(nc_pkg::index_w(GROUPS))
  ) u_vacant (
      .clk,
      .value    (committed),
      .quotient (vacant_group),
      .remainder(vacant_lane)
  );

  logic [ADDR_W-1:0] vacant_address_q;

  always_ff @(posedge clk) vacant_address_q <= ADDR_W'(32'(vacant_group) * SLICES);

  // The verdict on the best template of a lesson.

  logic tracking_q;  // a wrong label has raised the least overlap
  logic [ONES_W-1:0] raised_q;

  wire verdict = best_valid && best_lesson;
  wire wrong_label = best_found && supervised && best_label != ticket_label;
  wire perfect = best_overlap == ticket_ones;  // so no template, even a new one, can do better
  wire novel = !best_found && ticket_ones != '0;
  wire again = verdict && wrong_label && !perfect;
  wire refine = verdict && best_found && !wrong_label;
  wire found_new = verdict && novel && !full;

  // Steps

  logic [OWED_W-1:0] owed_q;  // results that the queue must have room for
  logic [REACH_W-1:0] reach_q;  // step_category + LANES, kept so that no adder precedes its use
  logic pause_q;  // rows of one slice would bring groups to the last duel too fast

  wire bad = ticket_status != nc_pkg::STATUS_GOOD;
  wire group_over = step_search && step_last;
  wire pass_over = group_over && step_last_group;
  wire unchanged = verdict && !again && !refine && !found_new;

  assign step_search = state_q == SEARCH && ticket_valid && !pause_q && !owed_q[OWED_W-1];
  assign step_learn = state_q == LEARN;
  assign step_first = SLICES == 1 || step_slice == '0;
  assign step_last = SLICES == 1 || step_slice == last_slice;
  assign step_last_group = GROUPS == 1 || bad || reach_q >= REACH_W'(committed);
  assign step_least = tracking_q ? raised_q : ticket_least;

  logic unchanged_q;

  assign ticket_done = (pass_over && !ticket_lesson) || (step_learn && step_last) || unchanged_q;
  assign commit = learnt && lesson_new;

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
      step_category      <= CATEGORY_W'(reach_q);
      step_group_address <= step_group_address + ADDR_W'(SLICES);
      step_address       <= step_group_address + ADDR_W'(SLICES);
    end

    if (pass_over || rst) reach_q <= REACH_W'(LANES);
    else if (group_over) reach_q <= reach_q + REACH_W'(LANES);

    if (verdict) begin
      tracking_q  <= again;
      raised_q    <= best_overlap + 1'b1;
      lesson_new  <= !best_found;
      lesson_lane <= best_found ? best_lane : vacant_lane;
    end
    if (refine || found_new) step_address <= best_found ? best_address : vacant_address_q;

    case (state_q)
      SEARCH: if (pass_over && ticket_lesson) state_q <= AWAIT_BEST;
      AWAIT_BEST: begin
        if (again || unchanged_q) state_q <= SEARCH;
        if (refine || found_new) state_q <= LEARN;
      end
      LEARN: if (step_last) state_q <= AWAIT_WRITE;
      AWAIT_WRITE: if (learnt) state_q <= SEARCH;
    endcase

    owed_q <= ticket_done ? owed_q + OWED_W'(!result_left) : owed_q - OWED_W'(result_left);

    if (rst) begin
      state_q <= SEARCH;
      {step_slice, step_address, step_category, step_group_address} <= '0;
      {unchanged_q, pause_q, tracking_q, owed_q} <= '0;
    end
  end

  // The result. That of a lesson waits here until the row is written.

  logic [STATUS_W-1:0] status_q;
  logic [nc_art1_pkg::OUTCOME_W-1:0] outcome_q;
  logic [FIELD_W-1:0] category_q, overlap_q;
  logic [LABEL_W-1:0] label_q;

  assign result = {overlap_q, label_q, category_q, outcome_q, status_q};

  always_ff @(posedge clk) begin
    result_valid <= !rst && ((best_valid && !best_lesson) || unchanged || learnt);
    if (best_valid) begin
      status_q <= best_status;
      if (best_status != nc_pkg::STATUS_GOOD) begin
        {outcome_q, category_q, label_q, overlap_q} <= '0;
      end else if (best_found && !(best_lesson && wrong_label)) begin
        outcome_q <= nc_art1_pkg::OUTCOME_MATCHED;
        {category_q, label_q} <= {FIELD_W'(best_category), best_label};
        overlap_q <= FIELD_W'(best_overlap);
      end else if (found_new) begin
        outcome_q <= nc_art1_pkg::OUTCOME_NEW;
        {category_q, label_q} <= {FIELD_W'(committed), ticket_label};
        overlap_q <= FIELD_W'(ticket_ones);
      end else begin
        outcome_q <= best_lesson && novel ? nc_art1_pkg::OUTCOME_FULL : nc_art1_pkg::OUTCOME_NONE;
        {category_q, label_q} <= {nc_art1_pkg::NO_CATEGORY, nc_art1_pkg::NO_LABEL};
        overlap_q <= '0;
      end
    end
  end

endmodule

`default_nettype wire
