-- SPDX-License-Identifier: Apache-2.0
-- Decodes the core's own addresses, as nc_lvq.rdl maps them, and holds its settings.
-- An access is answered READ_CYCLES + 1 cycles after `bus_start`.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_lvq_pkg.all;

entity nc_lvq_regs is
  generic (
    DIMENSIONS : positive;
    PROTOTYPES : positive;
    WIDTH      : positive;
    LEARN      : natural;
    INIT       : string -- see init_words
  );
  port (
    clk : in    std_logic;
    rst : in    std_logic;

    bus_start   : in    std_logic;
    bus_write   : in    std_logic;
    bus_address : in    unsigned(WORD_ADDR_W - 1 downto 0);
    bus_wdata   : in    word_t;
    bus_done    : out   std_logic;
    bus_error   : out   std_logic;
    bus_rdata   : out   word_t;

    settings      : out   settings_t;
    request       : out   access_t;
    label_rdata   : in    label_t;
    feature_rdata : in    std_logic_vector(WIDTH - 1 downto 0)
  );
end entity nc_lvq_regs;

architecture rtl of nc_lvq_regs is

  constant SETTINGS_BASE   : natural  := 16#100#;
  constant LABELS_BASE     : natural  := 16#1000#;
  constant PROTOTYPES_BASE : natural  := 16#400000#;
  constant WORDS           : positive := 2;

  signal words_write     : std_logic;
  signal words_rdata     : word_t;
  signal bits            : std_logic_vector(WORDS * BUS_W - 1 downto 0);
  signal dimensions_used : unsigned(15 downto 0);
  signal prototypes_used : unsigned(15 downto 0);
  signal learning        : word_t;
  signal fits            : boolean;

  signal for_words_q   : std_logic;
  signal for_label_q   : std_logic;
  signal for_feature_q : std_logic;
  signal waiting_q     : std_logic_vector(READ_CYCLES - 1 downto 0);
  signal writing       : std_logic;
  signal prototype     : index_t;

begin

  u_settings : entity work.nc_settings
    generic map (
      WORDS => WORDS,
      MASKS => x"00000F03_FFFFFFFF",
      INIT  => INIT
    )
    port map (
      clk      => clk,
      write    => words_write,
      address  => bus_address(0 downto 0),
      wdata    => bus_wdata,
      rdata    => words_rdata,
      settings => bits
    );

  dimensions_used <= unsigned(bits(15 downto 0));
  prototypes_used <= unsigned(bits(31 downto 16));
  learning        <= bits(2 * BUS_W - 1 downto BUS_W);
  fits            <= dimensions_used /= 0 and at_most(dimensions_used, DIMENSIONS) and
                     prototypes_used /= 0 and at_most(prototypes_used, PROTOTYPES) and
                     (LEARN = 1 or learning(0) = '0');

  writing     <= waiting_q(1) and bus_write and not rst; -- at power-up only rst is known
  words_write <= writing and for_words_q;
  prototype   <= bus_address(index_t'range) when for_label_q = '1' else
                 bus_address(2 * SIZE_W - 1 downto SIZE_W);

  request <=
  (
    active        => to_logic(unsigned(waiting_q) /= 0),
    label_write   => writing and for_label_q,
    feature_write => writing and for_feature_q,
    prototype     => prototype,
    dimension     => bus_address(index_t'range),
    wdata         => bus_wdata(FIELD_W - 1 downto 0)
  );

  p_regs : process (clk) is
  begin
    if rising_edge(clk) then
      settings <=
      (
        fits           => '0',
        last_dimension => (others => '0'),
        last_prototype => (others => '0'),
        learning       => '0',
        margin         => learning(1),
        step           => unsigned(learning(11 downto 8))
      );
      if (fits) then
        settings.fits           <= '1';
        settings.last_dimension <= dimensions_used(index_t'range) - 1;
        settings.last_prototype <= prototypes_used(index_t'range) - 1;
        settings.learning       <= learning(0);
      end if;

      -- The address is stable from two cycles before bus_start, so these are ready by then.
      for_words_q   <= in_window(bus_address, SETTINGS_BASE, WORDS);
      for_label_q   <= in_window(bus_address, LABELS_BASE, PROTOTYPES);
      for_feature_q <= in_window(bus_address, PROTOTYPES_BASE, PROTOTYPES * MAX_SIZE) and
                       to_logic(at_most(bus_address(index_t'range), DIMENSIONS - 1));
      waiting_q     <= waiting_q(READ_CYCLES - 2 downto 0) & bus_start;
      bus_done      <= waiting_q(READ_CYCLES - 1);
      bus_error     <= not (for_words_q or for_label_q or for_feature_q);
      bus_rdata     <= (others => '0');
      if (for_label_q = '1') then
        bus_rdata(label_t'range) <= label_rdata;
      elsif (for_feature_q = '1') then
        bus_rdata(feature_rdata'range) <= feature_rdata;
      else
        bus_rdata <= words_rdata;
      end if;
      if (rst = '1') then
        waiting_q <= (others => '0');
        bus_done  <= '0';
      end if;
    end if;
  end process p_regs;

end architecture rtl;
