-- Takes the sums of a group from the lanes, and turns them into values, a neuron a cycle. It keeps
-- the hidden layers' values and slopes, and finds the output with the largest pre-activation.
--
--   chain -> z -> (activation) -> value

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_neurons is
  generic (
    SIZES      : sizes_t;
    WEIGHT_W   : positive;
    VALUE_FRAC : positive;
    SUM_W      : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    settings : in    settings_t;

    sums_valid : in    std_logic; -- no sooner than LANES cycles after the last time
    sums       : in    std_logic_vector(SIZES.lanes * SUM_W - 1 downto 0);

    layers_done  : out   layer_t;
    neurons_done : out   neuron_t; -- of the next layer
    outputs_done : out   std_logic;
    winner       : out   neuron_t; -- with outputs_done, and until the next output

    output_valid  : out   std_logic;
    output_neuron : out   neuron_t;
    output_value  : out   signed(VALUE_INT + VALUE_FRAC - 1 downto 0);
    output_slope  : out   slope_t;

    -- A hidden neuron. A read takes one cycle.
    hidden_layer  : in    layer_t;
    hidden_neuron : in    neuron_t;
    hidden_value  : out   signed(VALUE_INT + VALUE_FRAC - 1 downto 0);
    hidden_slope  : out   slope_t
  );
end entity nc_mlp_neurons;

architecture rtl of nc_mlp_neurons is

  constant VALUE_W  : positive                                                              := output_value'length;
  constant NEURON_W : positive                                                              := index_w(SIZES.hidden);
  constant EMPTY    : integer_vector(0 to maximum(SIZES.layers - 1, 1) * 2 ** NEURON_W - 1) := (others => 0);

  -- The stages, by their distance from the chain.
  constant Z_AT     : positive := 1;
  constant VALUE_AT : positive := Z_AT + 3;

  type place_t is record
    valid     : std_logic;
    layer     : layer_t;
    neuron    : neuron_t;
    last      : std_logic; -- of its layer
    is_output : std_logic;
  end record place_t;

  type places_t is array (VALUE_AT downto Z_AT) of place_t;

  signal chain_q        : std_logic_vector(sums'range);
  signal chain_left_q   : unsigned(index_w(SIZES.lanes) - 1 downto 0);
  signal chain_valid_q  : std_logic;
  signal chain_layer_q  : layer_t;
  signal chain_neuron_q : neuron_t;
  signal place          : place_t;
  signal place_at       : places_t;

  signal activation_q : activation_t;
  signal z_q          : signed(output_value'range);
  signal best_q       : signed(output_value'range);

  signal write         : std_logic;
  signal write_address : unsigned(index_w(EMPTY'length) - 1 downto 0);
  signal read_address  : unsigned(write_address'range);
  signal write_data    : std_logic_vector(slope_t'length + VALUE_W - 1 downto 0);
  signal read_data     : std_logic_vector(write_data'range);

begin

  place <=
  (
    valid     => chain_valid_q,
    layer     => chain_layer_q,
    neuron    => chain_neuron_q,
    last      => to_logic(chain_neuron_q = settings.last_neurons(to_integer(chain_layer_q))),
    is_output => to_logic(chain_layer_q = settings.last_layer)
  );

  p_chain : process (clk) is
  begin
    if rising_edge(clk) then
      if (chain_valid_q = '1') then
        z_q            <= saturate(round_shift(signed(chain_q(SUM_W - 1 downto 0)), WEIGHT_W - WEIGHT_INT), VALUE_W);
        chain_q        <= std_logic_vector(shift_right(unsigned(chain_q), SUM_W));
        chain_left_q   <= chain_left_q - 1;
        chain_valid_q  <= not place.last and to_logic(chain_left_q /= 0);
        chain_neuron_q <= chain_neuron_q + 1;
        if (place.last = '1') then
          chain_neuron_q <= (others => '0');
          chain_layer_q  <= (others => '0') when place.is_output = '1' else chain_layer_q + 1;
        end if;
      end if;
      if (sums_valid = '1') then
        chain_q       <= sums;
        chain_left_q  <= to_unsigned(SIZES.lanes - 1, chain_left_q'length);
        chain_valid_q <= '1';
      end if;

      place_at     <= place_at(VALUE_AT - 1 downto Z_AT) & place;
      activation_q <= settings.activations(to_integer(chain_layer_q));

      if (place_at(Z_AT).valid = '1' and place_at(Z_AT).is_output = '1') then
        if (place_at(Z_AT).neuron = 0 or z_q > best_q) then
          best_q <= z_q;
          winner <= place_at(Z_AT).neuron;
        end if;
      end if;

      outputs_done <= output_valid and place_at(VALUE_AT).last;
      if (write = '1' and place_at(VALUE_AT).last = '0') then
        neurons_done <= place_at(VALUE_AT).neuron + 1;
      elsif (write = '1') then
        neurons_done <= (others => '0');
        layers_done  <= layers_done + 1;
      end if;
      if (outputs_done = '1' or rst = '1') then
        layers_done  <= (others => '0');
        neurons_done <= (others => '0');
      end if;

      if (rst = '1') then
        chain_valid_q  <= '0';
        chain_layer_q  <= (others => '0');
        chain_neuron_q <= (others => '0');
        outputs_done   <= '0';
        for stage in place_at'range loop
          place_at(stage).valid <= '0';
        end loop;
      end if;
    end if;
  end process p_chain;

  u_activation : entity work.nc_mlp_activation
    generic map (
      VALUE_FRAC => VALUE_FRAC
    )
    port map (
      clk        => clk,
      activation => activation_q,
      z          => z_q,
      value      => output_value,
      slope      => output_slope
    );

  output_valid  <= place_at(VALUE_AT).valid and place_at(VALUE_AT).is_output;
  output_neuron <= place_at(VALUE_AT).neuron;

  write         <= place_at(VALUE_AT).valid and not place_at(VALUE_AT).is_output;
  write_address <= resize(place_at(VALUE_AT).layer & output_neuron(NEURON_W - 1 downto 0), write_address'length);
  write_data    <= std_logic_vector(output_slope) & std_logic_vector(output_value);
  read_address  <= resize(hidden_layer & hidden_neuron(NEURON_W - 1 downto 0), read_address'length);
  hidden_value  <= signed(read_data(VALUE_W - 1 downto 0));
  hidden_slope  <= unsigned(read_data(read_data'high downto VALUE_W));

  u_hidden : entity work.nc_ram
    generic map (
      WIDTH    => write_data'length,
      CONTENTS => EMPTY
    )
    port map (
      clk           => clk,
      write         => write,
      write_address => write_address,
      write_data    => write_data,
      read_address  => read_address,
      read_data     => read_data
    );

end architecture rtl;
