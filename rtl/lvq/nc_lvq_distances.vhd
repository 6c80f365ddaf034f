-- Scans the prototypes, LANES at a time and a dimension a cycle, and gives the Manhattan distance
-- of each, in order. The distances of one group leave while the next group is scanned, so a group
-- takes the larger of its dimensions and LANES in cycles.
--
--   scan -> (RAM) -> feature -> difference -> sum -> chain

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

    scan    : in    std_logic; -- a sample is there
    may_end : in    std_logic; -- low: wait before its last feature
    scanned : out   std_logic; -- that one is read in this cycle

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

  -- The stages, by their distance from the scan.
  constant DIFFERENCE : positive := 3;
  constant SUM        : positive := DIFFERENCE + 1;

  type distances_t is array (0 to LANES - 1) of unsigned(out_distance'range);

  signal start_q     : unsigned(address'range);                            -- of the group
  signal reach_q     : unsigned(count_w(PROTOTYPES + LANES) - 1 downto 0); -- its last prototype
  signal draining_q  : unsigned(index_w(LANES) - 1 downto 0);              -- cycles until another may end
  signal at_end      : std_logic;
  signal final_group : std_logic;
  signal step        : std_logic;

  signal valid_at : std_logic_vector(DIFFERENCE downto 1);
  signal first_at : std_logic_vector(DIFFERENCE downto 1);
  signal end_at   : std_logic_vector(SUM downto 1);

  signal sums         : distances_t;
  signal chain_q      : distances_t;
  signal chain_left_q : unsigned(index_w(LANES) - 1 downto 0);

begin

  at_end      <= to_logic(dimension = last_dimension);
  final_group <= to_logic(reach_q >= last_prototype);
  step        <= scan and (not at_end or (to_logic(draining_q = 0) and (may_end or not final_group)));
  scanned     <= step and at_end and final_group;

  p_scan : process (clk) is
  begin
    if rising_edge(clk) then
      valid_at <= valid_at(DIFFERENCE - 1 downto 1) & step;
      first_at <= first_at(DIFFERENCE - 1 downto 1) & to_logic(dimension = 0);
      end_at   <= end_at(SUM - 1 downto 1) & (step and at_end);
      if (draining_q /= 0) then
        draining_q <= draining_q - 1;
      end if;
      if (step = '1' and at_end = '1') then
        dimension  <= (others => '0');
        address    <= start_q + DIMENSIONS mod 2 ** ADDRESS_W;
        start_q    <= start_q + DIMENSIONS mod 2 ** ADDRESS_W;
        reach_q    <= reach_q + LANES;
        draining_q <= to_unsigned(LANES - 1, draining_q'length);
      elsif (step = '1') then
        dimension <= dimension + 1;
        address   <= address + 1;
      end if;
      if (scanned = '1' or rst = '1') then
        dimension <= (others => '0');
        address   <= (others => '0');
        start_q   <= (others => '0');
        reach_q   <= to_unsigned(LANES - 1, reach_q'length);
      end if;
      if (rst = '1') then
        end_at     <= (others => '0');
        draining_q <= (others => '0');
      end if;
    end if;
  end process p_scan;

  g_lane : for lane in 0 to LANES - 1 generate
    signal difference_q : signed(WIDTH downto 0);
    signal sum_q        : unsigned(out_distance'range);
  begin

    p_lane : process (clk) is
      variable negative : unsigned(0 downto 0);
      variable flipped  : unsigned(WIDTH - 1 downto 0);
      variable so_far   : unsigned(sum_q'range);
    begin
      if rising_edge(clk) then
        difference_q <= resize(sample_feature, WIDTH + 1) -
                        signed(features((lane + 1) * WIDTH - 1 downto lane * WIDTH));
        if (valid_at(DIFFERENCE) = '1') then
          -- The size of a negative number is its flipped bits and one, which is the adder's carry.
          negative := unsigned(difference_q(WIDTH downto WIDTH));
          flipped  := unsigned(difference_q(flipped'range)) xor (flipped'range => negative(0));
          so_far   := (others => '0') when first_at(DIFFERENCE) = '1' else sum_q;
          sum_q    <= so_far + flipped + negative;
        end if;
      end if;
    end process p_lane;

    sums(lane) <= sum_q;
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
        out_prototype <= out_prototype + 1;
        out_valid     <= not out_last and to_logic(chain_left_q /= 0);
      end if;
      if (end_at(SUM) = '1') then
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

end architecture rtl;
