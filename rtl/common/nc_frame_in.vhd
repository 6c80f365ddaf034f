-- SPDX-License-Identifier: Apache-2.0
-- Converts each frame of beats to the engine's word width, and checks its length.
-- Latency 2; the narrower side moves every cycle.
--
-- A frame is good if it has the fewest beats that hold `length` words. A short one ends early,
-- and a long one is cut off; the last word comes only when the frame has ended, with its status.
-- With LENGTHS = 2, `length` holds two: the upper is that of a frame whose first word is even.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_frame_in is
  generic (
    BEAT_BYTES : positive;
    WORD_BYTES : positive; -- a power of two needs no divider
    MAX_LENGTH : positive;
    LENGTHS    : positive := 1
  );
  port (
    clk        : in    std_logic;
    rst        : in    std_logic;
    length     : in    unsigned(LENGTHS * count_w(MAX_LENGTH) - 1 downto 0); -- 1 or more; stable during a frame
    in_valid   : in    std_logic;
    in_ready   : out   std_logic;
    in_data    : in    std_logic_vector(8 * BEAT_BYTES - 1 downto 0);
    in_last    : in    std_logic;
    out_valid  : out   std_logic;
    out_ready  : in    std_logic;
    out_data   : out   std_logic_vector(8 * WORD_BYTES - 1 downto 0);
    out_last   : out   std_logic;
    out_status : out   status_t                                              -- valid with out_last
  );
end entity nc_frame_in;

architecture rtl of nc_frame_in is

  constant LEGAL : boolean := check_range("LENGTHS", LENGTHS, 1, 2);

  constant LENGTH_W : positive := count_w(MAX_LENGTH);
  constant BYTES_W  : positive := count_w(MAX_LENGTH * WORD_BYTES + BEAT_BYTES);

  signal bytes_q   : unsigned(BYTES_W - 1 downto 0); -- bytes of the frame, including the current beat
  signal overrun_q : std_logic;
  signal status_q  : status_t;                       -- status of the frame that ends in the gearbox
  signal complete  : boolean;

  signal word_valid : std_logic;
  signal word_ready : std_logic;
  signal word       : std_logic_vector(out_data'range);
  signal word_last  : std_logic;
  signal number_q   : unsigned(LENGTH_W - 1 downto 0); -- counts words from 1, and stops at length
  signal surplus_q  : std_logic;
  signal final_word : std_logic;

begin

  g_lengths : if LENGTHS = 1 generate
    complete   <= bytes_q / WORD_BYTES >= length;
    final_word <= to_logic(number_q = length);
  else generate
    signal first_q  : std_logic;                -- the current beat starts its frame
    signal chosen   : unsigned(number_q'range); -- the length of the current beat's frame
    signal chosen_q : unsigned(number_q'range); -- and of the frame in the gearbox
  begin
    chosen     <= chosen_q when first_q = '0' else
                  length(LENGTH_W - 1 downto 0) when in_data(0) = '1' else
                  length(length'high downto LENGTH_W);
    complete   <= bytes_q / WORD_BYTES >= chosen;
    final_word <= to_logic(number_q = chosen_q);

    p_choose : process (clk) is
    begin
      if rising_edge(clk) then
        if (in_valid = '1' and in_ready = '1') then
          first_q  <= in_last;
          chosen_q <= chosen;
        end if;
        if (rst = '1') then
          first_q <= '1';
        end if;
      end if;
    end process p_choose;

  end generate g_lengths;

  -- Was the frame's last beat the one that completes it?
  p_beats : process (clk) is
  begin
    if rising_edge(clk) then
      if (in_valid = '1' and in_ready = '1') then
        if (in_last = '1') then
          status_q  <= STATUS_LONG when overrun_q = '1' else
                       STATUS_GOOD when complete else
                       STATUS_SHORT;
          bytes_q   <= to_unsigned(BEAT_BYTES, BYTES_W);
          overrun_q <= '0';
        else
          bytes_q <= bytes_q + BEAT_BYTES; -- it wraps only after an overrun
          if (complete) then
            overrun_q <= '1';
          end if;
        end if;
      end if;
      if (rst = '1') then
        bytes_q   <= to_unsigned(BEAT_BYTES, BYTES_W);
        overrun_q <= '0';
      end if;
    end if;
  end process p_beats;

  u_gearbox : entity work.nc_gearbox
    generic map (
      IN_BYTES  => BEAT_BYTES,
      OUT_BYTES => WORD_BYTES
    )
    port map (
      clk       => clk,
      rst       => rst,
      in_valid  => in_valid,
      in_ready  => in_ready,
      in_data   => in_data,
      in_last   => in_last,
      out_valid => word_valid,
      out_ready => word_ready,
      out_data  => word,
      out_last  => word_last
    );

  word_ready <= out_ready or not out_valid;

  -- The final word waits in out_data while padding and surplus are dropped.
  p_words : process (clk) is
  begin
    if rising_edge(clk) then
      if (word_ready = '1') then
        out_valid <= word_valid and (word_last or not final_word);
      end if;
      if (word_ready = '1' and word_valid = '1') then
        if (surplus_q = '0') then
          out_data <= word;
        end if;
        out_last   <= word_last;
        out_status <= status_q;
        surplus_q  <= final_word and not word_last;
        if (word_last = '1') then
          number_q <= to_unsigned(1, number_q'length);
        elsif (final_word = '0') then
          number_q <= number_q + 1;
        end if;
      end if;
      if (rst = '1') then
        out_valid <= '0';
        number_q  <= to_unsigned(1, number_q'length);
        surplus_q <= '0';
      end if;
    end if;
  end process p_words;

  -- pragma translate_off
  p_contracts : process (clk) is
    variable previous : std_logic_vector(length'range);
  begin
    if rising_edge(clk) then
      if (std_logic_vector(length) /= previous) then
        assert rst /= '0' or not (word_valid = '1' or overrun_q = '1' or bytes_q > BEAT_BYTES)
          report "the length changed while a frame is inside";
        previous := std_logic_vector(length);
      end if;
      if (word_valid = '1' and rst = '0') then
        assert (or length(LENGTH_W - 1 downto 0)) /= '0' and
               (or length(length'high downto length'length - LENGTH_W)) /= '0'
          report "the length is zero";
      end if;
    end if;
  end process p_contracts;

-- pragma translate_on

end architecture rtl;
