-- SPDX-License-Identifier: Apache-2.0
-- Constants, types and functions shared by the VHDL cores.
--
-- GHDL 2.0 converts some signed operations to wrong Verilog with no warning: shift_right, /, mod,
-- rem and a narrowing resize. The functions here stand in for those that the cores need. It also
-- turns `case` into latches, may write a constant of over 32 bits, other than zero, as a string, and
-- cannot write `abs` or a name that is a keyword of SystemVerilog.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use std.textio.all;

package nc_pkg is

  constant BUS_W        : positive := 32;         -- AXI4-Lite data
  constant ADDR_W       : positive := 24;         -- AXI4-Lite byte address
  constant WORD_ADDR_W  : positive := ADDR_W - 2; -- the same, counted in words
  constant SHELL_ADDR_W : positive := 6;          -- the first 64 words are the same in every core
  constant MAX_DATA_W   : positive := 2048;       -- AXI4-Stream tdata
  constant FIELD_W      : positive := 16;         -- a label or a feature in a sample

  subtype word_t is std_logic_vector(BUS_W - 1 downto 0);

  subtype label_t is std_logic_vector(FIELD_W - 1 downto 0);

  constant NO_LABEL : label_t := (others => '1');

  -- The byte that starts every result. Bits above the errors are the core's own.
  subtype status_t is std_logic_vector(7 downto 0);

  constant STATUS_ERRORS   : positive := 3;
  constant STATUS_GOOD     : status_t := x"00";
  constant STATUS_SHORT    : status_t := x"01";
  constant STATUS_LONG     : status_t := x"02";
  constant STATUS_NO_MODEL : status_t := x"04";

  -- Stops elaboration, naming the generic, unless it is one of low, low + step, ... high.

  function check_range (name : string; value, low, high : integer; step : positive := 1) return boolean;

  -- Bits of an index from 0 to count - 1. Never 0, so that a count of 1 needs no special case.

  function index_w (count : integer) return positive;

  -- Bits of a number from 0 to max_value.

  function count_w (max_value : integer) return positive;

  function ceil_div (a : natural; b : positive) return natural;

  function gcd (a, b : positive) return positive;

  -- The words of the init file init & name & ".hex", or zeros if init is empty.

  impure function init_words (init, name : string; count, width : positive) return integer_vector;

  -- Returns the rows of a table that one lane holds: row r is in lane r mod lanes.
  -- `first` and `count` pick the table's words out of a longer vector, which a slice would copy.

  function lane_words (
    table                : integer_vector;
    columns, lanes, lane : natural;
    first                : natural := 0;
    count                : natural := natural'high
  ) return integer_vector;

  function to_logic (condition : boolean) return std_logic;

  -- value <= max_value, in LUTs. Synthesis gives the operator a carry chain, even for a constant.

  function at_most (value : unsigned; max_value : natural) return boolean;

  -- value + 1 with no carry chain, which makes a short counter smaller.

  function increment (value : unsigned) return unsigned;

  -- Whether a word address is one of `count` from the byte address `base`.

  function in_window (address : unsigned; base, count : natural) return std_logic;

  function saturate (value : signed; width : positive) return signed;

  -- value / 2^amount, rounded to nearest with ties up, is round_halves(shift_to_halves(value, amount)).
  -- Each fits in one cycle. `halves` counts half LSBs, so it is one bit wider than the result.

  function shift_to_halves (value : signed; amount : unsigned) return signed;

  function round_halves (halves : signed) return signed;

end package nc_pkg;

