-- Recuts the frames of a stream from beats of IN_BYTES to beats of OUT_BYTES, lowest byte first.
-- Zeros fill a frame's last beat. Latency 1; the narrower side moves a beat a cycle.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_gearbox is
  generic (
    IN_BYTES  : positive;
    OUT_BYTES : positive
  );
  port (
    clk       : in    std_logic;
    rst       : in    std_logic;
    in_valid  : in    std_logic;
    in_ready  : out   std_logic;
    in_data   : in    std_logic_vector(8 * IN_BYTES - 1 downto 0);
    in_last   : in    std_logic;
    out_valid : out   std_logic;
    out_ready : in    std_logic;
    out_data  : out   std_logic_vector(8 * OUT_BYTES - 1 downto 0);
    out_last  : out   std_logic
  );
end entity nc_gearbox;

architecture rtl of nc_gearbox is

  -- Data moves in cells, the largest size that divides both beats. Equal beats need no shifter.
  constant CELL_BYTES : positive := gcd(IN_BYTES, OUT_BYTES);
  constant CELL_W     : positive := 8 * CELL_BYTES;
  constant IN_CELLS   : positive := IN_BYTES / CELL_BYTES;
  constant OUT_CELLS  : positive := OUT_BYTES / CELL_BYTES;
  constant CELLS      : positive := IN_CELLS + OUT_CELLS - 1;

  signal buffer_q : std_logic_vector(CELLS * CELL_W - 1 downto 0); -- zero above the level
  signal level_q  : unsigned(count_w(CELLS + 1) - 1 downto 0);
  signal ending_q : std_logic;                                     -- the buffer holds the end of a frame

  signal pop   : std_logic;
  signal ended : std_logic;
  signal left  : unsigned(level_q'range);

begin

  out_valid <= ending_q or to_logic(level_q >= OUT_CELLS);
  out_last  <= ending_q and to_logic(level_q <= OUT_CELLS);
  out_data  <= buffer_q(out_data'range);

  pop   <= out_valid and out_ready;
  ended <= pop and out_last;
  left  <= (others => '0') when ended = '1' else
           level_q - OUT_CELLS when pop = '1' else
           level_q;

  in_ready <= ended when ending_q = '1' else
              to_logic(left < OUT_CELLS);

  p_buffer : process (clk) is
  begin
    if rising_edge(clk) then
      level_q <= left;
      if (pop = '1') then
        buffer_q <= (others => '0');
        for i in 0 to buffer_q'high - out_data'length loop
          buffer_q(i) <= buffer_q(i + out_data'length);
        end loop;
      end if;
      if (ended = '1') then
        ending_q <= '0';
      end if;
      if (in_valid = '1' and in_ready = '1') then
        for place in 0 to OUT_CELLS - 1 loop
          if (OUT_CELLS = 1 or left = place) then
            buffer_q(place * CELL_W + in_data'high downto place * CELL_W) <= in_data;
          end if;
        end loop;
        level_q  <= left + IN_CELLS;
        ending_q <= in_last;
      end if;
      if (rst = '1') then
        buffer_q <= (others => '0');
        level_q  <= (others => '0');
        ending_q <= '0';
      end if;
    end if;
  end process p_buffer;

end architecture rtl;
