-- SPDX-License-Identifier: Apache-2.0
-- Computes and stores the deltas of two layers: the one being updated, and the one before it. It takes
-- an error a cycle, whose delta can be loaded 4 cycles later, and a load a cycle.
--
--   an output's error = its target - its value, where a class's is 1 for the label and else -1
--   a hidden error    = the sum of weight * delta over the next layer, from nc_mlp_totals
--   delta             = error * slope; an output takes no slope, so it can return from saturation
--   stride            = delta * 2^-rate
--
--   error -> sloped -> delta -> (RAM) -> fetched -> operands -> multiplied

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_deltas is
  generic (
    SIZES      : sizes_t;
    WEIGHT_W   : positive;
    VALUE_FRAC : positive;
    TOTAL_W    : positive
  );
  port (
    clk : in    std_logic;

    settings     : in    settings_t;
    sample_label : in    label_t;

    coming_neuron : in    neuron_t; -- output_neuron, two cycles ahead

    output_valid  : in    std_logic;
    output_neuron : in    neuron_t;
    output_value  : in    signed(VALUE_INT + VALUE_FRAC - 1 downto 0);
    output_target : in    signed(VALUE_INT + VALUE_FRAC - 1 downto 0); -- if settings.targets

    total        : in    signed(TOTAL_W - 1 downto 0);
    total_error  : in    std_logic;
    total_layer  : in    layer_t;
    total_neuron : in    neuron_t;
    total_slope  : in    slope_t;

    -- A load, and what it brings in its MULTIPLIED stage.
    op               : in    op_t;
    fetched_op       : in    op_t;
    multiplied_delta : out   signed(STRIDE_INT + WEIGHT_W - 1 downto 0)
  );
end entity nc_mlp_deltas;

architecture rtl of nc_mlp_deltas is

  constant WEIGHT_FRAC : positive := WEIGHT_W - WEIGHT_INT;
  constant NEURON_W    : positive := index_w(widest_layer(SIZES));

  -- Pipeline stages, in cycles after a value or a total.
  constant ERROR_AT  : positive := 1;
  constant SLOPED_AT : positive := ERROR_AT + 1;
  constant DELTA_AT  : positive := SLOPED_AT + 1;

  subtype address_t is unsigned(NEURON_W downto 0); -- a layer's parity, and a neuron

  type addresses_t is array (DELTA_AT downto ERROR_AT) of address_t;

  signal labelled_q : std_logic_vector(1 downto 0); -- the label names this output; 1 is with its value
  signal valid_at   : std_logic_vector(DELTA_AT downto ERROR_AT);
  signal address_at : addresses_t;
  signal slope_q    : slope_t;
  signal error_q    : signed(WEIGHT_W - 1 downto 0);
  signal sloped_q   : signed(WEIGHT_W downto 0);    -- in half LSBs
  signal delta_q    : std_logic_vector(WEIGHT_W - 1 downto 0);

  signal load_address : address_t;
  signal stored       : std_logic_vector(WEIGHT_W - 1 downto 0);
  signal fetched_q    : signed(WEIGHT_W + STRIDE_EXTRA - 1 downto 0);
  signal operands_q   : signed(fetched_q'length downto 0); -- in half LSBs

begin

  p_delta : process (clk) is
    variable target     : signed(output_value'length downto 0);
    variable difference : signed(WEIGHT_W + 1 downto 0);
  begin
    if rising_edge(clk) then
      valid_at                              <= valid_at(SLOPED_AT downto ERROR_AT) & (output_valid or total_error);
      address_at(DELTA_AT downto SLOPED_AT) <= address_at(SLOPED_AT downto ERROR_AT);

      labelled_q <= labelled_q(0) & to_logic(unsigned(sample_label) = coming_neuron);
      if (output_valid = '1') then
        target               := resize(output_target, target'length) when settings.targets = '1' else
                                to_signed(2 ** VALUE_FRAC, target'length) when labelled_q(1) = '1' else
                                to_signed(-2 ** VALUE_FRAC, target'length);
        difference           := resize(target - output_value, difference'length);
        error_q              <= saturate(shift_left(difference, WEIGHT_FRAC - VALUE_FRAC), WEIGHT_W);
        address_at(ERROR_AT) <= settings.last_layer(0) & output_neuron(NEURON_W - 1 downto 0);
        slope_q              <= (others => '0');
      elsif (total_error = '1') then
        error_q              <= saturate(total, WEIGHT_W);
        address_at(ERROR_AT) <= total_layer(0) & total_neuron(NEURON_W - 1 downto 0);
        slope_q              <= total_slope;
      end if;

      if (valid_at(ERROR_AT) = '1') then
        sloped_q <= shift_to_halves(error_q, slope_q);
      end if;
      if (valid_at(SLOPED_AT) = '1') then
        delta_q <= std_logic_vector(round_halves(sloped_q));
      end if;
    end if;
  end process p_delta;

  load_address <= op.layer(0) & op.column(NEURON_W - 1 downto 0);

  u_deltas : entity work.nc_ram
    generic map (
      WIDTH => WEIGHT_W,
      DEPTH => 2 * 2 ** NEURON_W
    )
    port map (
      clk           => clk,
      write         => valid_at(DELTA_AT),
      write_address => address_at(DELTA_AT),
      write_data    => delta_q,
      read          => '1',
      read_address  => load_address,
      read_data     => stored
    );

  p_load : process (clk) is
    variable amount : rate_t;
  begin
    if rising_edge(clk) then
      fetched_q <= signed(stored) & to_signed(0, STRIDE_EXTRA);

      -- A delta goes through the stride's shifter, which only removes the extra bits again.
      amount     := settings.rate when fetched_op.load_stride = '1' else to_unsigned(STRIDE_EXTRA, amount'length);
      operands_q <= (others => '0') when fetched_op.blank = '1' else shift_to_halves(fetched_q, amount);

      multiplied_delta <= saturate(round_halves(operands_q), multiplied_delta'length);
    end if;
  end process p_load;

  -- pragma translate_off
  p_contracts : process (clk) is
  begin
    if rising_edge(clk) then
      if ((fetched_op.load_delta = '1' or fetched_op.load_stride = '1') and fetched_op.blank = '0') then
        assert not is_x(fetched_q)
          report "a colliding read is used";
      end if;
    end if;
  end process p_contracts;

-- pragma translate_on

end architecture rtl;
