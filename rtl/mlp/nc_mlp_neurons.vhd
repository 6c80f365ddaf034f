-- SPDX-License-Identifier: Apache-2.0
-- Picks the sums of a group from the lanes, and turns them into values, a neuron a cycle. It keeps
-- the hidden layers' values and slopes, and finds the output with the largest pre-activation.
-- A value comes total_latency(SIZES) + 4 cycles after its pick.
--
--   pick -> (nc_mlp_totals) -> z -> (activation) -> value

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_neurons is
  generic (
    SIZES      : sizes_t;
    VALUE_FRAC : positive;
    TOTAL_W    : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    settings : in    settings_t;

    closing : in    std_logic; -- the lanes' sums; no sooner than LANES cycles after the last time
    picking : out   std_logic;
    picks   : out   std_logic_vector(SIZES.lanes - 1 downto 0);
    total   : in    signed(TOTAL_W - 1 downto 0);

    -- A hidden value counts as done in the cycle in which it is written.
    layers_done  : out   layer_t;
    neurons_done : out   neuron_t; -- of the next layer
    outputs_done : out   std_logic;
    winner       : out   neuron_t; -- with outputs_done, and until the next output

    coming_neuron : out   neuron_t; -- output_neuron, two cycles ahead
    output_valid  : out   std_logic;
    output_neuron : out   neuron_t;
    output_value  : out   signed(VALUE_INT + VALUE_FRAC - 1 downto 0);

    -- A hidden neuron. A read takes one cycle.
    hidden_layer  : in    layer_t;
    hidden_neuron : in    neuron_t;
    hidden_value  : out   signed(VALUE_INT + VALUE_FRAC - 1 downto 0);
    hidden_slope  : out   slope_t
  );
end entity nc_mlp_neurons;

architecture rtl of nc_mlp_neurons is

  constant VALUE_W  : positive := output_value'length;
  constant NEURON_W : positive := index_w(SIZES.hidden);
  constant LAYER_W  : positive := index_w(SIZES.layers);

  constant DEPTH : positive := maximum(SIZES.layers - 1, 1) * 2 ** NEURON_W;

  -- Pipeline stages, in cycles after the pick.
  constant TOTAL_AT : positive := total_latency(SIZES);
  constant Z_AT     : positive := TOTAL_AT + 1;
  constant VALUE_AT : positive := Z_AT + 3;
  constant DONE_AT  : positive := VALUE_AT - 1;

  type tag_t is record
    valid     : std_logic;
    layer     : layer_t;
    neuron    : neuron_t;
    last      : std_logic; -- of its layer
    is_output : std_logic;
  end record tag_t;

  type tags_t is array (VALUE_AT downto 1) of tag_t;

  signal layer_q  : layer_t;
  signal neuron_q : unsigned(index_w(widest_layer(SIZES)) - 1 downto 0);
  signal tag      : tag_t;
  signal tag_at   : tags_t;

  signal activation_q : activation_t;
  signal z_q          : signed(output_value'range);
  signal best_q       : signed(output_value'range);
  signal slope        : slope_t;

  signal write         : std_logic;
  signal write_address : unsigned(index_w(DEPTH) - 1 downto 0);
  signal read_address  : unsigned(write_address'range);
  signal write_data    : std_logic_vector(slope_t'length + VALUE_W - 1 downto 0);
  signal read_data     : std_logic_vector(write_data'range);

begin

  tag <=
  (
    valid     => picking,
    layer     => layer_q,
    neuron    => resize(neuron_q, neuron_t'length),
    last      => to_logic(neuron_q = settings.last_neurons(to_integer(layer_q(LAYER_W - 1 downto 0)))),
    is_output => to_logic(layer_q = settings.last_layer)
  );

  p_neurons : process (clk) is
    variable lead : signed(VALUE_W downto 0);
  begin
    if rising_edge(clk) then
      picks    <= std_logic_vector(shift_left(unsigned(picks), 1));
      picks(0) <= closing;
      picking  <= closing or (picking and not tag.last and not picks(picks'high));
      if (picking = '1' and tag.last = '0') then
        neuron_q <= neuron_q + 1;
      elsif (picking = '1') then
        neuron_q <= (others => '0');
        layer_q  <= (others => '0') when tag.is_output = '1' else layer_q + 1;
      end if;

      tag_at <= tag_at(VALUE_AT - 1 downto 1) & tag;
      if (tag_at(TOTAL_AT).valid = '1') then
        z_q          <= saturate(total, VALUE_W);
        activation_q <= settings.activations(to_integer(tag_at(TOTAL_AT).layer(LAYER_W - 1 downto 0)));
      end if;

      if (tag_at(Z_AT).valid = '1' and tag_at(Z_AT).is_output = '1') then
        -- A difference's sign is one carry chain. Synthesis adds a test for equality to `>`.
        lead := resize(best_q, lead'length) - z_q;
        if (tag_at(Z_AT).neuron = 0 or lead(lead'high) = '1') then
          best_q <= z_q;
          winner <= tag_at(Z_AT).neuron;
        end if;
      end if;

      outputs_done <= output_valid and tag_at(VALUE_AT).last;
      if (tag_at(DONE_AT).valid = '1' and tag_at(DONE_AT).is_output = '0') then
        if (tag_at(DONE_AT).last = '0') then
          neurons_done <= resize(tag_at(DONE_AT).neuron(NEURON_W - 1 downto 0) + 1, neuron_t'length);
        else
          neurons_done <= (others => '0');
          layers_done  <= layers_done + 1;
        end if;
      end if;
      if (outputs_done = '1' or rst = '1') then
        layers_done  <= (others => '0');
        neurons_done <= (others => '0');
      end if;

      if (rst = '1') then
        picks        <= (others => '0');
        picking      <= '0';
        layer_q      <= (others => '0');
        neuron_q     <= (others => '0');
        outputs_done <= '0';
        for stage in tag_at'range loop
          tag_at(stage).valid <= '0';
        end loop;
      end if;
    end if;
  end process p_neurons;

  u_activation : entity work.nc_mlp_activation
    generic map (
      VALUE_FRAC => VALUE_FRAC
    )
    port map (
      clk        => clk,
      activation => activation_q,
      z          => z_q,
      value      => output_value,
      slope      => slope
    );

  coming_neuron <= tag_at(VALUE_AT - 2).neuron;
  output_valid  <= tag_at(VALUE_AT).valid and tag_at(VALUE_AT).is_output;
  output_neuron <= tag_at(VALUE_AT).neuron;

  write         <= tag_at(VALUE_AT).valid and not tag_at(VALUE_AT).is_output;
  write_address <= resize(tag_at(VALUE_AT).layer & output_neuron(NEURON_W - 1 downto 0), write_address'length);
  write_data    <= std_logic_vector(slope) & std_logic_vector(output_value);
  read_address  <= resize(hidden_layer & hidden_neuron(NEURON_W - 1 downto 0), read_address'length);
  hidden_value  <= signed(read_data(VALUE_W - 1 downto 0));
  hidden_slope  <= unsigned(read_data(read_data'high downto VALUE_W));

  u_hidden : entity work.nc_ram
    generic map (
      WIDTH => write_data'length,
      DEPTH => DEPTH
    )
    port map (
      clk           => clk,
      write         => write,
      write_address => write_address,
      write_data    => write_data,
      read          => '1',
      read_address  => read_address,
      read_data     => read_data
    );

end architecture rtl;
