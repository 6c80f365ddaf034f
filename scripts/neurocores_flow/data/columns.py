# SPDX-License-Identifier: Apache-2.0
"""Which columns of a grid are the features, and which is the target."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from neurocores.errors import InputError
from neurocores_flow.data.cells import TARGET_NAMES, counted, listed, name_key, quoted
from neurocores_flow.data.grid import Grid

NO_TARGET = "none"

_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?")  # as pandas writes an index, and writes it again


@dataclass(frozen=True)
class Columns:
    features: list[int]
    target: int | None
    notes: tuple[str, ...] = ()


def for_training(grid: Grid, target: str | None) -> Columns:
    """Choose the columns. `target` is a name, a number from 1, NO_TARGET, or None for the last."""
    columns, notes = _without_index(grid)
    if grid.names:
        for at in columns:
            if not grid.names[at]:
                raise InputError(f"{grid.path}: {grid.column(at)} has no name in the header")
        for name, count in Counter(grid.names[at] for at in columns).items():
            if count > 1:
                raise InputError(f"{grid.path} has {count} columns named {quoted(name)}")
    chosen = _target(grid, columns, target) if columns else None
    features = [at for at in columns if at != chosen]
    if not features:
        raise InputError(
            f"{grid.path} has a single column, so no feature beside the target; "
            "set columns apart with commas, semicolons or tabs"
        )
    if grid.names and target is None:
        likely = [name for name in grid.names if name_key(name) in TARGET_NAMES]
        if likely and (last := grid.names[columns[-1]]) not in likely:
            notes += (
                f"the target is the last column, {quoted(last)}, and {quoted(likely[0])} is a "
                "feature; --target names another",
            )
    return Columns(features, chosen, notes)


def by_name(grid: Grid, names: Sequence[str], target: str | None) -> Columns:
    assert grid.names
    wanted = [*names, *([target] if target else [])]
    found = {name: _find(grid, name, wanted) for name in wanted}
    spare = [name for at, name in enumerate(grid.names) if name and at not in found.values()]
    if lacking := [name for name in names if found[name] is None]:
        others = f"; its other columns are {listed(spare)}" if spare else ""
        raise InputError(f"{grid.path} lacks the model's {_columns(lacking)}{others}")
    features = [at for name in names if (at := found[name]) is not None]
    notes = (f"the model does not use the {_columns(spare)}",) if spare else ()
    return Columns(features, found[target] if target else None, notes)


def by_position(grid: Grid, count: int, target_at: int, target: str | None) -> Columns:
    """Match `count` features; the target has its name, or else follows `target_at` of them."""
    columns, notes = _without_index(grid)
    named = _find(grid, target, ()) if target and grid.names else None
    if len(columns) == count and named is None:
        return Columns(columns, None, notes)
    if len(columns) == count + 1:
        at = named if named in columns else columns[target_at]
        return Columns([each for each in columns if each != at], at, notes)
    among = "" if named is None else " counting the target"
    raise InputError(
        f"{grid.path} has {counted(len(columns), 'column')}{among}, matched by position, "
        f"but the model takes {count}, or {count + 1} with the target"
    )


def overrides(
    grid: Grid, columns: Columns, drop: Sequence[str], keep: Sequence[str]
) -> tuple[set[int], set[int]]:
    """Return the columns of --drop and of --keep: names or numbers, alone or between commas."""

    def find(option: str, given: Sequence[str]) -> set[int]:
        parts = [
            part.strip()
            for text in given
            for part in (
                [text] if grid.names and _find(grid, text, ()) is not None else text.split(",")
            )
        ]
        return {_column(grid, list(range(grid.width)), part, option) for part in parts}

    dropped, kept = find("--drop", drop), find("--keep", keep)
    if both := dropped & kept:
        raise InputError(f"{grid.column(min(both))} is given to both --drop and --keep")
    if columns.target in dropped:
        raise InputError(f"--drop names the target, {grid.column(columns.target)}; give --target")
    if indices := kept - {*columns.features, columns.target}:
        raise InputError(f"{grid.column(min(indices))} needs a name in the header to be a feature")
    return dropped & set(columns.features), kept


def _columns(names: list[str]) -> str:
    return f"column{'s' if len(names) > 1 else ''} {listed(names)}"


def _without_index(grid: Grid) -> tuple[list[int], tuple[str, ...]]:
    """Return the columns, and notes, after dropping unnamed ones that are leading or empty."""
    if not grid.names:
        return list(range(grid.width)), ()
    unnamed = [bool(_UNNAMED.fullmatch(name)) for name in grid.names]
    start = unnamed.index(False) if False in unnamed else grid.width
    columns = [
        at
        for at in range(start, grid.width)
        if not unnamed[at] or any(map(str.strip, grid.text(at)))
    ]
    note = "has no name, so it is left out as an index"
    return columns, tuple(f"column {at + 1} {note}" for at in range(start))


def _target(grid: Grid, columns: list[int], target: str | None) -> int | None:
    if target is None:
        return columns[-1]
    if target.lower() == NO_TARGET:
        return None
    return _column(grid, columns, target, "--target")


def _column(grid: Grid, columns: list[int], given: str, option: str) -> int:
    if grid.names and (found := _find(grid, given, ())) is not None:
        return found
    if given in [str(at + 1) for at in columns]:
        return int(given) - 1
    choices = f"a number from {columns[0] + 1} to {columns[-1] + 1}"
    if grid.names:
        choices = f"{listed([grid.names[at] for at in columns])}, or {choices}"
    raise InputError(f"{grid.path} has no column {quoted(given)}; give {option} {choices}")


def _find(grid: Grid, name: str, wanted: Sequence[str]) -> int | None:
    """Return the column of this name, or else a loose match that no other wanted name claims."""
    assert grid.names
    found = [at for at, each in enumerate(grid.names) if each == name]
    if not found:
        key = name_key(name)
        found = [at for at, e in enumerate(grid.names) if name_key(e) == key and e not in wanted]
        if found and sum(name_key(e) == key and e not in grid.names for e in wanted) > 1:
            return None
    if len(found) > 1:
        raise InputError(f"{grid.path} has {len(found)} columns named {quoted(name)}")
    return found[0] if found else None
