# SPDX-License-Identifier: Apache-2.0
"""Random tables that fit a build of `nc_scaler`, and raw values that try their edges."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from neurocores.frames import LABEL, Field, Packing, frame_layout, target_fields
from neurocores.raw import MISSING, RawScaler, ScalerBuild
from neurocores.raw.columns import RawColumn
from neurocores.raw.entry import RAW, Entry, Kind, Line
from neurocores.raw.fit import Range

_MAX_COLUMNS = 6


def random_scaler(rng: np.random.Generator, build: ScalerBuild) -> RawScaler:
    """Return a scaler that fits the build. Even the smallest build holds some."""
    while True:
        scaler = _any_scaler(rng, build)
        built, needed = build.values(), scaler.smallest_build().values()
        if all(needed[name] <= built[name] for name in scaler.sizes):
            return scaler


def raw_value(rng: np.random.Generator, column: RawColumn) -> int:
    """Return a value in the column's range, at one of its edges, or anywhere."""
    entry = column.entries[rng.integers(len(column.entries))]
    places = [-1, 0, entry.width, entry.width + 1, 1 << 16, *entry.line.exceptions]
    value = entry.base + int(rng.integers(entry.width + 1))
    if rng.random() < 0.3:
        value = entry.base + int(rng.choice(places))
    elif entry.line.exceptions and rng.random() < 0.5:
        value = entry.base + int(rng.choice(entry.line.exceptions))
    elif rng.random() < 0.2:
        anywhere = int(rng.integers(RAW.min, RAW.max))
        value = int(rng.choice([MISSING, MISSING + 1, RAW.max, anywhere]))
    return min(max(value, RAW.min), RAW.max)


def _any_scaler(rng: np.random.Generator, build: ScalerBuild) -> RawScaler:
    kinds = ["bytes", "words", *["spikes"] * build.spikes, *["bits"] * build.thermometers]
    kind, packing = rng.choice(kinds), Packing()
    top = int(rng.choice([1, 6, 255] if kind == "bytes" else [14, 256, 1022, 65534, 65790]))
    least = -int(rng.integers(top + 1))
    if kind == "bits":
        top, least = int(rng.choice([1, 1, 3, 8, 21])), 0
    elif kind == "spikes":
        slope = int(rng.choice([-8, -1, 1, 2, 4]))
        packing = Packing(origin=int(rng.integers(1 << 16)), slope=slope, first=least + top // 3)

    columns = [_column(rng, top, build) for _ in range(rng.integers(1, _MAX_COLUMNS))]
    if rng.random() < 0.3:  # the table then starts again within a frame
        columns = columns[:2] * int(rng.integers(2, 4))
    size = sum(len(column.entries) for column in columns)
    if kind == "bits":
        group = int(rng.choice([each for each in range(size + 1) if not size % max(each, 1)]))
        packing = Packing(thermometer=True, group=group)
        size = size // (group or size) * -(-(group or size) * top // 8)
    element = "u1" if kind in ("bytes", "bits") else "<u2"
    field = Field("features", element, "", (size,), packing=packing)

    header = rng.choice(["none", "label", "targets"])
    sample = training = frame_layout(*([] if header == "none" else [LABEL]), field)
    if header == "targets":
        training = frame_layout(*target_fields(int(rng.integers(1, 4))), field)
    return RawScaler(
        columns=tuple(columns),
        least=least,
        top=top,
        fills=bool(rng.integers(2)),
        packing=packing,
        core_sample=sample,
        core_training=training,
    )


def _column(rng: np.random.Generator, top: int, build: ScalerBuild) -> RawColumn:
    def level() -> int:
        return int(rng.integers(top + 1))

    choice = rng.random()
    if choice < 0.15:
        kinds = [Kind.CATEGORY] * int(rng.integers(3)) + [Kind.LAST_CATEGORY]
        entries = [Entry(kind, at, 0, Line(0, level()), level()) for at, kind in enumerate(kinds)]
        return RawColumn("category", tuple(entries))
    if choice < 0.25:
        constant = float(rng.integers(-9, 9))
        return RawColumn("constant", (Range(constant, constant, top).entry(level()),))
    # A range of many levels is slow to fit, unless it is narrow.
    bits = int(rng.integers(2, (build.span_w if top < 2000 else 16) + 1))
    width = int(rng.integers(2, max((1 << bits) * 2 // 3, 3)))
    low = int(rng.integers(RAW.min, RAW.max - width) if rng.integers(2) else -width // 2)
    entry = Range(low / 10, (low + width) / 10, top, Fraction(1, 10)).entry(level())
    if choice < 0.5:  # a fit seldom needs exceptions
        places = {int(each) for each in rng.integers(entry.width + 1, size=rng.integers(1, 4))}
        line = replace(entry.line, exceptions=tuple(places), correction=int(rng.choice([-1, 1])))
        entry = replace(entry, line=line)
    return RawColumn("number", (entry,))
