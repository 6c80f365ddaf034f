-- SPDX-License-Identifier: Apache-2.0
-- Updates the prototypes for one training sample x, after its search. With k the step:
--
--   LVQ1:    the winner w moves by (x - w) / 2^k, towards x if its class is right and else away.
--   margin:  if d_wrong < d_right + d_right / 4, the nearest prototype of the right class moves
--            towards x by 2^k in each feature, and the nearest of any other class away.
--
-- A move takes a cycle for each dimension, and 12 more.
--
--   read -> (RAMs) -> entry -> difference -> scaled -> delta -> moved -> write

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_lvq_pkg.all;

entity nc_lvq_update is
  generic (
    DIMENSIONS : positive;
    PROTOTYPES : positive;
    WIDTH      : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    last_dimension : in    unsigned(index_w(DIMENSIONS) - 1 downto 0);
    margin         : in    std_logic;
    step           : in    unsigned(STEP_W - 1 downto 0);

    -- Each prototype of a search.
    in_valid     : in    std_logic;
    in_first     : in    std_logic;
    in_right     : in    std_logic; -- its class is the sample's
    in_prototype : in    unsigned(index_w(PROTOTYPES) - 1 downto 0);
    in_distance  : in    unsigned(distance_w(WIDTH, DIMENSIONS) - 1 downto 0);

    start  : in    std_logic;            -- a cycle after the last of them
    winner : in    unsigned(index_w(PROTOTYPES) - 1 downto 0);
    done   : out   std_logic;
    moved  : out   unsigned(1 downto 0); -- prototypes, with done

    -- The entry port of nc_lvq_prototypes. The sample is read at read_dimension too.
    prototype       : out   unsigned(index_w(PROTOTYPES) - 1 downto 0);
    read_dimension  : out   unsigned(index_w(DIMENSIONS) - 1 downto 0);
    sample_feature  : in    signed(WIDTH - 1 downto 0); -- two cycles later
    entry_feature   : in    signed(WIDTH - 1 downto 0); -- four cycles later
    write           : out   std_logic;
    write_dimension : out   unsigned(index_w(DIMENSIONS) - 1 downto 0);
    write_data      : out   signed(WIDTH - 1 downto 0)
  );
end entity nc_lvq_update;

