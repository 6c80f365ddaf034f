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

    -- How far the values of the forward pass have come, a cycle before they can be read.
    layers_done  : in    layer_t;
    neurons_done : in    neuron_t;  -- of the next layer
    outputs_done : in    std_logic; -- a pulse

    op      : out   op_t;
    address : out   unsigned(address_w(SIZES) - 1 downto 0);
    source  : out   column_t; -- the feature or neuron that the op's column weighs; any for the bias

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

  constant LEARNS : boolean := SIZES.learn = 1; -- synthesis cannot tell that a state is never reached

  type state_t is (idle, forward, await, settle, load_delta, backward, load_stride, update);

  signal state_q     : state_t;
  signal pending_q   : std_logic; -- a result is pending, from the end of its forward pass
  signal finishing_q : std_logic; -- the update ends after this wait
  signal wait_q      : unsigned(count_w(maximum(LANES + LOAD_WAIT, SETTLE_CYCLES)) - 1 downto 0);

  signal layer_q        : layer_t;
  signal last_neuron_q  : neuron_t;
  signal last_source_q  : count_t;
  signal columns_q      : unsigned(address'range); -- words reserved for a neuron of this layer
  signal first_neuron_q : count_t;                 -- of the group
  signal remaining_q    : count_t;                 -- the layer's neurons after first_neuron_q
  signal last_group_q   : std_logic;
  signal start_q        : unsigned(address'range); -- of the group
  signal column_q       : count_t;

  -- Each comparison that steers the walk is made a cycle ahead, as it enables many registers.
  signal at_end_q      : std_logic; -- this is a group's last column
  signal waited_q      : std_logic; -- wait_q is zero
  signal input_ready_q : std_logic; -- this column's value can be read

  -- These lag the layer and the sample by a cycle. A group, and the idle state, last at least two.
  signal next_layer_q : layer_t;
  signal last_layer_q : std_logic;
  signal train_q      : boolean;

  signal stepping : std_logic; -- to the group's next column
  signal closing  : std_logic; -- a group's sums
  signal leaving  : std_logic; -- a group, for the next group or layer
  signal loading  : std_logic;
  signal bad      : boolean;

begin

  stepping <= not at_end_q and input_ready_q and
              to_logic(state_q = forward or state_q = backward or state_q = update);
  -- A group may end when the sums of the one before have left the lanes, and the last result too.
  closing <= to_logic(state_q = forward) and at_end_q and input_ready_q and waited_q and not pending_q;
  leaving <= closing or (to_logic(state_q = update) and at_end_q);
  loading <= to_logic(not at_most(wait_q, LOAD_WAIT - 1));
  bad     <= settings.fits = '0' or held_status /= STATUS_GOOD;

  op <=
  (
    forward     => closing or (to_logic(state_q = forward) and stepping),
    backward    => to_logic(LEARNS and state_q = backward and column_q /= 0),
    update      => to_logic(LEARNS and state_q = update),
    load_delta  => to_logic(LEARNS and state_q = load_delta) and loading,
    load_stride => to_logic(LEARNS and state_q = load_stride) and loading,
    blank       => to_logic(column_q > last_neuron_q),
    first       => to_logic(column_q = 0),
    last        => at_end_q,
    first_group => to_logic(first_neuron_q = 0),
    last_group  => last_group_q,
    layer       => layer_q,
    column      => resize(column_q, column_t'length)
  );

  p_ahead : process (clk) is
  begin
    if rising_edge(clk) then
      if (stepping = '1') then
        at_end_q <= to_logic(column_q = last_source_q);
      elsif (closing = '1' or state_q /= forward) then
        at_end_q <= '0';
      end if;

      -- The next column is the bias, which needs no value; or the one after this; or this one again.
      input_ready_q <= to_logic(closing = '1' or state_q /= forward or layers_done >= layer_q or
                                neurons_done > column_q or (neurons_done = column_q and input_ready_q = '0'));

      -- An update starts in the layer where the forward pass ends.
      next_layer_q <= (others => '0') when state_q = idle else
                      layer_q - 1 when state_q /= forward else
                      layer_q + 1 when layer_q /= settings.last_layer else
                      layer_q;
      last_layer_q <= to_logic(layer_q = settings.last_layer);
      train_q      <= settings.learning = '1' and held_label /= NO_LABEL and (settings.targets and held_label(0)) = '0';
    end if;
  end process p_ahead;

  p_group : process (clk) is

    procedure enter_layer (
      layer : natural
    ) is
    begin
      last_neuron_q <= settings.last_neurons(layer);
      remaining_q   <= resize(settings.last_neurons(layer), count_t'length);
      last_group_q  <= to_logic(at_most(settings.last_neurons(layer), LANES - 1));
      columns_q     <= resize(to_unsigned(columns(SIZES, layer), BUS_W), address'length);
      start_q       <= to_unsigned(layer_start(SIZES, layer), address'length);
      address       <= to_unsigned(layer_start(SIZES, layer), address'length);
    end procedure enter_layer;

  begin
    if rising_edge(clk) then
      if (state_q = idle or leaving = '1') then
        if (state_q = idle or last_group_q = '1') then
          layer_q        <= next_layer_q;
          first_neuron_q <= (others => '0');
          last_source_q  <= resize(settings.inputs, count_t'length) - 1;
          enter_layer(0);
          for layer in 1 to SIZES.layers - 1 loop
            if (next_layer_q = layer) then
              last_source_q <= resize(settings.last_neurons(layer - 1), count_t'length);
              enter_layer(layer);
            end if;
          end loop;
        else
          first_neuron_q <= first_neuron_q + LANES;
          last_group_q   <= to_logic(at_most(remaining_q, 2 * LANES - 1));
          remaining_q    <= remaining_q - LANES;
          start_q        <= start_q + columns_q;
          address        <= start_q + columns_q;
        end if;
      elsif (stepping = '1') then
        address <= address + 1;
      elsif (state_q /= forward) then
        address <= start_q;
      end if;
    end if;
  end process p_group;

  p_walk : process (clk) is

    procedure start_waiting (
      cycles : natural
    ) is
    begin
      wait_q   <= to_unsigned(cycles, wait_q'length);
      waited_q <= to_logic(cycles = 0);
    end procedure start_waiting;

    -- The first layer passes no error back.

    procedure start_group (
      first_neuron : count_t
    ) is
    begin
      state_q  <= load_stride when layer_q = 0 else load_delta;
      column_q <= first_neuron;
      start_waiting(LANES + LOAD_WAIT - 1);
    end procedure start_group;

    procedure start_settling is
    begin
      state_q <= settle;
      start_waiting(SETTLE_CYCLES);
    end procedure start_settling;

  begin
    if rising_edge(clk) then
      discard    <= '0';
      result_due <= outputs_done and to_logic(state_q /= await);
      waited_q   <= to_logic(at_most(wait_q, 1));
      if (waited_q = '0') then
        wait_q <= wait_q - 1;
      end if;
      if (result_sent = '1') then
        pending_q <= '0';
      end if;
      if (stepping = '1') then
        column_q <= column_q + 1;
        source   <= resize(column_q, source'length);
      end if;

      if (state_q = idle) then
        column_q <= (others => '0');
        source   <= (others => '0');
        if (held = '1' and discard = '0' and not bad) then
          state_q <= forward;
        elsif (held = '1' and discard = '0' and pending_q = '0') then
          discard       <= '1';
          pending_q     <= '1';
          result_due    <= '1';
          result_status <= held_status when settings.fits = '1' else STATUS_NO_MODEL;
        end if;
      elsif (state_q = forward) then
        if (closing = '1') then
          column_q <= (others => '0');
          start_waiting(LANES - 1);
          if (last_group_q = '1' and last_layer_q = '1') then
            pending_q     <= '1';
            result_status <= STATUS_GOOD;
            discard       <= to_logic(not train_q);
            state_q       <= await when train_q else idle;
          end if;
        end if;
      elsif (state_q = await) then
        finishing_q <= '0';
        if (outputs_done = '1') then
          start_settling;
        end if;
      elsif (state_q = settle) then
        if (waited_q = '1' and finishing_q = '1') then
          discard    <= '1';
          result_due <= '1';
          state_q    <= idle;
        elsif (waited_q = '1') then
          start_group(first_neuron_q);
        end if;
      elsif (state_q = load_delta or state_q = load_stride) then
        column_q <= column_q + 1;
        if (waited_q = '1') then
          column_q <= (others => '0');
          state_q  <= backward when state_q = load_delta else update;
        end if;
      elsif (at_end_q = '1') then
        if (state_q = backward) then
          start_group(first_neuron_q);
          state_q <= load_stride;
        elsif (last_group_q = '0') then
          start_group(first_neuron_q + LANES);
        else
          finishing_q <= to_logic(layer_q = 0);
          start_settling;
        end if;
      end if;

      if (rst = '1') then
        state_q    <= idle;
        pending_q  <= '0';
        discard    <= '0';
        result_due <= '0';
        start_waiting(0);
      end if;
    end if;
  end process p_walk;

end architecture rtl;
