-- Makes and keeps the deltas of two layers: the one being updated, and the one before it.
--
--   an output's error = its target - its value, where the target is 1 for the label and else -1
--   a hidden error    = the sum of weight * delta over the next layer, group after group
--   delta             = error * slope
--   stride            = delta * 2^-rate
--
--   (adder tree) -> group -> (RAM) -> total -> error -> delta

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_deltas is
  generic (
    SIZES      : sizes_t;
    WEIGHT_W   : positive;
    VALUE_FRAC : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    settings     : in    settings_t;
    sample_label : in    label_t;

    output_valid  : in    std_logic;
    output_neuron : in    neuron_t;
    output_value  : in    signed(VALUE_INT + VALUE_FRAC - 1 downto 0);
    output_slope  : in    slope_t;

    -- A backward beat, with the slope of the neuron that its column comes from.
    multiplied_beat     : in    beat_t;
    multiplied_slope    : in    slope_t;
    multiplied_products : in    std_logic_vector(SIZES.lanes * 2 * WEIGHT_W - 1 downto 0);

    -- A load, and what it brings in its OPERANDS stage.
    beat           : in    beat_t;
    fetched_beat   : in    beat_t;
    operands_delta : out   signed(STRIDE_INT + WEIGHT_W - 1 downto 0)
  );
end entity nc_mlp_deltas;

