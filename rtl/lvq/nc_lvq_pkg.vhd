-- SPDX-License-Identifier: Apache-2.0
-- The limits and records of LVQ.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.nc_pkg.all;

package nc_lvq_pkg is

  constant MAX_SIZE     : positive := 1024; -- of DIMENSIONS and of PROTOTYPES
  constant SIZE_W       : positive := index_w(MAX_SIZE);
  constant STEP_W       : positive := 4;
  constant RESULT_BYTES : positive := 10;
  constant READ_CYCLES  : positive := 5;    -- by then each memory has answered the bus

  subtype index_t is unsigned(SIZE_W - 1 downto 0);

  -- The model's registers, as the engine needs them. With no model, both sizes are 1.

  type settings_t is record
    fits           : std_logic;
    last_dimension : index_t;
    last_prototype : index_t;
    learning       : std_logic;
    margin         : std_logic;
    step           : unsigned(STEP_W - 1 downto 0);
  end record settings_t;

  -- A bus access to the memories. All but the writes is stable until it is answered.

  type access_t is record
    active        : std_logic;
    label_write   : std_logic;
    feature_write : std_logic; -- no sooner than the second cycle
    prototype     : index_t;
    dimension     : index_t;
    wdata         : std_logic_vector(FIELD_W - 1 downto 0);
  end record access_t;

  -- Bits of a distance: the sum of `dimensions` differences.

  function distance_w (width, dimensions : positive) return positive;

end package nc_lvq_pkg;

package body nc_lvq_pkg is

  function distance_w (width, dimensions : positive) return positive is
  begin
    return width + index_w(dimensions);
  end function distance_w;

end package body nc_lvq_pkg;
