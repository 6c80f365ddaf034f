-- SPDX-License-Identifier: Apache-2.0
-- AXI4-Lite slave. It takes one access at a time, reads and writes in turn if both wait, and hands
-- it on as a pulse of `start`. Every AXI output is a register.
--
-- Only whole words are written: a write with a strobe low gets SLVERR and is not passed on.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

entity nc_axil_slave is
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    s_axil_awaddr  : in    std_logic_vector(ADDR_W - 1 downto 0);
    s_axil_awvalid : in    std_logic;
    s_axil_awready : out   std_logic;
    s_axil_wdata   : in    std_logic_vector(BUS_W - 1 downto 0);
    s_axil_wstrb   : in    std_logic_vector(BUS_W / 8 - 1 downto 0);
    s_axil_wvalid  : in    std_logic;
    s_axil_wready  : out   std_logic;
    s_axil_bresp   : out   std_logic_vector(1 downto 0);
    s_axil_bvalid  : out   std_logic;
    s_axil_bready  : in    std_logic;
    s_axil_araddr  : in    std_logic_vector(ADDR_W - 1 downto 0);
    s_axil_arvalid : in    std_logic;
    s_axil_arready : out   std_logic;
    s_axil_rdata   : out   std_logic_vector(BUS_W - 1 downto 0);
    s_axil_rresp   : out   std_logic_vector(1 downto 0);
    s_axil_rvalid  : out   std_logic;
    s_axil_rready  : in    std_logic;

    active  : out   std_logic; -- from start until the response is taken
    start   : out   std_logic;
    write   : out   std_logic; -- these three are stable while active
    address : out   unsigned(WORD_ADDR_W - 1 downto 0);
    wdata   : out   word_t;
    done    : in    std_logic; -- one pulse, with start or later
    error   : in    std_logic; -- these two are valid with done
    rdata   : in    word_t
  );
end entity nc_axil_slave;

architecture rtl of nc_axil_slave is

  constant OKAY   : std_logic_vector(1 downto 0) := "00";
  constant SLVERR : std_logic_vector(1 downto 0) := "10";

  signal error_q    : std_logic;
  signal idle       : std_logic;
  signal take_write : std_logic;
  signal partial    : std_logic;

begin

  idle       <= not (active or s_axil_awready or s_axil_arready);
  take_write <= idle and s_axil_awvalid and s_axil_wvalid and not (s_axil_arvalid and write);
  partial    <= s_axil_awready and to_logic(s_axil_wstrb /= "1111");

  s_axil_wready <= s_axil_awready;
  s_axil_bresp  <= SLVERR when error_q = '1' else
                   OKAY;
  s_axil_rresp  <= s_axil_bresp;

  p_access : process (clk) is
  begin
    if rising_edge(clk) then
      s_axil_awready <= take_write;
      s_axil_arready <= idle and s_axil_arvalid and not take_write;
      start          <= (s_axil_awready and not partial) or s_axil_arready;

      if (s_axil_awready = '1') then
        address <= unsigned(s_axil_awaddr(ADDR_W - 1 downto 2));
        wdata   <= s_axil_wdata;
      elsif (s_axil_arready = '1') then
        address <= unsigned(s_axil_araddr(ADDR_W - 1 downto 2));
      end if;
      if (s_axil_awready = '1' or s_axil_arready = '1') then
        active <= '1';
        write  <= s_axil_awready;
      end if;

      if (partial = '1' or done = '1') then
        error_q       <= partial or error;
        s_axil_bvalid <= partial or write;
        s_axil_rvalid <= not (partial or write);
      end if;
      if (done = '1') then
        s_axil_rdata <= (others => '0') when error = '1' else rdata;
      end if;

      if (((s_axil_bvalid and s_axil_bready) or (s_axil_rvalid and s_axil_rready) or rst) = '1') then
        active        <= '0';
        s_axil_bvalid <= '0';
        s_axil_rvalid <= '0';
      end if;
      if (rst = '1') then
        s_axil_awready <= '0';
        s_axil_arready <= '0';
        start          <= '0';
        write          <= '0';
      end if;
    end if;
  end process p_access;

  -- pragma translate_off
  p_contracts : process (clk) is
  begin
    if rising_edge(clk) then
      if (done = '1' and rst = '0') then
        assert active = '1' and s_axil_bvalid = '0' and s_axil_rvalid = '0'
          report "an answer with no access waiting";
      end if;
    end if;
  end process p_contracts;

-- pragma translate_on

end architecture rtl;
