-- SPDX-License-Identifier: Apache-2.0
-- Decodes the core's own addresses, as nc_mlp.rdl maps them, and holds its settings.
-- An access is answered READ_CYCLES + 1 cycles after `bus_start`.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_regs is
  generic (
    SIZES    : sizes_t;
    WEIGHT_W : positive;
    INIT     : string -- see init_words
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

    settings : out   settings_t;
    request  : out   access_t;
    rdata    : in    std_logic_vector(WEIGHT_W - 1 downto 0)
  );
end entity nc_mlp_regs;

architecture rtl of nc_mlp_regs is

  constant SETTINGS_BASE : natural  := 16#100#;
  constant WORDS         : positive := 2 + MAX_LAYERS; -- the shape, learning, and each layer

  -- A weight's address, from the top: a set bit, its layer, its neuron and its column.
  constant NEURON_AT : positive := column_t'length;
  constant LAYER_AT  : positive := NEURON_AT + neuron_t'length;

  constant NEURON_W : positive := index_w(widest_layer(SIZES));
  constant INPUTS_W : positive := count_w(SIZES.inputs);

  signal words_write  : std_logic;
  signal words_rdata  : word_t;
  signal bits         : std_logic_vector(WORDS * BUS_W - 1 downto 0);
  signal layer_fits_q : std_logic_vector(MAX_LAYERS - 1 downto 0);

  signal for_words_q  : std_logic;
  signal for_weight_q : std_logic;
  signal waiting_q    : std_logic_vector(READ_CYCLES - 1 downto 0);
  signal writing      : std_logic;

begin

  u_settings : entity work.nc_settings
    generic map (
      WORDS => WORDS,
      MASKS => x"0007FFFF_0007FFFF_0007FFFF_0007FFFF_00000F01_000FFFFF",
      INIT  => INIT
    )
    port map (
      clk      => clk,
      write    => words_write,
      address  => bus_address(index_w(WORDS) - 1 downto 0),
      wdata    => bus_wdata,
      rdata    => words_rdata,
      settings => bits
    );

  p_settings : process (clk) is
    variable inputs   : unsigned(15 downto 0);
    variable layers   : unsigned(2 downto 0);
    variable targets  : std_logic;
    variable word     : unsigned(BUS_W - 1 downto 0);
    variable neurons  : unsigned(15 downto 0);
    variable in_range : boolean;
    variable fits     : boolean;
  begin
    if rising_edge(clk) then
      inputs  := unsigned(bits(15 downto 0));
      layers  := unsigned(bits(18 downto 16));
      targets := bits(19);
      for layer in 0 to MAX_LAYERS - 1 loop
        word                         := unsigned(bits((layer + 3) * BUS_W - 1 downto (layer + 2) * BUS_W));
        neurons                      := word(15 downto 0);
        in_range                     := at_most(neurons, SIZES.outputs) when layers = layer + 1 else
                                        at_most(neurons, SIZES.hidden);
        layer_fits_q(layer)          <= to_logic(at_most(layers, layer) or layer >= SIZES.layers or
                                                 (neurons /= 0 and in_range and at_most(word(18 downto 16), LINEAR)));
        settings.last_neurons(layer) <= resize(neurons(NEURON_W - 1 downto 0) - 1, neuron_t'length);
        settings.activations(layer)  <= word(18 downto 16);
      end loop;

      fits                 := inputs /= 0 and at_most(inputs, SIZES.inputs) and
                              layers /= 0 and at_most(layers, SIZES.layers) and
                              (targets = '0' or SIZES.targets = 1) and (bits(BUS_W) = '0' or SIZES.learn = 1);
      settings.fits        <= to_logic(fits and layer_fits_q = "1111");
      settings.inputs      <= resize(inputs(INPUTS_W - 1 downto 0), column_t'length) when fits else (others => '0');
      settings.last_layer  <= resize(layers(index_w(SIZES.layers) - 1 downto 0) - 1, layer_t'length);
      settings.last_output <= settings.last_neurons(to_integer(settings.last_layer));
      settings.targets     <= targets and to_logic(SIZES.targets = 1);
      settings.learning    <= bits(BUS_W) and to_logic(SIZES.learn = 1);
      settings.rate        <= unsigned(bits(BUS_W + 11 downto BUS_W + 8));
    end if;
  end process p_settings;

  writing     <= waiting_q(1) and bus_write and not rst; -- at power-up only rst is known
  words_write <= writing and for_words_q;

  request <=
  (
    active => to_logic(unsigned(waiting_q) /= 0),
    write  => writing and for_weight_q,
    layer  => bus_address(LAYER_AT + layer_t'high downto LAYER_AT),
    neuron => bus_address(LAYER_AT - 1 downto NEURON_AT),
    column => bus_address(column_t'range),
    wdata  => bus_wdata
  );

  p_access : process (clk) is
  begin
    if rising_edge(clk) then
      -- The address is stable from two cycles before bus_start, so these are ready by then.
      for_words_q  <= in_window(bus_address, SETTINGS_BASE, WORDS);
      for_weight_q <= '0';
      for layer in 0 to SIZES.layers - 1 loop
        if (request.layer = layer and at_most(request.neuron, rows(SIZES, layer) - 1) and
            at_most(request.column, columns(SIZES, layer) - 1)) then
          for_weight_q <= bus_address(bus_address'high);
        end if;
      end loop;
      waiting_q <= waiting_q(READ_CYCLES - 2 downto 0) & bus_start;
      bus_done  <= waiting_q(READ_CYCLES - 1);
      bus_error <= not (for_words_q or for_weight_q);
      bus_rdata <= words_rdata when for_words_q = '1' else std_logic_vector(resize(unsigned(rdata), BUS_W));
      if (rst = '1') then
        waiting_q <= (others => '0');
        bus_done  <= '0';
      end if;
    end if;
  end process p_access;

end architecture rtl;