architecture rtl of nc_mlp_deltas is

  constant WEIGHT_FRAC  : positive                                   := WEIGHT_W - WEIGHT_INT;
  constant NEURONS      : positive                                   := maximum(SIZES.hidden, SIZES.outputs);
  constant NEURON_W     : positive                                   := index_w(NEURONS);
  constant CARRY_W      : positive                                   := index_w(maximum(NEURONS, SIZES.lanes));
  constant TOTAL_HALF_W : positive                                   := WEIGHT_W + ceil_div(CARRY_W, 2);
  constant NO_TOTALS    : integer_vector(0 to SIZES.hidden - 1)      := (others => 0);
  constant NO_DELTAS    : integer_vector(0 to 2 * 2 ** NEURON_W - 1) := (others => 0);

  subtype total_t is signed(2 * TOTAL_HALF_W - 1 downto 0);

  subtype address_t is unsigned(NEURON_W downto 0); -- a layer's parity, and a neuron

  -- What travels beside a hidden error.

  type tag_t is record
    valid       : std_logic;
    first_group : std_logic;
    last_group  : std_logic;
    address     : address_t;
    slope       : slope_t;
  end record tag_t;

  -- The stages, by their distance from the products.
  constant GROUP_AT : positive := index_w(SIZES.lanes);
  constant TOTAL    : positive := GROUP_AT + 2;

  type tags_t is array (TOTAL downto 1) of tag_t;

  signal tag         : tag_t;
  signal tag_at      : tags_t;
  signal summing     : std_logic_vector(GROUP_AT - 1 downto 0);
  signal group_sum   : signed(2 * WEIGHT_W + index_w(SIZES.lanes) - 1 downto 0);
  signal group_sum_q : total_t;
  signal so_far      : std_logic_vector(total_t'range);
  signal total_q     : std_logic_vector(total_t'range);

  signal error_valid_q   : std_logic;
  signal error_address_q : address_t;
  signal error_slope_q   : slope_t;
  signal error_q         : signed(WEIGHT_W - 1 downto 0);
  signal delta_valid_q   : std_logic;
  signal delta_address_q : address_t;
  signal delta_q         : std_logic_vector(WEIGHT_W - 1 downto 0);

  signal load_address : address_t;
  signal stored       : std_logic_vector(WEIGHT_W - 1 downto 0);
  signal fetched_q    : signed(WEIGHT_W - 1 downto 0);

begin

  g_level : for level in 1 to GROUP_AT - 1 generate
    summing(level) <= tag_at(level).valid;
  end generate g_level;

  summing(0) <= tag.valid;

  u_tree : entity work.nc_adder_tree
    generic map (
      COUNT => SIZES.lanes,
      WIDTH => 2 * WEIGHT_W
    )
    port map (
      clk    => clk,
      enable => summing,
      values => multiplied_products,
      total  => group_sum
    );

  tag <=
  (
    valid       => multiplied_beat.backward,
    first_group => multiplied_beat.first_group,
    last_group  => multiplied_beat.last_group,
    address     => not multiplied_beat.layer(0) & (multiplied_beat.column(NEURON_W - 1 downto 0) - 1),
    slope       => multiplied_slope
  );

  -- A total is too wide for one nc_ram.

  g_half : for half in 0 to 1 generate

    u_totals : entity work.nc_ram
      generic map (
        WIDTH    => TOTAL_HALF_W,
        CONTENTS => NO_TOTALS
      )
      port map (
        clk           => clk,
        write         => tag_at(TOTAL).valid,
        write_address => tag_at(TOTAL).address(index_w(SIZES.hidden) - 1 downto 0),
        write_data    => total_q((half + 1) * TOTAL_HALF_W - 1 downto half * TOTAL_HALF_W),
        read_address  => tag_at(GROUP_AT).address(index_w(SIZES.hidden) - 1 downto 0),
        read_data     => so_far((half + 1) * TOTAL_HALF_W - 1 downto half * TOTAL_HALF_W)
      );

  end generate g_half;

  p_delta : process (clk) is
    variable target : signed(output_value'length downto 0);
    variable miss   : signed(WEIGHT_W + 1 downto 0);
  begin
    if rising_edge(clk) then
      tag_at      <= tag_at(TOTAL - 1 downto 1) & tag;
      group_sum_q <= resize(group_sum, total_t'length);
      if (tag_at(GROUP_AT + 1).valid = '1') then
        total_q <= std_logic_vector(group_sum_q) when tag_at(GROUP_AT + 1).first_group = '1' else
                   std_logic_vector(group_sum_q + signed(so_far));
      end if;

      error_valid_q <= output_valid or (tag_at(TOTAL).valid and tag_at(TOTAL).last_group);
      if (output_valid = '1') then
        target          := to_signed(2 ** VALUE_FRAC, target'length) when unsigned(sample_label) = output_neuron else
                           to_signed(-2 ** VALUE_FRAC, target'length);
        miss            := resize(target - output_value, miss'length);
        error_q         <= saturate(shift_left(miss, WEIGHT_FRAC - VALUE_FRAC), WEIGHT_W);
        error_address_q <= settings.last_layer(0) & output_neuron(NEURON_W - 1 downto 0);
        error_slope_q   <= output_slope;
      elsif (tag_at(TOTAL).valid = '1') then
        error_q         <= saturate(round_shift(signed(total_q), WEIGHT_FRAC), WEIGHT_W);
        error_address_q <= tag_at(TOTAL).address;
        error_slope_q   <= tag_at(TOTAL).slope;
      end if;

      delta_valid_q   <= error_valid_q;
      delta_address_q <= error_address_q;
      if (error_valid_q = '1' and error_slope_q = FLAT) then
        delta_q <= (others => '0');
      elsif (error_valid_q = '1') then
        delta_q <= std_logic_vector(round_shift(error_q, error_slope_q));
      end if;

      if (rst = '1') then
        for stage in tag_at'range loop
          tag_at(stage).valid <= '0';
        end loop;
      end if;
    end if;
  end process p_delta;

  load_address <= beat.layer(0) & beat.column(NEURON_W - 1 downto 0);

  u_deltas : entity work.nc_ram
    generic map (
      WIDTH    => WEIGHT_W,
      CONTENTS => NO_DELTAS
    )
    port map (
      clk           => clk,
      write         => delta_valid_q,
      write_address => delta_address_q,
      write_data    => delta_q,
      read_address  => load_address,
      read_data     => stored
    );

  p_load : process (clk) is
    variable finer : signed(WEIGHT_W + STRIDE_EXTRA - 1 downto 0);
  begin
    if rising_edge(clk) then
      fetched_q <= signed(stored);
      finer     := fetched_q & to_signed(0, STRIDE_EXTRA);
      if (fetched_beat.blank = '1') then
        operands_delta <= (others => '0');
      elsif (fetched_beat.load_stride = '1') then
        operands_delta <= saturate(round_shift(finer, settings.rate), operands_delta'length);
      else
        operands_delta <= resize(fetched_q, operands_delta'length);
      end if;
    end if;
  end process p_load;

end architecture rtl;
