-- SPDX-License-Identifier: Apache-2.0
-- The prototypes, interleaved over one RAM per lane. A scan reads one feature of LANES prototypes
-- at once, with latency 2. Updates and the bus access single features through the entry port.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_lvq_pkg.all;

entity nc_lvq_prototypes is
  generic (
    DIMENSIONS : positive;
    PROTOTYPES : positive;
    WIDTH      : positive;
    LANES      : positive;
    ADDRESS_W  : positive;
    INIT       : string -- see init_words
  );
  port (
    clk : in    std_logic;

    scan_address  : in    unsigned(ADDRESS_W - 1 downto 0);
    scan_features : out   std_logic_vector(LANES * WIDTH - 1 downto 0); -- lane 0 is the lowest

    -- entry_prototype comes a cycle before the rest, and stays. A read then has latency 4.
    entry_select          : in    std_logic;
    entry_prototype       : in    unsigned(index_w(PROTOTYPES) - 1 downto 0);
    entry_read_dimension  : in    unsigned(index_w(DIMENSIONS) - 1 downto 0);
    entry_rdata           : out   std_logic_vector(WIDTH - 1 downto 0);
    entry_write           : in    std_logic;
    entry_write_dimension : in    unsigned(index_w(DIMENSIONS) - 1 downto 0);
    entry_wdata           : in    std_logic_vector(WIDTH - 1 downto 0)
  );
end entity nc_lvq_prototypes;

architecture rtl of nc_lvq_prototypes is

  constant TABLE : integer_vector := init_words(INIT, "prototypes", PROTOTYPES * DIMENSIONS, WIDTH);

  signal entry_lane      : unsigned(index_w(LANES) - 1 downto 0);
  signal entry_start     : unsigned(ADDRESS_W - 1 downto 0);
  signal entry_address_q : unsigned(ADDRESS_W - 1 downto 0);
  signal read_address    : unsigned(ADDRESS_W - 1 downto 0);
  signal features        : std_logic_vector(scan_features'range);
  signal write_q         : std_logic_vector(LANES - 1 downto 0);
  signal write_address_q : unsigned(ADDRESS_W - 1 downto 0);
  signal write_data_q    : std_logic_vector(WIDTH - 1 downto 0);

begin

  u_bank_map : entity work.nc_bank_map
    generic map (
      COUNT     => PROTOTYPES,
      STRIDE    => DIMENSIONS,
      BANKS     => LANES,
      ADDRESS_W => ADDRESS_W
    )
    port map (
      clk     => clk,
      index   => entry_prototype,
      bank    => entry_lane,
      address => entry_start
    );

  read_address <= entry_address_q when entry_select = '1' else
                  scan_address;

  g_lane : for lane in 0 to LANES - 1 generate

    u_ram : entity work.nc_ram_array
      generic map (
        WIDTH    => WIDTH,
        CONTENTS => lane_words(TABLE, DIMENSIONS, LANES, lane)
      )
      port map (
        clk           => clk,
        write         => write_q(lane),
        write_address => write_address_q,
        write_data    => write_data_q,
        read          => '1',
        read_address  => read_address,
        read_data     => features((lane + 1) * WIDTH - 1 downto lane * WIDTH)
      );

  end generate g_lane;

  p_entries : process (clk) is
  begin
    if rising_edge(clk) then
      scan_features   <= features;
      entry_address_q <= entry_start + entry_read_dimension;
      write_address_q <= entry_start + entry_write_dimension;
      write_data_q    <= entry_wdata;
      for lane in 0 to LANES - 1 loop
        write_q(lane) <= entry_write and to_logic(entry_lane = lane);
        if (entry_lane = lane) then
          entry_rdata <= scan_features((lane + 1) * WIDTH - 1 downto lane * WIDTH);
        end if;
      end loop;
    end if;
  end process p_entries;

end architecture rtl;
