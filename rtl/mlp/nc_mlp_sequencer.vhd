-- SPDX-License-Identifier: Apache-2.0
-- Sequences a sample, and gives the lanes one operation (op) a cycle. A group is LANES neurons.
--
-- forward:  for each layer, for each group: every column
-- training: for each layer from the last, for each group:
--               load its deltas, and pass them back through every weight (not in layer 0)
--               load its strides, and update every column
--
-- So errors go back through the weights as they were before the update.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_sequencer is
  generic (
    SIZES : sizes_t
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    settings : in    settings_t;

    held        : in    std_logic; -- a sample, from nc_sample_buffer
    held_label  : in    label_t;
    held_status : in    status_t;
    discard     : out   std_logic;

    -- How far the values of the forward pass have come.
    layers_done  : in    layer_t;
    neurons_done : in    neuron_t;  -- of the next layer
    outputs_done : in    std_logic; -- a pulse

    op      : out   op_t;
    address : out   unsigned(address_w(SIZES) - 1 downto 0);

    result_due    : out   std_logic; -- a pulse
    result_status : out   status_t;  -- stable until result_sent
    result_sent   : in    std_logic
  );
end entity nc_mlp_sequencer;

architecture rtl of nc_mlp_sequencer is

  constant LANES : positive := SIZES.lanes;
  -- From a layer's last op until its deltas and weights are written.
  constant SETTLE_CYCLES : positive := SUMMED + index_w(LANES) + 5;

  -- A load has an op for each lane, and then waits for the last value to arrive.
  constant LOAD_WAIT : positive := MULTIPLIED - FETCHED;

  -- A column, or a neuron up to the end of its group.
  constant NEURONS : positive := LANES * ceil_div(widest_layer(SIZES), LANES);

  subtype count_t is unsigned(count_w(maximum(SIZES.inputs, NEURONS)) - 1 downto 0);

  type state_t is (idle, forward, await, settle, load_delta, backward, load_stride, update);

  signal state_q     : state_t;
  signal pending_q   : std_logic; -- a result is pending, from the end of its forward pass
  signal finishing_q : std_logic; -- the update ends after this wait
  signal wait_q      : unsigned(count_w(maximum(LANES + LOAD_WAIT, SETTLE_CYCLES)) - 1 downto 0);

  signal layer_q        : layer_t;
  signal last_neuron_q  : neuron_t;
  signal last_column_q  : count_t;
  signal columns_q      : unsigned(address'range); -- words reserved for a neuron of this layer
  signal first_neuron_q : count_t;                 -- of the group
  signal remaining_q    : count_t;                 -- the layer's neurons after first_neuron_q
  signal last_group_q   : std_logic;
  signal start_q        : unsigned(address'range); -- of the group
  signal column_q       : count_t;

  signal at_end      : std_logic;
  signal input_ready : std_logic;
  signal summing     : std_logic;
  signal loading     : std_logic;
  signal train       : boolean;
  signal bad         : boolean;

begin

  at_end      <= to_logic(column_q = last_column_q);
  input_ready <= to_logic(layers_done >= layer_q or neurons_done >= column_q);
  -- A group may end when the sums of the one before have left the lanes, and the last result too.
  summing <= to_logic(state_q = forward) and input_ready and (not at_end or (to_logic(wait_q = 0) and not pending_q));
  loading <= to_logic(not at_most(wait_q, LOAD_WAIT - 1));
  train   <= settings.learning = '1' and held_label /= NO_LABEL and (settings.targets and held_label(0)) = '0';
  bad     <= settings.fits = '0' or held_status /= STATUS_GOOD;

  op <=
  (
    forward     => summing,
    backward    => to_logic(state_q = backward and column_q /= 0),
    update      => to_logic(state_q = update),
    load_delta  => to_logic(state_q = load_delta) and loading,
    load_stride => to_logic(state_q = load_stride) and loading,
    blank       => to_logic(column_q > last_neuron_q),
    first       => to_logic(column_q = 0),
    last        => at_end,
    first_group => to_logic(first_neuron_q = 0),
    last_group  => last_group_q,
    layer       => layer_q,
    column      => resize(column_q, column_t'length)
  );

  p_walk : process (clk) is

    -- Whichever state enters a layer, one copy of load_layer serves it.
    variable entering : boolean;
    variable entered  : layer_t;

    procedure enter_layer (
      layer : layer_t
    ) is
    begin
      entering := true;
      entered  := layer;
    end procedure enter_layer;

    procedure load_layer (
      layer : layer_t
    ) is
    begin
      layer_q        <= layer;
      first_neuron_q <= (others => '0');
      last_column_q  <= resize(settings.inputs, count_t'length);
      for each in 0 to SIZES.layers - 1 loop
        if (layer = each) then
          last_neuron_q <= settings.last_neurons(each);
          remaining_q   <= resize(settings.last_neurons(each), count_t'length);
          last_group_q  <= to_logic(at_most(settings.last_neurons(each), LANES - 1));
          columns_q     <= resize(to_unsigned(columns(SIZES, each), BUS_W), address'length);
          start_q       <= to_unsigned(layer_start(SIZES, each), address'length);
          address       <= to_unsigned(layer_start(SIZES, each), address'length);
        end if;
        if (each + 1 < SIZES.layers and layer = each + 1) then
          last_column_q <= resize(settings.last_neurons(each), count_t'length) + 1;
        end if;
      end loop;
    end procedure load_layer;

    procedure next_group is
    begin
      first_neuron_q <= first_neuron_q + LANES;
      last_group_q   <= to_logic(at_most(remaining_q, 2 * LANES - 1));
      remaining_q    <= remaining_q - LANES;
      start_q        <= start_q + columns_q;
      address        <= start_q + columns_q;
    end procedure next_group;

    procedure next_column is
    begin
      column_q <= column_q + 1;
      address  <= address + 1;
    end procedure next_column;

    -- The first layer passes no error back.

    procedure start_group (
      first_neuron : count_t
    ) is
    begin
      state_q <= load_stride when layer_q = 0 else load_delta;
      column_q <= first_neuron;
      wait_q   <= to_unsigned(LANES + LOAD_WAIT - 1, wait_q'length);
    end procedure start_group;

    procedure start_settling is
    begin
      state_q <= settle;
      wait_q  <= to_unsigned(SETTLE_CYCLES, wait_q'length);
    end procedure start_settling;

  begin
    if rising_edge(clk) then
      entering   := false;
      entered    := layer_q;
      discard    <= '0';
      result_due <= outputs_done and to_logic(state_q /= await);
      if (wait_q /= 0) then
        wait_q <= wait_q - 1;
      end if;
      if (result_sent = '1') then
        pending_q <= '0';
      end if;

      if (state_q = idle) then
        enter_layer(to_unsigned(0, layer_t'length));
        column_q <= (others => '0');
        if (held = '1' and discard = '0' and not bad) then
          state_q <= forward;
        elsif (held = '1' and discard = '0' and pending_q = '0') then
          discard       <= '1';
          pending_q     <= '1';
          result_due    <= '1';
          result_status <= held_status when settings.fits = '1' else STATUS_NO_MODEL;
        end if;
      elsif (state_q = forward) then
        if (summing = '1' and at_end = '0') then
          next_column;
        elsif (summing = '1') then
          column_q <= (others => '0');
          wait_q   <= to_unsigned(LANES - 1, wait_q'length);
          if (last_group_q = '0') then
            next_group;
          elsif (layer_q /= settings.last_layer) then
            enter_layer(layer_q + 1);
          else
            pending_q     <= '1';
            result_status <= STATUS_GOOD;
            discard       <= to_logic(not train);
            state_q       <= await when train else idle;
          end if;
        end if;
      elsif (state_q = await) then
        enter_layer(layer_q);
        finishing_q <= '0';
        if (outputs_done = '1') then
          start_settling;
        end if;
      elsif (state_q = settle) then
        if (wait_q = 0 and finishing_q = '1') then
          discard    <= '1';
          result_due <= '1';
          state_q    <= idle;
        elsif (wait_q = 0) then
          start_group(first_neuron_q);
        end if;
      elsif (state_q = load_delta or state_q = load_stride) then
        column_q <= column_q + 1;
        address  <= start_q;
        if (wait_q = 0) then
          column_q <= (others => '0');
          state_q  <= backward when state_q = load_delta else update;
        end if;
      elsif (at_end = '0') then
        next_column;
      elsif (state_q = backward) then
        start_group(first_neuron_q);
        state_q <= load_stride;
      elsif (last_group_q = '0') then
        next_group;
        start_group(first_neuron_q + LANES);
      else
        enter_layer(layer_q - 1);
        finishing_q <= to_logic(layer_q = 0);
        start_settling;
      end if;

      if (entering) then
        load_layer(entered);
      end if;

      if (rst = '1') then
        state_q    <= idle;
        pending_q  <= '0';
        wait_q     <= (others => '0');
        discard    <= '0';
        result_due <= '0';
      end if;
    end if;
  end process p_walk;

end architecture rtl;
