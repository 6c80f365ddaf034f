-- One neuron of a group, round one multiplier. A port's prefix is its stage.
--
--   forward:   sum += weight * value
--   backward:  product = weight * delta
--   update:    weight += stride * value, rounded and saturated

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_lane is
  generic (
    WEIGHT_W   : positive;
    VALUE_FRAC : positive;
    SUM_W      : positive
  );
  port (
    clk : in    std_logic;

    fetched_backward : in    std_logic;
    fetched_update   : in    std_logic;
    fetched_weight   : in    signed(WEIGHT_W - 1 downto 0);
    fetched_value    : in    signed(VALUE_INT + VALUE_FRAC - 1 downto 0);
    fetched_delta    : in    signed(STRIDE_INT + WEIGHT_W - 1 downto 0); -- or the stride

    operands_valid : in    std_logic;

    multiplied_forward : in    std_logic;
    multiplied_update  : in    std_logic;
    multiplied_first   : in    std_logic;
    multiplied_product : out   signed(2 * WEIGHT_W - 1 downto 0); -- of a backward beat

    summed_sum    : out   signed(SUM_W - 1 downto 0);
    summed_weight : out   signed(WEIGHT_W - 1 downto 0)
  );
end entity nc_mlp_lane;

architecture rtl of nc_mlp_lane is

  constant RIGHT_W      : positive := maximum(WEIGHT_W, fetched_value'length);
  constant FORWARD_W    : positive := WEIGHT_W + fetched_value'length;
  constant UPDATE_W     : positive := fetched_delta'length + fetched_value'length;
  constant UPDATE_SHIFT : positive := STRIDE_EXTRA + VALUE_FRAC;

  signal left_q              : signed(fetched_delta'range);
  signal right_q             : signed(RIGHT_W - 1 downto 0);
  signal product_q           : signed(left_q'length + RIGHT_W - 1 downto 0);
  signal operands_weight_q   : signed(WEIGHT_W - 1 downto 0);
  signal multiplied_weight_q : signed(WEIGHT_W - 1 downto 0);
  signal moved_q             : signed(UPDATE_W - UPDATE_SHIFT downto 0);

begin

  p_lane : process (clk) is
    variable so_far : signed(summed_sum'range);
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

      if (multiplied_forward = '1') then
        so_far     := (others => '0') when multiplied_first = '1' else summed_sum;
        summed_sum <= so_far + product_q(FORWARD_W - 1 downto 0);
      end if;
      if (multiplied_update = '1') then
        moved_q <= round_shift(product_q(UPDATE_W - 1 downto 0), UPDATE_SHIFT) + multiplied_weight_q;
      end if;
    end if;
  end process p_lane;

  multiplied_product <= product_q(multiplied_product'range);
  summed_weight      <= saturate(moved_q, WEIGHT_W);

end architecture rtl;
