-- The prototypes, dealt out to a RAM for each lane. A scan reads one feature of LANES prototypes
-- at once, with latency 2. The teacher and the bus reach single features, as cells.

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

    -- cell_prototype comes a cycle before the rest, and stays. A read then has latency 4.
    cell_select          : in    std_logic;
    cell_prototype       : in    unsigned(index_w(PROTOTYPES) - 1 downto 0);
    cell_read_dimension  : in    unsigned(index_w(DIMENSIONS) - 1 downto 0);
    cell_rdata           : out   std_logic_vector(WIDTH - 1 downto 0);
    cell_write           : in    std_logic;
    cell_write_dimension : in    unsigned(index_w(DIMENSIONS) - 1 downto 0);
    cell_wdata           : in    std_logic_vector(WIDTH - 1 downto 0)
  );
end entity nc_lvq_prototypes;

architecture rtl of nc_lvq_prototypes is

  constant TABLE : integer_vector := init_words(INIT, "prototypes", PROTOTYPES * DIMENSIONS, WIDTH);

  signal cell_lane       : unsigned(index_w(LANES) - 1 downto 0);
  signal cell_start      : unsigned(ADDRESS_W - 1 downto 0);
  signal cell_address_q  : unsigned(ADDRESS_W - 1 downto 0);
  signal read_address    : unsigned(ADDRESS_W - 1 downto 0);
  signal features        : std_logic_vector(scan_features'range);
  signal write_q         : std_logic_vector(LANES - 1 downto 0);
  signal write_address_q : unsigned(ADDRESS_W - 1 downto 0);
  signal write_data_q    : std_logic_vector(WIDTH - 1 downto 0);

begin

  u_finder : entity work.nc_row_finder
    generic map (
      ROWS    => PROTOTYPES,
      COLUMNS => DIMENSIONS,
      LANES   => LANES,
      START_W => ADDRESS_W
    )
    port map (
      clk   => clk,
      row   => cell_prototype,
      lane  => cell_lane,
      start => cell_start
    );

  read_address <= cell_address_q when cell_select = '1' else
                  scan_address;

  g_lane : for lane in 0 to LANES - 1 generate

    u_ram : entity work.nc_ram
      generic map (
        WIDTH    => WIDTH,
        CONTENTS => lane_words(TABLE, DIMENSIONS, LANES, lane)
      )
      port map (
        clk           => clk,
        write         => write_q(lane),
        write_address => write_address_q,
        write_data    => write_data_q,
        read_address  => read_address,
        read_data     => features((lane + 1) * WIDTH - 1 downto lane * WIDTH)
      );

  end generate g_lane;

  p_cells : process (clk) is
  begin
    if rising_edge(clk) then
      scan_features   <= features;
      cell_address_q  <= cell_start + cell_read_dimension;
      write_address_q <= cell_start + cell_write_dimension;
      write_data_q    <= cell_wdata;
      for lane in 0 to LANES - 1 loop
        write_q(lane) <= cell_write and to_logic(cell_lane = lane);
        if (cell_lane = lane) then
          cell_rdata <= scan_features((lane + 1) * WIDTH - 1 downto lane * WIDTH);
        end if;
      end loop;
    end if;
  end process p_cells;

end architecture rtl;