architecture rtl of nc_lvq_update is

  -- Pipeline stages, in cycles after the read.
  constant ENTRY_AT   : positive := 4;
  constant DIFFERENCE : positive := ENTRY_AT + 1;
  constant SCALED     : positive := DIFFERENCE + 1;
  constant DELTA      : positive := SCALED + 1;
  constant WRITING    : positive := DELTA + 2;

  constant DELTA_W : positive := 2 ** STEP_W + 1;

  type state_t is (idle, decide, find, read, drain);

  type entries_t is array (SCALED downto DIFFERENCE) of signed(WIDTH - 1 downto 0);

  signal state_q   : state_t;
  signal towards_q : std_logic;
  signal valid_at  : std_logic_vector(WRITING downto 1);

  signal in_wrong        : std_logic;
  signal right_found     : std_logic;
  signal right_distance  : unsigned(in_distance'range);
  signal right_prototype : unsigned(in_prototype'range);
  signal wrong_found     : std_logic;
  signal wrong_distance  : unsigned(in_distance'range);
  signal wrong_prototype : unsigned(in_prototype'range);
  signal limit_q         : unsigned(in_distance'length downto 0);

  signal feature_q     : signed(WIDTH - 1 downto 0);
  signal aligned_q     : signed(WIDTH - 1 downto 0);
  signal difference_q  : signed(WIDTH downto 0);
  signal entries_at    : entries_t;
  signal rise_q        : signed(DELTA_W - 1 downto 0); -- 2^k
  signal fall_q        : signed(DELTA_W - 1 downto 0); -- -2^k
  signal scaled_q      : signed(DELTA_W downto 0);     -- in half LSBs
  signal delta_q       : signed(DELTA_W downto 0);     -- in half LSBs
  signal delta_entry_q : signed(DELTA_W + 1 downto 0); -- in half LSBs
  signal moved_q       : signed(DELTA_W + 1 downto 0); -- in half LSBs

begin

  in_wrong <= not in_right;

  u_right : entity work.nc_lvq_nearest
    generic map (
      DISTANCE_W => in_distance'length,
      TAG_W      => in_prototype'length
    )
    port map (
      clk         => clk,
      in_valid    => in_valid,
      in_first    => in_first,
      in_eligible => in_right,
      in_distance => in_distance,
      in_tag      => in_prototype,
      found       => right_found,
      distance    => right_distance,
      tag         => right_prototype
    );

  u_wrong : entity work.nc_lvq_nearest
    generic map (
      DISTANCE_W => in_distance'length,
      TAG_W      => in_prototype'length
    )
    port map (
      clk         => clk,
      in_valid    => in_valid,
      in_first    => in_first,
      in_eligible => in_wrong,
      in_distance => in_distance,
      in_tag      => in_prototype,
      found       => wrong_found,
      distance    => wrong_distance,
      tag         => wrong_prototype
    );

  p_control : process (clk) is
  begin
    if rising_edge(clk) then
      done     <= '0';
      valid_at <= valid_at(WRITING - 1 downto 1) & to_logic(state_q = read);
      if (write = '1') then
        write_dimension <= write_dimension + 1;
      end if;

      if (state_q = idle) then
        limit_q <= ('0' & right_distance) + shift_right(right_distance, 2);
        if (start = '1') then
          moved   <= (others => '0');
          state_q <= decide;
        end if;
      elsif (state_q = decide) then
        prototype <= right_prototype when margin = '1' else winner;
        towards_q <= margin or (right_found and to_logic(right_prototype = winner));
        if (margin = '0' or (right_found = '1' and wrong_found = '1' and wrong_distance < limit_q)) then
          state_q <= find;
        else
          done    <= '1';
          state_q <= idle;
        end if;
      elsif (state_q = find) then
        read_dimension  <= (others => '0');
        write_dimension <= (others => '0');
        moved           <= moved + 1;
        state_q         <= read;
      elsif (state_q = read) then
        read_dimension <= read_dimension + 1;
        if (read_dimension = last_dimension) then
          state_q <= drain;
        end if;
      elsif (state_q = drain) then
        if (unsigned(valid_at) = 0 and margin = '1' and towards_q = '1') then
          prototype <= wrong_prototype;
          towards_q <= '0';
          state_q   <= find;
        elsif (unsigned(valid_at) = 0) then
          done    <= '1';
          state_q <= idle;
        end if;
      end if;

      if (rst = '1') then
        state_q  <= idle;
        done     <= '0';
        valid_at <= (others => '0');
      end if;
    end if;
  end process p_control;

  write <= valid_at(WRITING);

  p_move : process (clk) is
  begin
    if rising_edge(clk) then
      if (state_q /= idle) then
        feature_q <= sample_feature;
        aligned_q <= feature_q;

        difference_q <= resize(aligned_q, WIDTH + 1) - entry_feature;
        entries_at   <= entries_at(DIFFERENCE) & entry_feature;

        rise_q <= shift_left(to_signed(1, DELTA_W), to_integer(step));
        fall_q <= shift_left(to_signed(-1, DELTA_W), to_integer(step));
        if (margin = '0') then
          scaled_q <= resize(shift_to_halves(difference_q, step), scaled_q'length);
        elsif (unsigned(difference_q) = 0) then
          scaled_q <= (others => '0');
        else
          scaled_q <= fall_q & '0' when difference_q(WIDTH) = '1' else rise_q & '0';
        end if;

        -- `not x` is -x - 1: the extra half LSB makes truncation round to nearest.
        delta_q       <= not scaled_q when towards_q = '1' else scaled_q;
        delta_entry_q <= resize(entries_at(SCALED) & '0', delta_entry_q'length);

        moved_q <= delta_entry_q - delta_q;

        write_data <= saturate(moved_q(moved_q'high downto 1), WIDTH);
      end if;
    end if;
  end process p_move;

end architecture rtl;
