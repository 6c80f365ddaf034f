-- SPDX-License-Identifier: Apache-2.0
-- The weights and biases, in a RAM for each lane: neuron j of a layer is in lane j mod LANES.
-- The lanes read and write one column of a group of neurons at once, with latency FETCHED.
-- The bus reaches single weights.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;
  use work.nc_mlp_pkg.all;

entity nc_mlp_weights is
  generic (
    SIZES    : sizes_t;
    WEIGHT_W : positive;
    INIT     : string -- see init_words
  );
  port (
    clk : in    std_logic;

    request : in    access_t;
    rdata   : out   std_logic_vector(WEIGHT_W - 1 downto 0);

    address : in    unsigned(address_w(SIZES) - 1 downto 0);
    weights : out   std_logic_vector(SIZES.lanes * WEIGHT_W - 1 downto 0); -- lane 0 is the lowest

    update         : in    std_logic;
    update_address : in    unsigned(address_w(SIZES) - 1 downto 0);
    updated        : in    std_logic_vector(SIZES.lanes * WEIGHT_W - 1 downto 0) -- zero without update
  );
end entity nc_mlp_weights;

architecture rtl of nc_mlp_weights is

  constant LANES : positive := SIZES.lanes;

  function table_size (layer : natural) return positive is
  begin
    return rows(SIZES, layer) * columns(SIZES, layer);
  end function table_size;

  -- The init files of this layer and the later ones, end to end.

  impure function tables (layer : natural) return integer_vector is
    constant TABLE : integer_vector := init_words(INIT, "weights" & integer'image(layer), table_size(layer), WEIGHT_W);
  begin
    if (layer = SIZES.layers - 1) then
      return TABLE;
    end if;
    return TABLE & tables(layer + 1);
  end function tables;

  -- One lane's part of those tables. This layer's table starts at word `first`.

  function share (all_tables : integer_vector; first, layer, lane : natural) return integer_vector is
    constant COUNT : positive       := table_size(layer);
    constant OWN   : integer_vector := lane_words(all_tables, columns(SIZES, layer), LANES, lane, first, COUNT);
  begin
    if (layer = SIZES.layers - 1) then
      return OWN;
    end if;
    return OWN & share(all_tables, first + COUNT, layer + 1, lane);
  end function share;

  constant CONTENTS : integer_vector := tables(0);

  subtype lane_t is unsigned(index_w(LANES) - 1 downto 0);

  type lanes_t is array (SIZES.layers - 1 downto 0) of lane_t;

  type starts_t is array (SIZES.layers - 1 downto 0) of unsigned(address'range);

  signal row_lanes     : lanes_t;
  signal row_starts    : starts_t;
  signal bus_lanes_q   : std_logic_vector(LANES - 1 downto 0); -- one is set
  signal bus_wdata_q   : std_logic_vector(rdata'range);        -- zero between accesses
  signal bus_address_q : unsigned(address'range);

  signal bus_wdata       : std_logic_vector(weights'range); -- in every lane
  signal read_address    : unsigned(address'range);
  signal write_q         : std_logic_vector(LANES - 1 downto 0);
  signal write_address_q : unsigned(address'range);
  signal write_data_q    : std_logic_vector(weights'range);

begin

  g_layer : for layer in 0 to SIZES.layers - 1 generate

    u_bank_map : entity work.nc_bank_map
      generic map (
        COUNT     => rows(SIZES, layer),
        STRIDE    => columns(SIZES, layer),
        BANKS     => LANES,
        BASE      => layer_start(SIZES, layer),
        ADDRESS_W => address'length
      )
      port map (
        clk     => clk,
        index   => request.neuron(index_w(rows(SIZES, layer)) - 1 downto 0),
        bank    => row_lanes(layer),
        address => row_starts(layer)
      );

  end generate g_layer;

  read_address <= bus_address_q when request.active = '1' else
                  address;

  g_lane : for lane in 0 to LANES - 1 generate
    bus_wdata((lane + 1) * WEIGHT_W - 1 downto lane * WEIGHT_W) <= bus_wdata_q;

    u_ram : entity work.nc_mlp_lane_ram
      generic map (
        WIDTH    => WEIGHT_W,
        CONTENTS => share(CONTENTS, 0, 0, lane)
      )
      port map (
        clk           => clk,
        write         => write_q(lane),
        write_address => write_address_q,
        write_data    => write_data_q((lane + 1) * WEIGHT_W - 1 downto lane * WEIGHT_W),
        read_address  => read_address,
        read_data     => weights((lane + 1) * WEIGHT_W - 1 downto lane * WEIGHT_W)
      );

  end generate g_lane;

  p_ports : process (clk) is
    variable bus_lane : lane_t;
    variable start    : unsigned(address'range);
    variable chosen   : std_logic_vector(rdata'range);
  begin
    if rising_edge(clk) then
      bus_lane := row_lanes(0);
      start    := row_starts(0);
      for layer in 1 to SIZES.layers - 1 loop
        if (request.layer = layer) then
          bus_lane := row_lanes(layer);
          start    := row_starts(layer);
        end if;
      end loop;
      bus_address_q <= start + resize(request.column, address'length);
      bus_wdata_q   <= request.wdata(rdata'range) when request.active = '1' else (others => '0');

      write_address_q <= update_address when update = '1' else bus_address_q;
      write_data_q    <= updated or bus_wdata;

      chosen := (others => '0');
      for lane in 0 to LANES - 1 loop
        bus_lanes_q(lane) <= to_logic(bus_lane = lane);
        write_q(lane)     <= update or (request.write and bus_lanes_q(lane));
        if (bus_lanes_q(lane) = '1') then
          chosen := chosen or weights((lane + 1) * WEIGHT_W - 1 downto lane * WEIGHT_W);
        end if;
      end loop;
      rdata <= chosen;
    end if;
  end process p_ports;

end architecture rtl;
