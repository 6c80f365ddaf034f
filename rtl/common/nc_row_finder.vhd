-- Where a table's row lies when its rows are dealt out to LANES RAMs: in lane row mod LANES, from
-- address BASE + (row / LANES) * COLUMNS. It looks both up, so it needs no divider and no
-- multiplier. Latency 1.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_row_finder is
  generic (
    ROWS    : positive;
    COLUMNS : positive;
    LANES   : positive;
    BASE    : natural := 0;
    START_W : positive
  );
  port (
    clk   : in    std_logic;
    row   : in    unsigned(index_w(ROWS) - 1 downto 0);
    lane  : out   unsigned(index_w(LANES) - 1 downto 0);
    start : out   unsigned(START_W - 1 downto 0)
  );
end entity nc_row_finder;

architecture rtl of nc_row_finder is

  subtype place_t is unsigned(lane'length + START_W - 1 downto 0);

  type places_t is array (2 ** row'length - 1 downto 0) of place_t;

  function all_places return places_t is
    variable table : places_t := (others => (others => '0'));
  begin
    for i in 0 to ROWS - 1 loop
      table(i) := to_unsigned(i mod LANES, index_w(LANES)) & to_unsigned(BASE + i / LANES * COLUMNS, START_W);
    end loop;
    return table;
  end function all_places;

  constant PLACES : places_t := all_places;

  signal place_q : place_t;

begin

  p_look_up : process (clk) is
  begin
    if rising_edge(clk) then
      place_q <= PLACES(to_integer(row));
    end if;
  end process p_look_up;

  lane  <= place_q(place_q'high downto START_W);
  start <= place_q(start'range);

end architecture rtl;
