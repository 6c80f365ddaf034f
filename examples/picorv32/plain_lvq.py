# SPDX-License-Identifier: Apache-2.0
"""The constants with which plain_lvq.h runs an LVQ network on the CPU alone."""

from collections.abc import Iterable
from math import ceil, floor

from neurocores.lvq.model import LvqModel
from neurocores_flow.export import Export

_GAIN_FRAC = 16  # with a level of up to 16 bits, the product fills a word
_RAW_LIMIT = 2**31 - 1


def plain_lvq_tables(design: Export) -> str | None:
    """Return the tables as C, or None unless the model is an LVQ network of numbers alone."""
    model, scaler = design.model, design.scaler
    if not isinstance(model, LvqModel) or not scaler or any(c.categories for c in scaler.columns):
        return None
    scales, one = [], 1 << _GAIN_FRAC
    for feature, column in zip(design.features, scaler.columns, strict=True):
        low, high = (each / float(column.step) for each in (feature.low, feature.high))
        first, last = (min(max(each, -_RAW_LIMIT), _RAW_LIMIT) for each in (ceil(low), floor(high)))
        if high > low:
            gain = one * scaler.top / (high - low)
            line = (floor(gain), floor((first - low) * gain) + one // 2)
            scales.append((first, last, *(each % 2**32 for each in line)))
        else:  # a constant column has the middle level
            scales.append((-_RAW_LIMIT, _RAW_LIMIT, 0, one * ((scaler.top + 1) // 2)))
    levels = (model.prototypes - scaler.least).tolist()
    return f"""\
#define PROTOTYPES {len(levels)}
#define GAIN_FRAC {_GAIN_FRAC}
static const struct scale {{
    int32_t low, high;
    uint32_t gain, offset;
}} scales[] = {_braced(map(_braced, scales))};
static const int32_t prototypes[][MODEL_FEATURES] = {_braced(map(_braced, levels))};
static const uint16_t labels[] = {_braced(model.labels)};
"""


def _braced(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"
