-- SPDX-License-Identifier: Apache-2.0
-- Width converter for framed streams, from IN_BYTES to OUT_BYTES a beat, lowest byte first.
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

  -- Data moves in chunks, the largest size that divides both beats. Equal beats need no shifter.
  constant CHUNK_BYTES : positive := gcd(IN_BYTES, OUT_BYTES);
  constant CHUNK_W     : positive := 8 * CHUNK_BYTES;
  constant IN_CHUNKS   : positive := IN_BYTES / CHUNK_BYTES;
  constant OUT_CHUNKS  : positive := OUT_BYTES / CHUNK_BYTES;
  constant CHUNKS      : positive := IN_CHUNKS + OUT_CHUNKS - 1;

  signal buffer_q : std_logic_vector(CHUNKS * CHUNK_W - 1 downto 0); -- zero above the level
  signal level_q  : unsigned(count_w(CHUNKS + 1) - 1 downto 0);
  signal ending_q : std_logic;                                       -- the buffer holds the end of a frame

  signal pop       : std_logic;
  signal ended     : std_logic;
  signal remaining : unsigned(level_q'range);

begin

  out_valid <= ending_q or to_logic(level_q >= OUT_CHUNKS);
  out_last  <= ending_q and to_logic(level_q <= OUT_CHUNKS);
  out_data  <= buffer_q(out_data'range);

  pop       <= out_valid and out_ready;
  ended     <= pop and out_last;
  remaining <= (others => '0') when ended = '1' else
               level_q - OUT_CHUNKS when pop = '1' else
               level_q;

  in_ready <= ended when ending_q = '1' else
              to_logic(remaining < OUT_CHUNKS);

  p_buffer : process (clk) is
  begin
    if rising_edge(clk) then
      level_q <= remaining;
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
        for offset in 0 to OUT_CHUNKS - 1 loop
          if (OUT_CHUNKS = 1 or remaining = offset) then
            buffer_q(offset * CHUNK_W + in_data'high downto offset * CHUNK_W) <= in_data;
          end if;
        end loop;
        level_q  <= remaining + IN_CHUNKS;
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
