-- SPDX-License-Identifier: Apache-2.0
-- The registers that every core has, below byte address 0x100. nc_shell.rdl is their map.
-- An access is answered in the cycle after `start`.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_shell_regs is
  generic (
    COUNTER_W : positive;
    ID        : word_t;
    SIZES     : positive; -- at most 16
    BUILT     : integer_vector
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    start   : in    std_logic;
    write   : in    std_logic;
    address : in    unsigned(SHELL_ADDR_W - 1 downto 0);
    wdata   : in    word_t;
    done    : out   std_logic;
    error   : out   std_logic;
    rdata   : out   word_t;

    hold          : out   std_logic;
    busy          : in    std_logic;
    refused       : in    std_logic;                                   -- pulse: an access is refused
    result        : in    std_logic;                                   -- pulse: a result starts to leave
    result_errors : in    std_logic_vector(STATUS_ERRORS - 1 downto 0) -- from its status byte
  );
end entity nc_shell_regs;

architecture rtl of nc_shell_regs is

  constant LEGAL : boolean := check_range("SIZES", SIZES, 1, 16);

  constant REG_ID          : natural := 0;
  constant REG_CONTROL     : natural := 1;
  constant REG_STATUS      : natural := 2;
  constant REG_ERRORS      : natural := 3;
  constant REG_RESULTS     : natural := 4;
  constant REG_BAD_RESULTS : natural := 5;
  constant REG_BUSY_CYCLES : natural := 6;
  constant REG_BUILT       : natural := 16;

  signal flags_q       : std_logic_vector(STATUS_ERRORS downto 0);
  signal results_q     : unsigned(COUNTER_W - 1 downto 0);
  signal bad_results_q : unsigned(COUNTER_W - 1 downto 0);
  signal busy_cycles_q : unsigned(COUNTER_W - 1 downto 0);

begin

  p_read : process (clk) is
  begin
    if rising_edge(clk) then
      done <= start and not rst;
      if (start = '1') then
        error <= to_logic(not at_most(address, REG_BUSY_CYCLES));
        rdata <= (others => '0');
        if (address = REG_ID) then
          rdata <= ID;
        elsif (address = REG_CONTROL) then
          rdata(0) <= hold;
        elsif (address = REG_STATUS) then
          rdata(0) <= busy;
        elsif (address = REG_ERRORS) then
          rdata(flags_q'range) <= flags_q;
        elsif (address = REG_RESULTS) then
          rdata <= std_logic_vector(resize(results_q, BUS_W));
        elsif (address = REG_BAD_RESULTS) then
          rdata <= std_logic_vector(resize(bad_results_q, BUS_W));
        elsif (address = REG_BUSY_CYCLES) then
          rdata <= std_logic_vector(resize(busy_cycles_q, BUS_W));
        end if;
        for i in 0 to SIZES - 1 loop
          if (address = REG_BUILT + i) then
            error <= '0';
            rdata <= std_logic_vector(to_unsigned(BUILT(BUILT'low + i), BUS_W));
          end if;
        end loop;
        if (write = '1') then
          error <= to_logic(address /= REG_CONTROL and address /= REG_ERRORS);
        end if;
      end if;
    end if;
  end process p_read;

  p_state : process (clk) is
    variable flags : std_logic_vector(flags_q'range);
  begin
    if rising_edge(clk) then
      flags := flags_q;
      if (start = '1' and write = '1' and address = REG_ERRORS) then
        flags := flags and not wdata(flags'range);
      end if;
      if (start = '1' and write = '1' and address = REG_CONTROL) then
        hold <= wdata(0);
      end if;
      if (result = '1') then
        flags     := flags or ('0' & result_errors);
        results_q <= results_q + 1;
        if (unsigned(result_errors) /= 0) then
          bad_results_q <= bad_results_q + 1;
        end if;
      end if;
      flags(flags'high) := flags(flags'high) or refused;
      flags_q           <= flags;
      if (busy = '1') then
        busy_cycles_q <= busy_cycles_q + 1;
      end if;
      if (rst = '1') then
        hold          <= '0';
        flags_q       <= (others => '0');
        results_q     <= (others => '0');
        bad_results_q <= (others => '0');
        busy_cycles_q <= (others => '0');
      end if;
    end if;
  end process p_state;

end architecture rtl;
