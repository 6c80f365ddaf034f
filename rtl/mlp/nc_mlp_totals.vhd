-- SPDX-License-Identifier: Apache-2.0
-- Adds up the terms that the lanes offer, and rounds off a weight's fraction bits. It gives a total
-- a cycle, total_latency(SIZES) cycles after the lanes are picked.
--
--   forward:   one lane offers its neuron's sum, so the tree serves as a multiplexer
--   backward:  every lane offers weight * delta, and a RAM carries the total from group to group
--
--   offered -> (adder tree) -> group -> total

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_totals is
  generic (
    SIZES    : sizes_t;
    WEIGHT_W : positive;
    TERM_W   : positive;
    TOTAL_W  : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    summed_forward : in    std_logic; -- one lane is picked
    summed_op      : in    op_t;
    summed_slope   : in    slope_t;   -- of the neuron that the op's column comes from
    offered_terms  : in    std_logic_vector(SIZES.lanes * TERM_W - 1 downto 0);

    total        : out   signed(TOTAL_W - 1 downto 0);
    total_error  : out   std_logic; -- it is the whole error of the hidden neuron below
    total_layer  : out   layer_t;
    total_neuron : out   neuron_t;
    total_slope  : out   slope_t
  );
end entity nc_mlp_totals;

architecture rtl of nc_mlp_totals is

  constant WEIGHT_FRAC : positive := WEIGHT_W - WEIGHT_INT;
  constant HALF_W      : positive := ceil_div(TOTAL_W + WEIGHT_FRAC, 2);
  constant LEVELS      : positive := index_w(SIZES.lanes);

  -- Pipeline stages, in cycles after the pick.
  constant TOTAL_AT  : positive := total_latency(SIZES);
  constant GROUP_AT  : positive := TOTAL_AT - 1;
  constant STORED_AT : positive := GROUP_AT - 1;

  subtype exact_t is signed(2 * HALF_W - 1 downto 0);

  type tag_t is record
    valid      : std_logic;
    backward   : std_logic;
    resumes    : std_logic; -- an earlier group has begun this total
    last_group : std_logic;
    layer      : layer_t;
    neuron     : unsigned(index_w(SIZES.hidden) - 1 downto 0);
    slope      : slope_t;
  end record tag_t;

  type tags_t is array (natural range <>) of tag_t;

  signal tags_q    : tags_t(TOTAL_AT downto 1);
  signal tag_at    : tags_t(TOTAL_AT downto 0);
  signal summing   : std_logic_vector(LEVELS - 1 downto 0);
  signal group_sum : signed(TERM_W + LEVELS - 1 downto 0);
  signal stored    : std_logic_vector(exact_t'range);
  signal so_far_q  : exact_t;
  signal exact_q   : std_logic_vector(exact_t'range);

begin

  tag_at(TOTAL_AT downto 1) <= tags_q;

  tag_at(0) <=
  (
    valid      => summed_forward or summed_op.backward,
    backward   => summed_op.backward,
    resumes    => summed_op.backward and not summed_op.first_group,
    last_group => summed_op.last_group,
    layer      => summed_op.layer - 1,
    neuron     => summed_op.column(index_w(SIZES.hidden) - 1 downto 0) - 1,
    slope      => summed_slope
  );

  g_level : for level in summing'range generate
    summing(level) <= tag_at(level + 1).valid;
  end generate g_level;

  u_tree : entity work.nc_adder_tree
    generic map (
      COUNT => SIZES.lanes,
      WIDTH => TERM_W
    )
    port map (
      clk    => clk,
      enable => summing,
      values => offered_terms,
      total  => group_sum
    );

  -- A total is too wide for one nc_ram.

  g_half : for half in 0 to 1 generate

    u_stored : entity work.nc_ram
      generic map (
        WIDTH => HALF_W,
        DEPTH => SIZES.hidden
      )
      port map (
        clk           => clk,
        write         => tag_at(TOTAL_AT).backward,
        write_address => tag_at(TOTAL_AT).neuron,
        write_data    => exact_q((half + 1) * HALF_W - 1 downto half * HALF_W),
        read          => '1',
        read_address  => tag_at(STORED_AT - 1).neuron,
        read_data     => stored((half + 1) * HALF_W - 1 downto half * HALF_W)
      );

  end generate g_half;

  p_total : process (clk) is
    variable wide : signed(maximum(exact_t'length, group_sum'length) - 1 downto 0);
  begin
    if rising_edge(clk) then
      tags_q <= tag_at(TOTAL_AT - 1 downto 0);

      -- A total starts from the half LSB that rounds it.
      so_far_q                  <= signed(stored) when tag_at(STORED_AT).resumes = '1' else (others => '0');
      so_far_q(WEIGHT_FRAC - 1) <= stored(WEIGHT_FRAC - 1) or not tag_at(STORED_AT).resumes;
      if (tag_at(GROUP_AT).valid = '1') then
        wide    := so_far_q + group_sum;
        exact_q <= std_logic_vector(wide(exact_t'range));
      end if;

      if (rst = '1') then
        for stage in tags_q'range loop
          tags_q(stage).backward <= '0';
        end loop;
      end if;
    end if;
  end process p_total;

  total        <= signed(exact_q(WEIGHT_FRAC + TOTAL_W - 1 downto WEIGHT_FRAC));
  total_error  <= tag_at(TOTAL_AT).backward and tag_at(TOTAL_AT).last_group;
  total_layer  <= tag_at(TOTAL_AT).layer;
  total_neuron <= resize(tag_at(TOTAL_AT).neuron, neuron_t'length);
  total_slope  <= tag_at(TOTAL_AT).slope;

end architecture rtl;
