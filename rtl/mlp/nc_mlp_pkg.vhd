-- SPDX-License-Identifier: Apache-2.0
-- The limits, formats and records of the MLP. Qm.n is signed, with n fraction bits.
--
--   a weight, a bias, an error or a delta   Q4.(WEIGHT_W - 4)
--   a feature or a neuron's value           Q5.VALUE_FRAC
--   a delta times the learning rate         Q2.WEIGHT_W

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

package nc_mlp_pkg is

  constant MAX_LAYERS  : positive := 4;
  constant MAX_NEURONS : positive := 512;  -- in a layer
  constant MAX_COLUMNS : positive := 1024; -- of a neuron: its bias, then its weights
  constant READ_CYCLES : positive := 6;    -- by then the weights have answered the bus

  constant WEIGHT_INT   : positive := 4;
  constant VALUE_INT    : positive := 5;
  constant STRIDE_INT   : positive := 2;
  constant STRIDE_EXTRA : positive := 4; -- fraction bits beyond a weight's

  subtype layer_t is unsigned(index_w(MAX_LAYERS) - 1 downto 0);

  subtype neuron_t is unsigned(index_w(MAX_NEURONS) - 1 downto 0);

  subtype column_t is unsigned(index_w(MAX_COLUMNS) - 1 downto 0);

  subtype activation_t is unsigned(2 downto 0);

  subtype rate_t is unsigned(3 downto 0);

  constant RAMP    : natural := 0;
  constant SIGMOID : natural := 1;
  constant STEP    : natural := 2;
  constant RELU    : natural := 3;
  constant LINEAR  : natural := 4;

  -- A hidden neuron learns with a derivative of 2^-slope.
  subtype slope_t is unsigned(2 downto 0);

  -- Where an activation is flat, learning takes this slope, so that no neuron stops learning.
  constant FLAT : slope_t := to_unsigned(4, slope_t'length);

  type last_neurons_t is array (MAX_LAYERS - 1 downto 0) of neuron_t;

  type activations_t is array (MAX_LAYERS - 1 downto 0) of activation_t;

  -- The model's registers, as the engine needs them.

  type settings_t is record
    fits         : std_logic;
    inputs       : column_t;
    last_layer   : layer_t;
    last_neurons : last_neurons_t;
    last_output  : neuron_t;
    targets      : std_logic; -- a sample whose label is even has targets, and no other is learnt
    activations  : activations_t;
    learning     : std_logic;
    rate         : rate_t;
  end record settings_t;

  -- A bus access to a weight. All but the write is stable until it is answered.

  type access_t is record
    active : std_logic;
    write  : std_logic; -- no sooner than the third cycle
    layer  : layer_t;
    neuron : neuron_t;
    column : column_t;
    wdata  : word_t;
  end record access_t;

  -- What the lanes do in one cycle. At most one of the first five is set.

  type op_t is record
    forward     : std_logic; -- sum weight * input in each lane
    backward    : std_logic; -- sum weight * delta across the lanes
    update      : std_logic; -- add stride * input to each weight
    load_delta  : std_logic; -- shift in the delta of neuron `column`
    load_stride : std_logic; -- the same, times the learning rate
    blank       : std_logic; -- with a load: there is no such neuron
    first       : std_logic; -- column of a group
    last        : std_logic;
    first_group : std_logic;
    last_group  : std_logic;
    layer       : layer_t;
    column      : column_t;
  end record op_t;

  -- The stages of an op, by their distance from the sequencer.
  constant FETCHED    : positive := 2; -- the weight and the input are in registers
  constant OPERANDS   : positive := FETCHED + 1;
  constant MULTIPLIED : positive := OPERANDS + 1;
  constant SUMMED     : positive := MULTIPLIED + 1;

  -- A build's maximum sizes. A model may use fewer layers, so any layer may be the output layer.

  type sizes_t is record
    inputs  : positive;
    hidden  : positive;
    outputs : positive;
    layers  : positive;
    lanes   : positive;
    targets : natural; -- 1: it can store a sample's targets
    learn   : natural; -- 0: learning is left out
  end record sizes_t;

  function rows (sizes : sizes_t; layer : natural) return positive;

  function columns (sizes : sizes_t; layer : natural) return positive;

  -- Where a layer starts in each lane's RAM. That of sizes.layers is the RAM's depth.

  function layer_start (sizes : sizes_t; layer : natural) return natural;

  function address_w (sizes : sizes_t) return positive;

  function widest_layer (sizes : sizes_t) return positive;

  -- From picking the lanes to their total: a cycle to offer, the adder tree, and the last addition.

  function total_latency (sizes : sizes_t) return positive;

end package nc_mlp_pkg;

package body nc_mlp_pkg is

  function rows (sizes : sizes_t; layer : natural) return positive is
  begin
    if (layer = sizes.layers - 1) then
      return sizes.outputs;
    end if;
    return widest_layer(sizes);
  end function rows;

  function columns (sizes : sizes_t; layer : natural) return positive is
  begin
    if (layer = 0) then
      return 1 + sizes.inputs;
    end if;
    return 1 + sizes.hidden;
  end function columns;

  function layer_start (sizes : sizes_t; layer : natural) return natural is
    variable start : natural := 0;
  begin
    for earlier in 0 to layer - 1 loop
      start := start + ceil_div(rows(sizes, earlier), sizes.lanes) * columns(sizes, earlier);
    end loop;
    return start;
  end function layer_start;

  function address_w (sizes : sizes_t) return positive is
  begin
    return index_w(layer_start(sizes, sizes.layers));
  end function address_w;

  function widest_layer (sizes : sizes_t) return positive is
  begin
    return maximum(sizes.hidden, sizes.outputs);
  end function widest_layer;

  function total_latency (sizes : sizes_t) return positive is
  begin
    return 1 + index_w(sizes.lanes) + 1;
  end function total_latency;

end package body nc_mlp_pkg;
