# SPDX-License-Identifier: Apache-2.0
"""Finds the columns of a grid whose numbers have a unit, and takes it off them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from neurocores.table.units import PERCENT, divisor, has_unit, unit_of, without_unit
from neurocores.table.values import as_text
from neurocores_flow.data.cells import listed, quoted
from neurocores_flow.data.grid import Grid


def find_units(grid: Grid, columns: Iterable[int]) -> dict[int, str]:
    """Return the unit of each of these columns that has one."""
    written = (at for at in columns if not grid.store.is_plain[at])
    return {at: unit for at in written if (unit := unit_of(as_text(grid.text(at))))}


def remove_units(grid: Grid, units: Mapping[int, str]) -> dict[int, int]:
    """Leave plain numbers in the grid. Return what to divide them by, for each column that changed.

    A column may come without its unit, but not with it in some cells only, or with another.
    """
    divisors = {}
    for at, unit in units.items():
        if grid.store.is_plain[at] or not has_unit(text := as_text(grid.text(at))):
            continue
        numbers = [without_unit(word, unit) for word in text.categories]
        if None in numbers:
            row = int(np.argmax(text.codes == numbers.index(None)))
            raise grid.error(row, at, f"{quoted(text[row])} is not a number in {unit}")
        grid.store.rewrite(at, np.array([*numbers, ""], dtype=object)[text.codes])
        divisors[at] = divisor(unit)
    return divisors


def unit_notes(grid: Grid, units: Mapping[int, str]) -> list[str]:
    """Return a note for each unit."""
    names = defaultdict(list)
    for at, unit in units.items():
        names[unit].append(grid.names[at] if grid.names else grid.column(at))
    how = {PERCENT: "as fractions, 45% as 0.45"}
    return [
        f"numbers in {unit} are read {how.get(unit, 'without it')}: {listed(columns)}"
        for unit, columns in names.items()
    ]
