-- SPDX-License-Identifier: Apache-2.0
-- Scans the prototypes, LANES at a time and a dimension a cycle, and gives the Manhattan distance
-- of each, in order. The distances of one group leave while the next group is scanned, so a group
-- takes the larger of its dimensions and LANES in cycles.
--
--   scan -> (RAM) -> feature -> difference -> magnitude -> chain

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_lvq_pkg.all;

entity nc_lvq_distances is
  generic (
    DIMENSIONS : positive;
    PROTOTYPES : positive;
    WIDTH      : positive;
    LANES      : positive;
    ADDRESS_W  : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    last_dimension : in    unsigned(index_w(DIMENSIONS) - 1 downto 0);
    last_prototype : in    unsigned(index_w(PROTOTYPES) - 1 downto 0);

    scan    : in    std_logic; -- a sample is available
    may_end : in    std_logic; -- low: wait before its last feature
    scanned : out   std_logic; -- the last feature is read in this cycle

    dimension      : out   unsigned(index_w(DIMENSIONS) - 1 downto 0);
    sample_feature : in    signed(WIDTH - 1 downto 0);                   -- two cycles after dimension
    address        : out   unsigned(ADDRESS_W - 1 downto 0);
    features       : in    std_logic_vector(LANES * WIDTH - 1 downto 0); -- two cycles after address

    out_valid     : out   std_logic;
    out_prototype : out   unsigned(index_w(PROTOTYPES) - 1 downto 0);
    out_distance  : out   unsigned(distance_w(WIDTH, DIMENSIONS) - 1 downto 0);
    out_last      : out   std_logic
  );
end entity nc_lvq_distances;

architecture rtl of nc_lvq_distances is

  constant SLOTS : positive := LANES * ceil_div(PROTOTYPES, LANES); -- prototypes, in whole groups

  -- Pipeline stages, in cycles after the scan.
  constant DIFFERENCE : positive := 3;
  constant MAGNITUDE  : positive := DIFFERENCE + 1;

  type distances_t is array (0 to LANES - 1) of unsigned(out_distance'range);

  signal start_q      : unsigned(address'range);               -- the group's first address
  signal group_last_q : unsigned(index_w(SLOTS) - 1 downto 0); -- its last prototype
  signal draining_q   : unsigned(index_w(LANES) - 1 downto 0); -- cycles until another may end
  signal at_end       : std_logic;
  signal final_group  : std_logic;
  signal group_ends   : std_logic;
  signal step         : std_logic;

  signal valid_at : std_logic_vector(MAGNITUDE downto 1);
  signal end_at   : std_logic_vector(MAGNITUDE downto 1);

  signal sums         : distances_t;
  signal chain_q      : distances_t;
  signal chain_left_q : unsigned(index_w(LANES) - 1 downto 0);

begin

  at_end      <= to_logic(dimension = last_dimension);
  final_group <= to_logic(group_last_q = last_prototype) when LANES = 1 else -- which needs no carry chain
                 to_logic(group_last_q >= last_prototype);
  step        <= scan and (not at_end or (to_logic(LANES = 1 or draining_q = 0) and (may_end or not final_group)));
  group_ends  <= step and at_end;
  scanned     <= group_ends and final_group;
  address     <= start_q + dimension;

  p_scan : process (clk) is
  begin
    if rising_edge(clk) then
      valid_at <= valid_at(MAGNITUDE - 1 downto 1) & step;
      end_at   <= end_at(MAGNITUDE - 1 downto 1) & group_ends;
      if (group_ends = '1') then
        draining_q <= to_unsigned(LANES - 1, draining_q'length);
      elsif (draining_q /= 0) then
        draining_q <= draining_q - 1;
      end if;
      if (group_ends = '1' or rst = '1') then
        dimension <= (others => '0');
      elsif (step = '1') then
        dimension <= increment(dimension);
      end if;
      if (scanned = '1' or rst = '1') then
        start_q      <= (others => '0');
        group_last_q <= to_unsigned(LANES - 1, group_last_q'length);
      elsif (group_ends = '1') then
        start_q      <= start_q + DIMENSIONS mod 2 ** ADDRESS_W;
        group_last_q <= group_last_q + LANES;
      end if;
      if (rst = '1') then
        valid_at   <= (others => '0');
        end_at     <= (others => '0');
        draining_q <= (others => '0');
      end if;
    end if;
  end process p_scan;

  g_lane : for lane in 0 to LANES - 1 generate
    signal difference_q : signed(WIDTH downto 0);
    signal inverted_q   : unsigned(WIDTH - 1 downto 0);
    signal negative_q   : std_logic;
    signal sum_q        : unsigned(out_distance'range); -- of the dimensions before
    signal carried      : unsigned(out_distance'length downto 0);
  begin

    p_lane : process (clk) is
    begin
      if rising_edge(clk) then
        difference_q <= resize(sample_feature, WIDTH + 1) -
                        signed(features((lane + 1) * WIDTH - 1 downto lane * WIDTH));

        inverted_q <= unsigned(difference_q(inverted_q'range)) xor (inverted_q'range => difference_q(WIDTH));
        negative_q <= difference_q(WIDTH);

        -- pragma translate_off
        if (sum_q(sum_q'high) = '1' and valid_at(MAGNITUDE) = '1' and rst = '0') then
          assert carried(carried'high) /= '0'
            report "a distance wraps";
        end if;
        -- pragma translate_on

        if (end_at(MAGNITUDE) = '1' or rst = '1') then
          sum_q <= (others => '0');
        elsif (valid_at(MAGNITUDE) = '1') then
          sum_q <= sums(lane);
        end if;
      end if;
    end process p_lane;

    -- The magnitude of a negative number is its inverted bits plus one, added as the carry in.
    carried    <= (sum_q & '1') + (inverted_q & negative_q);
    sums(lane) <= carried(carried'high downto 1);
  end generate g_lane;

  out_distance <= chain_q(0);
  out_last     <= out_valid and to_logic(out_prototype = last_prototype);

  p_chain : process (clk) is
  begin
    if rising_edge(clk) then
      if (out_valid = '1') then
        for lane in 1 to LANES - 1 loop
          chain_q(lane - 1) <= chain_q(lane);
        end loop;
        chain_left_q  <= chain_left_q - 1;
        out_prototype <= increment(out_prototype);
        out_valid     <= not out_last and to_logic(LANES > 1 and chain_left_q /= 0);
      end if;
      if (end_at(MAGNITUDE) = '1') then
        chain_q      <= sums;
        chain_left_q <= to_unsigned(LANES - 1, chain_left_q'length);
        out_valid    <= '1';
      end if;
      if (out_last = '1' or rst = '1') then
        out_prototype <= (others => '0');
      end if;
      if (rst = '1') then
        out_valid <= '0';
      end if;
    end if;
  end process p_chain;

  -- pragma translate_off
  p_contracts : process (clk) is
    variable sizes : std_logic_vector(last_dimension'length + last_prototype'length - 1 downto 0);
  begin
    if rising_edge(clk) then
      if (valid_at(1) = '1' and rst = '0') then
        assert std_logic_vector(last_dimension) & std_logic_vector(last_prototype) = sizes
          report "the model's sizes changed during a scan";
      end if;
      if (valid_at(1) /= '1') then
        sizes := std_logic_vector(last_dimension) & std_logic_vector(last_prototype);
      end if;
      if (out_valid = '1' and rst = '0') then
        assert not is_x(out_distance)
          report "a colliding read is used";
      end if;
    end if;
  end process p_contracts;

-- pragma translate_on

end architecture rtl;
