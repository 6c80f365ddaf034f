-- SPDX-License-Identifier: Apache-2.0
-- One neuron of a group, built on one multiplier. It takes an op a cycle. A port's prefix is its stage.
--
--   forward:   term = the sum of weight * value, over the columns
--   backward:  term = weight * delta
--   update:    weight += stride * value, rounded and saturated
--
-- An output is zero unless it is asked for. That takes only its register's reset, and lets the
-- outputs of all lanes be merged without a multiplexer.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_lane is
  generic (
    WEIGHT_W   : positive;
    VALUE_FRAC : positive;
    TERM_W     : positive
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    fetched_backward : in    std_logic;
    fetched_update   : in    std_logic;
    fetched_weight   : in    signed(WEIGHT_W - 1 downto 0);
    fetched_value    : in    signed(VALUE_INT + VALUE_FRAC - 1 downto 0);
    fetched_delta    : in    signed(STRIDE_INT + WEIGHT_W - 1 downto 0); -- or the stride

    operands_valid : in    std_logic;

    multiplied_add    : in    std_logic;
    multiplied_close  : in    std_logic; -- with add: this product completes a term
    multiplied_update : in    std_logic;

    summed_weight : out   signed(WEIGHT_W - 1 downto 0);
    summed_pick   : in    std_logic; -- in this stage or later, until the next term is closed

    offered_term : out   signed(TERM_W - 1 downto 0)
  );
end entity nc_mlp_lane;

architecture rtl of nc_mlp_lane is

  constant RIGHT_W      : positive := maximum(WEIGHT_W, fetched_value'length);
  constant WEIGHED_W    : positive := WEIGHT_W + RIGHT_W;
  constant UPDATE_W     : positive := fetched_delta'length + fetched_value'length;
  constant UPDATE_SHIFT : positive := STRIDE_EXTRA + VALUE_FRAC;

  signal left_q              : signed(fetched_delta'range);
  signal right_q             : signed(RIGHT_W - 1 downto 0);
  signal product_q           : signed(left_q'length + RIGHT_W - 1 downto 0);
  signal operands_weight_q   : signed(WEIGHT_W - 1 downto 0);
  signal multiplied_weight_q : signed(WEIGHT_W - 1 downto 0);
  signal sum_q               : signed(offered_term'range);
  signal term_q              : signed(offered_term'range);
  signal moved_q             : signed(UPDATE_W - UPDATE_SHIFT downto 0); -- in half LSBs of a weight

begin

  p_lane : process (clk) is
    variable sum : signed(sum_q'range);
  begin
    if rising_edge(clk) then
      left_q            <= fetched_delta when fetched_update = '1' else resize(fetched_weight, left_q'length);
      right_q           <= resize(fetched_delta(WEIGHT_W - 1 downto 0), RIGHT_W) when fetched_backward = '1' else
                           resize(fetched_value, RIGHT_W);
      operands_weight_q <= fetched_weight;

      if (operands_valid = '1') then
        product_q           <= left_q * right_q;
        multiplied_weight_q <= operands_weight_q;
      end if;

      if (multiplied_add = '1') then
        sum   := sum_q + product_q(WEIGHED_W - 1 downto 0);
        sum_q <= sum;
        -- pragma translate_off
        if (sum_q(sum_q'high) = product_q(WEIGHED_W - 1) and rst = '0') then
          assert (sum(sum'high) xor sum_q(sum_q'high)) /= '1'
            report "the sum wraps";
        end if;
        -- pragma translate_on
        if (multiplied_close = '1') then
          term_q <= sum;
        end if;
      end if;
      if (multiplied_close = '1' or rst = '1') then
        sum_q <= (others => '0');
      end if;
      offered_term <= term_q when summed_pick = '1' else (others => '0');

      -- The 1 below the weight is the half LSB that rounds.
      moved_q <= product_q(UPDATE_W - 1 downto UPDATE_SHIFT - 1) + (multiplied_weight_q & '1')
                 when multiplied_update = '1' else (others => '0');
    end if;
  end process p_lane;

  summed_weight <= saturate(moved_q(moved_q'high downto 1), WEIGHT_W);

end architecture rtl;
