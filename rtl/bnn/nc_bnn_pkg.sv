// SPDX-License-Identifier: Apache-2.0
// The limits, records and pipeline stages of nc_bnn.
//
// A block is 64 neurons, whose activations make one word of a feature map. The lanes compute it
// in passes of LANES neurons. A window is the input of one pass at one position, and is read in
// steps: one for the bias, then one for each word, or for each bit plane of nine words of bytes.
package nc_bnn_pkg;

  localparam int MAX_LAYERS = 64;
  localparam int MAX_WORDS = 16384;  // in the sample buffer or the feature maps; rows too
  localparam int MAX_OUTPUTS = 1024;

  localparam int BLOCK = 64;
  localparam int PAIRS = BLOCK / 2;  // bits i and i + PAIRS of a word are counted together
  localparam int COUNT_W = 7;  // of a word's count, 0 to 96
  localparam int INPUT_WORD_BYTES = 3;
  localparam int INPUT_WORD_W = 8 * INPUT_WORD_BYTES;
  localparam int GROUP = 9;  // words of bytes that share a row of weights

  // The records have these widths. A block keeps only the bits that its build uses.
  localparam int ADDRESS_W = $clog2(MAX_WORDS);
  localparam int PASS_W = $clog2(BLOCK);

  localparam int SIDE_W = 8;
  localparam int SIZE_W = 16;
  localparam int WORD_W = 32;  // on the bus; a score too
  localparam int ERRORS_W = 3;  // the low bits of a status byte

  // Pipeline stages, in cycles after the step.
  localparam int MAP_STAGE = 7;  // the maps' read address; until then, bytes are gathered
  localparam int OPERAND_STAGE = 11;
  localparam int WEIGHT_STAGE = 13;  // the lanes have their weights and the operand
  localparam int COUNT_CYCLES = 5;
  localparam int TOTAL_STAGE = WEIGHT_STAGE + COUNT_CYCLES + 2;

  // Idle cycles after a dense window. With them no window is shorter than 6 cycles, for which a
  // lane must keep a bias, and in which the next window's place is worked out.
  localparam int PAUSE = 4;

  localparam int WRITE_CYCLES = 4;  // of a bus access
  localparam int READ_CYCLES = 11;

  // Stable for the cycles of the access, in the last of which a memory gives the word.
  typedef struct packed {
    logic layers;  // the table is selected
    logic weights;
    logic write;  // high only in the first cycle
    logic [ADDRESS_W-1:0] row;
    logic [7:0] column;  // a word of the table, or of a row of weights
    logic [WORD_W-1:0] wdata;
  } access_t;

  // The layer that runs. It changes only while the pipeline is empty.
  typedef struct packed {
    logic first;  // it reads the sample
    logic last;  // it gives the scores
    logic takes_bytes;
    logic convolve;
    logic pad;
    logic pool;
    logic [SIDE_W-1:0] height;  // of the input
    logic [SIDE_W-1:0] width;
    logic [PASS_W-1:0] spare;  // unused channels in a pixel's last word
    logic [ADDRESS_W-1:0] pixel_words;
    logic [ADDRESS_W-1:0] line_words;
    logic [SIZE_W-1:0] last_neuron;
    logic [ADDRESS_W-1:0] block_rows;
    logic [ADDRESS_W-1:0] first_row;
    logic [ADDRESS_W-1:0] source;  // the first word of the input
    logic [ADDRESS_W-1:0] target;  // and of the output
  } layer_t;

  // Where a window's activations go.
  typedef struct packed {
    logic ends_word;
    logic ends_layer;
    logic last_block;
    logic [PASS_W-1:0] pass;
  } place_t;

  localparam int PLACE_W = 3 + PASS_W;

  typedef struct packed {
    logic [ADDRESS_W-1:0] address;  // of its top left word
    logic [ADDRESS_W-1:0] row;  // of its biases
    logic top;  // this side of it lies in the padding
    logic bottom;
    logic left;
    logic right;
  } window_t;

  // What a step reads.
  typedef struct packed {
    logic outside;  // it is padding, or lies beyond the window's end
    logic again;  // the second of the two steps that a word takes in a padded layer of bits
    logic ends_pixel;
    logic ends_group;
    logic [ADDRESS_W-1:0] address;
  } read_t;

  // What the lanes do in a step.
  typedef struct packed {
    logic bias;  // the row has the biases, which start the totals
    logic update;  // the totals change
    logic more_planes;  // the count is to be doubled, and added to the next
    logic [ADDRESS_W-1:0] row;
  } step_t;

  // The latency of nc_bnn_select.
  function automatic int select_cycles(input int count);
    select_cycles = 1 + $clog2(count) / 2;
  endfunction

endpackage