package body nc_pkg is

  function check_range (name : string; value, low, high : integer; step : positive := 1) return boolean is
    constant BOUNDS : string  := name & " must be " & integer'image(low) & " to " & integer'image(high);
    constant LEGAL  : boolean := value >= low and value <= high and (value - low) mod step = 0;
  begin
    if (step = 1) then
      assert LEGAL
        report BOUNDS
        severity failure;
    else
      assert LEGAL
        report BOUNDS & " in steps of " & integer'image(step)
        severity failure;
    end if;
    return LEGAL;
  end function check_range;

  function index_w (count : integer) return positive is
    variable width : positive := 1;
  begin
    while 2 ** width < count loop
      width := width + 1;
    end loop;
    return width;
  end function index_w;

  function count_w (max_value : integer) return positive is
  begin
    return index_w(max_value + 1);
  end function count_w;

  function ceil_div (a : natural; b : positive) return natural is
  begin
    return (a + b - 1) / b;
  end function ceil_div;

  function gcd (a, b : positive) return positive is
  begin
    if (a mod b = 0) then
      return b;
    end if;
    return gcd(b, a mod b);
  end function gcd;

  impure function file_words (path : string; count, width : positive) return integer_vector is
    file     hex       : text open read_mode is path;
    variable text_line : line;
    variable word      : std_logic_vector(4 * ceil_div(width, 4) - 1 downto 0);
    variable words     : integer_vector(0 to count - 1);
  begin
    for i in words'range loop
      readline(hex, text_line);
      hread(text_line, word);
      words(i) := to_integer(signed(resize(unsigned(word), BUS_W)));
    end loop;
    return words;
  end function file_words;

  impure function init_words (init, name : string; count, width : positive) return integer_vector is
    constant ZEROS : integer_vector(0 to count - 1) := (others => 0);
  begin
    if (init'length = 0) then
      return ZEROS;
    end if;
    return file_words(init & name & ".hex", count, width);
  end function init_words;

  function lane_words (
    table                : integer_vector;
    columns, lanes, lane : natural;
    first                : natural := 0;
    count                : natural := natural'high
  ) return integer_vector is
    constant ROWS : natural := minimum(count, table'length - first) / columns;

    variable words  : integer_vector(0 to ceil_div(ROWS, lanes) * columns - 1) := (others => 0);
    variable source : natural;
  begin
    -- A row at a time, since GHDL's synthesis never frees the result of an operation.
    for i in 0 to ceil_div(ROWS, lanes) - 1 loop
      if (i * lanes + lane < ROWS) then
        source := table'low + first + (i * lanes + lane) * columns;

        words(i * columns to (i + 1) * columns - 1) := table(source to source + columns - 1);
      end if;
    end loop;
    return words;
  end function lane_words;

  function to_logic (condition : boolean) return std_logic is
  begin
    if (condition) then
      return '1';
    end if;
    return '0';
  end function to_logic;

  function at_most (value : unsigned; max_value : natural) return boolean is
    variable rest   : natural := max_value;
    variable so_far : boolean := true; -- the result for the lower bits
  begin
    for i in value'low to value'high loop
      if (rest mod 2 = 1) then
        so_far := so_far or value(i) = '0';
      else
        so_far := so_far and value(i) = '0';
      end if;
      rest := rest / 2;
    end loop;
    return so_far or rest > 0;
  end function at_most;

  function increment (value : unsigned) return unsigned is
    variable result : unsigned(value'range);
    variable carry  : std_logic := '1';
  begin
    for i in value'low to value'high loop
      result(i) := value(i) xor carry;
      carry     := value(i) and carry;
    end loop;
    return result;
  end function increment;

  function in_window (address : unsigned; base, count : natural) return std_logic is
  begin
    return to_logic(at_most(address, base / 4 + count - 1) and not at_most(address, base / 4 - 1));
  end function in_window;

  function saturate (value : signed; width : positive) return signed is
    constant WIDE_W : positive := maximum(value'length, width);
    variable wide   : signed(WIDE_W - 1 downto 0);
    variable excess : unsigned(WIDE_W - 1 downto width - 1);
    variable narrow : signed(width - 1 downto 0);
  begin
    wide   := resize(value, WIDE_W);
    excess := unsigned(wide(excess'range));
    narrow := wide(narrow'range);
    if (excess /= 0 and (not excess) /= 0) then
      narrow              := (others => not wide(wide'high));
      narrow(narrow'high) := wide(wide'high);
    end if;
    return narrow;
  end function saturate;

  function shift_to_halves (value : signed; amount : unsigned) return signed is
    constant WIDE_W : positive := value'length + 2 ** amount'length + 1;
    variable wide   : unsigned(WIDE_W - 1 downto 0);
  begin
    -- The sign fills enough bits that a logical shift brings in none of its zeros.
    wide := shift_right(unsigned(resize(value & '0', WIDE_W)), to_integer(amount));
    return signed(wide(value'length downto 0));
  end function shift_to_halves;

  function round_halves (halves : signed) return signed is
    variable bits : unsigned(halves'length - 1 downto 0);
  begin
    bits := unsigned(halves);
    return signed(bits(bits'high downto 1) + bits(0 downto 0));
  end function round_halves;

end package body nc_pkg;
